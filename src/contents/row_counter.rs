//! How one command counts rows: in which files, and with how much reading.

use std::sync::Arc;

use super::counter::{Contents, Effort};
use super::plan_rows::{PlanRows, RowsUnknown};
use crate::cancel::Cancel;
use crate::listing::InputTree;
use crate::plan::Plan;
use crate::settings::Settings;
use crate::source::{Progress, Source};

/// Clones share the footers that have been read.
#[derive(Clone)]
pub struct RowCounter {
    pub contents: Arc<Contents>,
    pub effort: Effort,
    pub progress: Progress,
}

impl RowCounter {
    pub fn new(source: &Source, effort: Effort) -> Self {
        Self {
            contents: Arc::new(Contents::new(source.store())),
            effort,
            progress: Progress::default(),
        }
    }

    /// One that opens no file.
    pub fn off() -> Self {
        Self {
            contents: Arc::new(Contents::new(None)),
            effort: Effort::Nothing,
            progress: Progress::default(),
        }
    }

    pub fn rows(
        &self,
        tree: &InputTree,
        settings: &Settings,
        plan: &Plan,
        cancel: &Cancel,
    ) -> Result<PlanRows, RowsUnknown> {
        self.contents.check_can_count(plan.reader, self.effort)?;
        self.contents
            .rows(tree, settings, plan, &self.progress, cancel)
    }
}
