//! The functions that write dates and timestamps by a pattern, and read them by one.

use super::dates::{overflow, timestamp};
use super::typing::{Typed, Typer, Typing};
use super::{Call, Outcome, failure, unsupported};
use crate::spark::sql::calendar::MICROSECONDS_IN_A_SECOND;
use crate::spark::sql::cast::{Release, cast};
use crate::spark::sql::value::{DataType, Value};

/// `format` is one of `strftime`.
pub fn name(call: &Call, format: &str) -> Outcome {
    Ok(Value::String(call.civil(0)?.strftime(format)))
}

fn formatted(call: &Call, instant: i64) -> Outcome {
    call.with_time_pattern(1, |pattern| {
        pattern.format(instant, call.rules).map(Value::String)
    })
}

pub fn format(call: &Call) -> Outcome {
    formatted(call, call.instant(0)?)
}

pub fn format_seconds(call: &Call) -> Outcome {
    let instant = call.integer(0)?.checked_mul(MICROSECONDS_IN_A_SECOND);
    formatted(call, instant.ok_or_else(overflow)?)
}

pub fn to_char(arguments: Vec<Typed>, typer: &Typer) -> Typing {
    if !arguments[0].data_type.has_date() {
        return Err(unsupported(
            "to_char of a number (use lpad or format_string)",
        ));
    }
    if typer.rules.release < (Release { major: 4, minor: 0 }) {
        return Err(failure("to_char takes a date only from Spark 4.0"));
    }
    typer.apply("date_format", arguments)
}

/// The first argument as a timestamp of this kind. Only a string needs the pattern. Mirrors `ToTimestamp`.
fn read(call: &Call, kind: DataType) -> Outcome {
    let Value::String(text) = &call.values[0] else {
        if kind == DataType::TimestampNtz && call.types.arguments[0] != kind {
            return Err(unsupported(
                "to_timestamp_ntz with a pattern, of what is no string",
            ));
        }
        // A timestamp with no zone is taken for one in UTC.
        return match call.values[0] {
            Value::Timestamp(instant) => timestamp(Some(instant)),
            _ => call.cast(0, kind),
        };
    };
    call.with_time_pattern(1, |pattern| {
        match pattern.parse(text, kind, call.rules)? {
            Some(instant) => Ok(Value::Timestamp(instant)),
            None => call
                .rules
                .null_or_failure(|| format!("'{text}' does not fit the pattern '{pattern}'")),
        }
    })
}

pub fn parse(call: &Call) -> Outcome {
    let kind = match call.types.result {
        DataType::Date => DataType::Timestamp,
        kind => kind,
    };
    cast(&read(call, kind)?, kind, call.types.result, call.rules)
}

pub fn parse_seconds(call: &Call) -> Outcome {
    match read(call, DataType::Timestamp)? {
        Value::Timestamp(instant) if instant < 0 && instant % MICROSECONDS_IN_A_SECOND != 0 => Err(
            unsupported("unix_timestamp of a fraction of a second before 1970 (use unix_seconds)"),
        ),
        Value::Timestamp(instant) => Ok(Value::integer(instant / MICROSECONDS_IN_A_SECOND)),
        _ => Ok(Value::Null),
    }
}
