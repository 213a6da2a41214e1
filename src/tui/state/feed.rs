//! The files as the source last delivered them.

use std::sync::Arc;

use crate::listing::Dataset;
use crate::source::{Liveness, Progress, Update};
use crate::summary::Analyst;

#[derive(Default)]
pub struct Feed {
    pub progress: Progress,
    pub analyst: Option<Arc<Analyst>>,
    /// Rises with each new dataset.
    pub revision: u64,
    pub liveness: Option<Liveness>,
    /// Why the last reload failed; the files before it stay on screen.
    pub error: Option<String>,
    pub is_frozen: bool,
    /// What came while frozen.
    pub held: Option<Arc<Dataset>>,
}

impl Feed {
    pub fn receive(&mut self, update: Update) {
        self.liveness = Some(update.liveness);
        self.error = update.dataset.as_ref().err().cloned();
        if let Ok(dataset) = update.dataset {
            self.held = Some(dataset).filter(|new| {
                self.analyst
                    .as_ref()
                    .is_none_or(|old| !Arc::ptr_eq(old.dataset(), new))
            });
            self.release();
        }
    }

    pub fn toggle_freeze(&mut self) {
        self.is_frozen = !self.is_frozen;
        self.release();
    }

    fn release(&mut self) {
        if let Some(dataset) = self
            .held
            .take_if(|_| !self.is_frozen || self.analyst.is_none())
        {
            // The old answer stays on screen until the new one is ready, and should take little room meanwhile.
            self.analyst
                .replace(Arc::new(Analyst::new(dataset)))
                .into_iter()
                .for_each(|old| old.forget());
            self.revision += 1;
        }
    }
}
