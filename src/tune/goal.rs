//! What the user wants from tuning.

use std::cmp::Ordering;

use crate::plan::MAX_CHUNKS;
use crate::settings::parse_size;
use crate::text::{counted, grouped, size};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Partitions(u64),
    Size(u64),
}

impl Goal {
    pub fn partitions(text: &str) -> Result<Self, String> {
        match text.trim().parse() {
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

    /// The largest miss that still meets the goal: none for a count, a quarter for a size.
    pub(super) fn tolerance(self) -> f64 {
        if matches!(self, Self::Size(_)) {
            0.25
        } else {
            0.0
        }
    }

    /// How far a plan is from the goal, and whether it has too few partitions or too many.
    pub(super) fn measure(self, sizes: &[u64]) -> (f64, Ordering) {
        match self {
            Self::Partitions(count) => (
                (sizes.len() as u64).abs_diff(count) as f64,
                (sizes.len() as u64).cmp(&count),
            ),
            // Weighted by bytes, so that a crowd of tiny files does not drown the data.
            Self::Size(target) => {
                let mean = |of: &dyn Fn(f64) -> f64| {
                    sizes
                        .iter()
                        .map(|&size| size as f64 * of(size as f64))
                        .sum::<f64>()
                        / (sizes.iter().sum::<u64>() as f64).max(1.0)
                };
                (
                    mean(&|size| (size - target as f64).abs()) / target as f64,
                    (target as f64).total_cmp(&mean(&|size| size)),
                )
            }
        }
    }
}

impl std::fmt::Display for Goal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::Partitions(count) => formatter.write_str(&counted(count, "partition")),
            Self::Size(bytes) => write!(formatter, "partitions of {}", size(bytes)),
        }
    }
}
