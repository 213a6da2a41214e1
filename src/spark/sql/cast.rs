//! Turns a value into another type. Mirrors Spark's `Cast`, and `SparkDateTimeUtils.stringToDate` and
//! `stringToTimestamp`.

use std::fmt;
use std::sync::LazyLock;

use jiff::SignedDuration;
use jiff::civil::Time;
use jiff::tz::TimeZone;
use regex::{Captures, Regex};

use super::calendar::{Civil, MICROSECONDS_IN_A_DAY, MICROSECONDS_IN_A_SECOND};
use super::error::FilterError;
use super::numbers;
use super::syntax::DoubledQuote;
use super::value::{DataType, Decimal, DecimalSize, IntervalKind, Value};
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

/// A release of Spark, as far as it decides which functions there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release {
    pub major: u8,
    pub minor: u8,
}

impl Release {
    pub const OLDEST: Self = Self { major: 3, minor: 3 };
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}

/// The session's settings that change what a clause means.
#[derive(Clone, Debug, PartialEq)]
pub struct SqlRules {
    /// `spark.sql.ansi.enabled`: a cast that fails is an error, and not null.
    pub is_ansi: bool,
    pub is_case_sensitive: bool,
    pub time_zone: TimeZone,
    /// The moment at which the job runs, in microseconds since 1970.
    pub now: i64,
    pub release: Release,
    pub time_parser: TimeParser,
    pub doubled_quote: DoubledQuote,
    /// `spark.sql.timestampType`: what `to_timestamp` and its kin give.
    pub timestamp_type: DataType,
}

/// `spark.sql.legacy.timeParserPolicy`: what becomes of text that only Spark 2's parser reads.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum TimeParser {
    /// The query fails.
    Exception,
    /// It is bad input like any other.
    Corrected,
    /// Spark 2's parser and formatter are used for everything.
    Legacy,
}

impl SqlRules {
    pub(super) fn with_ansi(&self, is_ansi: bool) -> Self {
        Self {
            is_ansi,
            ..self.clone()
        }
    }

    /// Spark 4's defaults, at the start of 1970.
    #[cfg(test)]
    pub fn in_zone(time_zone: TimeZone) -> Self {
        Self {
            is_ansi: true,
            is_case_sensitive: false,
            time_zone,
            now: 0,
            release: Release { major: 4, minor: 0 },
            time_parser: TimeParser::Corrected,
            doubled_quote: DoubledQuote::IsOneQuote,
            timestamp_type: DataType::Timestamp,
        }
    }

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
    pub(super) fn zone_of(&self, data_type: DataType) -> TimeZone {
        if data_type == DataType::TimestampNtz {
            TimeZone::UTC
        } else {
            self.time_zone.clone()
        }
    }
}

/// Whether Spark has such a cast, whatever the value. Mirrors `Cast.canCast` and `canAnsiCast`.
pub(super) fn check_cast(
    from: DataType,
    to: DataType,
    rules: &SqlRules,
) -> Result<(), FilterError> {
    use DataType::{
        Boolean, Date, Integer, Interval, Null, Other, String, Time, Timestamp, TimestampNtz,
    };
    let is_allowed = match (from, to) {
        (Null, _)
        | (Interval(IntervalKind::Days), Integer { .. } | Interval(IntervalKind::DayTime)) => true,
        (Other | Interval(_), _) | (_, Other | Interval(_)) => return Err(unsupported(from, to)),
        _ if from == to || from == String || to == String => true,
        (Time, _) | (_, Time) => return Err(unsupported(from, to)),
        _ if from.has_date() && to.has_date() => true,
        (TimestampNtz, _) | (_, TimestampNtz | Date) => false,
        (Date, _) | (Timestamp, Boolean) | (Boolean, Timestamp) => !rules.is_ansi,
        _ => true,
    };
    if is_allowed {
        return Ok(());
    }
    let reason = format!("it casts {} to {}", from.name(), to.name());
    Err(FilterError::SparkFails(reason))
}

fn unsupported(from: DataType, to: DataType) -> FilterError {
    FilterError::Unsupported(format!("a cast from {} to {}", from.name(), to.name()))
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
    let unsupported = || unsupported(from, to);
    let result = match (value, to) {
        (Value::String(text), _) => from_text(text, to, rules),
        (Value::Exact(length), _) if matches!(from, DataType::Interval(_)) => match to {
            DataType::Integer { bits } => {
                let days = length.digits / i128::from(MICROSECONDS_IN_A_DAY);
                Some(numbers::wrapped_integer(days, bits, true).ok_or_else(unsupported)?)
            }
            _ => Some(value.clone()),
        },
        // Spark 2's formatter has no year 0, and no minus sign.
        (_, DataType::String)
            if rules.time_parser == TimeParser::Legacy
                && to_civil(value, from, rules).is_some_and(|civil| civil.year() < 1) =>
        {
            return Err(unsupported());
        }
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
        (Value::Exact(number), DataType::Boolean) => Some(Value::Boolean(number.digits != 0)),
        (Value::Double(number), DataType::Boolean) => Some(Value::Boolean(*number != 0.0)),
        (Value::Boolean(is_true), _) if to.is_number() => {
            return cast(&Value::integer((*is_true).into()), DataType::INT, to, rules);
        }
        // Only outside ANSI mode is there such a cast.
        (Value::Date(_), _) if !to.has_date() => Some(Value::Null),
        (Value::Timestamp(instant), DataType::Integer { bits }) => {
            let seconds = instant.div_euclid(MICROSECONDS_IN_A_SECOND);
            let seconds = numbers::wrapped_integer(seconds.into(), bits, true);
            // Releases differ on what becomes of one that does not fit.
            Some(seconds.ok_or_else(unsupported)?)
        }
        (Value::Timestamp(instant), DataType::Double) => Some(Value::Double(*instant as f64 / 1e6)),
        (Value::Exact(seconds), DataType::Timestamp) => {
            let instant = seconds
                .with_scale(6)
                .and_then(|number| number.digits.try_into().ok());
            Some(Value::Timestamp(instant.ok_or_else(unsupported)?))
        }
        (Value::Double(seconds), DataType::Timestamp) if seconds.abs() < 1e12 => {
            Some(Value::Timestamp((seconds * 1e6) as i64))
        }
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
    DecimalSize { precision, scale }: DecimalSize,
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

/// As [`from_text`], with the words that Spark reads only in a constant.
pub(super) fn parse_constant(text: &str, to: DataType, rules: &SqlRules) -> Option<Value> {
    special_time(text, to, rules).or_else(|| from_text(text, to, rules))
}

/// `'today'` and its kin. A zone may follow, and is ignored. Mirrors `convertSpecialDate` and `convertSpecialTimestamp`.
pub(super) fn special_time(text: &str, to: DataType, rules: &SqlRules) -> Option<Value> {
    let text = Some(trimmed(text)).filter(|_| to.has_date())?;
    let zone = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let word = text[..text.len() - zone.len()].to_ascii_lowercase();
    if !zone.is_empty()
        && (word == "now" || word.is_empty() || parse_time_zone(zone.trim_start()).is_none())
    {
        return None;
    }
    let days_ahead = match &*word {
        "epoch" => return from_civil(Civil::of_day(0), to, &TimeZone::UTC),
        "now" => return cast(&Value::Timestamp(rules.now), DataType::Timestamp, to, rules).ok(),
        "yesterday" => -1,
        "today" => 0,
        "tomorrow" => 1,
        _ => return None,
    };
    let today = Civil::of_instant(rules.now, &rules.time_zone).at(Time::midnight());
    from_civil(today.plus_days(days_ahead)?, to, &rules.zone_of(to))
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
        DataType::Timestamp | DataType::TimestampNtz => {
            parse_timestamp(trimmed, to, rules.zone_of(to), rules.now)
        }
        DataType::Time => {
            let time = parse_time(&TIME_TEXT.captures(trimmed)?)?;
            let since_midnight = time.duration_since(Time::midnight());
            Some(Value::Time(since_midnight.as_micros() as i64))
        }
        DataType::Null | DataType::Interval(_) | DataType::Other => None,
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

/// A timestamp that has a day, and a year of four digits. In microseconds since 1970.
pub fn parse_moment(text: &str, session_zone: &TimeZone) -> Option<i64> {
    let parts = DATE_TEXT.captures(text)?;
    if parts["year"].len() != 4 || parts.name("day").is_none() {
        return None;
    }
    match parse_timestamp(text, DataType::Timestamp, session_zone.clone(), 0)? {
        Value::Timestamp(instant) => Some(instant),
        _ => None,
    }
}

/// A time of day alone is on the day that it is `now`.
fn parse_timestamp(text: &str, to: DataType, mut zone: TimeZone, now: i64) -> Option<Value> {
    let date_parts = DATE_TEXT.captures(text);
    let time_text = match &date_parts {
        Some(parts) => parts.name("rest").map(|rest| rest.as_str()),
        None if to == DataType::TimestampNtz => return None,
        None => Some(
            text.strip_prefix('T')
                .or(text.contains(':').then_some(text))?,
        ),
    };
    let mut time = Time::midnight();
    if let Some(time_text) = time_text {
        let time_parts = TIME_TEXT.captures(time_text)?;
        time = parse_time(&time_parts)?;
        if let Some(id) = time_parts.name("zone") {
            // A timestamp with no zone ignores it, but it must still be one.
            let written = parse_time_zone(id.as_str())?;
            if to == DataType::Timestamp {
                zone = written;
            }
        }
    }
    let civil = match date_parts {
        Some(parts) => on_date(&parts, time)?,
        None => Civil::of_instant(now, &zone).at(time),
    };
    from_civil(civil, to, &zone)
}

/// The date and the time on the clock, for a value of a type that has a date.
fn to_civil(value: &Value, data_type: DataType, rules: &SqlRules) -> Option<Civil> {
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
