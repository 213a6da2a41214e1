//! What only Delta's rules need.

mod details;
mod statistics;

pub use details::{DeltaColumn, DeltaDetails, DeltaFile, PartitionValues};
pub use statistics::{FileStatistics, Statistic, StatisticsBatch, bound_text, typed_bound};
