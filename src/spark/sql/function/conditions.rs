//! `CASE` and its kin, and conditions that are used as values, where null is neither true nor false.

use std::cmp::Ordering;

use super::signature::{ResultType, type_of};
use super::typing::{Typed, Typer, Typing};
use super::{Call, Outcome, unsupported};
use crate::spark::sql::cast::{SqlRules, cast, special_time};
use crate::spark::sql::coerce;
use crate::spark::sql::expression::Comparison;
use crate::spark::sql::value::{DataType, Value};

/// The arguments are pairs of a condition and a value, and then the value for `ELSE`.
pub fn case(call: &Call) -> Outcome {
    let otherwise = call.count() - 1;
    for place in (0..otherwise).step_by(2) {
        if call.evaluate(place)? == Value::Boolean(true) {
            return call.evaluate(place + 1);
        }
    }
    call.evaluate(otherwise)
}

pub fn coalesce(call: &Call) -> Outcome {
    let mut values = (0..call.count()).map(|place| call.evaluate(place));
    let first = values.find(|value| !matches!(value, Ok(Value::Null)));
    first.unwrap_or(Ok(Value::Null))
}

pub fn nvl2(call: &Call) -> Outcome {
    call.evaluate(if call.evaluate(0)?.is_null() { 2 } else { 1 })
}

pub fn nanvl(call: &Call) -> Outcome {
    match call.evaluate(0)? {
        value if value.is_nan() => call.evaluate(1),
        value => Ok(value),
    }
}

pub fn nullif_type(arguments: &[Typed], _: DataType, rules: &SqlRules) -> Typing<ResultType> {
    coerce::for_comparison(arguments[0].data_type, arguments[1].data_type, rules)?;
    Ok(type_of(&arguments[0]))
}

pub fn nullif(call: &Call) -> Outcome {
    let value = call.evaluate(0)?;
    if value.is_null() || matches_argument(call, &value, 1, is_equal)? {
        return Ok(Value::Null);
    }
    Ok(value)
}

pub fn with_zero(name: &str, mut arguments: Vec<Typed>, typer: &Typer) -> Typing {
    arguments.push(Typed::constant(Value::integer(0), DataType::INT));
    typer.apply(name, arguments)
}

/// The arguments are a value, pairs of what it can be and the result, and perhaps a default.
pub fn decode(call: &Call) -> Outcome {
    let value = call.evaluate(0)?;
    for place in (1..call.count() - 1).step_by(2) {
        if matches_argument(call, &value, place, is_same)? {
            return call.evaluate(place + 1);
        }
    }
    if call.count().is_multiple_of(2) {
        return call.evaluate(call.count() - 1);
    }
    Ok(Value::Null)
}

/// Compares the value of the first argument with another argument, neither of which has been cast for it.
fn matches_argument(
    call: &Call,
    first: &Value,
    place: usize,
    holds: fn(&Value, &Value) -> bool,
) -> Outcome<bool> {
    let types = &call.types.arguments;
    let common = coerce::for_comparison(types[0], types[place], call.rules)?;
    let in_common_type = |value: &Value, from| match value {
        Value::String(text) if special_time(text, common, call.rules).is_some() => {
            Err(unsupported(format!(
                "'{text}' in nullif or decode (write DATE before it)"
            )))
        }
        _ => cast(value, from, common, call.rules),
    };
    let first = in_common_type(first, types[0])?;
    Ok(holds(
        &first,
        &in_common_type(&call.evaluate(place)?, types[place])?,
    ))
}

fn is_equal(one: &Value, other: &Value) -> bool {
    one.compare(other) == Some(Ordering::Equal)
}

fn is_same(one: &Value, other: &Value) -> bool {
    (one.is_null() && other.is_null()) || is_equal(one, other)
}

pub fn are_same(call: &Call) -> Outcome {
    Ok(Value::Boolean(is_same(
        &call.evaluate(0)?,
        &call.evaluate(1)?,
    )))
}

#[expect(clippy::unnecessary_wraps, reason = "the table wants this signature")]
pub fn compare(call: &Call, comparison: Comparison) -> Outcome {
    let ordering = call.values[0].compare(&call.values[1]);
    Ok(ordering.map_or(Value::Null, |ordering| {
        Value::Boolean(comparison.holds(ordering))
    }))
}

/// The greatest or the least of the arguments that are not null.
pub fn extreme(call: &Call, beats: Comparison) -> Outcome {
    let mut best = Value::Null;
    for place in 0..call.count() {
        let value = call.evaluate(place)?;
        if best.is_null() || value.compare(&best).is_some_and(|order| beats.holds(order)) {
            best = value;
        }
    }
    Ok(best)
}

/// `OR` if true is decisive, and `AND` if false is.
pub fn joined(call: &Call, decisive: bool) -> Outcome {
    first_decisive(
        (0..call.count()).map(|place| call.evaluate(place)),
        decisive,
    )
}

fn first_decisive(truths: impl Iterator<Item = Outcome>, decisive: bool) -> Outcome {
    let mut undecided = Value::Boolean(!decisive);
    for truth in truths {
        match truth? {
            Value::Null => undecided = Value::Null,
            truth if truth == Value::Boolean(decisive) => return Ok(truth),
            _ => {}
        }
    }
    Ok(undecided)
}

pub fn is_among(call: &Call) -> Outcome {
    let subject = call.evaluate(0)?;
    if subject.is_null() {
        return Ok(Value::Null);
    }
    let equals = |place| {
        let ordering = subject.compare(&call.evaluate(place)?);
        Ok(ordering.map_or(Value::Null, |ordering| Value::Boolean(ordering.is_eq())))
    };
    first_decisive((1..call.count()).map(equals), true)
}

/// The arguments are the number of fields, those of the subject, and those of each tuple in the list.
pub fn is_among_tuples(call: &Call) -> Outcome {
    let width = call.evaluate(0)?.as_integer().unwrap_or(1) as usize;
    let subject = (1..=width).map(|place| call.evaluate(place));
    let subject = subject.collect::<Outcome<Vec<_>>>()?;
    let equals = |start: usize| {
        let fields = subject.iter().zip(start..);
        let same =
            fields.map(|(own, place)| Ok(Value::Boolean(is_same(own, &call.evaluate(place)?))));
        first_decisive(same, false)
    };
    first_decisive((width + 1..call.count()).step_by(width).map(equals), true)
}
