//! What each form of the report of `splitscope scans` is written from.

use crate::answer::job::{CheckedScan, Job, Step};

/// How much of the job the text shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Only the scans that were checked.
    Scans,
    /// The slowest of each kind.
    Slowest,
    All,
}

pub struct ScansReport<'a> {
    /// The log, as the user gave it.
    pub title: &'a str,
    pub job: &'a Job,
    pub steps: &'a [Step],
    /// Those that are shown, the slowest first.
    pub scans: &'a [CheckedScan],
    pub extent: Extent,
}

impl ScansReport<'_> {
    /// `None` for a scan that is not shown.
    pub(super) fn checked(&self, index: usize) -> Option<&CheckedScan> {
        let place = self.scans.binary_search_by_key(&index, |scan| scan.index);
        Some(&self.scans[place.ok()?])
    }
}
