//! Values as Spark, Hadoop and our own flags spell them.

use std::num::{IntErrorKind, ParseIntError};

use super::{Home, Key, SparkVersion, Unit};
use crate::text::signed_size;

impl Key {
    /// Reads a value as Spark would. The error says what Spark takes instead.
    pub(super) fn parse_as_spark(
        self,
        text: &str,
        version: SparkVersion,
    ) -> Result<i64, &'static str> {
        let (spec, trimmed) = (self.spec(), text.trim());
        match (spec.unit, spec.home) {
            (Unit::Switch, Home::ReadOption) => parse_switch(text).ok_or("true or false"),
            (Unit::Switch, _) => parse_switch(trimmed).ok_or("true or false"),
            (Unit::Size, _) if self == Key::S3BlockSize => {
                with_unit(trimmed, &[""]).ok_or("a whole number with an optional k, m, g or t")
            }
            (_, Home::Hadoop) => {
                parse_hadoop_number(trimmed).ok_or("a plain number of bytes, with no unit")
            }
            (Unit::Size, _) => {
                let (sign, digits) = trimmed
                    .strip_prefix('-')
                    .map_or((1, trimmed), |digits| (-1, digits));
                let endings: &[&str] = if version == SparkVersion::V4_3 {
                    &["", "b", "i", "ib"]
                } else {
                    &["", "b"]
                };
                with_unit(digits, endings)
                    .map(|size| sign * size)
                    .ok_or("a whole number with an optional unit, such as 64m")
            }
            (Unit::Count, _) if self == Key::Parallelism => trimmed
                .parse::<i32>()
                .map(i64::from)
                .or(Err("a whole number")),
            (Unit::Count, _) => trimmed
                .parse::<i32>()
                .ok()
                .filter(|&count| count > 0)
                .map(i64::from)
                .ok_or("a whole number above 0"),
        }
    }

    /// Reads a value from one of our flags, or typed in the explorer.
    pub fn parse(self, text: &str) -> Result<i64, String> {
        let (spec, text) = (self.spec(), text.trim());
        let value = match spec.unit {
            Unit::Size => parse_size(text)?,
            Unit::Count => text
                .parse()
                .map_err(|error: ParseIntError| match error.kind() {
                    IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
                        format!("{text} has too many digits")
                    }
                    _ => format!("\"{text}\" is not a whole number"),
                })?,
            Unit::Switch => match text {
                "on" => 1,
                "off" => 0,
                _ => parse_switch(text).ok_or_else(|| format!("\"{text}\" is not on or off"))?,
            },
        };
        let lowest = match self {
            // Spark's readers each have an answer to a negative one.
            Key::MinPartitions => i32::MIN.into(),
            _ if spec.home == Home::Hadoop => 0,
            _ => *spec.range.start(),
        };
        if !(lowest..=*spec.range.end()).contains(&value) {
            return Err(format!(
                "it must be from {} to {}",
                self.show(lowest),
                self.show(*spec.range.end())
            ));
        }
        Ok(value)
    }

    /// The value for people.
    pub fn show(self, value: i64) -> String {
        match self.spec().unit {
            Unit::Count => value.to_string(),
            Unit::Size => signed_size(value),
            Unit::Switch => if value == 0 { "off" } else { "on" }.to_owned(),
        }
    }

    /// The exact value, as this setting's home takes it.
    pub fn spell(self, value: i64) -> String {
        match (self.spec().unit, self.spec().home) {
            (Unit::Switch, _) => (value != 0).to_string(),
            (Unit::Size, Home::Flag | Home::Spark) if value > 0 => {
                let power = (value.trailing_zeros() / 10).min(4) as usize;
                format!(
                    "{}{}",
                    value >> (10 * power),
                    ["", "k", "m", "g", "t"][power]
                )
            }
            _ => value.to_string(),
        }
    }
}

/// `64m`, `64MiB`, `1.5g` or bytes.
pub fn parse_size(text: &str) -> Result<i64, String> {
    let text = text.trim();
    let (number, unit) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit() && c != '.')
            .unwrap_or(text.len()),
    );
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let size = || {
        let unit = with_unit(&format!("1{}", unit.trim_start()), &["", "b", "i", "ib"])
            .filter(|&unit| unit > 1 || fraction.is_empty())?;
        let scaled = format!("{whole}{fraction}")
            .parse::<i128>()
            .ok()?
            .checked_mul(unit.into())?;
        i64::try_from(scaled / 10_i128.checked_pow(fraction.len() as u32)?).ok()
    };
    size().ok_or_else(|| {
        format!("\"{text}\" is not a size; write 64m, 64MiB or a number of bytes, up to 1 EiB")
    })
}

fn parse_switch(text: &str) -> Option<i64> {
    text.to_ascii_lowercase()
        .parse::<bool>()
        .ok()
        .map(i64::from)
}

fn parse_hadoop_number(text: &str) -> Option<i64> {
    let lower = text.to_ascii_lowercase();
    match (lower.strip_prefix("0x"), lower.strip_prefix("-0x")) {
        (Some(hex), _) => i64::from_str_radix(hex, 16).ok(),
        (_, Some(hex)) => i64::from_str_radix(&format!("-{hex}"), 16).ok(),
        _ => text.parse().ok(),
    }
}

/// Digits, then optionally a power of 1024 as a letter with one of these endings.
fn with_unit(text: &str, endings: &[&str]) -> Option<i64> {
    let text = text.to_ascii_lowercase();
    let (digits, unit) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(text.len()),
    );
    let power = match unit {
        "" => 0,
        "b" if endings.contains(&"b") => 0,
        _ => {
            "kmgtp"
                .find(unit.chars().next()?)
                .filter(|_| endings.contains(&&unit[1..]))?
                + 1
        }
    };
    digits.parse::<i64>().ok()?.checked_mul(1 << (10 * power))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_sizes_take_units_fractions_and_bytes() {
        for (text, bytes) in [
            ("64m", 64 << 20),
            ("64MiB", 64 << 20),
            ("64 MB", 64 << 20),
            ("1.5k", 1536),
            ("77", 77),
        ] {
            assert_eq!(parse_size(text), Ok(bytes), "{text}");
        }
        for text in ["", "m", "1.5", "-1", "1x", "1é", "9000p", "1.2.3k"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_spelled_value_reads_back_on_both_versions() {
        for value in [1, 1023, 1024, 3 << 20, (3 << 20) + 1, 1 << 50] {
            for key in [Key::SqlMaxBytes, Key::SplitMin] {
                assert_eq!(
                    key.parse_as_spark(&key.spell(value), SparkVersion::V3_5),
                    Ok(value)
                );
            }
            assert_eq!(
                Key::BlockSize.parse(&Key::BlockSize.spell(value)),
                Ok(value)
            );
        }
    }
}
