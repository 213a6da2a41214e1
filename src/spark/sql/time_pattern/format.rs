//! Writes a timestamp by a pattern. Mirrors Java's `DateTimeFormatter.format`.

use super::{Part, TimePattern};
use crate::spark::sql::calendar::{Civil, MICROSECONDS_IN_A_SECOND, offset_at};
use crate::spark::sql::cast::{SqlRules, TimeParser};
use crate::spark::sql::error::FilterError;

const QUARTERS: [&str; 4] = ["1st quarter", "2nd quarter", "3rd quarter", "4th quarter"];

impl TimePattern {
    pub fn format(&self, instant: i64, rules: &SqlRules) -> Result<String, FilterError> {
        let civil = Civil::of_instant(instant, &rules.time_zone);
        if rules.time_parser == TimeParser::Legacy {
            self.check_same_in_legacy(civil)?;
        }
        self.check(false)?;
        let offset = offset_at(instant, &rules.time_zone) / MICROSECONDS_IN_A_SECOND;
        self.write(&self.parts, civil, offset)
    }

    /// `offset` is in seconds.
    fn write(&self, parts: &[Part], civil: Civil, offset: i64) -> Result<String, FilterError> {
        let mut text = String::new();
        for part in parts {
            match *part {
                Part::Literal(c) => text.push(c),
                Part::Optional(ref inner) => text += &self.write(inner, civil, offset)?,
                Part::Field(letter, count) => {
                    let refusal = || self.refusal(&format!("{letter} for {}", civil.date_text()));
                    text += &field(letter, count, civil, offset).ok_or_else(refusal)?;
                }
            }
        }
        Ok(text)
    }
}

/// `None` for the name of a zone, which depends on Java's data, and for a year that needs a sign.
fn field(letter: char, count: usize, civil: Civil, offset: i64) -> Option<String> {
    let time = civil.time();
    let quarter = (civil.month() + 2) / 3;
    let has_plain_year = (1..=9999).contains(&civil.year());
    let number: i64 = match (letter, count) {
        ('y' | 'G', _) if !has_plain_year => return None,
        ('G', 4) => return Some("Anno Domini".to_owned()),
        ('G', _) => return Some("AD".to_owned()),
        ('M' | 'L', 3) => return Some(civil.strftime("%b")),
        ('M' | 'L', 4) => return Some(civil.strftime("%B")),
        ('E', 4) => return Some(civil.strftime("%A")),
        ('E', _) => return Some(civil.strftime("%a")),
        ('a', _) => return Some(civil.strftime("%p")),
        ('Q' | 'q', 3) => return Some(format!("Q{quarter}")),
        ('Q' | 'q', 4) => return Some(QUARTERS[quarter as usize - 1].to_owned()),
        ('S', _) => return Some(format!("{:09}", time.subsec_nanosecond())[..count].to_owned()),
        ('X' | 'x' | 'Z' | 'O', _) => return offset_text(letter, count, offset),
        ('y', 2) => civil.year() % 100,
        ('y', _) => civil.year(),
        ('Q' | 'q', _) => quarter.into(),
        ('M' | 'L', _) => civil.month().into(),
        ('d', _) => civil.day().into(),
        ('D', _) => civil.day_of_year().into(),
        ('H', _) => time.hour().into(),
        ('k', _) => ((time.hour() + 23) % 24 + 1).into(),
        ('K', _) => (time.hour() % 12).into(),
        ('h', _) => ((time.hour() + 11) % 12 + 1).into(),
        ('m', _) => time.minute().into(),
        ('s', _) => time.second().into(),
        _ => return None,
    };
    Some(format!("{number:0count$}"))
}

/// `None` for an offset with seconds, which each form cuts in its own way.
fn offset_text(letter: char, count: usize, offset: i64) -> Option<String> {
    if offset % 60 != 0 {
        return None;
    }
    let sign = if offset < 0 { '-' } else { '+' };
    let (hours, minutes) = (offset.abs() / 3_600, offset.abs() / 60 % 60);
    Some(match (letter, count) {
        ('X', _) | ('Z', 5) if offset == 0 => "Z".to_owned(),
        ('O', _) | ('Z', 4) if offset == 0 => "GMT".to_owned(),
        ('O', 1) if minutes == 0 => format!("GMT{sign}{hours}"),
        ('O', 1) => format!("GMT{sign}{hours}:{minutes:02}"),
        ('O' | 'Z', 4) => format!("GMT{sign}{hours:02}:{minutes:02}"),
        ('X' | 'x', 1) if minutes == 0 => format!("{sign}{hours:02}"),
        ('X' | 'x', 3) | (_, 5) => format!("{sign}{hours:02}:{minutes:02}"),
        _ => format!("{sign}{hours:02}{minutes:02}"),
    })
}
