//! The files as the source last delivered them.

use std::sync::Arc;

use crate::listing::InputTree;
use crate::source::{Liveness, Progress, Update};
use crate::summary::Analyzer;

#[derive(Default)]
pub struct Feed {
    pub progress: Progress,
    pub analyzer: Option<Arc<Analyzer>>,
    /// Rises with each new tree.
    pub revision: u64,
    pub liveness: Option<Liveness>,
    /// Why the last reload failed; the files before it stay on screen.
    pub error: Option<String>,
    pub is_frozen: bool,
    /// What came while frozen.
    pub held: Option<Arc<InputTree>>,
}

impl Feed {
    pub fn receive(&mut self, update: Update) {
        self.liveness = Some(update.liveness);
        self.error = update.tree.as_ref().err().cloned();
        if let Ok(tree) = update.tree {
            self.held = Some(tree).filter(|new| {
                self.analyzer
                    .as_ref()
                    .is_none_or(|old| !Arc::ptr_eq(old.tree(), new))
            });
            self.release();
        }
    }

    /// An empty one until the first scan ends.
    pub fn listing(&self) -> Arc<crate::listing::Listing> {
        match &self.analyzer {
            Some(analyzer) => analyzer.tree().listing.clone(),
            None => Arc::new(
                crate::listing::Builder::new(
                    crate::listing::ListingInfo::scanned(),
                    Arc::default(),
                )
                .finish(),
            ),
        }
    }

    pub fn toggle_freeze(&mut self) {
        self.is_frozen = !self.is_frozen;
        self.release();
    }

    fn release(&mut self) {
        if let Some(tree) = self
            .held
            .take_if(|_| !self.is_frozen || self.analyzer.is_none())
        {
            // The old answer stays on screen until the new one is ready, and should take little room meanwhile.
            self.analyzer
                .replace(Arc::new(Analyzer::new(tree)))
                .into_iter()
                .for_each(|old| old.forget());
            self.revision += 1;
        }
    }
}
