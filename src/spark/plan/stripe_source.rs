//! How the planner learns the stripes of ORC files. Hive's reader is the only one that opens files in order to plan.

use std::ops::Range;

use index_vec::IndexVec;

use super::input_files::{InputFiles, InputId};
use crate::spark::files::InputTree;
use crate::support::cancel::Cancel;

pub enum FileStripes {
    /// The bytes of each, in rising order.
    Known(Vec<Range<u64>>),
    /// Spark fails on the file, for this reason.
    Damaged(&'static str),
    /// Spark may well read them, and splitscope cannot, for this reason.
    Unknown(String),
}

pub struct StripeRequest<'a> {
    pub tree: &'a InputTree,
    pub inputs: &'a InputFiles,
    /// What is given for the other files does not matter.
    pub is_wanted: &'a IndexVec<InputId, bool>,
    pub cancel: &'a Cancel,
}

pub trait StripeSource: Send + Sync {
    /// `None` if it was cancelled.
    fn of(&self, request: &StripeRequest) -> Option<IndexVec<InputId, FileStripes>>;
}

/// For files that cannot be opened.
pub(super) struct NoFooters;

impl StripeSource for NoFooters {
    fn of(&self, request: &StripeRequest) -> Option<IndexVec<InputId, FileStripes>> {
        let unknown = |_| FileStripes::Unknown("a listing holds no footers".to_owned());
        Some(request.inputs.files.iter().map(unknown).collect())
    }
}
