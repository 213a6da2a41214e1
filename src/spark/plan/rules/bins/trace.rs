//! What Iceberg's rule records.

use index_vec::{IndexVec, define_index_type};

use super::formula::BinsFormula;
use crate::spark::plan::chunk::Chunk;
use crate::spark::plan::input_files::{InputFiles, InputId};
use crate::spark::plan::rules::limited_by::LimitedBy;
use crate::spark::plan::steps::{Decision, Outcome, SetAsideId, Steps};

define_index_type! {
    pub struct SliceId = u32;
}

define_index_type! {
    /// Iceberg's bins, in the order in which they opened.
    pub struct BinId = u32;
}

pub struct BinsTrace {
    pub formula: BinsFormula,
    pub limited_by: LimitedBy<BinsLimit>,
    pub steps: Steps<BinsDecision>,
    pub slices: IndexVec<SliceId, Slice>,
    pub bins: IndexVec<BinId, Bin>,
}

impl BinsTrace {
    /// The room that a slice takes up in its bin.
    pub fn weight_of(&self, id: SliceId, inputs: &InputFiles) -> u64 {
        let slice = self.slices[id];
        inputs.table.as_ref().map_or(slice.length, |table| {
            self.formula.weight(slice.length, table.files[slice.input])
        })
    }
}

/// What Iceberg puts in a bin: a row group, or part of a file whose row groups are not logged.
#[derive(Clone, Copy)]
pub struct Slice {
    pub input: InputId,
    pub offset: u64,
    pub length: u64,
    pub bin: BinId,
}

impl Slice {
    pub fn range(self) -> Chunk {
        Chunk {
            input: self.input,
            offset: self.offset,
            length: self.length,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Bin {
    pub first_slice: SliceId,
    pub partition: u32,
    /// When it closed.
    pub weight: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BinsLimit {
    /// There is a partition for each row group.
    RowGroups,
    /// The target size, or the adaptive size that replaced it.
    SplitSize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BinClosing {
    /// More bins were open than the lookback allows.
    Heaviest,
    NothingLeft,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BinsDecision {
    /// A slice went into a bin. The list has the chunk that it forms with its neighbours there.
    Binned(SliceId, SetAsideId),
    Closed(BinId, BinClosing),
}

impl Decision for BinsDecision {
    #[inline]
    fn outcome(self) -> Outcome {
        match self {
            Self::Binned(_, list) => Outcome::SetAside(list),
            Self::Closed(..) => Outcome::Partition,
        }
    }
}
