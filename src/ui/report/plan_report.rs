//! All that `splitscope plan` prints, in whichever format.

use std::sync::Arc;

use crate::answer::analysis::{
    Analysis, CompactionCode, LimitCheck, PlanSummary, ReaderChoice, ReaderComparison, StageTime,
};
use crate::answer::explanation::BeforeScan;
use crate::answer::job::CheckedScan;
use crate::answer::small_files::{CompactionPreview, Diagnosis, FileCounts};
use crate::input::rows::CountMode;
use crate::spark::settings::Reader;

pub struct PlanReport<'a> {
    /// The path or the listing, as the user gave it.
    pub title: &'a str,
    /// With `--event-log`.
    pub scan: Option<&'a CheckedScan>,
    /// For each of the analysis's results, with `--event-log`.
    pub times: Vec<(Reader, StageTime)>,
    /// How many were sent to a store.
    pub requests: Option<u64>,
    pub choice: &'a ReaderChoice,
    /// It has no results where the comparison is all that is printed.
    pub analysis: &'a Analysis,
    /// With `--api all`.
    pub comparison: Option<&'a ReaderComparison>,
    pub limits: &'a [LimitCheck],
    pub count_mode: CountMode,
    pub small_files: Option<SmallFileReport>,
    pub details: ReportDetail,
}

/// What is printed of each plan besides its summary.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of its own")]
pub struct ReportDetail {
    /// JSON has the partitions unless this is set.
    pub is_summary: bool,
    pub partitions: bool,
    pub chunks: bool,
    pub log: bool,
}

pub struct SmallFileReport {
    pub counts: Arc<FileCounts>,
    pub diagnosis: Diagnosis,
    pub compaction: CompactionPreview,
    pub code: CompactionCode,
}

impl PlanReport<'_> {
    /// Whether a reader's rows are to be shown, even if only as unknown.
    pub(super) fn asks_for_rows(&self, reader: Reader) -> bool {
        self.count_mode >= CountMode::needed_for(reader)
    }

    pub fn time_of(&self, reader: Reader) -> Option<&StageTime> {
        let (_, time) = self.times.iter().find(|(own, _)| *own == reader)?;
        Some(time)
    }

    pub(super) fn before_scan(&self, summary: &PlanSummary) -> Option<BeforeScan> {
        let Analysis { tree, settings, .. } = self.analysis;
        BeforeScan::of(tree, &summary.plan, settings, summary.pruned)
    }

    /// Why rows are unknown, where they were asked for or where the skew needs them.
    pub fn unknown_rows_note(&self, summary: &PlanSummary) -> Option<String> {
        if let Some(note) = summary.unknown_evenness_note() {
            return Some(note);
        }
        let is_missed = self.count_mode == CountMode::Everything || summary.rows.is_ok();
        if !is_missed {
            return None;
        }
        Some(format!(
            "Rows are unknown: {}.",
            summary.why_rows_are_unknown()?
        ))
    }
}
