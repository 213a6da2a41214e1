//! The operators on numbers, and the types of their results. Mirrors Spark's `BinaryArithmetic` and its kin.

use super::call::too_many_digits;
use super::signature::{ResultType, size_of, sized};
use super::term::Term;
use super::typing::{Detail, Typed, Typer, Typing};
use super::{Call, Outcome, failure, unsupported};
use crate::spark::sql::cast::SqlRules;
use crate::spark::sql::error::FilterError;
use crate::spark::sql::numbers::{Rounding, rounded_quotient, wrapped_integer};
use crate::spark::sql::value::{DataType, Decimal, DecimalSize, Value};

/// The least scale of a quotient of decimals.
const QUOTIENT_SCALE: u32 = 6;

/// `size` gives the digits before and after the point of a result that is a decimal.
fn result_type(
    sides: &[Typed],
    common: DataType,
    size: fn(DecimalSize, DecimalSize) -> (u32, u32),
) -> Typing<ResultType> {
    if common != DataType::Decimal {
        return Ok((common, Detail::None));
    }
    let (whole_digits, scale) = size(size_of(&sides[0])?, size_of(&sides[1])?);
    Ok((common, Detail::Size(sized(whole_digits, scale)?)))
}

pub fn sum_type(sides: &[Typed], common: DataType, _: &SqlRules) -> Typing<ResultType> {
    result_type(sides, common, |a, b| {
        let whole_digits = a.whole_digits().max(b.whole_digits());
        (whole_digits + 1, a.scale.max(b.scale))
    })
}

pub fn product_type(sides: &[Typed], common: DataType, _: &SqlRules) -> Typing<ResultType> {
    result_type(sides, common, |a, b| {
        (a.whole_digits() + b.whole_digits() + 1, a.scale + b.scale)
    })
}

pub fn quotient_type(sides: &[Typed], common: DataType, _: &SqlRules) -> Typing<ResultType> {
    if common != DataType::Decimal {
        return Ok((DataType::Double, Detail::None));
    }
    result_type(sides, common, |a, b| {
        let scale = QUOTIENT_SCALE.max(a.scale + b.precision + 1);
        (a.whole_digits() + b.scale, scale)
    })
}

pub fn remainder_type(sides: &[Typed], common: DataType, _: &SqlRules) -> Typing<ResultType> {
    result_type(sides, common, |a, b| {
        (a.whole_digits().min(b.whole_digits()), a.scale.max(b.scale))
    })
}

pub fn whole_quotient_type(_: &[Typed], common: DataType, _: &SqlRules) -> Typing<ResultType> {
    if !common.is_exact_number() {
        return Err(failure(format!("DIV does not take {}", common.name())));
    }
    Ok((DataType::BIGINT, Detail::None))
}

pub fn integer_type(_: &[Typed], common: DataType, _: &SqlRules) -> Typing<ResultType> {
    match common {
        DataType::Integer { .. } => Ok((common, Detail::None)),
        _ => Err(unsupported(format!(
            "an operator on the bits of a {}",
            common.name()
        ))),
    }
}

pub fn refuse_string(_: Vec<Typed>, _: &Typer) -> Typing {
    Err(unsupported(
        "try_add or its kin of a string (use try_cast on it first)",
    ))
}

/// `try_add` and `try_subtract` on dates. A date that overflows is refused, so they are the plain operators.
pub fn of_dates(operator: &str, sides: Vec<Typed>, typer: &Typer) -> Typing {
    let is_plain = |side: &Typed| matches!(side.term, Term::Column(_) | Term::Constant(_));
    // Here Spark would make null of a failure inside an argument too.
    if !sides.iter().all(is_plain) {
        let what = format!("try_add or try_subtract of such values (use {operator})");
        return Err(unsupported(what));
    }
    typer.apply(operator, sides)
}

/// An exact result in the call's type. An integer that overflows wraps round, or fails in ANSI mode.
pub fn exact_result(call: &Call, number: Decimal) -> Outcome {
    let DataType::Integer { bits } = call.types.result else {
        return Ok(Value::Exact(number));
    };
    wrapped_integer(number.digits, bits, call.rules.is_ansi).ok_or_else(|| {
        let type_name = call.types.result.name();
        failure(format!("the result {number} overflows {type_name}"))
    })
}

pub fn floating_result(call: &Call, number: f64) -> Value {
    // A double has so many more bits that rounding twice gives the float that Java gives.
    Value::Double(match call.types.result {
        DataType::Float => (number as f32).into(),
        _ => number,
    })
}

/// The digits of both sides at one scale, and that scale.
fn aligned(call: &Call) -> Outcome<(i128, i128, u32)> {
    let (left, right) = (call.exact(0)?, call.exact(1)?);
    let scale = left.scale.max(right.scale);
    let digits = |side: Decimal| -> Outcome<i128> {
        Ok(side.with_scale(scale).ok_or_else(too_many_digits)?.digits)
    };
    Ok((digits(left)?, digits(right)?, scale))
}

fn operate(call: &Call, exact: fn(i128, i128) -> i128, floating: fn(f64, f64) -> f64) -> Outcome {
    if !call.types.result.is_exact_number() {
        let number = floating(call.double(0)?, call.double(1)?);
        return Ok(floating_result(call, number));
    }
    let (left, right, scale) = aligned(call)?;
    let digits = exact(left, right);
    exact_result(call, Decimal { digits, scale })
}

pub fn add(call: &Call) -> Outcome {
    operate(call, i128::saturating_add, |a, b| a + b)
}

pub fn subtract(call: &Call) -> Outcome {
    operate(call, i128::saturating_sub, |a, b| a - b)
}

pub fn multiply(call: &Call) -> Outcome {
    if call.types.result != DataType::Decimal {
        return operate(call, i128::saturating_mul, |a, b| a * b);
    }
    let (left, right) = (call.exact(0)?, call.exact(1)?);
    Ok(Value::Exact(Decimal {
        digits: left.digits.saturating_mul(right.digits),
        scale: left.scale + right.scale,
    }))
}

fn unless_by_zero(call: &Call, divide: impl FnOnce() -> Outcome) -> Outcome {
    let is_zero = match call.values[1] {
        Value::Exact(number) => number.digits == 0,
        _ => call.double(1)? == 0.0,
    };
    if is_zero {
        return call
            .rules
            .null_or_failure(|| "it divides by zero".to_owned());
    }
    divide()
}

pub fn divide(call: &Call) -> Outcome {
    unless_by_zero(call, || {
        let Some(DecimalSize { scale, .. }) = call.types.size else {
            return Ok(Value::Double(call.double(0)? / call.double(1)?));
        };
        let divisor = call.exact(1)?;
        let dividend = call.exact(0)?.with_scale(scale + divisor.scale);
        let dividend = dividend.ok_or_else(too_many_digits)?;
        let digits = rounded_quotient(dividend.digits, divisor.digits, Rounding::HalfUp);
        Ok(Value::Exact(Decimal { digits, scale }))
    })
}

pub fn divide_whole(call: &Call) -> Outcome {
    unless_by_zero(call, || {
        let (left, right, _) = aligned(call)?;
        exact_result(call, Decimal::whole(left / right))
    })
}

pub fn remainder(call: &Call) -> Outcome {
    unless_by_zero(call, || operate(call, |a, b| a % b, |a, b| a % b))
}

pub fn positive_remainder(call: &Call) -> Outcome {
    let exact = |a: i128, b: i128| if a % b < 0 { (a % b + b) % b } else { a % b };
    let floating = |a: f64, b: f64| if a % b < 0.0 { (a % b + b) % b } else { a % b };
    unless_by_zero(call, || operate(call, exact, floating))
}

fn of_one(call: &Call, exact: fn(i128) -> i128, floating: fn(f64) -> f64) -> Outcome {
    let Value::Exact(Decimal { digits, scale }) = call.values[0] else {
        return Ok(Value::Double(floating(call.double(0)?)));
    };
    let digits = exact(digits);
    exact_result(call, Decimal { digits, scale })
}

pub fn negative(call: &Call) -> Outcome {
    of_one(call, |number| -number, |number| -number)
}

pub fn absolute(call: &Call) -> Outcome {
    of_one(call, i128::abs, f64::abs)
}

pub fn bitwise(call: &Call, operator: fn(i64, i64) -> i64) -> Outcome {
    Ok(Value::integer(operator(call.integer(0)?, call.integer(1)?)))
}

/// `operator` gets the number, the distance and the width of the number's type. A shift never fails.
pub fn shift(call: &Call, operator: fn(i128, u32, u32) -> i128) -> Result<Value, FilterError> {
    let bits = if call.types.result == DataType::BIGINT {
        64
    } else {
        32
    };
    let distance = call.integer(1)?.rem_euclid(bits.into()) as u32;
    let shifted = operator(call.integer(0)?.into(), distance, bits);
    Ok(wrapped_integer(shifted, bits, false).unwrap_or_default())
}
