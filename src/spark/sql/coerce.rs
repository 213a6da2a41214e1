//! The type in which Spark compares, adds or chooses between values of different types.
//!
//! Mirrors `TypeCoercion` and `AnsiTypeCoercion`: their `PromoteStrings`, `InConversion` and `findWiderTypeForTwo`.

use super::cast::{SqlRules, cast};
use super::error::FilterError;
use super::expression::Comparison;
use super::value::{DataType, IntervalKind, Value};

/// For `=`, `<` and the like.
pub fn for_comparison(
    one: DataType,
    other: DataType,
    rules: &SqlRules,
) -> Result<DataType, FilterError> {
    let Some(not_text) = other_than_string(one, other) else {
        return without_strings(one, other, rules);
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

/// For the branches of a `CASE` and the like. Mirrors `findWiderCommonType`.
pub fn for_branches(types: &[DataType], rules: &SqlRules) -> Result<DataType, FilterError> {
    let has_string = types.contains(&DataType::String);
    if types.contains(&DataType::Boolean) && !(has_string && rules.is_ansi) {
        return for_sorting(types, rules);
    }
    let first = if has_string && !rules.is_ansi {
        DataType::String
    } else {
        DataType::Null
    };
    types
        .iter()
        .try_fold(first, |common, &next| for_list(common, next, rules))
}

/// For `greatest` and `least`. Mirrors `findWiderTypeWithoutStringPromotion`.
pub fn for_sorting(types: &[DataType], rules: &SqlRules) -> Result<DataType, FilterError> {
    types.iter().try_fold(DataType::Null, |common, &next| {
        let mixes = |lone| common != next && [common, next].contains(&lone);
        if (mixes(DataType::String) || mixes(DataType::Boolean)) && !mixes(DataType::Null) {
            return Err(FilterError::SparkFails(format!(
                "it mixes {} with {}",
                common.name(),
                next.name()
            )));
        }
        without_strings(common, next, rules)
    })
}

/// For `+` and the like, between numbers, strings and nulls.
pub fn for_arithmetic(
    one: DataType,
    other: DataType,
    rules: &SqlRules,
) -> Result<DataType, FilterError> {
    let common = match other_than_string(one, other) {
        Some(_) if !rules.is_ansi => DataType::Double,
        Some(DataType::Null | DataType::String) => {
            let what = "arithmetic on strings alone (cast one to a number)";
            return Err(FilterError::Unsupported(what.to_owned()));
        }
        _ => for_comparison(one, other, rules)?,
    };
    Ok(if common == DataType::Null {
        DataType::Double
    } else {
        common
    })
}

/// Whether every value of one number type is also one of the other. Mirrors `UnwrapCastInBinaryComparison.canUnwrapCast`.
pub fn widens_exactly(from: DataType, to: DataType) -> bool {
    match (from, to) {
        (DataType::Integer { bits }, DataType::Integer { bits: wider }) => bits < wider,
        (DataType::Integer { .. }, DataType::Decimal)
        | (DataType::Integer { bits: ..=16 }, DataType::Float)
        | (DataType::Integer { bits: ..=32 } | DataType::Float, DataType::Double) => true,
        _ => false,
    }
}

/// Whether Spark sees that no number of the type `own` compares so with a constant of the wider type `common`, as
/// no TINYINT is above 127 and no INT equals 0.5.
pub fn no_value_passes(
    own: DataType,
    comparison: Comparison,
    constant: &Value,
    common: DataType,
    rules: &SqlRules,
) -> bool {
    use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual};
    if !widens_exactly(own, common) {
        return false;
    }
    let likeliest = match (comparison, own) {
        (Equal, _) => cast(constant, common, own, rules),
        (Greater | GreaterOrEqual, DataType::Integer { bits }) => {
            Ok(Value::integer(i64::MAX >> (i64::BITS - bits)))
        }
        (Less | LessOrEqual, DataType::Integer { bits }) => {
            Ok(Value::integer(i64::MIN >> (i64::BITS - bits)))
        }
        _ => return false,
    };
    let widened = likeliest.and_then(|value| cast(&value, own, common, rules));
    let ordering = widened.ok().and_then(|value| value.compare(constant));
    !ordering.is_some_and(|ordering| comparison.holds(ordering))
}

/// If either is a string, the other.
fn other_than_string(one: DataType, other: DataType) -> Option<DataType> {
    match (one, other) {
        (DataType::String, not_text) | (not_text, DataType::String) => Some(not_text),
        _ => None,
    }
}

fn without_strings(
    one: DataType,
    other: DataType,
    rules: &SqlRules,
) -> Result<DataType, FilterError> {
    let has = |data_type| one == data_type || other == data_type;
    let both = format!("{} with {}", one.name(), other.name());
    let has_integer = [one, other]
        .iter()
        .any(|side| matches!(side, DataType::Integer { .. }));
    Ok(match (one, other) {
        _ if has(DataType::Other) || has(DataType::Interval(IntervalKind::Calendar)) => {
            return Err(FilterError::Unsupported(format!("a comparison of {both}")));
        }
        (DataType::Null, known) | (known, DataType::Null) => known,
        _ if one == other => one,
        _ if has(DataType::Interval(IntervalKind::Days))
            && has(DataType::Interval(IntervalKind::DayTime)) =>
        {
            DataType::Interval(IntervalKind::DayTime)
        }
        (DataType::Integer { bits: left }, DataType::Integer { bits: right }) => {
            DataType::Integer {
                bits: left.max(right),
            }
        }
        _ if one.is_exact_number() && other.is_exact_number() => DataType::Decimal,
        _ if has_integer && has(DataType::Float) && !rules.is_ansi => DataType::Float,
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
