//! Each core's share of the bytes, by which the DataFrame readers and `binaryFiles` size their partitions.

use super::input::RuleInput;
use super::limited_by::PartitionCount;
use crate::spark::files::FileTotals;
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::settings::Key;

/// The size that gives each core one partition, held between the open cost and `maxPartitionBytes`.
///
/// Mirrors `FilePartition.maxSplitBytes` and `StreamFileInputFormat.setMinPartitions`.
#[derive(Clone, Copy, Debug)]
pub struct SharePerCore {
    /// The sizes and the open costs together.
    pub total: i64,
    /// The partitions aimed for: the cores, unless a setting gives a count. Never 0.
    pub tasks: i64,
    pub open_cost: i64,
    pub max_bytes: i64,
}

/// The term that gives a share its size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShareTerm {
    MaxBytes,
    OpenCost,
    /// The total over the cores, or over the count that stands in for them.
    PerCore,
}

/// How a share keeps a plan from having more partitions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShareLimit {
    Term(ShareTerm),
    /// The cores decide, but the open cost would take over before more of them add a partition.
    NearOpenCost,
}

impl SharePerCore {
    pub(super) fn of(
        rule: &RuleInput,
        max_bytes_key: Key,
        cost_key: Key,
        tasks: i64,
    ) -> Result<Self, NoPlan> {
        let max_bytes = rule.settings.number(max_bytes_key)?;
        // Spark works the size out before it drops the files of other buckets.
        let dropped = rule.inputs.buckets().map(|buckets| buckets.dropped);
        let FileTotals { files, bytes } = dropped.unwrap_or_default();
        let total = rule.bytes_with_cost(cost_key, rule.inputs.files.len() + files as usize)?;
        let total = total.saturating_add_unsigned(bytes);
        if tasks == 0 {
            let message = "/ by zero: the parallelism is 0";
            let remedy = "Raise spark.default.parallelism.";
            let failure = Failure::new(FailureKind::ZeroParallelism, message, remedy);
            return Err(failure.mended_by(Key::Parallelism).in_spark());
        }
        Ok(Self {
            total,
            tasks,
            open_cost: rule.settings.number(cost_key)?,
            max_bytes,
        })
    }

    pub fn per_core(&self) -> i64 {
        self.total.wrapping_div(self.tasks)
    }

    pub fn size(&self) -> i64 {
        self.max_bytes.min(self.open_cost.max(self.per_core()))
    }

    pub fn deciding_term(&self) -> ShareTerm {
        if self.size() == self.max_bytes {
            ShareTerm::MaxBytes
        } else if self.size() == self.open_cost {
            ShareTerm::OpenCost
        } else {
            ShareTerm::PerCore
        }
    }

    pub(super) fn limit(&self, count: &PartitionCount) -> ShareLimit {
        let term = self.deciding_term();
        if term == ShareTerm::PerCore && !count.rises_at(self.open_cost) {
            return ShareLimit::NearOpenCost;
        }
        ShareLimit::Term(term)
    }
}
