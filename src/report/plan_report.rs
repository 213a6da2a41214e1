//! All that `splitscope plan` prints, in whichever format.

use crate::monitor::{CompactionPreview, FileCounts};
use crate::summary::{Analysis, Breach, Comparison, ReaderChoice, ReaderResult};

pub struct PlanReport<'a> {
    /// The path or the listing, as the user gave it.
    pub title: &'a str,
    pub choice: &'a ReaderChoice,
    /// It has no results where the comparison is all that is printed.
    pub analysis: &'a Analysis,
    /// With `--api all`.
    pub comparison: Option<&'a Comparison>,
    pub breaches: &'a [Breach],
    /// One for each result with `--records`, and else none.
    pub record_counts: &'a [RecordCounts],
    pub small_files: Option<SmallFileReport>,
    pub details: Details,
}

/// What is printed of each plan besides its summary.
#[derive(Clone, Copy)]
pub struct Details {
    pub partitions: bool,
    pub chunks: bool,
    pub log: bool,
}

pub struct SmallFileReport {
    pub counts: FileCounts,
    pub compaction: CompactionPreview,
}

pub enum RecordCounts {
    /// For each partition. `None` for one that is compressed.
    Counted(Vec<Option<u64>>),
    Unknown {
        why: &'static str,
    },
}

/// One reader's part of the report.
#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    pub result: &'a ReaderResult,
    pub record_counts: Option<&'a RecordCounts>,
}

impl PlanReport<'_> {
    pub(super) fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        let results = self.analysis.results().iter().enumerate();
        results.map(|(index, result)| Section {
            result,
            record_counts: self.record_counts.get(index),
        })
    }
}

impl Section<'_> {
    pub fn has_counted_records(self) -> bool {
        matches!(self.record_counts, Some(RecordCounts::Counted(_)))
    }

    pub fn records_in(self, partition: usize) -> Option<u64> {
        match self.record_counts? {
            RecordCounts::Counted(counts) => *counts.get(partition)?,
            RecordCounts::Unknown { .. } => None,
        }
    }
}
