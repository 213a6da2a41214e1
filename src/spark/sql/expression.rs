//! A clause as it was written, before any column has a type.

use std::cmp::Ordering;

use super::numbers::parse_floating;
use super::value::{DataType, Decimal, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::NotEqual => "<>",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
        }
    }

    /// Whether it holds between two values that compare so.
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::LessOrEqual => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::GreaterOrEqual => ordering.is_ge(),
        }
    }

    pub(super) fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }

    /// The same comparison with its sides exchanged.
    pub(super) fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
        }
    }
}

/// A column, or a field in it.
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnName {
    /// The column's own name, which can hold a dot, and then those of the fields.
    pub(super) parts: Vec<String>,
    /// As a table's schema has it here.
    pub(super) dotted: String,
}

impl ColumnName {
    pub fn new(parts: Vec<String>) -> Self {
        let dotted = parts.join(".");
        Self { parts, dotted }
    }

    #[must_use]
    pub(super) fn with_field(&self, field: &str) -> Self {
        Self::new([&self.parts[..], &[field.to_owned()]].concat())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Column(ColumnName),
    Literal(Value, DataType),
    /// `DATE '2026-01-01'`. Its value can depend on the session's time zone.
    TypedText(String, DataType),
    Cast(Box<Self>, DataType),
    /// A function, or an operator by its symbol or keyword, in lower case. These stand for other syntax:
    ///
    /// - `when(condition, value, …, otherwise)` for `CASE`
    /// - `interval('1', 'day', …)`, `interval('1-2', 'year to month')` and `interval('1 day')` for `INTERVAL`
    /// - `struct(…)` for a tuple, `[]` for a subscript, and `try_cast` around a cast
    Call(String, Vec<Self>),
    Not(Box<Self>),
    And(Vec<Self>),
    Or(Vec<Self>),
    Compare(Box<Self>, Comparison, Box<Self>),
    /// `<=>`, to which two nulls are equal.
    SameAs(Box<Self>, Box<Self>),
    In(Box<Self>, Vec<Self>),
    IsNull(Box<Self>),
    Like(Box<Self>, Box<Self>),
    /// What is never evaluated, such as a lambda function. It is named as it would be in "cannot evaluate …".
    Opaque {
        what: String,
        parts: Vec<Self>,
    },
    Subquery {
        /// It follows `IN` or `EXISTS`, of which Spark makes a join.
        is_join: bool,
        /// The columns that it sets equal to another. They may be those of its own tables.
        equated: Vec<ColumnName>,
    },
}

impl Expression {
    pub fn boolean(is_true: bool) -> Self {
        Self::Literal(Value::Boolean(is_true), DataType::Boolean)
    }

    pub fn opaque(what: &str) -> Self {
        Self::Opaque {
            what: what.to_owned(),
            parts: vec![],
        }
    }

    #[must_use]
    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    /// If it is a plain string.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Literal(Value::String(text), _) => Some(text),
            _ => None,
        }
    }

    pub fn string(text: impl Into<String>) -> Self {
        Self::Literal(Value::String(text.into()), DataType::String)
    }

    /// A number's type goes by its last letters, or else by its form. Mirrors `AstBuilder.visitIntegerLiteral` and its kin.
    pub fn number(text: &str) -> Result<Self, String> {
        let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let data_type = match text[digits.len()..].to_ascii_uppercase().as_str() {
            "Y" => DataType::Integer { bits: 8 },
            "S" => DataType::Integer { bits: 16 },
            "L" => DataType::BIGINT,
            "F" => DataType::Float,
            "D" => DataType::Double,
            "" if digits.contains(['e', 'E']) => DataType::Double,
            "" if digits.parse::<i32>().is_ok() => DataType::INT,
            "" if digits.parse::<i64>().is_ok() => DataType::BIGINT,
            "" | "BD" => DataType::Decimal,
            _ => DataType::Other,
        };
        let value = match data_type {
            DataType::Float | DataType::Double => {
                parse_floating(digits, data_type).map(Value::Double)
            }
            DataType::Other => None,
            _ => Decimal::parse(digits).map(Value::Exact),
        };
        match value {
            Some(value) => Ok(Self::Literal(value, data_type)),
            None => Err(format!("{text} is not a number; put a string in quotes")),
        }
    }

    /// `sizes` are what stands in brackets after the type's name.
    pub fn cast(value: Self, type_name: &str, sizes: Vec<Self>) -> Self {
        match DataType::named(type_name) {
            // A cast to a decimal rounds, by a precision and a scale that the types here do not hold.
            DataType::Decimal => {
                let arguments = std::iter::once(value).chain(sizes).collect();
                Self::Call("cast to decimal".to_owned(), arguments)
            }
            DataType::Other => Self::Call(format!("cast to {type_name}"), vec![value]),
            data_type => Self::Cast(Box::new(value), data_type),
        }
    }

    /// Whether it is true or false by its very form, as a comparison is.
    pub fn is_condition(&self) -> bool {
        match self {
            Self::Column(_)
            | Self::Literal(..)
            | Self::TypedText(..)
            | Self::Cast(..)
            | Self::Call(..)
            | Self::Opaque { .. }
            | Self::Subquery { .. } => false,
            Self::Not(_)
            | Self::And(_)
            | Self::Or(_)
            | Self::Compare(..)
            | Self::SameAs(..)
            | Self::In(..)
            | Self::IsNull(_)
            | Self::Like(..) => true,
        }
    }

    /// Whether it is `… IS NOT NULL`.
    pub fn is_not_null_test(&self) -> bool {
        matches!(self, Self::Not(inner) if matches!(**inner, Self::IsNull(_)))
    }

    /// Whether it has a `TIMESTAMP '…'`.
    pub fn has_timestamp(&self) -> bool {
        self.has(&|part| matches!(part, Self::TypedText(_, DataType::Timestamp)))
    }

    /// Whether an `OR` or an `IN` lets a row pass in several ways.
    pub fn has_alternatives(&self) -> bool {
        match self {
            Self::Or(_) | Self::In(..) => true,
            Self::Not(inner) => matches!(**inner, Self::And(_)) || inner.has_alternatives(),
            Self::And(parts) => parts.iter().any(Self::has_alternatives),
            _ => false,
        }
    }

    /// Appends the names of the columns in it, in order, as often as they come.
    pub fn push_columns<'a>(&'a self, columns: &mut Vec<&'a str>) {
        if let Self::Column(name) = self {
            columns.push(&name.dotted);
        }
        for child in self.children() {
            child.push_columns(columns);
        }
    }

    pub(super) fn children_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Column(_) | Self::Literal(..) | Self::TypedText(..) | Self::Subquery { .. } => {
                vec![]
            }
            Self::Cast(inner, _) | Self::Not(inner) | Self::IsNull(inner) => vec![inner],
            Self::Compare(left, _, right) | Self::SameAs(left, right) | Self::Like(left, right) => {
                vec![left, right]
            }
            Self::In(subject, list) => std::iter::once(&mut **subject).chain(list).collect(),
            Self::Call(_, parts)
            | Self::And(parts)
            | Self::Or(parts)
            | Self::Opaque { parts, .. } => parts.iter_mut().collect(),
        }
    }

    /// The columns that it names, each once, as it spells them.
    pub fn columns(&self) -> Vec<&str> {
        let mut names = vec![];
        self.push_columns(&mut names);
        let distinct: indexmap::IndexSet<&str> = names.into_iter().collect();
        distinct.into_iter().collect()
    }

    /// The column and the other side, if it is `column = …` or `column <=> …` either way round.
    pub(super) fn as_equation(&self) -> Option<(&ColumnName, &Self)> {
        let (Self::Compare(left, Comparison::Equal, right) | Self::SameAs(left, right)) = self
        else {
            return None;
        };
        match (&**left, &**right) {
            (Self::Column(name), other) | (other, Self::Column(name)) => Some((name, other)),
            _ => None,
        }
    }

    /// What its `AND`s and `OR`s join.
    pub(super) fn tests(&self) -> Vec<&Self> {
        match self {
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::tests).collect(),
            test => vec![test],
        }
    }

    /// Whether it, or any part of it, is so.
    pub(super) fn has(&self, is_so: &impl Fn(&Self) -> bool) -> bool {
        self.find_map(&|part| is_so(part).then_some(())).is_some()
    }

    /// The first result for it or a part of it, from the outside in.
    pub(super) fn find_map<T>(&self, map: &impl Fn(&Self) -> Option<T>) -> Option<T> {
        map(self).or_else(|| {
            self.children()
                .into_iter()
                .find_map(|child| child.find_map(map))
        })
    }

    pub(super) fn for_each_name(&mut self, visit: &mut impl FnMut(&mut ColumnName)) {
        if let Self::Column(name) = self {
            visit(name);
        }
        for child in self.children_mut() {
            child.for_each_name(visit);
        }
    }

    pub(super) fn children(&self) -> Vec<&Self> {
        match self {
            Self::Column(_) | Self::Literal(..) | Self::TypedText(..) | Self::Subquery { .. } => {
                vec![]
            }
            Self::Cast(inner, _) | Self::Not(inner) | Self::IsNull(inner) => vec![inner],
            Self::Compare(left, _, right) | Self::SameAs(left, right) | Self::Like(left, right) => {
                vec![left, right]
            }
            Self::In(subject, list) => std::iter::once(&**subject).chain(list).collect(),
            Self::Call(_, parts)
            | Self::And(parts)
            | Self::Or(parts)
            | Self::Opaque { parts, .. } => parts.iter().collect(),
        }
    }
}
