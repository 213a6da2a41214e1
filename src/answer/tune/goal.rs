//! What the user wants from tuning.

use std::fmt;

use crate::spark::plan::MAX_CHUNKS;
use crate::spark::settings::{parse_count, parse_size};
use crate::support::text::{counted, grouped, size};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Partitions(u64),
    /// The bytes in each partition.
    Size(u64),
    /// The rows in each partition.
    Rows(u64),
}

impl Goal {
    pub fn partitions(text: &str) -> Result<Self, String> {
        match u64::try_from(parse_count(text)?) {
            Ok(count @ 1..=MAX_CHUNKS) => Ok(Self::Partitions(count)),
            _ => Err(format!(
                "the target must be from 1 to {} partitions, which is the planner's limit",
                grouped(MAX_CHUNKS)
            )),
        }
    }

    pub fn size(text: &str) -> Result<Self, String> {
        match parse_size(text)? {
            0 => Err("the target size must be above 0".to_owned()),
            bytes => Ok(Self::Size(bytes as u64)),
        }
    }

    /// `500k` is 500,000 rows and `5m` is 5,000,000.
    pub fn rows(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (number, factor) = if let Some(number) = text.strip_suffix(['k', 'K']) {
            (number, 1_000)
        } else if let Some(number) = text.strip_suffix(['m', 'M']) {
            (number, 1_000_000)
        } else {
            (text, 1)
        };
        let count = parse_count(number)
            .map_err(|cause| format!("{cause}; write rows as 1500000, 1500k or 2m"))?;
        if count < 1 {
            return Err("the target must be 1 row or more".to_owned());
        }
        match count.checked_mul(factor) {
            Some(rows) => Ok(Self::Rows(rows as u64)),
            None => Err(format!("{text} has too many digits")),
        }
    }

    /// A bare number is a count, `500000 rows` is rows, and a number with another unit is a size.
    pub fn parse(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_ascii_lowercase();
        if let Some(number) = lower.strip_suffix("rows").or(lower.strip_suffix("row")) {
            Self::rows(number)
        } else if text.trim().ends_with(|c: char| c.is_ascii_digit()) {
            Self::partitions(text)
        } else {
            Self::size(text)
        }
    }

    /// About how many partitions it takes.
    pub(super) fn partitions_for(self, total_bytes: u64, total_rows: u64) -> u64 {
        match self {
            Self::Partitions(count) => count,
            Self::Size(bytes) => total_bytes.div_ceil(bytes).max(1),
            Self::Rows(rows) => total_rows.div_ceil(rows).max(1),
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Partitions(count) => formatter.write_str(&counted(count, "partition")),
            Self::Size(bytes) => write!(formatter, "partitions of {}", size(bytes)),
            Self::Rows(rows) => write!(formatter, "partitions of {}", counted(rows, "row")),
        }
    }
}
