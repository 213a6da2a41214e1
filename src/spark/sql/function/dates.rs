//! The parts of dates and timestamps, their arithmetic, and time zones. Mirrors Spark's `DateTimeUtils`.

use jiff::civil::Time;
use jiff::tz::TimeZone;

use super::signature::{ResultType, sized};
use super::typing::{Detail, Typed, Typer, Typing};
use super::{Call, Outcome, failure, unsupported};
use crate::spark::sql::calendar::{Civil, MICROSECONDS_IN_A_SECOND, WEEKDAYS};
use crate::spark::sql::cast::{SqlRules, cast, cast_to_decimal};
use crate::spark::sql::error::FilterError;
use crate::spark::sql::value::{DataType, Decimal, DecimalSize, Value};

/// The fields of `extract`, with spaces between them, and the function that gives those.
const FIELDS: [(&str, &str); 12] = [
    ("year y years yr yrs", "year"),
    ("yearofweek", "extract yearofweek"),
    ("quarter qtr", "quarter"),
    ("month mon mons months", "month"),
    ("week w weeks", "weekofyear"),
    ("day d days", "day"),
    ("dayofweek dow", "dayofweek"),
    ("dayofweek_iso dow_iso", "extract dow_iso"),
    ("doy", "dayofyear"),
    ("hour h hours hr hrs", "hour"),
    ("minute m min mins minutes", "minute"),
    ("second s sec seconds secs", "extract second"),
];

/// Spark wraps some of these round and fails on others.
pub fn overflow() -> FilterError {
    unsupported("a date that overflows")
}

pub fn date(days: i64) -> Outcome {
    days.try_into().map(Value::Date).map_err(|_| overflow())
}

pub fn date_of(civil: Option<Civil>) -> Outcome {
    let days = civil.and_then(Civil::to_day);
    days.map(Value::Date).ok_or_else(overflow)
}

pub fn timestamp(instant: Option<i64>) -> Outcome {
    instant.map(Value::Timestamp).ok_or_else(overflow)
}

/// The moment at which the job runs, in the type of the call.
pub fn present(call: &Call) -> Outcome {
    let now = Value::Timestamp(call.rules.now);
    cast(&now, DataType::Timestamp, call.types.result, call.rules)
}

pub fn part<Number: Into<i64>>(call: &Call, of: fn(Civil) -> Number) -> Outcome {
    Ok(Value::integer(of(call.civil(0)?).into()))
}

pub fn extract(mut arguments: Vec<Typed>, typer: &Typer) -> Typing {
    let field = arguments[0].constant_text();
    let field =
        field.ok_or_else(|| unsupported("date_part with a field that is not written out"))?;
    let mut fields = FIELDS.iter();
    let (_, name) = fields
        .find(|(names, _)| {
            names
                .split(' ')
                .any(|name| name.eq_ignore_ascii_case(field))
        })
        .ok_or_else(|| failure(format!("a date has no field {field}")))?;
    if matches!(arguments[1].data_type, DataType::Interval(_)) {
        arguments[0] = Typed::constant(Value::String((*name).to_owned()), DataType::String);
        return typer.apply("extract from interval", arguments);
    }
    typer.apply(name, arguments.split_off(1))
}

pub fn seconds_type(_: &[Typed], _: DataType, _: &SqlRules) -> Typing<ResultType> {
    Ok((DataType::Decimal, Detail::Size(sized(2, 6)?)))
}

pub fn seconds_with_fraction(call: &Call) -> Outcome {
    let microseconds = call.civil(0)?.microsecond_of_day() % (60 * MICROSECONDS_IN_A_SECOND);
    Ok(Value::Exact(Decimal {
        digits: microseconds.into(),
        scale: 6,
    }))
}

pub fn add_days(call: &Call) -> Outcome {
    date(call.days(0)? + call.integer(1)?)
}

pub fn subtract_days(call: &Call) -> Outcome {
    date(call.days(0)? - call.integer(1)?)
}

/// A string can stand for the days if it is constant. Mirrors `StringLiteralCoercion`.
pub fn by_written_days(name: &str, mut arguments: Vec<Typed>, typer: &Typer) -> Typing {
    let days = arguments[1]
        .constant_text()
        .and_then(|text| text.parse::<i32>().ok());
    let days =
        days.ok_or_else(|| unsupported(format!("{name} by such a string (cast it to INT)")))?;
    arguments[1] = Typed::constant(Value::integer(days.into()), DataType::INT);
    typer.apply(name, arguments)
}

pub fn days_between(call: &Call) -> Outcome {
    let days = i32::try_from(call.days(0)? - call.days(1)?).map_err(|_| overflow())?;
    Ok(Value::integer(days.into()))
}

pub fn add_months(call: &Call) -> Outcome {
    date_of(call.civil(0)?.plus_months(call.integer(1)?))
}

/// Every month counts as 31 days, and the time of day is left out between like days of their months.
pub fn months_between(call: &Call) -> Outcome {
    const SECONDS_IN_A_DAY: i64 = 86_400;
    let (end, start) = (call.civil(0)?, call.civil(1)?);
    let months = (end.months_since_year_0() - start.months_since_year_0()) as f64;
    let is_last = |date: Civil| date.day() == date.days_in_month();
    if end.day() == start.day() || (is_last(end) && is_last(start)) {
        return Ok(Value::Double(months));
    }
    let seconds_in_month = |place: usize, civil: Civil| -> Outcome<i64> {
        let midnight = civil.at(Time::midnight()).to_instant(&call.rules.time_zone);
        let in_day = call.instant(place)? - midnight.ok_or_else(overflow)?;
        Ok(i64::from(civil.day()) * SECONDS_IN_A_DAY + in_day / MICROSECONDS_IN_A_SECOND)
    };
    let seconds = seconds_in_month(0, end)? - seconds_in_month(1, start)?;
    let months = months + seconds as f64 / (31 * SECONDS_IN_A_DAY) as f64;
    if call.values.get(2) == Some(&Value::Boolean(false)) {
        return Ok(Value::Double(months));
    }
    Ok(Value::Double((months * 1e8 + 0.5).floor() / 1e8))
}

pub fn last_day(call: &Call) -> Outcome {
    let civil = call.civil(0)?;
    date(call.days(0)? + i64::from(civil.days_in_month() - civil.day()))
}

pub fn next_day(call: &Call) -> Outcome {
    let written = call.text(1)?;
    let is_named = |name: &&str| {
        let spellings = [&name[..2], &name[..3], name];
        spellings
            .iter()
            .any(|one| one.eq_ignore_ascii_case(written))
    };
    let Some(wanted) = WEEKDAYS.iter().position(is_named) else {
        return call
            .rules
            .null_or_failure(|| format!("'{written}' is no day of the week"));
    };
    let own = call.civil(0)?.weekday().to_monday_zero_offset();
    date(call.days(0)? + 1 + (wanted as i64 - i64::from(own) - 1).rem_euclid(7))
}

/// The first day of the week, the month, the quarter or the year. `None` for any other unit.
fn first_day(civil: Civil, unit: &str) -> Option<Outcome<Civil>> {
    let months_back = match unit {
        "WEEK" => {
            let days_back = civil.weekday().to_monday_zero_offset();
            return Some(civil.plus_days(-i64::from(days_back)).ok_or_else(overflow));
        }
        "MM" | "MON" | "MONTH" => 0,
        "QUARTER" => (civil.month() - 1) % 3,
        "YY" | "YYYY" | "YEAR" => civil.month() - 1,
        _ => return None,
    };
    let first = civil.plus_days(1 - i64::from(civil.day()));
    let first = first.and_then(|first| first.plus_months(-i64::from(months_back)));
    Some(first.ok_or_else(overflow))
}

/// A unit that Spark does not know gives null, also in ANSI mode.
pub fn truncate_date(call: &Call) -> Outcome {
    match first_day(call.civil(0)?, &call.text(1)?.to_uppercase()) {
        Some(first) => date_of(Some(first?)),
        None => Ok(Value::Null),
    }
}

pub fn truncate_timestamp(call: &Call) -> Outcome {
    let (unit, civil) = (call.text(0)?.to_uppercase(), call.civil(1)?);
    let zone = &call.rules.time_zone;
    if let Some(first) = first_day(civil, &unit) {
        return timestamp(first?.at(Time::midnight()).to_instant(zone));
    }
    let length = match &*unit {
        "DD" => super::intervals::microseconds_in("day"),
        _ => super::intervals::microseconds_in(&unit.to_lowercase()),
    };
    let Some(length) = length else {
        return Ok(Value::Null);
    };
    let start = civil.microsecond_of_day() / length * length;
    timestamp(
        civil
            .at_microsecond(start)
            .to_instant_near(zone, call.instant(1)?),
    )
}

/// The first three arguments as a day.
fn made_day(call: &Call) -> Outcome<Option<Civil>> {
    let (year, month, day) = (call.integer(0)?, call.integer(1)?, call.integer(2)?);
    if year.abs() > 200_000 {
        return Err(overflow());
    }
    let parts = month.try_into().ok().zip(day.try_into().ok());
    Ok(parts.and_then(|(month, day)| Civil::new(year as i32, month, day, Time::midnight())))
}

fn no_such_time(call: &Call) -> Outcome {
    call.rules.null_or_failure(|| {
        let parts = call.values.iter().take(5).filter_map(Value::as_integer);
        let parts: Vec<String> = parts.map(|part| part.to_string()).collect();
        format!("({}) is no date or time", parts.join(", "))
    })
}

pub fn make_date(call: &Call) -> Outcome {
    match made_day(call)? {
        None => no_such_time(call),
        civil => date_of(civil),
    }
}

/// An argument that gives seconds, in microseconds. `None` where its cast to a decimal gives null.
pub fn microseconds_of(call: &Call, place: usize, whole_digits: u32) -> Outcome<Option<i64>> {
    let Some(seconds) = call.values.get(place) else {
        return Ok(Some(0));
    };
    let size = DecimalSize {
        precision: whole_digits + 6,
        scale: 6,
    };
    match cast_to_decimal(seconds, size, call.rules)? {
        Value::Exact(number) => Ok(Some(number.digits as i64)),
        _ => Ok(None),
    }
}

/// The second 60 is the start of the next minute.
pub fn make_timestamp(call: &Call) -> Outcome {
    const MINUTE: i64 = 60 * MICROSECONDS_IN_A_SECOND;
    let Some(microseconds) = microseconds_of(call, 5, 10)? else {
        return Ok(Value::Null);
    };
    let zone = match call.count() {
        7 => call.zone(6)?,
        _ => call.rules.zone_of(call.types.result),
    };
    let (hour, minute) = (call.integer(3)?, call.integer(4)?);
    let has_time = (0..24).contains(&hour)
        && (0..60).contains(&minute)
        && (0..=MINUTE).contains(&microseconds);
    let Some(day) = made_day(call)?.filter(|_| has_time) else {
        return no_such_time(call);
    };
    let midnight = day.to_instant(&TimeZone::UTC).ok_or_else(overflow)?;
    let local = midnight + (hour * 60 + minute) * MINUTE + microseconds;
    moved(local, &TimeZone::UTC, &zone)
}

/// Seconds that are too many for their decimal still fail in ANSI mode.
pub fn try_make_timestamp(call: &Call) -> Outcome {
    microseconds_of(call, 5, 10)?;
    call.leniently(make_timestamp)
}

pub fn of_seconds(call: &Call) -> Outcome {
    match call.values[0] {
        Value::Double(seconds) if !seconds.is_finite() => Ok(Value::Null),
        Value::Double(seconds) => Ok(Value::Timestamp((seconds * 1e6) as i64)),
        _ => {
            let microseconds = call.exact(0)?.with_scale(6);
            timestamp(microseconds.and_then(|number| number.digits.try_into().ok()))
        }
    }
}

/// A count of units of so many microseconds since 1970.
pub fn of_units(call: &Call, unit: i64) -> Outcome {
    timestamp(call.integer(0)?.checked_mul(unit))
}

pub fn in_units(call: &Call, unit: i64) -> Outcome {
    Ok(Value::integer(call.instant(0)?.div_euclid(unit)))
}

/// The instant at which a clock in `to` shows what one in `from` shows at this instant.
fn moved(instant: i64, from: &TimeZone, to: &TimeZone) -> Outcome {
    timestamp(Civil::of_instant(instant, from).to_instant(to))
}

pub fn from_utc(call: &Call) -> Outcome {
    moved(call.instant(0)?, &call.zone(1)?, &TimeZone::UTC)
}

pub fn to_utc(call: &Call) -> Outcome {
    moved(call.instant(0)?, &TimeZone::UTC, &call.zone(1)?)
}

/// With no source, the zone is the session's.
pub fn convert_zone(call: &Call) -> Outcome {
    let last = call.count() - 1;
    let source = match last {
        2 => call.zone(0)?,
        _ => call.rules.time_zone.clone(),
    };
    let instant = call.civil(last)?.to_instant(&source).ok_or_else(overflow)?;
    moved(instant, &call.zone(last - 1)?, &TimeZone::UTC)
}
