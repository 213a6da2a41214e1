//! Arrays, as far as a clause makes one to look into it: `split(key, '-')[0]`, `array_contains(array(1, 2), key)`.

use std::cmp::Ordering;

use super::signature::ResultType;
use super::typing::{Detail, Typed, Typing};
use super::{Call, Outcome, failure, unsupported};
use crate::spark::sql::calendar::MICROSECONDS_IN_A_DAY;
use crate::spark::sql::cast::SqlRules;
use crate::spark::sql::value::{DataType, IntervalKind, Value};

const MAX_SEQUENCE: u64 = 10_000;

pub fn array_type(_: &[Typed], common: DataType, _: &SqlRules) -> Typing<ResultType> {
    if matches!(common, DataType::Decimal | DataType::Null) {
        return Err(unsupported(format!("an array of {}", common.name())));
    }
    Ok((DataType::Other, Detail::Elements(common)))
}

pub fn array(call: &Call) -> Outcome<Option<Vec<Value>>> {
    let values = (0..call.count()).map(|place| call.evaluate(place));
    values.collect::<Outcome<_>>().map(Some)
}

/// Of integers or of days, from the first to the second, up or down.
pub fn sequence(call: &Call) -> Outcome<Option<Vec<Value>>> {
    let (first, last, value): (_, _, fn(i64) -> Value) = match call.types.arguments[0] {
        DataType::Date => (call.days(0)?, call.days(1)?, |day| Value::Date(day as i32)),
        DataType::Integer { .. } => (call.integer(0)?, call.integer(1)?, Value::integer),
        other => return Err(unsupported(format!("a sequence of {}", other.name()))),
    };
    if first.abs_diff(last) >= MAX_SEQUENCE {
        return Err(unsupported("a sequence of more than 10,000 (use BETWEEN)"));
    }
    let direction = if first > last { -1 } else { 1 };
    let step = match call.types.arguments[..] {
        [_, _] => direction,
        [DataType::Date, _, DataType::Interval(IntervalKind::Days)] => {
            call.integer(2)? / MICROSECONDS_IN_A_DAY
        }
        [own @ DataType::Integer { .. }, _, step] if step == own => call.integer(2)?,
        _ => 0,
    };
    if step.signum() != direction {
        return Err(unsupported("a sequence with such a step"));
    }
    let mut values: Vec<Value> = (first.min(last)..=first.max(last)).map(value).collect();
    if first > last {
        values.reverse();
    }
    let values = values.into_iter().step_by(step.unsigned_abs() as usize);
    Ok(Some(values.collect()))
}

fn element_of(array: &Typed) -> DataType {
    match array.detail {
        Detail::Elements(element) => element,
        _ => DataType::Other,
    }
}

#[expect(clippy::unnecessary_wraps, reason = "the table wants this signature")]
pub fn element_type(arguments: &[Typed], _: DataType, _: &SqlRules) -> Typing<ResultType> {
    Ok((element_of(&arguments[0]), Detail::None))
}

pub fn search_type(arguments: &[Typed], _: DataType, _: &SqlRules) -> Typing<ResultType> {
    let (element, sought) = (element_of(&arguments[0]), arguments[1].data_type);
    let both = || format!("an array of {} for {}", element.name(), sought.name());
    match (element, sought) {
        (DataType::Integer { .. }, DataType::Integer { .. }) => {}
        _ if element == sought => {}
        (DataType::String, _) | (_, DataType::String) => {
            return Err(failure(format!("it searches {}", both())));
        }
        _ => return Err(unsupported(format!("a search of {} (use IN)", both()))),
    }
    Ok((DataType::Boolean, Detail::None))
}

/// `place` turns the index that is written, and the array's length, into one that counts from 0.
fn element(call: &Call, place: fn(i64, i64) -> Outcome<i64>) -> Outcome {
    let Some(mut values) = call.array(0)? else {
        return Ok(Value::Null);
    };
    let (index, length) = (call.integer(1)?, values.len() as i64);
    let place = place(index, length)?;
    if (0..length).contains(&place) {
        return Ok(values.swap_remove(place as usize));
    }
    let reason = || format!("an array of {length} has no element {index}");
    call.rules.null_or_failure(reason)
}

pub fn subscript(call: &Call) -> Outcome {
    element(call, |index, _| Ok(index))
}

pub fn element_at(call: &Call) -> Outcome {
    element(call, place_from_one)
}

/// A negative index counts from the end.
pub fn place_from_one(index: i64, length: i64) -> Outcome<i64> {
    match index {
        0 => Err(failure("it has the index 0 where indexes start at 1")),
        1.. => Ok(index - 1),
        _ => Ok(length + index),
    }
}

/// Outside ANSI mode a null has the size -1.
pub fn size(call: &Call) -> Outcome {
    Ok(match call.array(0)? {
        Some(values) => Value::integer(values.len() as i64),
        None if call.rules.is_ansi => Value::Null,
        None => Value::integer(-1),
    })
}

pub fn contains(call: &Call) -> Outcome {
    let is_sought = |value: &Value| value.compare(&call.values[1]).is_some_and(Ordering::is_eq);
    Ok(match call.array(0)? {
        Some(values) if values.iter().any(is_sought) => Value::Boolean(true),
        Some(values) if !values.contains(&Value::Null) => Value::Boolean(false),
        _ => Value::Null,
    })
}

pub fn join(call: &Call) -> Outcome {
    let Some(values) = call.array(0)? else {
        return Ok(Value::Null);
    };
    super::strings::joined(&values, call.text(1)?)
}
