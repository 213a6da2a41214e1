//! The functions and operators that splitscope can evaluate. Any other is refused by name where it would matter.

use super::cast::{SqlRules, cast_to_decimal, to_civil};
use super::error::FilterError;
use super::numbers::wrapped_integer;
use super::value::{DataType, Decimal, Value};

/// The precision of a `DECIMAL` that states none.
const DEFAULT_PRECISION: i64 = 10;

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
    Char,
    /// Its arguments are the value and, where they are written, the precision and the scale.
    CastToDecimal,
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

/// The type that a function of one argument casts it to. Not every type's name is such a function: `char` is another.
///
/// Mirrors the `castAlias` entries of `FunctionRegistry`, and `ParseToDate` and `ParseToTimestamp` with no format.
pub fn cast_by_alias(name: &str) -> Option<DataType> {
    match name {
        "boolean" | "tinyint" | "smallint" | "int" | "bigint" | "float" | "double" | "string"
        | "date" | "timestamp" | "time" => Some(DataType::named(name)),
        "to_date" => Some(DataType::Date),
        "to_timestamp" | "to_timestamp_ltz" => Some(DataType::Timestamp),
        "to_timestamp_ntz" => Some(DataType::TimestampNtz),
        _ => None,
    }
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
            "char" | "chr" => Self::Char,
            "cast to decimal" => Self::CastToDecimal,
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
            (Self::Char, [Integer { .. }]) => (vec![DataType::BIGINT], String),
            (Self::CastToDecimal, &[from] | &[from, INT] | &[from, INT, INT])
                if from.is_number() || from == String =>
            {
                (given.to_vec(), DataType::Decimal)
            }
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
        let value = match (self, arguments, result) {
            (Self::CastToDecimal, [value, sizes @ ..], _) => {
                return to_decimal(value, sizes, rules);
            }
            (Self::Char, [code], _) => code.as_integer().map(character),
            (_, [Value::Exact(left), Value::Exact(right)], DataType::Integer { bits }) => {
                return self.on_integers(left.digits, right.digits, bits, rules);
            }
            (_, [Value::Date(_) | Value::Timestamp(_), ..], _) => self.on_date(arguments, rules),
            _ => self.on_text(arguments),
        };
        value.ok_or_else(|| FilterError::Unsupported("a date that overflows".to_owned()))
    }

    fn on_date(self, arguments: &[Value], rules: &SqlRules) -> Option<Value> {
        if let [Value::Date(date), days] = arguments {
            let sign = if self == Self::DateSub { -1 } else { 1 };
            let moved = i64::from(*date) + sign * days.as_integer()?;
            return Some(Value::Date(moved.try_into().ok()?));
        }
        let civil = to_civil(&arguments[0], DataType::Timestamp, rules)?;
        Some(Value::integer(match self {
            Self::Year => civil.year(),
            Self::Month => civil.month().into(),
            Self::Day => civil.day().into(),
            _ => civil.hour().into(),
        }))
    }

    fn on_integers(
        self,
        left: i128,
        right: i128,
        bits: u32,
        rules: &SqlRules,
    ) -> Result<Value, FilterError> {
        let number = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            _ if right == 0 => return rules.null_or_failure(|| "it divides by zero".to_owned()),
            _ => left % right,
        };
        wrapped_integer(number, bits, rules.is_ansi).ok_or_else(|| {
            let type_name = DataType::Integer { bits }.name();
            FilterError::SparkFails(format!("the result {number} overflows {type_name}"))
        })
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

fn to_decimal(value: &Value, sizes: &[Value], rules: &SqlRules) -> Result<Value, FilterError> {
    let size = |place: usize| sizes.get(place).and_then(Value::as_integer);
    let precision = size(0).unwrap_or(DEFAULT_PRECISION);
    let scale = size(1).unwrap_or(0);
    if precision > Decimal::MAX_PRECISION.into() || !(0..=precision).contains(&scale) {
        let reason = format!("there is no type DECIMAL({precision},{scale})");
        return Err(FilterError::SparkFails(reason));
    }
    cast_to_decimal(value, precision as u32, scale as u32, rules)
}

/// Only the lowest byte counts, and a negative code gives no character. Mirrors `Chr`.
fn character(code: i64) -> Value {
    let character = (code >= 0).then_some(char::from(code as u8));
    Value::String(character.into_iter().collect())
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
