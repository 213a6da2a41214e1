//! Rounding, logarithms and numbers in other bases. Mirrors Spark's `mathExpressions`.
//!
//! `libm` follows fdlibm, as Java's `StrictMath` does, and so gives the same on every machine.

use std::fmt::Write;

use super::arithmetic::{exact_result, floating_result};
use super::call::too_many_digits;
use super::signature::{ResultType, size_of, sized, type_of};
use super::term::Term;
use super::typing::{Detail, Typed, Typing};
use super::{Call, Outcome, failure, unsupported};
use crate::spark::sql::cast::SqlRules;
use crate::spark::sql::numbers::{Rounding, rounded};
use crate::spark::sql::value::{DataType, Decimal, Value};

pub fn unary(call: &Call, function: fn(f64) -> f64) -> Outcome {
    Ok(Value::Double(function(call.double(0)?)))
}

pub fn binary(call: &Call, function: fn(f64, f64) -> f64) -> Outcome {
    Ok(Value::Double(function(call.double(0)?, call.double(1)?)))
}

/// Null at or below the limit.
pub fn above(call: &Call, limit: f64, function: fn(f64) -> f64) -> Outcome {
    if call.double(0)? <= limit {
        return Ok(Value::Null);
    }
    unary(call, function)
}

pub fn logarithm(call: &Call) -> Outcome {
    if call.double(0)? <= 0.0 || call.double(1)? <= 0.0 {
        return Ok(Value::Null);
    }
    binary(call, |base, number| libm::log(number) / libm::log(base))
}

/// Unlike C, Java gives no value to 1 to the power of infinity or NaN.
pub fn power(base: f64, exponent: f64) -> f64 {
    #[expect(clippy::float_cmp, reason = "only exactly 1 is special")]
    if base.abs() == 1.0 && !exponent.is_finite() {
        return f64::NAN;
    }
    libm::pow(base, exponent)
}

pub fn rounded_type(arguments: &[Typed], _: DataType, _: &SqlRules) -> Typing<ResultType> {
    let places = places(arguments)?;
    match arguments[0].data_type {
        DataType::Decimal => decimal_with_places(&arguments[0], places),
        _ => Ok(type_of(&arguments[0])),
    }
}

/// With a scale, `floor` and `ceil` make a decimal of an integer too.
pub fn rounded_decimal_type(arguments: &[Typed], _: DataType, _: &SqlRules) -> Typing<ResultType> {
    let (data_type, detail) = type_of(&arguments[0]);
    if !data_type.is_exact_number() {
        let what = "floor or ceil of a double to a scale (cast it to a DECIMAL)";
        return Err(unsupported(what));
    }
    let number = Typed {
        detail,
        ..arguments[0].clone()
    };
    decimal_with_places(&number, places(arguments)?)
}

fn places(arguments: &[Typed]) -> Typing<i64> {
    match arguments.get(1).map(|places| &places.term) {
        None => Ok(0),
        Some(Term::Constant(places)) => Ok(places.as_integer().unwrap_or(0)),
        Some(Term::Failing(error)) => Err(error.clone()),
        Some(_) => Err(failure("the scale to round to must be a constant")),
    }
}

/// Mirrors `RoundBase.dataType`.
fn decimal_with_places(number: &Typed, places: i64) -> Typing<ResultType> {
    let size = size_of(number)?;
    let whole_digits = size.whole_digits() + 1;
    let size = match u32::try_from(places) {
        Ok(places) => sized(whole_digits, size.scale.min(places))?,
        Err(_) => sized(whole_digits.max(places.unsigned_abs() as u32 + 1), 0)?,
    };
    Ok((DataType::Decimal, Detail::Size(size)))
}

pub fn round(call: &Call, rounding: Rounding) -> Outcome {
    let places = call.integer_or(1, 0)?;
    if let Value::Exact(number) = call.values[0] {
        let number = rounded(number, places, rounding).ok_or_else(too_many_digits)?;
        return exact_result(call, number);
    }
    let number = call.double(0)?;
    if !number.is_finite() {
        return Ok(Value::Double(number));
    }
    // Spark rounds the digits that Java prints, so 2.675 goes up although the double is a little less.
    let printed = Decimal::parse(&format!("{number:e}"));
    let result = printed.and_then(|printed| rounded(printed, places, rounding));
    let result = result.and_then(|result| result.to_string().parse().ok());
    let result = result.ok_or_else(|| unsupported(format!("the rounding of {number:e}")))?;
    Ok(floating_result(call, result))
}

pub fn whole_type(arguments: &[Typed], _: DataType, _: &SqlRules) -> Typing<ResultType> {
    match type_of(&arguments[0]) {
        (DataType::Decimal, Detail::Size(size)) if size.scale > 0 => {
            decimal_with_places(&arguments[0], 0)
        }
        own @ (DataType::Decimal, _) => Ok(own),
        _ => Ok((DataType::BIGINT, Detail::None)),
    }
}

pub fn whole(call: &Call, rounding: Rounding) -> Outcome {
    if call.types.arguments[0].is_exact_number() {
        return round(call, rounding);
    }
    let number = match rounding {
        Rounding::Floor => call.double(0)?.floor(),
        _ => call.double(0)?.ceil(),
    };
    // Releases differ on whether this fails.
    if call.rules.is_ansi && !(..i64::MAX as f64).contains(&number.abs()) {
        return Err(unsupported(format!("{number:e} rounded to a BIGINT")));
    }
    Ok(Value::integer(number as i64))
}

pub fn factorial(call: &Call) -> Outcome {
    Ok(match call.integer(0)? {
        number @ 0..=20 => Value::integer((1..=number).product()),
        _ => Value::Null,
    })
}

pub fn width_bucket(call: &Call) -> Outcome {
    let (value, start, end) = (call.double(0)?, call.double(1)?, call.double(2)?);
    let count = call.integer(3)?;
    let has_range = start.is_finite() && end.is_finite() && end - start != 0.0;
    if !has_range || value.is_nan() || count <= 0 || count == i64::MAX {
        return Ok(Value::Null);
    }
    let direction = (end - start).signum();
    Ok(Value::integer(if value * direction < start * direction {
        0
    } else if value * direction >= end * direction {
        count + 1
    } else {
        ((count as f64 * (value - start) / (end - start)) as i64).saturating_add(1)
    }))
}

pub fn hex(call: &Call) -> Outcome {
    match (&call.values[0], call.types.arguments[0]) {
        (Value::String(text), _) => {
            let mut digits = String::new();
            for byte in text.bytes() {
                write!(digits, "{byte:02X}").expect("a string takes any text");
            }
            Ok(Value::String(digits))
        }
        (_, DataType::Integer { .. }) => Ok(Value::String(format!("{:X}", call.integer(0)?))),
        (_, other) => Err(unsupported(format!("hex of a {}", other.name()))),
    }
}

/// Digits are read up to the first character that is none. Mirrors `NumberConverter.convert`.
pub fn convert_base(call: &Call) -> Outcome {
    let text = call.text(0)?.trim_matches(' ');
    let (from, to) = (call.integer(1)?, call.integer(2)?);
    if text.is_empty() || !(2..=36).contains(&from) || !(2..=36).contains(&to.abs()) {
        return Ok(Value::Null);
    }
    let (from, to) = (from as u32, to.unsigned_abs());
    let mut digits = text.chars().map_while(|c| c.to_digit(from));
    let number = digits.try_fold(0_i64, |number, digit| {
        number.checked_mul(from.into())?.checked_add(digit.into())
    });
    let mut number = number
        .filter(|_| !text.starts_with('-'))
        .ok_or_else(|| unsupported("conv of a number that is negative or beyond a BIGINT"))?
        .unsigned_abs();
    let mut written = vec![];
    while number > 0 || written.is_empty() {
        written.extend(char::from_digit((number % to) as u32, to as u32));
        number /= to;
    }
    let text: String = written.iter().rev().collect();
    Ok(Value::String(text.to_uppercase()))
}

/// As Java's `DecimalFormat` with commas between the thousands.
pub fn format_number(call: &Call) -> Outcome {
    let Ok(places) = u32::try_from(call.integer(1)?) else {
        return Ok(Value::Null);
    };
    let number = call.double(0)?;
    if !(..1e15).contains(&number.abs()) || places > 6 || call.types.arguments[0] == DataType::Float
    {
        return Err(unsupported(
            "format_number of a float, or with so many digits",
        ));
    }
    let plain = if let Value::Exact(exact) = call.values[0] {
        let exact = rounded(exact, places.into(), Rounding::HalfEven);
        let exact = exact.and_then(|exact| exact.with_scale(places));
        exact.ok_or_else(too_many_digits)?.to_string()
    } else {
        format!("{number:.0$}", places as usize)
    };
    let mut text = plain.trim_start_matches('-').to_owned();
    let point = text.find('.').unwrap_or(text.len());
    for place in (1..point).rev().skip(2).step_by(3) {
        text.insert(place, ',');
    }
    let sign = if number.is_sign_negative() { "-" } else { "" };
    Ok(Value::String(format!("{sign}{text}")))
}
