//! The type in which Spark compares two values of different types.
//!
//! Mirrors `TypeCoercion` and `AnsiTypeCoercion`: their `PromoteStrings`, `InConversion` and `findWiderTypeForTwo`.

use super::cast::SqlRules;
use super::error::FilterError;
use super::value::DataType;

/// For `=`, `<` and the like.
pub fn for_comparison(
    one: DataType,
    other: DataType,
    rules: &SqlRules,
) -> Result<DataType, FilterError> {
    let Some(not_text) = other_than_string(one, other) else {
        return without_strings(one, other);
    };
    Ok(match not_text {
        DataType::Integer { .. } if rules.is_ansi => DataType::BIGINT,
        DataType::Float if rules.is_ansi => DataType::Double,
        DataType::Decimal => DataType::Double,
        DataType::Null => DataType::String,
        _ => not_text,
    })
}

/// For `IN`. Outside ANSI mode one string makes it compare text, so that `7 IN ('07')` is false.
pub fn for_list(one: DataType, other: DataType, rules: &SqlRules) -> Result<DataType, FilterError> {
    if other_than_string(one, other).is_some() && !rules.is_ansi {
        return Ok(DataType::String);
    }
    for_comparison(one, other, rules)
}

/// If either is a string, the other.
fn other_than_string(one: DataType, other: DataType) -> Option<DataType> {
    match (one, other) {
        (DataType::String, not_text) | (not_text, DataType::String) => Some(not_text),
        _ => None,
    }
}

fn without_strings(one: DataType, other: DataType) -> Result<DataType, FilterError> {
    let has = |data_type| one == data_type || other == data_type;
    let both = format!("{} with {}", one.name(), other.name());
    Ok(match (one, other) {
        _ if has(DataType::Other) => {
            return Err(FilterError::Unsupported(format!("a comparison of {both}")));
        }
        (DataType::Null, known) | (known, DataType::Null) => known,
        _ if one == other => one,
        (DataType::Integer { bits: left }, DataType::Integer { bits: right }) => {
            DataType::Integer {
                bits: left.max(right),
            }
        }
        _ if one.is_exact_number() && other.is_exact_number() => DataType::Decimal,
        _ if one.is_number() && other.is_number() => DataType::Double,
        _ if one.has_date() && other.has_date() && has(DataType::Timestamp) => DataType::Timestamp,
        _ if one.has_date() && other.has_date() => DataType::TimestampNtz,
        // Outside ANSI mode Spark lets `true = 1` through.
        _ if has(DataType::Boolean) && (one.is_number() || other.is_number()) => {
            return Err(FilterError::Unsupported(format!("a comparison of {both}")));
        }
        // Without quotes, 2026-01-01 is a subtraction.
        _ if (one.has_date() || other.has_date()) && (one.is_number() || other.is_number()) => {
            let reason = format!("it compares {both} (a date needs quotes, as in '2026-01-01')");
            return Err(FilterError::SparkFails(reason));
        }
        _ => return Err(FilterError::SparkFails(format!("it compares {both}"))),
    })
}
