//! Between the optimiser's literals, SQL's values, and the text in Delta's log.

use jiff::Timestamp;

use crate::filter::{self, DataType, Decimal, SqlRules, Value};
use crate::listing::table_log::delta::DeltaColumn;
use crate::plan::select::table::optimiser::Literal;

pub fn data_type(column: &DeltaColumn) -> DataType {
    DataType::named(&column.type_name)
}

/// A literal that a column is compared with.
pub fn value_of(literal: &Literal, column: &DeltaColumn) -> Value {
    let number = match literal {
        Literal::Integer(number) => *number,
        Literal::Float(number) => return Value::Double(*number),
        Literal::Text(text) => return Value::String(text.clone()),
    };
    match data_type(column) {
        DataType::Boolean => Value::Boolean(number != 0),
        DataType::Date => Value::Date(number as i32),
        DataType::Timestamp | DataType::TimestampNtz => Value::Timestamp(number as i64),
        DataType::Time => Value::Time(number as i64),
        _ => Value::Exact(Decimal {
            digits: number,
            scale: scale_of(&column.type_name).unwrap_or(0),
        }),
    }
}

/// From a name such as `decimal(10,2)`.
fn scale_of(type_name: &str) -> Option<u32> {
    let (_, scale) = type_name.strip_suffix(')')?.split_once(',')?;
    scale.trim().parse().ok()
}

/// A partition value or a bound. What cannot be read is null.
pub fn parse(text: Option<&str>, data_type: DataType, rules: &SqlRules) -> Value {
    let Some(text) = text else {
        return Value::Null;
    };
    // The cast gives the same, and is too slow for the bounds of a million files.
    if data_type == DataType::Timestamp
        && let Ok(time) = text.parse::<Timestamp>()
    {
        return Value::Timestamp(time.as_microsecond());
    }
    let text = Value::String(text.to_owned());
    if data_type == DataType::Other {
        return text;
    }
    filter::cast(&text, DataType::String, data_type, rules).unwrap_or(Value::Null)
}
