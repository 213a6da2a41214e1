//! Reads a timestamp by a pattern. Mirrors Java's strict `DateTimeFormatter.parse`, and Spark's defaults for what is missing.

use std::collections::BTreeMap;

use jiff::civil::Time;
use jiff::tz::{Offset, TimeZone};

use super::{Part, TimePattern};
use crate::spark::sql::calendar::{Civil, MONTHS};
use crate::spark::sql::cast::{SqlRules, TimeParser};
use crate::spark::sql::error::FilterError;
use crate::spark::sql::value::DataType;

/// The most digits that Java reads of a number with no fixed width.
const MAX_DIGITS: usize = 19;

/// What has been read, by the pattern's letter. An offset is under `X` in seconds, and a fraction in nanoseconds.
pub(super) type Fields = BTreeMap<char, i64>;

impl TimePattern {
    /// Microseconds since 1970. `None` for text that does not fit.
    pub fn parse(
        &self,
        text: &str,
        kind: DataType,
        rules: &SqlRules,
    ) -> Result<Option<i64>, FilterError> {
        let is_legacy = rules.time_parser == TimeParser::Legacy && kind == DataType::Timestamp;
        if is_legacy {
            return self.parse_as_legacy(text, rules);
        }
        self.check(true)?;
        self.check_letters_are_read(text)?;
        let mut reader = Reader {
            rest: text,
            fields: Fields::new(),
        };
        let is_read = reader.parts(&self.parts).is_some() && reader.rest.is_empty();
        let Some(civil) = resolve(&reader.fields).filter(|_| is_read) else {
            if rules.time_parser == TimeParser::Exception && self.legacy_reads(text)? {
                return Err(FilterError::SparkFails(format!(
                    "only Spark 2 reads '{text}' by the pattern '{self}' (set spark.sql.legacy.timeParserPolicy)"
                )));
            }
            return Ok(None);
        };
        let zone = match reader.fields.get(&'X') {
            Some(_) if kind == DataType::TimestampNtz => return Err(self.refusal("an offset")),
            Some(&seconds) => {
                Offset::from_seconds(seconds as i32).map_or(TimeZone::UTC, TimeZone::fixed)
            }
            None => rules.zone_of(kind),
        };
        let instant = civil.to_instant(&zone);
        instant
            .map(Some)
            .ok_or_else(|| self.refusal("so far a year"))
    }

    fn check_letters_are_read(&self, text: &str) -> Result<(), FilterError> {
        let fields = self.fields();
        let has = |letters: &str| fields.iter().any(|(letter, _)| letters.contains(*letter));
        let is_read = |&&(letter, count): &&(char, usize)| match letter {
            'X' | 'x' | 'Z' => count <= 3,
            'D' => has("y"),
            'a' => has("h") && !has("H"),
            'h' => !has("H"),
            _ => "yMLdHmsS".contains(letter),
        };
        if let Some((letter, _)) = fields.iter().find(|field| !is_read(field)) {
            return Err(self.refusal(&format!("the reading of {letter}")));
        }
        if text.starts_with(['+', '-']) && matches!(self.parts.first(), Some(Part::Field(..))) {
            return Err(self.refusal(&format!("the sign of '{text}'")));
        }
        Ok(())
    }
}

#[derive(Clone)]
struct Reader<'a> {
    rest: &'a str,
    fields: Fields,
}

/// The least and the most digits of a field that is a whole number.
fn widths(part: &Part) -> Option<(usize, usize)> {
    let &Part::Field(letter, count) = part else {
        return None;
    };
    match (letter, count) {
        ('M' | 'L', 3..) | ('S' | 'a' | 'X' | 'x' | 'Z', _) => None,
        ('D', 2) => Some((2, 3)),
        ('y', 3..) | (_, 1) => Some((count, MAX_DIGITS)),
        _ => Some((count, count)),
    }
}

/// The digits that a number leaves for the fields of fixed width that follow it directly, as in `yyyyMMdd`.
fn reserved_by(following: &[Part]) -> usize {
    let widths = following.iter().map_while(widths);
    let fixed = widths.take_while(|(least, most)| least == most);
    fixed.map(|(width, _)| width).sum()
}

impl Reader<'_> {
    fn parts(&mut self, parts: &[Part]) -> Option<()> {
        for (place, part) in parts.iter().enumerate() {
            match *part {
                Part::Literal(c) => self.take(c.encode_utf8(&mut [0; 4]))?,
                Part::Optional(ref inner) => {
                    let mut trial = self.clone();
                    if trial.parts(inner).is_some() {
                        *self = trial;
                    }
                }
                Part::Field(letter, count) => {
                    let value = match widths(part) {
                        Some(widths) => {
                            self.number(letter, widths, reserved_by(&parts[place + 1..]))?
                        }
                        None => self.other_field(letter, count)?,
                    };
                    let letter = match letter {
                        'L' => 'M',
                        'x' | 'Z' => 'X',
                        other => other,
                    };
                    // A field that comes twice must say the same.
                    (*self.fields.entry(letter).or_insert(value) == value).then_some(())?;
                }
            }
        }
        Some(())
    }

    /// In any letter case.
    fn take(&mut self, wanted: &str) -> Option<()> {
        let (start, rest) = self.rest.split_at_checked(wanted.len())?;
        start.eq_ignore_ascii_case(wanted).then(|| self.rest = rest)
    }

    fn digits_ahead(&self) -> usize {
        self.rest.bytes().take_while(u8::is_ascii_digit).count()
    }

    fn digits(&mut self, count: usize) -> Option<i64> {
        let (digits, rest) = self
            .rest
            .split_at_checked(count)
            .filter(|_| count <= self.digits_ahead())?;
        self.rest = rest;
        digits.parse().ok()
    }

    fn number(
        &mut self,
        letter: char,
        (least, most): (usize, usize),
        reserved: usize,
    ) -> Option<i64> {
        let count = self
            .digits_ahead()
            .saturating_sub(reserved)
            .clamp(least, most);
        let number = self.digits(count)?;
        match (letter, least) {
            ('y', 2) => Some(2000 + number),
            // More digits than the pattern has need a plus sign.
            ('y', 4..) if count > least => None,
            _ => Some(number),
        }
    }

    fn other_field(&mut self, letter: char, count: usize) -> Option<i64> {
        let mut place_among =
            |names: &[&str]| names.iter().position(|name| self.take(name).is_some());
        match (letter, count) {
            ('a', _) => Some(place_among(&["AM", "PM"])? as i64),
            ('M' | 'L', 3) => Some(place_among(&MONTHS.map(|name| &name[..3]))? as i64 + 1),
            ('M' | 'L', _) => Some(place_among(&MONTHS)? as i64 + 1),
            ('S', _) => {
                let digits = self.digits_ahead().clamp(1, count);
                Some(self.digits(digits)? * 10_i64.pow(9 - digits as u32))
            }
            _ => self.offset(letter, count),
        }
    }

    fn offset(&mut self, letter: char, count: usize) -> Option<i64> {
        if letter == 'X' && self.take("Z").is_some() {
            return Some(0);
        }
        let sign = self
            .take("+")
            .map(|()| 1)
            .or_else(|| self.take("-").map(|()| -1))?;
        let hours = self.digits(2)?;
        if letter != 'Z' && count == 3 {
            self.take(":")?;
        }
        let can_lack_minutes = letter != 'Z' && count == 1 && self.digits_ahead() < 2;
        let minutes = if can_lack_minutes { 0 } else { self.digits(2)? };
        let seconds = (hours * 60 + minutes) * 60;
        (minutes < 60 && seconds <= 18 * 3_600).then_some(sign * seconds)
    }
}

/// What is missing is as on 1970-01-01 at midnight. `None` if there is no such time, or the fields disagree.
pub(super) fn resolve(fields: &Fields) -> Option<Civil> {
    let get = |letter, default| fields.get(&letter).copied().unwrap_or(default);
    let small = |letter, default| i8::try_from(get(letter, default)).ok();
    let hour = match small('h', 12)? {
        on_dial @ 1..=12 => small('H', i64::from(on_dial % 12) + 12 * get('a', 0))?,
        _ => return None,
    };
    let time = Time::new(
        hour,
        small('m', 0)?,
        small('s', 0)?,
        get('S', 0) as i32 / 1_000 * 1_000,
    )
    .ok()?;
    let year = get('y', 1970).try_into().ok()?;
    let Some(&day_of_year) = fields.get(&'D') else {
        return Civil::new(year, small('M', 1)?, small('d', 1)?, time);
    };
    let civil = Civil::new(year, 1, 1, time)?.plus_days(day_of_year - 1)?;
    let parts = [
        ('y', civil.year()),
        ('M', civil.month().into()),
        ('d', civil.day().into()),
    ];
    parts
        .iter()
        .all(|&(letter, own)| get(letter, own) == own)
        .then_some(civil)
}
