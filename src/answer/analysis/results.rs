//! What several readers make of one tree under one set of settings.

use std::sync::Arc;

use super::reader_result::ReaderResult;
use crate::answer::explanation::Provenance;
use crate::answer::small_files::FileCounts;
use crate::input::rows::RowsUnknown;
use crate::spark::files::InputTree;
use crate::spark::settings::{Reader, Settings};

pub struct Analysis {
    pub tree: Arc<InputTree>,
    pub settings: Settings,
    pub(super) results: Vec<ReaderResult>,
    /// With the files below [`Self::small_size`] as the small ones.
    pub counts: Arc<FileCounts>,
}

impl Analysis {
    /// In the order in which the readers were asked for.
    pub fn results(&self) -> &[ReaderResult] {
        &self.results
    }

    pub fn result_of(&self, reader: Reader) -> Option<&ReaderResult> {
        self.results().iter().find(|result| result.reader == reader)
    }

    /// Whether a file gave an error that may pass, so that another try could count its rows.
    pub fn has_failed_reads(&self) -> bool {
        let mut summaries = self.results.iter().filter_map(ReaderResult::summary);
        summaries.any(|summary| match &summary.row_index {
            Some(index) => index.unreadable > 0,
            None => matches!(summary.rows, Err(RowsUnknown::Unreadable(_))),
        })
    }

    /// What the plans rest on that neither the user nor the listing gave.
    pub fn assumptions(&self) -> Vec<String> {
        Provenance::of(&self.tree, &self.settings).assumed
    }

    pub fn is_simulated(&self) -> bool {
        self.settings.on(&self.tree.listing).cluster().is_some()
    }

    pub fn small_size(&self) -> u64 {
        self.settings.on(&self.tree.listing).small_size()
    }
}
