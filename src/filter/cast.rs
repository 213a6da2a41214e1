//! Turns a value into another type. Mirrors Spark's `Cast`, and `SparkDateTimeUtils.stringToDate` and
//! `stringToTimestamp`.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use regex::{Captures, Regex};

use super::error::FilterError;
use super::value::{DataType, Decimal, Value};

const EPOCH: Date = Date::constant(1970, 1, 1);
const SECONDS_IN_A_DAY: i64 = 86_400;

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

/// The session's settings that change what a clause means.
#[derive(Clone, Debug, PartialEq)]
pub struct SqlRules {
    /// `spark.sql.ansi.enabled`: a cast that fails is an error, and not null.
    pub is_ansi: bool,
    pub is_case_sensitive: bool,
    pub time_zone: TimeZone,
}

impl SqlRules {
    /// A region such as `Europe/Oslo`, `Z`, or an offset with or without `UTC` or `GMT` before it.
    pub fn parse_time_zone(name: &str) -> Option<TimeZone> {
        let offset = name.trim_start_matches("UTC").trim_start_matches("GMT");
        if offset.is_empty() || offset == "Z" {
            return Some(TimeZone::UTC);
        }
        let Some(digits) = offset.strip_prefix(['+', '-']) else {
            return TimeZone::get(name).ok();
        };
        let (hours, minutes) = match digits.split_once(':') {
            Some(parts) => parts,
            None if digits.len() == 4 => digits.split_at_checked(2)?,
            None => (digits, "0"),
        };
        let minutes =
            i32::from(hours.parse::<u8>().ok()?) * 60 + i32::from(minutes.parse::<u8>().ok()?);
        let sign = if offset.starts_with('-') { -1 } else { 1 };
        let offset = Offset::from_seconds(sign * minutes * 60).ok()?;
        Some(TimeZone::fixed(offset))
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
    let result = match (value, to) {
        (Value::String(text), _) => from_text(text, to, rules),
        (_, DataType::String) => to_text(value, from, rules).map(Value::String),
        (Value::Exact(number), DataType::Integer { bits }) => integer(number.whole_part(), bits),
        (Value::Double(number), DataType::Integer { bits }) => integer(*number as i128, bits),
        (Value::Exact(_), DataType::Decimal) => Some(value.clone()),
        (Value::Exact(number), DataType::Float | DataType::Double) => {
            Some(floating(number.to_double(), to))
        }
        (Value::Double(number), DataType::Float | DataType::Double) => Some(floating(*number, to)),
        _ if from.has_date() && to.has_date() => {
            to_civil(value, from, rules).and_then(|civil| from_civil(civil, to, &rules.zone_of(to)))
        }
        _ => {
            let what = format!("a cast from {} to {}", from.name(), to.name());
            return Err(FilterError::Unsupported(what));
        }
    };
    match result {
        Some(value) => Ok(value),
        None if rules.is_ansi => {
            let text = to_text(value, from, rules).unwrap_or_default();
            let reason = format!("'{text}' cannot be cast to {}", to.name());
            Err(FilterError::SparkFails(reason))
        }
        None => Ok(Value::Null),
    }
}

fn integer(number: i128, bits: u32) -> Option<Value> {
    let limit = 1_i128 << (bits - 1);
    (-limit..limit)
        .contains(&number)
        .then(|| Value::integer(number as i64))
}

fn floating(number: f64, data_type: DataType) -> Value {
    if data_type == DataType::Float {
        Value::Double(f64::from(number as f32))
    } else {
        Value::Double(number)
    }
}

pub(super) fn from_text(text: &str, to: DataType, rules: &SqlRules) -> Option<Value> {
    let trimmed = text.trim_matches(|c| c <= ' ');
    match to {
        DataType::String => Some(Value::String(text.to_owned())),
        DataType::Boolean => parse_boolean(trimmed).map(Value::Boolean),
        DataType::Integer { bits } => integer(parse_integer(trimmed, rules)?, bits),
        DataType::Decimal => Decimal::parse(trimmed).map(Value::Exact),
        DataType::Float | DataType::Double => Some(floating(parse_double(trimmed)?, to)),
        DataType::Date => {
            let date = parse_date(&DATE_TEXT.captures(trimmed)?)?;
            Some(Value::Date(days_since_1970(date)))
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

/// Outside ANSI mode a fraction is dropped. Mirrors `UTF8String.toLong`.
fn parse_integer(text: &str, rules: &SqlRules) -> Option<i128> {
    match text.split_once('.') {
        None => text.parse().ok(),
        Some(_) if rules.is_ansi || text.contains(['e', 'E']) => None,
        Some(_) => Some(Decimal::parse(text)?.whole_part()),
    }
}

/// Java lets a number end in `d` or `f`.
pub(super) fn parse_double(text: &str) -> Option<f64> {
    let without_suffix = || text.strip_suffix(['d', 'D', 'f', 'F'])?.parse().ok();
    text.parse().ok().or_else(without_suffix)
}

fn number_in<T: std::str::FromStr>(parts: &Captures, name: &str, default: T) -> Option<T> {
    match parts.name(name) {
        Some(digits) => digits.as_str().parse().ok(),
        None => Some(default),
    }
}

fn parse_date(parts: &Captures) -> Option<Date> {
    let year = number_in(parts, "year", 0)?;
    let month = number_in(parts, "month", 1)?;
    Date::new(year, month, number_in(parts, "day", 1)?).ok()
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
        if let Some(name) = time_parts.name("zone")
            && to == DataType::Timestamp
        {
            zone = SqlRules::parse_time_zone(name.as_str())?;
        }
    }
    from_civil(parse_date(&date_parts)?.to_datetime(time), to, &zone)
}

fn days_since_1970(date: Date) -> i32 {
    (date.duration_since(EPOCH).as_secs() / SECONDS_IN_A_DAY) as i32
}

/// The date and the time on the clock, for a value of a type that has a date.
pub(super) fn to_civil(value: &Value, data_type: DataType, rules: &SqlRules) -> Option<DateTime> {
    match *value {
        Value::Date(days) => {
            let since_1970 = SignedDuration::from_secs(i64::from(days) * SECONDS_IN_A_DAY);
            Some(EPOCH.checked_add(since_1970).ok()?.into())
        }
        Value::Timestamp(microseconds) => {
            let instant = Timestamp::from_microsecond(microseconds).ok()?;
            Some(rules.zone_of(data_type).to_datetime(instant))
        }
        _ => None,
    }
}

fn from_civil(civil: DateTime, to: DataType, zone: &TimeZone) -> Option<Value> {
    if to == DataType::Date {
        return Some(Value::Date(days_since_1970(civil.date())));
    }
    let instant = zone.to_timestamp(civil).ok()?;
    Some(Value::Timestamp(instant.as_microsecond()))
}

fn to_text(value: &Value, data_type: DataType, rules: &SqlRules) -> Option<String> {
    Some(match value {
        Value::Null => return None,
        Value::Boolean(is_true) => is_true.to_string(),
        Value::Exact(number) => number.to_string(),
        Value::Double(number) => double_to_text(*number),
        Value::Date(_) => to_civil(value, data_type, rules)?.date().to_string(),
        Value::Timestamp(_) => {
            let civil = to_civil(value, data_type, rules)?;
            format!("{} {}", civil.date(), civil.time())
        }
        Value::Time(microseconds) => {
            let since_midnight = SignedDuration::from_micros(*microseconds);
            Time::midnight().wrapping_add(since_midnight).to_string()
        }
        Value::String(text) => text.clone(),
    })
}

/// Mirrors Java's `Double.toString`.
fn double_to_text(number: f64) -> String {
    if number.is_infinite() {
        return format!("{number}").replace("inf", "Infinity");
    }
    if number == 0.0 || number.is_nan() || (1e-3..1e7).contains(&number.abs()) {
        return format!("{number:?}");
    }
    let text = format!("{number:E}");
    if text.contains('.') {
        text
    } else {
        text.replace('E', ".0E")
    }
}
