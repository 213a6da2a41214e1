//! What Hive's reader records.

use std::ops::Range;

use crate::spark::files::FolderId;
use crate::spark::plan::input_files::InputId;
use crate::spark::plan::rules::cut::{CutDecision, CutFormula};
use crate::spark::plan::rules::limited_by::LimitedBy;
use crate::spark::plan::steps::{Decision, Outcome, Steps};

pub struct HiveTrace {
    /// The splits that Spark asks of each folder. It is 0 under a local master.
    pub min_splits: i64,
    /// Those that have files, in the order of their files.
    pub folders: Vec<FolderSplits>,
    /// The index of the folder with the most bytes, whose figures stand for all.
    pub(super) largest: usize,
    pub limited_by: LimitedBy,
    pub steps: Steps<HiveDecision>,
}

pub struct FolderSplits {
    pub id: FolderId,
    pub files: Range<InputId>,
    pub bytes: u64,
    pub method: SplitMethod,
}

#[derive(Clone, Copy)]
pub enum SplitMethod {
    /// `textFile`'s rule, with this folder's bytes as the total.
    Ruler(CutFormula),
    /// ORC's strategy `ETL`.
    Stripes(StripeSizes),
    /// ORC's strategy `BI`.
    Blocks,
}

#[derive(Clone, Copy)]
pub struct StripeSizes {
    /// Above this size, a split ends before a stripe that starts in another block.
    pub min: i64,
    /// From this size, it ends.
    pub max: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HiveDecision {
    Ruler(CutDecision),
    Orc(OrcSplit),
}

/// Why a split of an ORC file ends where it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OrcSplit {
    /// It is one block, and no footer was read.
    Block,
    NextStripeInOtherBlock,
    ReachedMax,
    LastStripe,
    /// The file has no rows, and is still one split.
    NoStripes,
}

impl Decision for HiveDecision {
    fn outcome(self) -> Outcome {
        match self {
            Self::Ruler(decision) => decision.outcome(),
            Self::Orc(_) => Outcome::Partition,
        }
    }
}

impl SplitMethod {
    pub fn formula(self) -> Option<CutFormula> {
        match self {
            Self::Ruler(formula) => Some(formula),
            Self::Stripes(_) | Self::Blocks => None,
        }
    }
}

impl HiveTrace {
    pub fn folder_of(&self, input: InputId) -> &FolderSplits {
        &self.folders[self.folders.partition_point(|one| one.files.end <= input)]
    }

    /// `None` if no file is read.
    pub fn largest_folder(&self) -> Option<&FolderSplits> {
        self.folders.get(self.largest)
    }

    pub fn size_limit(&self) -> Option<u64> {
        match self.largest_folder()?.method {
            SplitMethod::Ruler(formula) => Some(formula.largest_split()),
            SplitMethod::Stripes(sizes) => Some(sizes.max.max(1) as u64),
            SplitMethod::Blocks => None,
        }
    }
}
