//! Values as Spark and Hadoop read them. Each has several parsers, which do not take the same text.

use super::version::SparkVersion;

/// What a setting's value measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Count,
    Size,
    Switch,
    /// A path, a glob or a name: nothing that can be stepped or swept.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    /// Java's `Integer.parseInt`.
    Int,
    PositiveInt,
    /// A count that can pass 32 bits.
    Long,
    /// Iceberg trims no spaces.
    ExactInt,
    /// A number of bytes. Java's `Long.parseLong`.
    ExactBytes,
    /// Whatever is not `true` is false. Java's `Boolean.parseBoolean`.
    JavaSwitch,
    /// `64m`. Mirrors `ConfigHelpers.byteFromString`.
    SparkSize,
    /// `true` or `false`, in any letter case.
    Switch,
    /// A reader's option, in which Spark trims no spaces.
    ExactSwitch,
    /// Hadoop takes the default where it cannot read the value. Mirrors `Configuration.getBoolean`.
    HadoopSwitch,
    /// A decimal or `0x` number of bytes. Mirrors `Configuration.getLong`.
    HadoopBytes,
    /// `64M`. Mirrors `Configuration.getLongBytes`.
    HadoopSize,
    /// `256MB`. Mirrors `Configuration.getStorageSize`.
    HadoopStorageSize,
    Text,
}

impl Syntax {
    pub fn unit(self) -> Unit {
        match self {
            Self::Int | Self::PositiveInt | Self::Long | Self::ExactInt => Unit::Count,
            Self::SparkSize
            | Self::ExactBytes
            | Self::HadoopBytes
            | Self::HadoopSize
            | Self::HadoopStorageSize => Unit::Size,
            Self::Switch | Self::ExactSwitch | Self::HadoopSwitch | Self::JavaSwitch => {
                Unit::Switch
            }
            Self::Text => Unit::Text,
        }
    }

    /// What it takes, to follow "Give it".
    pub fn expected(self) -> &'static str {
        match self {
            Self::Int | Self::Long | Self::ExactInt => "a whole number",
            Self::PositiveInt => "a whole number above 0",
            Self::SparkSize => "a whole number with an optional unit, such as 64m",
            Self::Switch | Self::ExactSwitch | Self::HadoopSwitch | Self::JavaSwitch => {
                "true or false"
            }
            Self::HadoopBytes | Self::ExactBytes => "a plain number of bytes, with no unit",
            Self::HadoopSize => "a whole number with an optional k, m, g or t",
            Self::HadoopStorageSize => "a whole number with a unit, such as 256MB",
            Self::Text => "text",
        }
    }

    /// The number that a text stands for; a switch is 0 or 1.
    pub fn parse(self, text: &str, version: SparkVersion) -> Option<i64> {
        let trimmed = text.trim();
        let int = || trimmed.parse::<i32>().ok().map(i64::from);
        match self {
            Self::Int => int(),
            Self::PositiveInt => int().filter(|&count| count > 0),
            Self::Long => trimmed.parse().ok(),
            Self::ExactInt => text.parse::<i32>().ok().map(i64::from),
            Self::ExactBytes => text.parse().ok(),
            Self::JavaSwitch => Some(text.eq_ignore_ascii_case("true").into()),
            Self::SparkSize => parse_spark_size(trimmed, version),
            Self::Switch | Self::HadoopSwitch => parse_switch(trimmed),
            Self::ExactSwitch => parse_switch(text),
            Self::HadoopBytes => parse_hadoop_number(trimmed),
            Self::HadoopSize => parse_with_unit(trimmed, &[""]),
            Self::HadoopStorageSize if trimmed.ends_with(|c: char| c.is_ascii_digit()) => None,
            Self::HadoopStorageSize => parse_with_unit(trimmed, &["", "b"]),
            Self::Text => None,
        }
    }

    /// A text that [`Self::parse`] reads back exactly, on every release.
    pub fn spell(self, value: i64) -> String {
        match self {
            Self::Switch | Self::ExactSwitch | Self::HadoopSwitch | Self::JavaSwitch => {
                (value != 0).to_string()
            }
            Self::SparkSize if value > 0 => {
                let power = (value.trailing_zeros() / 10).min(4);
                let unit = ["", "k", "m", "g", "t"][power as usize];
                format!("{}{unit}", value >> (10 * power))
            }
            Self::HadoopStorageSize => format!("{value}B"),
            _ => value.to_string(),
        }
    }
}

pub(super) fn parse_switch(text: &str) -> Option<i64> {
    let is_on: bool = text.to_ascii_lowercase().parse().ok()?;
    Some(i64::from(is_on))
}

fn parse_spark_size(text: &str, version: SparkVersion) -> Option<i64> {
    let endings: &[&str] = if version.behaviour().takes_binary_units {
        &["", "b", "i", "ib"]
    } else {
        &["", "b"]
    };
    match text.strip_prefix('-') {
        Some(digits) => parse_with_unit(digits, endings).map(|size| -size),
        None => parse_with_unit(text, endings),
    }
}

fn parse_hadoop_number(text: &str) -> Option<i64> {
    let lower = text.to_ascii_lowercase();
    if let Some(hex) = lower.strip_prefix("0x") {
        i64::from_str_radix(hex, 16).ok()
    } else if let Some(hex) = lower.strip_prefix("-0x") {
        i64::from_str_radix(&format!("-{hex}"), 16).ok()
    } else {
        text.parse().ok()
    }
}

/// Digits, then optionally a unit.
fn parse_with_unit(text: &str, endings: &[&str]) -> Option<i64> {
    let digit_count = text.bytes().take_while(u8::is_ascii_digit).count();
    let (digits, unit) = text.split_at(digit_count);
    let number: i64 = digits.parse().ok()?;
    number.checked_mul(bytes_in(unit, endings)?)
}

/// The bytes in a unit: a letter for a power of 1024, followed by one of these endings.
pub(super) fn bytes_in(unit: &str, endings: &[&str]) -> Option<i64> {
    let unit = unit.to_ascii_lowercase();
    if unit.is_empty() || (unit == "b" && endings.contains(&"b")) {
        return Some(1);
    }
    let power = 1 + "kmgtp".find(unit.chars().next()?)?;
    endings.contains(&&unit[1..]).then_some(1 << (10 * power))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spelled_value_reads_back_on_the_oldest_release() {
        for syntax in [
            Syntax::SparkSize,
            Syntax::HadoopBytes,
            Syntax::HadoopSize,
            Syntax::HadoopStorageSize,
        ] {
            for value in [1, 1023, 1024, 3 << 20, (3 << 20) + 1, 1 << 50] {
                let text = syntax.spell(value);
                assert_eq!(syntax.parse(&text, SparkVersion::V3_3), Some(value));
            }
        }
    }
}
