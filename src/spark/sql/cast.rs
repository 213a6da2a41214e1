//! Turns a value into another type. Mirrors Spark's `Cast`, and `SparkDateTimeUtils.stringToDate` and
//! `stringToTimestamp`.

use std::sync::LazyLock;

use jiff::SignedDuration;
use jiff::civil::Time;
use jiff::tz::TimeZone;
use regex::{Captures, Regex};

use super::calendar::Civil;
use super::error::FilterError;
use super::numbers;
use super::value::{DataType, Decimal, Value};
use super::zone::parse_time_zone;

/// A year with an optional month and day. Anything may follow the day, after a space or a `T`.
static DATE_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?s)^(?<year>[+-]?[0-9]{4,7})(?:-(?<month>[0-9]{1,2})(?:-(?<day>[0-9]{1,2})(?:[ T](?<rest>.*))?)?)?$";
    Regex::new(pattern).expect("the pattern is valid")
});
/// An hour with optional minutes and seconds. A time zone may follow the seconds.
static TIME_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?<hour>[0-9]{1,2})(?::(?<minute>[0-9]{1,2})(?::(?<second>[0-9]{1,2})(?:\.(?<fraction>[0-9]*))?\s*(?<zone>.+)?)?)?$";
    Regex::new(pattern).expect("the pattern is valid")
});
/// A time of day alone, or a word to which Spark gives a meaning of its own. Mirrors `extractSpecialValue`.
static SPECIAL_TIME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^\s*(?:T?[0-9]{1,2}:[0-9]|(?i:epoch|now|today|yesterday|tomorrow)\b)";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The session's settings that change what a clause means.
#[derive(Clone, Debug, PartialEq)]
pub struct SqlRules {
    /// `spark.sql.ansi.enabled`: a cast that fails is an error, and not null.
    pub is_ansi: bool,
    pub is_case_sensitive: bool,
    pub time_zone: TimeZone,
}

impl SqlRules {
    /// The outcome of a cast or a division that has no result.
    pub(super) fn null_or_failure(
        &self,
        reason: impl FnOnce() -> String,
    ) -> Result<Value, FilterError> {
        if self.is_ansi {
            Err(FilterError::SparkFails(reason()))
        } else {
            Ok(Value::Null)
        }
    }

    /// The zone in which a timestamp of this type is read and shown.
    fn zone_of(&self, data_type: DataType) -> TimeZone {
        if data_type == DataType::TimestampNtz {
            TimeZone::UTC
        } else {
            self.time_zone.clone()
        }
    }
}

/// `from` is the value's own type. What cannot be cast becomes null, or in ANSI mode an error.
pub fn cast(
    value: &Value,
    from: DataType,
    to: DataType,
    rules: &SqlRules,
) -> Result<Value, FilterError> {
    if *value == Value::Null || from == to {
        return Ok(value.clone());
    }
    let unsupported = || {
        let what = format!("a cast from {} to {}", from.name(), to.name());
        FilterError::Unsupported(what)
    };
    let result = match (value, to) {
        (Value::String(text), _) => parse_constant(text, to, rules)?,
        (_, DataType::String) => to_text(value, from, rules).map(Value::String),
        (Value::Exact(number), DataType::Integer { bits }) => {
            numbers::wrapped_integer(number.whole_part(), bits, rules.is_ansi)
        }
        (Value::Double(number), DataType::Integer { bits }) => {
            numbers::double_to_integer(*number, bits, rules.is_ansi)
        }
        (Value::Exact(_), DataType::Decimal) | (Value::Double(_), DataType::Double) => {
            Some(value.clone())
        }
        // Going through the text rounds once, as Java does.
        (Value::Exact(number), DataType::Float | DataType::Double) => {
            from_text(&number.to_string(), to, rules)
        }
        (Value::Double(number), DataType::Float) => Some(Value::Double((*number as f32).into())),
        _ if from.has_date() && to.has_date() => {
            let civil = to_civil(value, from, rules).ok_or_else(unsupported)?;
            // A date that is too far for a timestamp is never null, but Spark's optimiser can take the cast away.
            Some(from_civil(civil, to, &rules.zone_of(to)).ok_or_else(unsupported)?)
        }
        _ => return Err(unsupported()),
    };
    result.map_or_else(|| failed(value, from, to.name(), rules), Ok)
}

/// The value is a number or a string. A float has been widened to a double, whose digits Spark goes by.
pub(super) fn cast_to_decimal(
    value: &Value,
    precision: u32,
    scale: u32,
    rules: &SqlRules,
) -> Result<Value, FilterError> {
    if matches!(value, Value::Double(number) if !number.is_finite()) {
        return Ok(Value::Null);
    }
    let text = to_text(value, DataType::Double, rules).unwrap_or_default();
    if let Some(number) = numbers::parse_decimal(trimmed(&text), precision, scale) {
        return Ok(Value::Exact(number));
    }
    let type_name = format!("DECIMAL({precision},{scale})");
    failed(value, DataType::Double, &type_name, rules)
}

fn failed(value: &Value, from: DataType, to: &str, rules: &SqlRules) -> Result<Value, FilterError> {
    let text = || to_text(value, from, rules).unwrap_or_default();
    rules.null_or_failure(|| format!("'{}' cannot be cast to {to}", text()))
}

/// As [`from_text`], but it refuses `'today'` and its kin, which Spark reads and splitscope does not.
pub(super) fn parse_constant(
    text: &str,
    to: DataType,
    rules: &SqlRules,
) -> Result<Option<Value>, FilterError> {
    let value = from_text(text, to, rules);
    if value.is_none() && to.has_date() && SPECIAL_TIME.is_match(text) {
        let what = format!("'{text}' as a {} (write out the date)", to.name());
        return Err(FilterError::Unsupported(what));
    }
    Ok(value)
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c| c <= ' ')
}

pub(super) fn from_text(text: &str, to: DataType, rules: &SqlRules) -> Option<Value> {
    let trimmed = trimmed(text);
    match to {
        DataType::String => Some(Value::String(text.to_owned())),
        DataType::Boolean => parse_boolean(trimmed).map(Value::Boolean),
        DataType::Integer { bits } => numbers::parse_integer(trimmed, bits, rules.is_ansi),
        DataType::Decimal => Decimal::parse(trimmed).map(Value::Exact),
        DataType::Float | DataType::Double => {
            numbers::parse_floating(trimmed, to).map(Value::Double)
        }
        DataType::Date => {
            let midnight = on_date(&DATE_TEXT.captures(trimmed)?, Time::midnight())?;
            midnight.to_day().map(Value::Date)
        }
        DataType::Timestamp | DataType::TimestampNtz => parse_timestamp(trimmed, to, rules),
        DataType::Time => {
            let time = parse_time(&TIME_TEXT.captures(trimmed)?)?;
            let since_midnight = time.duration_since(Time::midnight());
            Some(Value::Time(since_midnight.as_micros() as i64))
        }
        DataType::Null | DataType::Other => None,
    }
}

fn parse_boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "t" | "true" | "y" | "yes" | "1" => Some(true),
        "f" | "false" | "n" | "no" | "0" => Some(false),
        _ => None,
    }
}

fn number_in<T: std::str::FromStr>(parts: &Captures, name: &str, default: T) -> Option<T> {
    match parts.name(name) {
        Some(digits) => digits.as_str().parse().ok(),
        None => Some(default),
    }
}

fn on_date(parts: &Captures, time: Time) -> Option<Civil> {
    let year = number_in(parts, "year", 0)?;
    let month = number_in(parts, "month", 1)?;
    Civil::new(year, month, number_in(parts, "day", 1)?, time)
}

fn parse_time(parts: &Captures) -> Option<Time> {
    let fraction = parts.name("fraction").map_or("", |digits| digits.as_str());
    let microseconds: i32 = format!("{fraction:0<6.6}").parse().ok()?;
    let hour = number_in(parts, "hour", 0)?;
    let minute = number_in(parts, "minute", 0)?;
    Time::new(
        hour,
        minute,
        number_in(parts, "second", 0)?,
        microseconds * 1_000,
    )
    .ok()
}

fn parse_timestamp(text: &str, to: DataType, rules: &SqlRules) -> Option<Value> {
    let date_parts = DATE_TEXT.captures(text)?;
    let mut time = Time::midnight();
    let mut zone = rules.zone_of(to);
    if let Some(rest) = date_parts.name("rest") {
        let time_parts = TIME_TEXT.captures(rest.as_str())?;
        time = parse_time(&time_parts)?;
        if let Some(id) = time_parts.name("zone") {
            // A timestamp with no zone ignores it, but it must still be one.
            let written = parse_time_zone(id.as_str())?;
            if to == DataType::Timestamp {
                zone = written;
            }
        }
    }
    from_civil(on_date(&date_parts, time)?, to, &zone)
}

/// The date and the time on the clock, for a value of a type that has a date.
pub(super) fn to_civil(value: &Value, data_type: DataType, rules: &SqlRules) -> Option<Civil> {
    match *value {
        Value::Date(days) => Some(Civil::of_day(days)),
        Value::Timestamp(instant) => Some(Civil::of_instant(instant, &rules.zone_of(data_type))),
        _ => None,
    }
}

fn from_civil(civil: Civil, to: DataType, zone: &TimeZone) -> Option<Value> {
    if to == DataType::Date {
        civil.to_day().map(Value::Date)
    } else {
        civil.to_instant(zone).map(Value::Timestamp)
    }
}

fn to_text(value: &Value, data_type: DataType, rules: &SqlRules) -> Option<String> {
    Some(match value {
        Value::Null => return None,
        Value::Boolean(is_true) => is_true.to_string(),
        Value::Exact(number) => numbers::decimal_text(*number, rules.is_ansi),
        Value::Double(number) => numbers::floating_text(*number, data_type),
        Value::Date(days) => Civil::of_day(*days).date_text(),
        Value::Timestamp(_) => to_civil(value, data_type, rules)?.timestamp_text(),
        Value::Time(microseconds) => {
            let since_midnight = SignedDuration::from_micros(*microseconds);
            Time::midnight().wrapping_add(since_midnight).to_string()
        }
        Value::String(text) => text.clone(),
    })
}
