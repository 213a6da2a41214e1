//! The functions and operators that splitscope can evaluate. Any other is refused by name where it would matter.

use super::cast::{SqlRules, to_civil};
use super::error::FilterError;
use super::value::{DataType, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Year,
    Month,
    Day,
    Hour,
    DateAdd,
    DateSub,
    Upper,
    Lower,
    Length,
    Substring,
    Concat,
    Add,
    Subtract,
    Multiply,
    Remainder,
}

/// The types that a call's arguments are cast to, and the type of its result.
pub struct Signature {
    pub arguments: Vec<DataType>,
    pub result: DataType,
}

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "year" => Self::Year,
            "month" => Self::Month,
            "day" | "dayofmonth" => Self::Day,
            "hour" => Self::Hour,
            "date_add" => Self::DateAdd,
            "date_sub" => Self::DateSub,
            "upper" | "ucase" => Self::Upper,
            "lower" | "lcase" => Self::Lower,
            "length" | "char_length" => Self::Length,
            "substring" | "substr" => Self::Substring,
            "concat" | "||" => Self::Concat,
            "+" => Self::Add,
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "%" => Self::Remainder,
            _ => return None,
        })
    }

    /// `None` for arguments that splitscope does not know this function to take.
    pub fn signature(self, given: &[DataType]) -> Option<Signature> {
        use DataType::{Date, Integer, String, Timestamp};
        const INT: DataType = DataType::INT;
        let is_date = |data_type: DataType| data_type.has_date() || data_type == String;
        let (arguments, result) = match (self, given) {
            (Self::Year | Self::Month | Self::Day, &[date]) if is_date(date) => (vec![Date], INT),
            (Self::Hour, &[Timestamp | String]) => (vec![Timestamp], INT),
            (Self::DateAdd | Self::DateSub, &[date, INT]) if is_date(date) => {
                (vec![Date, INT], Date)
            }
            (Self::Upper | Self::Lower, [_]) => (vec![String], String),
            (Self::Length, [_]) => (vec![String], INT),
            (Self::Substring, &[_, INT]) => (vec![String, INT], String),
            (Self::Substring, &[_, INT, INT]) => (vec![String, INT, INT], String),
            (Self::Concat, _) => (vec![String; given.len()], String),
            (
                Self::Add | Self::Subtract | Self::Multiply | Self::Remainder,
                &[Integer { bits: left }, Integer { bits: right }],
            ) => {
                let wider = Integer {
                    bits: left.max(right),
                };
                (vec![wider, wider], wider)
            }
            _ => return None,
        };
        Some(Signature { arguments, result })
    }

    /// The arguments have the types of the signature, and `result` is its type.
    pub fn call(
        self,
        arguments: &[Value],
        result: DataType,
        rules: &SqlRules,
    ) -> Result<Value, FilterError> {
        if arguments.contains(&Value::Null) {
            return Ok(Value::Null);
        }
        let value = match arguments.first() {
            Some(Value::Date(_) | Value::Timestamp(_)) => self.on_date(arguments, rules),
            Some(Value::Exact(_)) => self.on_integers(arguments, result),
            _ => self.on_text(arguments),
        };
        value.ok_or_else(|| {
            FilterError::Unsupported("arithmetic that overflows or divides by zero".to_owned())
        })
    }

    fn on_date(self, arguments: &[Value], rules: &SqlRules) -> Option<Value> {
        if let [Value::Date(date), days] = arguments {
            let sign = if self == Self::DateSub { -1 } else { 1 };
            let moved = i64::from(*date) + sign * days.as_integer()?;
            return Some(Value::Date(moved.try_into().ok()?));
        }
        let civil = to_civil(&arguments[0], DataType::Timestamp, rules)?;
        Some(Value::integer(match self {
            Self::Year => civil.year().into(),
            Self::Month => civil.month().into(),
            Self::Day => civil.day().into(),
            _ => civil.hour().into(),
        }))
    }

    fn on_integers(self, arguments: &[Value], result: DataType) -> Option<Value> {
        let left = i128::from(arguments[0].as_integer()?);
        let right = i128::from(arguments[1].as_integer()?);
        let number = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            _ => left.checked_rem(right)?,
        };
        let DataType::Integer { bits } = result else {
            return None;
        };
        (number.unsigned_abs() < 1 << (bits - 1)).then(|| Value::integer(number as i64))
    }

    fn on_text(self, arguments: &[Value]) -> Option<Value> {
        let mut text = String::new();
        for argument in arguments {
            if let Value::String(part) = argument {
                text.push_str(part);
            }
        }
        Some(match self {
            Self::Upper => Value::String(text.to_uppercase()),
            Self::Lower => Value::String(text.to_lowercase()),
            Self::Length => Value::integer(text.chars().count() as i64),
            Self::Substring => {
                let length = arguments.get(2).and_then(Value::as_integer);
                Value::String(substring(&text, arguments[1].as_integer()?, length))
            }
            _ => Value::String(text),
        })
    }
}

/// Positions start at 1, and a negative one counts from the end. Mirrors `UTF8String.substringSQL`.
fn substring(text: &str, position: i64, length: Option<i64>) -> String {
    let start = if position < 0 {
        text.chars().count() as i64 + position
    } else {
        (position - 1).max(0)
    };
    let end = start + length.unwrap_or(i32::MAX.into());
    let chars = text.chars().take(end.max(0) as usize);
    chars.skip(start.max(0) as usize).collect()
}
