//! Dates and times of day over all of Spark's range, which is millions of years.
//!
//! `jiff` has the years -9999 to 9999, and its instants end on 9999-12-30, a day before the usual `valid_to`. But the
//! calendar repeats every 400 years, weekdays included, so a far date is held as a nearer one and a number of cycles.

use jiff::civil::{Date, DateTime, Time, Weekday};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

const EPOCH: Date = Date::constant(1970, 1, 1);
const SECONDS_IN_A_DAY: i64 = 86_400;
pub const MICROSECONDS_IN_A_SECOND: i64 = 1_000_000;
pub const MICROSECONDS_IN_A_DAY: i64 = SECONDS_IN_A_DAY * MICROSECONDS_IN_A_SECOND;
const YEARS_IN_A_CYCLE: i64 = 400;
const DAYS_IN_A_CYCLE: i64 = 146_097;
const MICROSECONDS_IN_A_CYCLE: i64 = DAYS_IN_A_CYCLE * MICROSECONDS_IN_A_DAY;
/// A date is moved to about this many cycles from now. That is past every zone's history, so its offset stays.
const NEAR_CYCLES: i64 = 10;

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] = [
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
];

/// A date and the time on the clock, with no zone.
#[derive(Clone, Copy, Debug)]
pub struct Civil {
    near: DateTime,
    /// How many times 400 years it lies after `near`.
    cycles: i64,
}

impl Civil {
    /// `None` if there is no such day.
    pub fn new(year: i32, month: i8, day: i8, time: Time) -> Option<Self> {
        let (year, cycles) = brought_near(year.into(), YEARS_IN_A_CYCLE);
        let near = Date::new(year as i16, month, day).ok()?.to_datetime(time);
        Some(Self { near, cycles })
    }

    /// The start of the day that is so many days after 1970-01-01.
    pub fn of_day(days: i32) -> Self {
        let (days, cycles) = brought_near(days.into(), DAYS_IN_A_CYCLE);
        let date = EPOCH.saturating_add(SignedDuration::from_secs(days * SECONDS_IN_A_DAY));
        Self {
            near: date.into(),
            cycles,
        }
    }

    /// What a clock in the zone shows, so many microseconds after 1970 began.
    pub fn of_instant(microseconds: i64, zone: &TimeZone) -> Self {
        let (instant, cycles) = near_instant(microseconds);
        Self {
            near: zone.to_datetime(instant),
            cycles,
        }
    }

    /// Days since 1970. `None` beyond the range of Spark's dates.
    pub fn to_day(self) -> Option<i32> {
        let days = self.near.date().duration_since(EPOCH).as_secs() / SECONDS_IN_A_DAY;
        (days + self.cycles * DAYS_IN_A_CYCLE).try_into().ok()
    }

    /// Microseconds since 1970. `None` beyond the range of Spark's timestamps.
    pub fn to_instant(self, zone: &TimeZone) -> Option<i64> {
        let near = zone.to_timestamp(self.near).ok()?.as_microsecond();
        let distance = i128::from(self.cycles) * i128::from(MICROSECONDS_IN_A_CYCLE);
        (i128::from(near) + distance).try_into().ok()
    }

    /// As [`Self::to_instant`], but a time that comes twice keeps the offset of another instant if it can, as it does
    /// in Java's `ZonedDateTime`.
    pub fn to_instant_near(self, zone: &TimeZone, other: i64) -> Option<i64> {
        let offset = offset_at(other, zone);
        let with_that_offset = self.to_instant(&TimeZone::UTC)?.checked_sub(offset)?;
        if offset_at(with_that_offset, zone) == offset {
            return Some(with_that_offset);
        }
        self.to_instant(zone)
    }

    /// `None` too for a time that the zone skips, or has twice.
    pub fn to_only_instant(self, zone: &TimeZone) -> Option<i64> {
        let is_ambiguous = zone.to_ambiguous_timestamp(self.near).is_ambiguous();
        self.to_instant(zone).filter(|_| !is_ambiguous)
    }

    /// The same day at another time.
    #[must_use]
    pub fn at(self, time: Time) -> Self {
        let near = self.near.date().to_datetime(time);
        Self { near, ..self }
    }

    #[must_use]
    pub fn at_microsecond(self, of_day: i64) -> Self {
        self.at(Time::midnight().wrapping_add(SignedDuration::from_micros(of_day)))
    }

    pub fn plus_days(self, days: i64) -> Option<Self> {
        let day = i64::from(self.to_day()?).checked_add(days)?;
        Some(Self::of_day(day.try_into().ok()?).at(self.time()))
    }

    /// A day that the new month lacks becomes its last.
    pub fn plus_months(self, months: i64) -> Option<Self> {
        let months = self.months_since_year_0().checked_add(months)?;
        let year = months.div_euclid(12).try_into().ok()?;
        let first = Self::new(year, months.rem_euclid(12) as i8 + 1, 1, self.time())?;
        first.plus_days((self.day().min(first.days_in_month()) - 1).into())
    }

    pub fn months_since_year_0(self) -> i64 {
        self.year() * 12 + i64::from(self.month() - 1)
    }

    pub fn year(self) -> i64 {
        i64::from(self.near.year()) + self.cycles * YEARS_IN_A_CYCLE
    }

    pub fn month(self) -> i8 {
        self.near.month()
    }

    pub fn day(self) -> i8 {
        self.near.day()
    }

    pub fn day_of_year(self) -> i16 {
        self.near.day_of_year()
    }

    pub fn days_in_month(self) -> i8 {
        self.near.days_in_month()
    }

    pub fn weekday(self) -> Weekday {
        self.near.weekday()
    }

    /// The year to which its week belongs, and the week.
    pub fn iso_week(self) -> (i64, i8) {
        let date = self.near.iso_week_date();
        (
            i64::from(date.year()) + self.cycles * YEARS_IN_A_CYCLE,
            date.week(),
        )
    }

    pub fn time(self) -> Time {
        self.near.time()
    }

    pub fn microsecond_of_day(self) -> i64 {
        self.time().duration_since(Time::midnight()).as_micros() as i64
    }

    /// By a format that has no year.
    pub fn strftime(self, format: &str) -> String {
        self.near.strftime(format).to_string()
    }

    /// The year as Java prints it, and then the rest by a format of `strftime`.
    pub fn format(self, after_year: &str) -> String {
        let rest = self.strftime(after_year);
        match self.year() {
            year @ 0..=9999 => format!("{year:04}{rest}"),
            year => format!("{year:+05}{rest}"),
        }
    }

    pub fn date_text(self) -> String {
        self.format("-%m-%d")
    }

    pub fn timestamp_text(self) -> String {
        self.format("-%m-%d %T%.f")
    }
}

/// How far the zone's clocks are ahead of UTC at an instant, in microseconds.
pub fn offset_at(microseconds: i64, zone: &TimeZone) -> i64 {
    i64::from(zone.to_offset(near_instant(microseconds).0).seconds()) * MICROSECONDS_IN_A_SECOND
}

fn near_instant(microseconds: i64) -> (Timestamp, i64) {
    let (microseconds, cycles) = brought_near(microseconds, MICROSECONDS_IN_A_CYCLE);
    let instant = Timestamp::from_microsecond(microseconds).expect("it was brought near");
    (instant, cycles)
}

/// What remains of a number when whole cycles are taken off it until it is near, and how many those are.
fn brought_near(number: i64, cycle: i64) -> (i64, i64) {
    let whole = number / cycle;
    let cycles = whole - whole.clamp(-NEAR_CYCLES, NEAR_CYCLES);
    (number - cycles * cycle, cycles)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The texts are those of Java's `LocalDate.ofEpochDay`.
    #[test]
    fn every_day_has_a_date() {
        for (days, text) in [
            (i32::MIN, "-5877641-06-23"),
            (-719_529, "-0001-12-31"),
            (-719_162, "0001-01-01"),
            (2_932_896, "9999-12-31"),
            (2_932_897, "+10000-01-01"),
            (i32::MAX, "+5881580-07-11"),
        ] {
            assert_eq!(Civil::of_day(days).date_text(), text);
            assert_eq!(Civil::of_day(days).to_day(), Some(days));
        }
    }

    /// The texts are those of Java's `Instant`.
    #[test]
    fn every_instant_has_a_time() {
        for (microseconds, text) in [
            (i64::MIN, "-290308-12-21 19:59:05.224192"),
            (253_402_300_799_999_999, "9999-12-31 23:59:59.999999"),
            (i64::MAX, "+294247-01-10 04:00:54.775807"),
        ] {
            let civil = Civil::of_instant(microseconds, &TimeZone::UTC);
            assert_eq!(civil.timestamp_text(), text);
            assert_eq!(civil.to_instant(&TimeZone::UTC), Some(microseconds));
        }
    }
}
