//! A filter as a table is given it: tests of single columns against values of those columns' own types.

use std::cmp::Ordering;

use crate::filter::Comparison;
use crate::listing::table_log::iceberg::{Datum, ValueKind};

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Constant(bool),
    All(Vec<Self>),
    Any(Vec<Self>),
    /// The subject is the index of a column or, once projected, of a partition field.
    Test(usize, Requirement),
    Unusable(Unusable),
}

/// A test that Spark keeps to itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Unusable {
    /// Equal for tests that are the same.
    pub identity: String,
    pub columns: Vec<usize>,
    /// The columns in which a null keeps the test from passing, as far as Spark can tell.
    pub never_null: Vec<usize>,
    pub is_comparison: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Requirement {
    IsNull,
    IsNotNull,
    Compare(Comparison, Literal),
    In(Vec<Literal>),
    NotIn(Vec<Literal>),
    StartsWith(String),
    NotStartsWith(String),
}

/// As [`ValueKind`] describes.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Integer(i128),
    Float(f64),
    Text(String),
}

impl Literal {
    pub fn datum(&self) -> Datum<'_> {
        match self {
            Self::Integer(number) => Datum::Integer(*number),
            Self::Float(number) => Datum::Float(*number),
            Self::Text(text) => Datum::Text(text),
        }
    }

    pub fn kind(&self) -> ValueKind {
        match self {
            Self::Integer(_) => ValueKind::Integer,
            Self::Float(_) => ValueKind::Float,
            Self::Text(_) => ValueKind::Text,
        }
    }
}

/// In rising order, and each once, as the lists of a `Requirement` are.
pub fn distinct(mut values: Vec<Literal>) -> Vec<Literal> {
    values.sort_by(|one, other| {
        let ordering = one.datum().compare(other.datum());
        ordering.unwrap_or(Ordering::Equal)
    });
    values.dedup();
    values
}

impl Condition {
    /// Joins by `AND`, with constants worked out and inner `AND`s lifted.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, true)
    }

    /// The same for `OR`.
    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, false)
    }

    fn joined(parts: impl IntoIterator<Item = Self>, is_and: bool) -> Self {
        let mut kept = vec![];
        for part in parts {
            match part {
                Self::Constant(value) if value == is_and => {}
                Self::Constant(_) => return part,
                Self::All(inner) if is_and => kept.extend(inner),
                Self::Any(inner) if !is_and => kept.extend(inner),
                _ => kept.push(part),
            }
        }
        match kept.len() {
            0 => Self::Constant(is_and),
            1 => kept.remove(0),
            _ if is_and => Self::All(kept),
            _ => Self::Any(kept),
        }
    }

    /// The parts that the outermost `AND` joins.
    pub fn conjuncts(&self) -> &[Self] {
        match self {
            Self::All(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// Its single tests, usable or not.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::leaves).collect(),
            _ => vec![self],
        }
    }

    pub fn with_tests_replaced(&self, replace: &impl Fn(usize, &Requirement) -> Self) -> Self {
        let replaced = |part: &Self| part.with_tests_replaced(replace);
        match self {
            Self::All(parts) => Self::all(parts.iter().map(replaced)),
            Self::Any(parts) => Self::any(parts.iter().map(replaced)),
            Self::Test(subject, requirement) => replace(*subject, requirement),
            Self::Constant(_) | Self::Unusable(_) => self.clone(),
        }
    }

    /// Whether it can hold, given whether each test can.
    pub fn can_hold(&self, test: &impl Fn(usize, &Requirement) -> bool) -> bool {
        match self {
            Self::Constant(value) => *value,
            Self::All(parts) => parts.iter().all(|part| part.can_hold(test)),
            Self::Any(parts) => parts.iter().any(|part| part.can_hold(test)),
            Self::Test(subject, requirement) => test(*subject, requirement),
            Self::Unusable(_) => true,
        }
    }
}
