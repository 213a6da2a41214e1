//! What `textFile` records.

use crate::spark::plan::rules::limited_by::LimitedBy;
use crate::spark::plan::steps::{Decision, Outcome, SetAsideId, Steps};

pub struct CutTrace {
    pub formula: CutFormula,
    pub limited_by: LimitedBy<CutLimit>,
    pub steps: Steps<CutDecision>,
}

/// Sizes are signed, since Hadoop's are.
#[derive(Clone, Copy, Debug)]
pub struct CutFormula {
    pub min_partitions: i64,
    /// The total over minPartitions.
    pub goal: i64,
    /// At least 1.
    pub min_size: i64,
    /// The largest among the files, to which a listing can give sizes of their own.
    pub block_size: i64,
    pub smallest_block: i64,
}

impl CutFormula {
    /// Mirrors `FileInputFormat.computeSplitSize`.
    pub fn split_size(&self, block_size: i64) -> u64 {
        self.min_size.max(self.goal.min(block_size)) as u64
    }

    /// The split size for the files with the largest blocks.
    pub fn largest_split(&self) -> u64 {
        self.split_size(self.block_size)
    }

    pub fn smallest_split(&self) -> u64 {
        self.split_size(self.smallest_block)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CutLimit {
    /// The files may be cut, but none is large enough.
    SmallFiles,
    /// The total over minPartitions.
    MinPartitions,
    BlockSize,
    SplitMinSize,
    /// The two are so close that both must change.
    MinPartitionsAndSplitMinSize,
}

/// Why a split has its length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CutDecision {
    /// More than 1.1 splits were left.
    Cut,
    /// No more than 1.1 splits were left.
    Rest,
    KeptWhole,
    /// An empty file that has a partition.
    Empty,
    /// An empty file that has none.
    Dropped(SetAsideId),
}

impl Decision for CutDecision {
    #[inline]
    fn outcome(self) -> Outcome {
        match self {
            Self::Cut | Self::Rest | Self::KeptWhole | Self::Empty => Outcome::Partition,
            Self::Dropped(list) => Outcome::Dropped(list),
        }
    }
}
