//! A value in a clause whose columns have types, and how it is worked out for one row.

use super::{Call, CallTypes, Compiled, Function};
use crate::spark::sql::cast::{SqlRules, cast};
use crate::spark::sql::error::FilterError;
use crate::spark::sql::value::{DataType, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// By its index. Where a number is only widened for a comparison, no cast stands around it.
    Column(usize),
    Constant(Value),
    /// A constant pattern or time zone, which is read once for all rows.
    Compiled(Compiled),
    /// A constant that has no value. In a branch of a `CASE` that no row takes, it does no harm.
    Failing(FilterError),
    Cast {
        inner: Box<Self>,
        from: DataType,
        to: DataType,
    },
    Call {
        function: &'static Function,
        arguments: Vec<Self>,
        types: CallTypes,
    },
}

impl Term {
    /// `row` has a value for each column.
    pub fn evaluate(&self, row: &[Value], rules: &SqlRules) -> Result<Value, FilterError> {
        match self {
            Self::Column(index) => Ok(row[*index].clone()),
            Self::Constant(value) => Ok(value.clone()),
            Self::Compiled(compiled) => Ok(Value::String(compiled.text().to_owned())),
            Self::Failing(error) => Err(error.clone()),
            Self::Cast { inner, from, to } => {
                let value = inner.evaluate(row, rules)?;
                if *to == DataType::BIGINT {
                    inner.refuse_doubtful_overflow(&value)?;
                }
                cast(&value, *from, *to, rules)
            }
            Self::Call {
                function,
                arguments,
                types,
            } => function.evaluate(Call::new(arguments, types, row, rules)),
        }
    }

    /// Whether it is the same for every row.
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Column(_) => false,
            Self::Constant(_) | Self::Compiled(_) | Self::Failing(_) => true,
            Self::Cast { inner, .. } => inner.is_constant(),
            Self::Call { arguments, .. } => arguments.iter().all(Self::is_constant),
        }
    }

    /// Spark takes a cast from `DECIMAL(19,0)` to `BIGINT` to lose nothing (`Cast.canUpCast`), so its optimiser drops
    /// the cast in some clauses, and there a value that is too large does not overflow.
    fn refuse_doubtful_overflow(&self, value: &Value) -> Result<(), FilterError> {
        const DIGITS: u32 = 19;
        let can_have_that_type = match self {
            Self::Column(_) => true,
            Self::Call { types, .. } => types.size.is_none_or(|size| size.precision == DIGITS),
            _ => false,
        };
        if let Value::Exact(number) = value
            && can_have_that_type
            && number.scale == 0
            && number.digits.unsigned_abs() < 10_u128.pow(DIGITS)
            && value.as_integer().is_none()
        {
            let what = format!("a cast to BIGINT that the decimal {number} overflows");
            return Err(FilterError::Unsupported(what));
        }
        Ok(())
    }
}
