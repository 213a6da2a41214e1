//! The report of `splitscope scans`, and the lines on a scan that `plan` and `tune` start with.

mod against;
mod csv;
mod json;
mod text;

use crate::answer::job::{CheckedScan, Job, Step};

pub use against::ComparisonReport;
pub(super) use json::StartJson;
pub use text::write_start;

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
    fn checked(&self, index: usize) -> Option<&CheckedScan> {
        let place = self.scans.binary_search_by_key(&index, |scan| scan.index);
        Some(&self.scans[place.ok()?])
    }
}
