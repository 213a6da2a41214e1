//! A clause as it was written, before any column has a type.

use std::cmp::Ordering;

use super::value::{DataType, Value};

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

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    /// A field of a struct is joined to it by a dot.
    Column(String),
    Literal(Value, DataType),
    /// `DATE '2026-01-01'`. Its value can depend on the session's time zone.
    TypedText(String, DataType),
    Cast(Box<Self>, DataType),
    /// A function, or an operator by its symbol or keyword, in lower case.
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
}

impl Expression {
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
        match self {
            Self::Column(name) => columns.push(name),
            Self::Literal(..) | Self::TypedText(..) => {}
            Self::Cast(inner, _) | Self::Not(inner) | Self::IsNull(inner) => {
                inner.push_columns(columns);
            }
            Self::Compare(left, _, right) | Self::SameAs(left, right) | Self::Like(left, right) => {
                left.push_columns(columns);
                right.push_columns(columns);
            }
            Self::In(subject, list) => {
                for part in std::iter::once(&**subject).chain(list) {
                    part.push_columns(columns);
                }
            }
            Self::Call(_, parts) | Self::And(parts) | Self::Or(parts) => {
                for part in parts {
                    part.push_columns(columns);
                }
            }
        }
    }
}
