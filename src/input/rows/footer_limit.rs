//! On a store each footer is a request, so only so many are fetched unless all are asked for.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering};

use index_vec::{IndexVec, index_vec};

use super::row_groups::FileRows;
use crate::spark::plan::{InputFiles, InputId};

/// The files that Spark cuts, under any settings. Only their footers can tell which tasks get no rows.
const LARGEST: usize = 1_000;
/// A file whose writer died is likely to be among these.
const SMALLEST: usize = 100;

pub const BEYOND_THE_LIMIT: FileRows = FileRows::Hidden(
    "only the footers of the 1,000 largest files and the 100 smallest are fetched from a store (--records, or L in the explorer, fetches all)",
);

#[derive(Default)]
pub struct FooterLimit {
    is_on: AtomicBool,
    was_passed: AtomicBool,
}

impl FooterLimit {
    pub(super) fn turn_on(&self) {
        self.is_on.store(true, Ordering::Relaxed);
    }

    pub fn lift(&self) {
        self.is_on.store(false, Ordering::Relaxed);
    }

    /// Whether some footers were left unread for its sake.
    pub fn holds_back(&self) -> bool {
        self.is_on.load(Ordering::Relaxed) && self.was_passed.load(Ordering::Relaxed)
    }

    /// Whether the footers of so many files may all be fetched.
    pub(super) fn allows(&self, files: usize) -> bool {
        !self.is_on.load(Ordering::Relaxed) || files <= LARGEST + SMALLEST
    }

    /// Whether each file is beyond the limit, or `None` if none is.
    pub(super) fn files_beyond(
        &self,
        inputs: &InputFiles,
        is_wanted: impl Fn(InputId) -> bool,
    ) -> Option<IndexVec<InputId, bool>> {
        if !self.is_on.load(Ordering::Relaxed) {
            return None;
        }
        let all = inputs.files.indices();
        let mut wanted: Vec<InputId> = all.filter(|&input| is_wanted(input)).collect();
        let is_passed = !self.allows(wanted.len());
        self.was_passed.store(is_passed, Ordering::Relaxed);
        if !is_passed {
            return None;
        }
        let size = |&input: &InputId| (inputs.sizes[input], input);
        wanted.select_nth_unstable_by_key(LARGEST, |input| Reverse(size(input)));
        let others = &mut wanted[LARGEST..];
        others.select_nth_unstable_by_key(SMALLEST, size);
        let mut is_beyond = index_vec![false; inputs.files.len()];
        for &input in &others[SMALLEST..] {
            is_beyond[input] = true;
        }
        Some(is_beyond)
    }
}
