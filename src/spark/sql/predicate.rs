//! A clause whose columns have types, with every `NOT` pushed down to the single tests.
//!
//! With no `NOT` above it, a test that comes out null keeps no row, so null counts as false.

use std::convert::Infallible;

use super::bounds::{Bounds, Match, compares};
use super::cast::SqlRules;
use super::error::FilterError;
use super::expression::Comparison;
pub use super::function::Term;
use super::like::LikePattern;
use super::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Predicate {
    Constant(bool),
    All(Vec<Self>),
    Any(Vec<Self>),
    /// A test that needs the values of a row.
    Test(Test),
    /// What the optimiser makes of a test where it can: a check of a bare column, by its index, against values of
    /// that column's own type. Only these can be held against bounds. Their lists are sorted.
    OnColumn(usize, Check),
    Opaque(Opaque),
}

/// A test that splitscope cannot make.
#[derive(Clone, Debug, PartialEq)]
pub struct Opaque {
    /// The indexes of the known columns that it names.
    pub columns: Vec<usize>,
    /// What cannot be evaluated. `None` where the test names a column that is not among the known ones.
    pub unsupported: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub subject: Term,
    pub check: Check,
    /// The indexes of the columns that it names.
    pub columns: Vec<usize>,
    /// It is one of the tests into which a `<=>` was taken apart.
    pub is_of_null_safe_equality: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Check {
    Compare(Comparison, Value),
    /// The other side names a column too.
    CompareWith(Comparison, Term),
    /// The values are not null.
    In(Vec<Value>),
    NotIn(Vec<Value>),
    IsNull,
    IsNotNull,
    StartsWith(String),
    NotStartsWith(String),
    Like(LikePattern),
    NotLike(LikePattern),
}

impl Check {
    pub(super) fn comparison(comparison: Comparison, other: Term) -> Self {
        match other {
            Term::Constant(value) => Self::Compare(comparison, value),
            other => Self::CompareWith(comparison, other),
        }
    }

    /// Whether a value within the bounds can pass.
    pub fn judge(&self, bounds: &impl Bounds) -> Match {
        match self {
            Self::IsNull => bounds.has_null(),
            Self::IsNotNull => bounds.has_value(),
            Self::Compare(comparison, value) => compares(bounds, *comparison, value),
            Self::In(values) => bounds.has_one_of(values),
            Self::NotIn(values) => bounds.has_other_than(values),
            Self::StartsWith(prefix) => bounds.has_prefix(prefix),
            Self::NotStartsWith(prefix) => bounds.has_other_prefix(prefix),
            Self::CompareWith(..) | Self::Like(_) | Self::NotLike(_) => Match::Possible,
        }
    }
}

impl Test {
    pub fn passes(&self, row: &[Value], rules: &SqlRules) -> Result<bool, FilterError> {
        let subject = self.subject.evaluate(row, rules)?;
        Ok(match (&self.check, &subject) {
            // The other side is then not worked out, and so raises no error.
            (check, Value::Null) => matches!(check, Check::IsNull),
            (Check::CompareWith(comparison, other), _) => {
                let ordering = subject.compare(&other.evaluate(row, rules)?);
                ordering.is_some_and(|ordering| comparison.holds(ordering))
            }
            (Check::Like(pattern), Value::String(text)) => pattern.matches(text),
            (Check::NotLike(pattern), Value::String(text)) => !pattern.matches(text),
            (check, _) => check.judge(&subject.borrowed()).can_match(),
        })
    }
}

impl Predicate {
    /// Joins by `AND`, with constants worked out and inner `AND`s lifted, as Spark's optimiser does.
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
                other => kept.push(other),
            }
        }
        match kept.len() {
            0 => Self::Constant(is_and),
            1 => kept.remove(0),
            _ if is_and => Self::All(kept),
            _ => Self::Any(kept),
        }
    }

    pub(super) fn mark_as_null_safe_equality(&mut self) {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.mark_as_null_safe_equality();
                }
            }
            Self::Test(test) => test.is_of_null_safe_equality = true,
            Self::Constant(_) | Self::OnColumn(..) | Self::Opaque(_) => {}
        }
    }

    /// The parts that the outermost `AND` joins.
    pub fn conjuncts(&self) -> &[Self] {
        match self {
            Self::All(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// What the `AND`s and `OR`s join.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    /// Its [`Self::OnColumn`] leaves.
    pub fn column_checks(&self) -> Vec<(usize, &Check)> {
        let mut checks = vec![];
        for leaf in self.leaves() {
            if let Self::OnColumn(column, check) = leaf {
                checks.push((*column, check));
            }
        }
        checks
    }

    #[must_use]
    pub fn with_leaves_replaced(&self, replace: &impl Fn(&Self) -> Self) -> Self {
        let replaced = |part: &Self| part.with_leaves_replaced(replace);
        match self {
            Self::All(parts) => Self::all(parts.iter().map(replaced)),
            Self::Any(parts) => Self::any(parts.iter().map(replaced)),
            leaf => replace(leaf),
        }
    }

    #[must_use]
    pub fn with_column_checks_replaced(&self, replace: impl Fn(usize, &Check) -> Self) -> Self {
        self.with_leaves_replaced(&|leaf| match leaf {
            Self::OnColumn(column, check) => replace(*column, check),
            other => other.clone(),
        })
    }

    /// The indexes of the known columns that it names, each once and in rising order.
    pub fn columns(&self) -> Vec<usize> {
        let mut columns = match self {
            Self::Constant(_) => vec![],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::columns).collect(),
            Self::Test(test) => test.columns.clone(),
            Self::OnColumn(column, _) => vec![*column],
            Self::Opaque(opaque) => opaque.columns.clone(),
        };
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    /// What can be said from the known columns alone: each test of another column is taken to pass. A test that is
    /// on known columns and cannot be evaluated is refused.
    ///
    /// Mirrors `PredicateHelper.extractPredicatesWithinOutputSet`.
    pub fn on_known_columns(&self) -> Result<Self, FilterError> {
        let known = self.with_leaves_replaced(&|leaf| match leaf {
            Self::Opaque(opaque) if opaque.unsupported.is_none() => Self::Constant(true),
            _ => leaf.clone(),
        });
        for leaf in known.leaves() {
            if let Self::Opaque(Opaque {
                unsupported: Some(what),
                ..
            }) = leaf
            {
                return Err(FilterError::Unsupported(what.clone()));
            }
        }
        Ok(known)
    }

    /// Whether a row with these values can pass.
    pub fn passes(&self, row: &[Value], rules: &SqlRules) -> Result<bool, FilterError> {
        let bounds_of = |column: usize| row[column].borrowed();
        self.evaluate(&bounds_of, &|test| test.passes(row, rules))
    }

    /// Whether a row can pass whose columns lie within these bounds.
    pub fn can_match<B: Bounds>(&self, bounds_of: impl Fn(usize) -> B) -> bool {
        let Ok(can_match) = self.evaluate::<B, Infallible>(&bounds_of, &|_| Ok(true));
        can_match
    }

    /// It stops at the first part that decides, as Spark does, so a later part raises no error.
    fn evaluate<B: Bounds, Error>(
        &self,
        bounds_of: &impl Fn(usize) -> B,
        passes: &impl Fn(&Test) -> Result<bool, Error>,
    ) -> Result<bool, Error> {
        let (parts, decisive) = match self {
            Self::Constant(value) => return Ok(*value),
            Self::Test(test) => return passes(test),
            Self::OnColumn(column, check) => {
                return Ok(check.judge(&bounds_of(*column)).can_match());
            }
            Self::Opaque(_) => return Ok(true),
            Self::All(parts) => (parts, false),
            Self::Any(parts) => (parts, true),
        };
        for part in parts {
            if part.evaluate(bounds_of, passes)? == decisive {
                return Ok(decisive);
            }
        }
        Ok(!decisive)
    }
}
