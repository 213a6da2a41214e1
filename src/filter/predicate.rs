//! A clause whose columns have types, with every `NOT` pushed down to the single tests.
//!
//! With no `NOT` above it, a test that comes out null keeps no row, so null counts as false.

use super::cast::{SqlRules, cast};
use super::error::FilterError;
use super::expression::Comparison;
use super::function::Function;
use super::like::LikePattern;
use super::value::{DataType, Value};

#[derive(Clone, Debug)]
pub enum Predicate {
    Constant(bool),
    All(Vec<Self>),
    Any(Vec<Self>),
    Test(Test),
    Opaque(Opaque),
}

/// A test that splitscope cannot make.
#[derive(Clone, Debug)]
pub struct Opaque {
    /// The indexes of the known columns that it names.
    pub columns: Vec<usize>,
    /// What cannot be evaluated. `None` where the test names a column that is not among the known ones.
    pub unsupported: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub subject: Term,
    pub check: Check,
    /// The indexes of the columns that it names.
    pub columns: Vec<usize>,
    /// It is one of the tests into which a `<=>` was taken apart.
    pub is_of_null_safe_equality: bool,
}

#[derive(Clone, Debug)]
pub enum Check {
    /// Where one side is a constant, it is this one.
    Compare(Comparison, Term),
    /// The values are not null.
    In(Vec<Value>),
    NotIn(Vec<Value>),
    IsNull,
    IsNotNull,
    Like(LikePattern),
    NotLike(LikePattern),
}

#[derive(Clone, Debug)]
pub enum Term {
    /// By its index. Where a number is only widened for a comparison, no cast stands around it.
    Column(usize),
    Constant(Value),
    Cast {
        inner: Box<Self>,
        from: DataType,
        to: DataType,
    },
    Call {
        function: Function,
        arguments: Vec<Self>,
        result: DataType,
    },
}

impl Term {
    /// `row` has a value for each column.
    pub fn evaluate(&self, row: &[Value], rules: &SqlRules) -> Result<Value, FilterError> {
        match self {
            Self::Column(index) => Ok(row[*index].clone()),
            Self::Constant(value) => Ok(value.clone()),
            Self::Cast { inner, from, to } => cast(&inner.evaluate(row, rules)?, *from, *to, rules),
            Self::Call {
                function,
                arguments,
                result,
            } => {
                let values = arguments.iter().map(|term| term.evaluate(row, rules));
                function.call(&values.collect::<Result<Vec<_>, _>>()?, *result, rules)
            }
        }
    }
}

impl Test {
    pub fn passes(&self, row: &[Value], rules: &SqlRules) -> Result<bool, FilterError> {
        let subject = self.subject.evaluate(row, rules)?;
        if subject == Value::Null {
            return Ok(matches!(self.check, Check::IsNull));
        }
        let is_in = |values: &[Value]| {
            let mut orderings = values.iter().filter_map(|value| subject.compare(value));
            orderings.any(std::cmp::Ordering::is_eq)
        };
        let is_like = |pattern: &LikePattern| matches!(&subject, Value::String(text) if pattern.matches(text));
        Ok(match &self.check {
            Check::Compare(comparison, other) => subject
                .compare(&other.evaluate(row, rules)?)
                .is_some_and(|ordering| comparison.holds(ordering)),
            Check::In(values) => is_in(values),
            Check::NotIn(values) => !is_in(values),
            Check::IsNull => false,
            Check::IsNotNull => true,
            Check::Like(pattern) => is_like(pattern),
            Check::NotLike(pattern) => !is_like(pattern),
        })
    }
}

impl Predicate {
    /// Joins by `AND`, with constants worked out and inner `AND`s lifted, as Spark's optimiser does.
    pub fn all(parts: Vec<Self>) -> Self {
        let mut kept = vec![];
        for part in parts {
            match part {
                Self::Constant(false) => return part,
                Self::Constant(true) => {}
                Self::All(inner) => kept.extend(inner),
                _ => kept.push(part),
            }
        }
        match kept.len() {
            0 => Self::Constant(true),
            1 => kept.remove(0),
            _ => Self::All(kept),
        }
    }

    /// The same for `OR`.
    pub fn any(parts: Vec<Self>) -> Self {
        let mut kept = vec![];
        for part in parts {
            match part {
                Self::Constant(true) => return part,
                Self::Constant(false) => {}
                Self::Any(inner) => kept.extend(inner),
                _ => kept.push(part),
            }
        }
        match kept.len() {
            0 => Self::Constant(false),
            1 => kept.remove(0),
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
            Self::Constant(_) | Self::Opaque(_) => {}
        }
    }

    /// The parts that the outermost `AND` joins.
    pub fn conjuncts(&self) -> &[Self] {
        match self {
            Self::All(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// The indexes of the known columns that it names, each once and in rising order.
    pub fn columns(&self) -> Vec<usize> {
        let mut columns = match self {
            Self::Constant(_) => vec![],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::columns).collect(),
            Self::Test(test) => test.columns.clone(),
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
        let of_each = |parts: &[Self]| -> Result<Vec<Self>, FilterError> {
            parts.iter().map(Self::on_known_columns).collect()
        };
        match self {
            Self::All(parts) => Ok(Self::all(of_each(parts)?)),
            Self::Any(parts) => Ok(Self::any(of_each(parts)?)),
            Self::Opaque(opaque) => match &opaque.unsupported {
                Some(what) => Err(FilterError::Unsupported(what.clone())),
                None => Ok(Self::Constant(true)),
            },
            Self::Constant(_) | Self::Test(_) => Ok(self.clone()),
        }
    }

    /// Whether a row with these values can pass. It stops at the first part that decides, as Spark does, so a later
    /// part raises no error.
    pub fn passes(&self, row: &[Value], rules: &SqlRules) -> Result<bool, FilterError> {
        let (parts, decisive) = match self {
            Self::Constant(passes) => return Ok(*passes),
            Self::Test(test) => return test.passes(row, rules),
            Self::Opaque(_) => return Ok(true),
            Self::All(parts) => (parts, false),
            Self::Any(parts) => (parts, true),
        };
        for part in parts {
            if part.passes(row, rules)? == decisive {
                return Ok(decisive);
            }
        }
        Ok(!decisive)
    }
}
