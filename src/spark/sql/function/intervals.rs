//! Intervals: how they are written and made, and what they do to dates and timestamps.
//!
//! Mirrors Spark's `IntervalUtils`, `AstBuilder.visitInterval` and `ResolveBinaryArithmetic`.

use std::sync::LazyLock;

use jiff::tz::TimeZone;
use regex::Regex;

use super::dates::{date_of, microseconds_of, overflow, seconds_type, timestamp};
use super::signature::ResultType;
use super::term::Term;
use super::typing::{Detail, Typed, Typer, Typing};
use super::{Call, Outcome, failure, unsupported};
use crate::spark::sql::calendar::{Civil, MICROSECONDS_IN_A_DAY, MICROSECONDS_IN_A_SECOND};
use crate::spark::sql::cast::{SqlRules, special_time};
use crate::spark::sql::numbers::{Rounding, rounded_quotient};
use crate::spark::sql::value::{DataType, Decimal, IntervalKind, Value};

const SECOND: i64 = MICROSECONDS_IN_A_SECOND;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = MICROSECONDS_IN_A_DAY;

/// The length of a unit up to a day.
pub fn microseconds_in(unit: &str) -> Option<i64> {
    Some(match unit {
        "microsecond" => 1,
        "millisecond" => 1_000,
        "second" => SECOND,
        "minute" => MINUTE,
        "hour" => HOUR,
        "day" => DAY,
        _ => return None,
    })
}

/// A unit's length: in months, or in microseconds.
fn length_of(unit: &str) -> Option<(IntervalKind, i64)> {
    Some(match unit {
        "year" => (IntervalKind::Months, 12),
        "quarter" => (IntervalKind::Months, 3),
        "month" => (IntervalKind::Months, 1),
        "week" => (IntervalKind::Days, 7 * DAY),
        "day" | "dayofyear" => (IntervalKind::Days, DAY),
        _ => (IntervalKind::DayTime, microseconds_in(unit)?),
    })
}

/// Any interval, in the steps by which Spark adds it: months and days on the calendar, and then time that passes.
#[derive(Clone, Copy, Default)]
struct Steps {
    months: i64,
    days: i64,
    microseconds: i64,
}

impl Steps {
    fn new(amount: i128, kind: IntervalKind) -> Self {
        match kind {
            IntervalKind::Months => Self {
                months: amount as i64,
                ..Self::default()
            },
            IntervalKind::Days | IntervalKind::DayTime => Self {
                months: 0,
                days: amount as i64 / DAY,
                microseconds: amount as i64 % DAY,
            },
            IntervalKind::Calendar => Self {
                months: ((amount >> 96) as i32).into(),
                days: ((amount >> 64) as i32).into(),
                microseconds: amount as i64,
            },
        }
    }

    /// The value of an [`IntervalKind::Calendar`].
    fn packed(self) -> Option<Value> {
        let months = i128::from(i32::try_from(self.months).ok()?) << 96;
        let days = i128::from(i32::try_from(self.days).ok()? as u32) << 64;
        Some(Value::wide_integer(
            months | days | i128::from(self.microseconds as u64),
        ))
    }

    fn times(self, factor: i64) -> Option<Self> {
        Some(Self {
            months: self.months.checked_mul(factor)?,
            days: self.days.checked_mul(factor)?,
            microseconds: self.microseconds.checked_mul(factor)?,
        })
    }

    /// As with Java's `ZonedDateTime`, each step lands on a time that the zone has.
    fn after(self, start: i64, zone: &TimeZone) -> Option<i64> {
        let by_months = Civil::of_instant(start, zone).plus_months(self.months)?;
        let by_months = by_months.to_instant_near(zone, start)?;
        let by_days = Civil::of_instant(by_months, zone).plus_days(self.days)?;
        by_days
            .to_instant_near(zone, by_months)?
            .checked_add(self.microseconds)
    }
}

fn kind_of(data_type: DataType) -> IntervalKind {
    match data_type {
        DataType::Interval(kind) => kind,
        _ => IntervalKind::DayTime,
    }
}

fn steps(call: &Call, place: usize) -> Outcome<Steps> {
    let kind = kind_of(call.types.arguments[place]);
    Ok(Steps::new(call.exact(place)?.digits, kind))
}

/// The value of an interval of so many months or microseconds.
fn interval(amount: i128, kind: IntervalKind) -> Outcome {
    let limit = match kind {
        IntervalKind::Months => i32::MAX.into(),
        _ => i64::MAX,
    };
    if amount.abs() > limit.into() {
        return Err(unsupported("an interval that overflows"));
    }
    Ok(Value::wide_integer(amount))
}

/// The kind of the sum of two intervals.
fn joined(one: IntervalKind, other: IntervalKind) -> Typing<IntervalKind> {
    match (one, other) {
        (IntervalKind::Calendar, _) | (_, IntervalKind::Calendar) => {
            Err(unsupported("a sum of make_interval and another interval"))
        }
        _ if one == other => Ok(one),
        (IntervalKind::Months, _) | (_, IntervalKind::Months) => Err(failure(
            "one interval cannot have both months and days (add one after the other)",
        )),
        _ => Ok(IntervalKind::DayTime),
    }
}

/// The arguments are pairs of an amount and a unit, or one text that holds such pairs.
#[expect(
    clippy::needless_pass_by_value,
    reason = "the table wants this signature"
)]
pub fn literal(arguments: Vec<Typed>, _: &Typer) -> Typing {
    let written: Vec<&str> = arguments.iter().filter_map(Typed::constant_text).collect();
    let text = written.join(" ").to_lowercase();
    let refusal = || {
        unsupported(format!(
            "INTERVAL {text} (write it as INTERVAL 2 DAYS 3 HOURS)"
        ))
    };
    let words: Vec<&str> = match written[..] {
        [_] => text
            .split_whitespace()
            .skip_while(|word| *word == "interval")
            .collect(),
        _ => written,
    };
    let mut total: Option<(IntervalKind, i128)> = None;
    for pair in words.chunks(2) {
        let &[amount, unit] = pair else {
            return Err(refusal());
        };
        let part = match unit.split_once(" to ") {
            Some((first, last)) => over_units(amount, first, last),
            None => in_unit(amount, unit.strip_suffix('s').unwrap_or(unit)),
        };
        let (kind, amount) = part.ok_or_else(refusal)?;
        let (earlier_kind, earlier) = total.unwrap_or((kind, 0));
        total = Some((joined(earlier_kind, kind)?, earlier + amount));
    }
    let (kind, amount) = total.ok_or_else(refusal)?;
    Ok(Typed {
        detail: Detail::Literal,
        ..Typed::constant(interval(amount, kind)?, DataType::Interval(kind))
    })
}

/// Only seconds can have a fraction.
fn in_unit(amount: &str, unit: &str) -> Option<(IntervalKind, i128)> {
    let (kind, length) = length_of(unit).filter(|_| !matches!(unit, "quarter" | "dayofyear"))?;
    if unit == "second" && !amount.contains(['e', 'E']) {
        let microseconds = i64::try_from(Decimal::parse(amount)?.with_scale(6)?.digits).ok()?;
        return Some((kind, microseconds.into()));
    }
    Some((
        kind,
        i128::from(amount.parse::<i32>().ok()?) * i128::from(length),
    ))
}

/// `'1-6' YEAR TO MONTH`, or `'2 03:30' DAY TO MINUTE`.
fn over_units(text: &str, first: &str, last: &str) -> Option<(IntervalKind, i128)> {
    // Each with the mark before it, and the amount that it stays below when it is not the first.
    const UNITS: [(&str, char, f64); 6] = [
        ("year", ' ', 0.0),
        ("month", '-', 12.0),
        ("day", ' ', 0.0),
        ("hour", ' ', 24.0),
        ("minute", ':', 60.0),
        ("second", ':', 60.0),
    ];
    static LATER_AMOUNT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[0-9]{1,2}(\.[0-9]+)?$").expect("the pattern is valid"));
    let place = |wanted| UNITS.iter().position(|(unit, ..)| *unit == wanted);
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    let mut total = 0;
    for &(unit, mark, limit) in UNITS.get(place(first)? + 1..=place(last)?)?.iter().rev() {
        let amount;
        (rest, amount) = rest.rsplit_once(mark)?;
        if !LATER_AMOUNT.is_match(amount) || amount.parse::<f64>().ok()? >= limit {
            return None;
        }
        total += in_unit(amount, unit)?.1;
    }
    total += in_unit(rest, first)
        .filter(|_| !rest.starts_with(['-', '+']))?
        .1;
    let sign = if text.starts_with('-') { -1 } else { 1 };
    Some((length_of(last)?.0, sign * total))
}

/// The sum of the arguments from this place on, each times its unit.
fn weighted(call: &Call, first: usize, units: &[i64]) -> Outcome<i128> {
    let amount = |(unit, place): (&i64, usize)| {
        Ok(i128::from(call.integer_or(place, 0)?) * i128::from(*unit))
    };
    units.iter().zip(first..).map(amount).sum()
}

pub fn of_years(call: &Call) -> Outcome {
    interval(weighted(call, 0, &[12, 1])?, IntervalKind::Months)
}

pub fn of_days(call: &Call) -> Outcome {
    let Some(microseconds) = microseconds_of(call, 3, 12)? else {
        return Ok(Value::Null);
    };
    let amount = weighted(call, 0, &[DAY, HOUR, MINUTE])? + i128::from(microseconds);
    interval(amount, IntervalKind::DayTime)
}

pub fn of_all_units(call: &Call) -> Outcome {
    let Some(microseconds) = microseconds_of(call, 6, 12)? else {
        return Ok(Value::Null);
    };
    let microseconds = weighted(call, 4, &[HOUR, MINUTE])? + i128::from(microseconds);
    let steps = Steps {
        months: weighted(call, 0, &[12, 1])? as i64,
        days: weighted(call, 2, &[7, 1])? as i64,
        microseconds: microseconds.try_into().map_err(|_| overflow())?,
    };
    steps.packed().ok_or_else(overflow)
}

/// Which fields an interval has depends on how it was written, so only a difference of dates or timestamps is known.
pub fn part_type(arguments: &[Typed], common: DataType, rules: &SqlRules) -> Typing<ResultType> {
    let tinyint = (DataType::Integer { bits: 8 }, Detail::None);
    let is_difference = matches!(&arguments[1].term, Term::Call { function, types, .. }
        if function.name() == "-" && types.arguments[0].has_date());
    match (
        arguments[0].constant_text(),
        kind_of(arguments[1].data_type),
    ) {
        (Some("day"), IntervalKind::Days) => Ok((DataType::INT, Detail::None)),
        (Some("day"), _) if is_difference => Ok((DataType::INT, Detail::None)),
        (Some("hour" | "minute"), IntervalKind::DayTime) if is_difference => Ok(tinyint),
        (Some("extract second"), IntervalKind::DayTime) if is_difference => {
            seconds_type(arguments, common, rules)
        }
        _ => Err(unsupported(
            "that field of an interval (use datediff or timestampdiff)",
        )),
    }
}

pub fn part(call: &Call) -> Outcome {
    let Steps {
        days, microseconds, ..
    } = steps(call, 1)?;
    Ok(match call.text(0)? {
        "day" => Value::integer(days),
        "hour" => Value::integer(microseconds / HOUR),
        "minute" => Value::integer(microseconds % HOUR / MINUTE),
        _ => Value::Exact(Decimal {
            digits: (microseconds % MINUTE).into(),
            scale: 6,
        }),
    })
}

/// A date becomes a timestamp if the interval can have hours, even where it has none.
#[expect(clippy::unnecessary_wraps, reason = "the table wants this signature")]
pub fn shifted_type(sides: &[Typed], _: DataType, _: &SqlRules) -> Typing<ResultType> {
    let data_type = match (sides[0].data_type, kind_of(sides[1].data_type)) {
        (DataType::Date, IntervalKind::DayTime) => DataType::Timestamp,
        (own, _) => own,
    };
    Ok((data_type, Detail::None))
}

/// A date or a timestamp, plus or minus an interval.
pub fn shift(call: &Call, sign: i64) -> Outcome {
    let steps = steps(call, 1)?.times(sign).ok_or_else(overflow)?;
    let gives_date = call.types.result == DataType::Date;
    if gives_date && steps.microseconds == 0 {
        let by_months = call.civil(0)?.plus_months(steps.months);
        return date_of(by_months.and_then(|civil| civil.plus_days(steps.days)));
    }
    if gives_date && call.rules.is_ansi {
        return Err(failure(
            "it adds hours, minutes or seconds of make_interval to a date",
        ));
    }
    let zone = call.zone_of(0);
    let start = match call.values[0] {
        Value::Timestamp(instant) => Some(instant),
        _ => call.civil(0)?.to_instant(&zone),
    };
    let end = start.and_then(|start| steps.after(start, &zone));
    if gives_date {
        return date_of(end.map(|end| Civil::of_instant(end, &zone)));
    }
    timestamp(end)
}

/// A string is read as a timestamp, and the result becomes a string again.
pub fn shift_text(operator: &str, mut sides: Vec<Typed>, typer: &Typer) -> Typing {
    if kind_of(sides[1].data_type) == IntervalKind::Months {
        return Err(failure(
            "it adds months to a string (write DATE before the string)",
        ));
    }
    // Spark 3 takes the string for a number if the interval has no type yet when it looks.
    if sides[1].detail != Detail::Literal && typer.rules.release.major < 4 {
        return Err(unsupported(
            "a string plus a computed interval (cast the string to TIMESTAMP)",
        ));
    }
    let text = sides[0].constant_text();
    // Spark reads such a word in some clauses, and fails on it in others.
    if let Some(word) =
        text.filter(|text| special_time(text, DataType::Date, typer.rules).is_some())
    {
        return Err(unsupported(format!(
            "'{word}' plus an interval (write DATE before it)"
        )));
    }
    let start = typer.cast(sides.remove(0), DataType::Timestamp)?;
    sides.insert(0, start);
    typer.cast(typer.apply(operator, sides)?, DataType::String)
}

/// By the clock on the wall, so a day on which summer time starts has 24 hours too.
pub fn between(call: &Call) -> Outcome {
    let types = &call.types.arguments;
    if types.contains(&DataType::Timestamp) && types.contains(&DataType::TimestampNtz) {
        return Err(unsupported(
            "a difference of timestamps of both kinds (cast one)",
        ));
    }
    let on_the_wall = |place| -> Outcome<i128> {
        let mut civil = call.civil(place)?;
        // Summer time can start at midnight, and then so does the day at 1 o'clock.
        if types.contains(&DataType::Timestamp) {
            let instant = civil
                .to_instant(&call.rules.time_zone)
                .ok_or_else(overflow)?;
            civil = Civil::of_instant(instant, &call.rules.time_zone);
        }
        Ok(civil
            .to_instant(&TimeZone::UTC)
            .ok_or_else(overflow)?
            .into())
    };
    interval(on_the_wall(0)? - on_the_wall(1)?, IntervalKind::DayTime)
}

/// A string takes the type of the other side. Outside ANSI mode that holds only for a string before a date.
pub fn between_with_text(sides: Vec<Typed>, typer: &Typer) -> Typing {
    let mut own_types = sides.iter().map(|side| side.data_type);
    let dated = own_types
        .find(|data_type| data_type.has_date())
        .unwrap_or(DataType::Date);
    if !typer.rules.is_ansi && sides[1].data_type != DataType::Date {
        return Err(unsupported(
            "a difference of a string and a date or a timestamp (cast the string)",
        ));
    }
    let sides = sides.into_iter().map(|side| typer.cast(side, dated));
    typer.apply("-", sides.collect::<Typing<_>>()?)
}

pub fn sum_type(sides: &[Typed], _: DataType, _: &SqlRules) -> Typing<ResultType> {
    let kind = joined(kind_of(sides[0].data_type), kind_of(sides[1].data_type))?;
    Ok((DataType::Interval(kind), Detail::None))
}

pub fn sum(call: &Call, sign: i128) -> Outcome {
    let amount = call.exact(0)?.digits + sign * call.exact(1)?.digits;
    interval(amount, kind_of(call.types.result))
}

pub fn product_type(sides: &[Typed], _: DataType, _: &SqlRules) -> Typing<ResultType> {
    let kind = match kind_of(sides[0].data_type) {
        _ if !sides[1].data_type.is_exact_number() => None,
        IntervalKind::Months => Some(IntervalKind::Months),
        IntervalKind::Days | IntervalKind::DayTime => Some(IntervalKind::DayTime),
        IntervalKind::Calendar => None,
    };
    let kind = kind.ok_or_else(|| {
        unsupported("such a multiple of an interval (multiply an INTERVAL by an INT)")
    })?;
    Ok((DataType::Interval(kind), Detail::None))
}

pub fn product(call: &Call) -> Outcome {
    let factor = call.exact(1)?;
    let amount = call
        .exact(0)?
        .digits
        .checked_mul(factor.digits)
        .ok_or_else(overflow)?;
    let amount = rounded_quotient(amount, 10_i128.pow(factor.scale), Rounding::HalfUp);
    interval(amount, kind_of(call.types.result))
}

/// A division by zero fails outside ANSI mode too.
pub fn quotient(call: &Call) -> Outcome {
    let divisor = call.exact(1)?;
    if divisor.digits == 0 {
        return Err(failure("it divides an interval by zero"));
    }
    let amount = call
        .exact(0)?
        .with_scale(divisor.scale)
        .ok_or_else(overflow)?;
    let amount = rounded_quotient(amount.digits, divisor.digits, Rounding::HalfUp);
    interval(amount, kind_of(call.types.result))
}

pub fn negative(call: &Call) -> Outcome {
    match kind_of(call.types.result) {
        IntervalKind::Calendar => steps(call, 0)?
            .times(-1)
            .and_then(Steps::packed)
            .ok_or_else(overflow),
        kind => interval(-call.exact(0)?.digits, kind),
    }
}

fn unit_of(call: &Call) -> Outcome<(IntervalKind, i64)> {
    let unit = call.text(0)?;
    length_of(unit).ok_or_else(|| failure(format!("{unit} is no unit of time")))
}

/// `timestampadd`.
pub fn add_units(call: &Call) -> Outcome {
    let (kind, length) = unit_of(call)?;
    // Spark 3 takes an INT, and Spark 4 a BIGINT.
    let count = i32::try_from(call.integer(1)?).map_err(|_| overflow())?;
    let amount = i64::from(count).checked_mul(length).ok_or_else(overflow)?;
    timestamp(Steps::new(amount.into(), kind).after(call.instant(2)?, &call.zone_of(2)))
}

/// `timestampdiff`: the whole units between what the clock on the wall shows. Mirrors Java's `LocalDateTime.until`.
pub fn units_between(call: &Call) -> Outcome {
    let (kind, length) = unit_of(call)?;
    if call.text(0)? == "dayofyear" {
        return Err(failure("timestampdiff does not count in DAYOFYEAR"));
    }
    let (start, end) = (call.civil(1)?, call.civil(2)?);
    let on_the_wall = |civil: Civil| civil.to_instant(&TimeZone::UTC).ok_or_else(overflow);
    let passed = on_the_wall(end)?
        .checked_sub(on_the_wall(start)?)
        .ok_or_else(overflow)?;
    if kind != IntervalKind::Months {
        return Ok(Value::integer(passed / length));
    }
    // The last day counts only if it is whole.
    let by_time = (end.microsecond_of_day() - start.microsecond_of_day()).signum();
    let days = if by_time == -passed.signum() {
        by_time
    } else {
        0
    };
    let end = end.plus_days(days).ok_or_else(overflow)?;
    let packed = |civil: Civil| civil.months_since_year_0() * 32 + i64::from(civil.day());
    Ok(Value::integer((packed(end) - packed(start)) / 32 / length))
}
