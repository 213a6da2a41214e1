//! The answer without a screen: text for people, JSON and CSV for programs.

pub mod csv;
pub mod json;
pub mod text;
pub mod tune;
pub mod watch;

use crate::monitor::{Census, Compaction};
use crate::summary::{Analysis, Breach, ReaderResult};

/// All that `splitscope plan` prints.
pub struct Report<'a> {
    /// The path or the listing, as the user gave it.
    pub title: &'a str,
    pub analysis: &'a Analysis,
    pub breaches: &'a [Breach],
    /// For each outcome, if asked for: each partition's lines, or why none can be counted.
    pub records: &'a [Records],
    pub small_files: Option<(Census, Compaction)>,
    pub shows_partitions: bool,
    pub shows_chunks: bool,
    pub shows_log: bool,
}

pub type Records = Result<Vec<Option<u64>>, &'static str>;

impl Report<'_> {
    fn outcomes(&self) -> impl Iterator<Item = (&ReaderResult, Option<&Records>)> {
        self.analysis
            .outcomes
            .iter()
            .enumerate()
            .map(|(index, outcome)| (outcome, self.records.get(index)))
    }
}

fn records_of(records: Option<&Records>, partition: usize) -> Option<u64> {
    *records?.as_ref().ok()?.get(partition)?
}
