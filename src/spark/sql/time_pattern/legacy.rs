//! What Spark 2's parser makes of a text. Mirrors Java's `SimpleDateFormat`, not lenient.
//!
//! Spark 3 asks it about each text that it cannot read itself, and fails the query if the old parser can.

use super::parse::{Fields, resolve};
use super::{Part, TimePattern};
use crate::spark::sql::calendar::{Civil, MONTHS};
use crate::spark::sql::cast::SqlRules;
use crate::spark::sql::error::FilterError;

/// Before this year Java's old calendar and its old zones differ from the new ones.
const FIRST_SHARED_YEAR: i64 = 1901;

/// The old parser's answer cannot be told.
struct NotKnown;

impl TimePattern {
    pub(super) fn legacy_reads(&self, text: &str) -> Result<bool, FilterError> {
        let civil = self
            .read_as_legacy(text)
            .map_err(|NotKnown| self.legacy_refusal(text))?;
        Ok(civil.is_some())
    }

    pub(super) fn parse_as_legacy(
        &self,
        text: &str,
        rules: &SqlRules,
    ) -> Result<Option<i64>, FilterError> {
        let refusal = || self.legacy_refusal(text);
        self.check(true).map_err(|_| refusal())?;
        let Some(civil) = self.read_as_legacy(text).map_err(|NotKnown| refusal())? else {
            return Ok(None);
        };
        self.check_same_in_legacy(civil)?;
        // A year of two digits lies within 80 years before the present, and a time that comes twice is the later one.
        let has_short_year = self
            .fields()
            .iter()
            .any(|field| matches!(field, ('y', ..=2)));
        let instant = civil
            .to_only_instant(&rules.time_zone)
            .filter(|_| !has_short_year);
        instant.map(Some).ok_or_else(refusal)
    }

    /// Refuses what the old formatter writes in another way than the new one.
    pub(super) fn check_same_in_legacy(&self, civil: Civil) -> Result<(), FilterError> {
        let is_same = |part: &Part| match *part {
            Part::Literal(_) => true,
            Part::Field(letter, count) => match letter {
                'y' => count == 2 || count == 4,
                'M' | 'E' => count <= 4,
                'a' => count == 1,
                _ => "dDHhKkms".contains(letter) && count <= 2,
            },
            Part::Optional(_) => false,
        };
        if self.parts.iter().all(is_same) && (FIRST_SHARED_YEAR..=9999).contains(&civil.year()) {
            return Ok(());
        }
        Err(self.legacy_refusal(&civil.date_text()))
    }

    fn legacy_refusal(&self, text: &str) -> FilterError {
        FilterError::Unsupported(format!(
            "'{text}' by the pattern '{self}', unless spark.sql.legacy.timeParserPolicy is CORRECTED"
        ))
    }

    /// A number takes all the digits that there are, unless another follows it directly. Text at the end is ignored.
    fn read_as_legacy(&self, text: &str) -> Result<Option<Civil>, NotKnown> {
        let mut fields = Fields::new();
        let mut rest = text;
        for (place, part) in self.parts.iter().enumerate() {
            let after = match *part {
                Part::Literal(c) => rest.strip_prefix(c),
                // To the old parser a bracket is a character like any other.
                Part::Optional(_) if !rest.starts_with('[') => None,
                Part::Field(letter, count) if "yMdHhmsSa".contains(letter) => {
                    let is_followed = self.parts.get(place + 1).is_some_and(is_number);
                    let width = is_followed.then_some(count);
                    field(part, rest, width)?.map(|(value, after)| {
                        let is_short_year =
                            letter == 'y' && count <= 2 && rest.len() - after.len() == 2;
                        fields.insert(letter, if is_short_year { 2000 + value } else { value });
                        after
                    })
                }
                _ => return Err(NotKnown),
            };
            let Some(after) = after else {
                return Ok(None);
            };
            rest = after;
        }
        if self.parts.is_empty() {
            return Ok(None);
        }
        let year = fields.get(&'y').copied().unwrap_or(1970);
        if year < 1
            || fields
                .remove(&'S')
                .is_some_and(|milliseconds| milliseconds > 999)
        {
            return Ok(None);
        }
        let is_leap_day = (fields.get(&'M'), fields.get(&'d')) == (Some(&2), Some(&29));
        if year > 200_000 || year == 1582 || (year < 1582 && is_leap_day) {
            // With no such month or day, the calendar makes no difference.
            fields.insert('y', 2000);
            return resolve(&fields).map_or(Ok(None), |_| Err(NotKnown));
        }
        Ok(resolve(&fields))
    }
}

fn is_number(part: &Part) -> bool {
    matches!(*part, Part::Field(letter, count) if "ydDHhKkmsS".contains(letter) || ("ML".contains(letter) && count <= 2))
}

/// The field's value and the text after it. `width` is given where it may take no more than so many characters.
fn field<'a>(
    part: &Part,
    text: &'a str,
    width: Option<usize>,
) -> Result<Option<(i64, &'a str)>, NotKnown> {
    if text.starts_with([' ', '\t']) || !text.is_ascii() {
        return Err(NotKnown);
    }
    if !is_number(part) {
        let is_half_of_day = matches!(part, Part::Field('a', _));
        let short = MONTHS.map(|name| &name[..3]);
        let names: Vec<(&str, i64)> = if is_half_of_day {
            vec![("AM", 0), ("PM", 1)]
        } else {
            MONTHS
                .into_iter()
                .zip(1..)
                .chain(short.into_iter().zip(1..))
                .collect()
        };
        return Ok(names.into_iter().find_map(|(name, value)| {
            let (start, rest) = text.split_at_checked(name.len())?;
            start.eq_ignore_ascii_case(name).then_some((value, rest))
        }));
    }
    let Some(seen) = text.get(..width.unwrap_or(text.len())) else {
        return Ok(None);
    };
    let unsigned = seen.strip_prefix('-').unwrap_or(seen);
    let digits = unsigned.bytes().take_while(u8::is_ascii_digit).count();
    if digits > 9 || seen.starts_with("NaN") || unsigned[digits..].starts_with('E') {
        return Err(NotKnown);
    }
    let end = seen.len() - unsigned.len() + digits;
    Ok(seen[..end]
        .parse()
        .ok()
        .map(|number| (number, &text[end..])))
}
