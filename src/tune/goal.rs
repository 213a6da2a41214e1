//! What the user wants from tuning.

use std::fmt;

use crate::plan::MAX_CHUNKS;
use crate::settings::{parse_count, parse_size};
use crate::text::{counted, grouped, size};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Partitions(u64),
    /// The bytes in each partition.
    Size(u64),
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

    /// A bare number is a count, and one with a unit is a size.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.trim().ends_with(|c: char| c.is_ascii_digit()) {
            Self::partitions(text)
        } else {
            Self::size(text)
        }
    }

    /// About how many partitions it takes.
    pub(super) fn partitions_for(self, total_bytes: u64) -> u64 {
        match self {
            Self::Partitions(count) => count,
            Self::Size(bytes) => total_bytes.div_ceil(bytes).max(1),
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Partitions(count) => formatter.write_str(&counted(count, "partition")),
            Self::Size(bytes) => write!(formatter, "partitions of {}", size(bytes)),
        }
    }
}
