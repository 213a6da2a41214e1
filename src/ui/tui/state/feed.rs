//! The files as the source last delivered them.

use std::sync::Arc;
use std::time::Instant;

use crate::answer::analysis::Analyzer;
use crate::input::rows::{CountMode, Retry, RowCounter};
use crate::input::{Liveness, Progress, Source, Update};
use crate::spark::files::{Builder, InputTree, Listing, ListingInfo};

/// While the files are frozen, the renames of this many updates are remembered.
const MOST_RENAME_BATCHES: usize = 10_000;

/// Gives the new path of an entry, if it was renamed.
type NewPathOf = dyn Fn(&str) -> Option<String>;

/// The renames of one update.
struct RenameBatch {
    /// The first revision that has the new names.
    revision: u64,
    new_path_of: Box<NewPathOf>,
}

pub struct Feed {
    pub source: Source,
    /// It is kept from one tree to the next, so that no footer is read twice.
    counter: RowCounter,
    retry: Retry,
    /// Counts the names that the first scan has read.
    pub progress: Progress,
    /// `None` until the first scan ends.
    pub analyzer: Option<Arc<Analyzer>>,
    /// Rises with each new tree, and whenever more or less is known of its rows.
    pub revision: u64,
    pub liveness: Option<Liveness>,
    /// Why the last reload failed. The files before it stay on screen.
    pub error: Option<String>,
    pub is_frozen: bool,
    /// The newest tree, while the files are frozen.
    held: Option<Arc<InputTree>>,
    /// The renames that the screen does not show yet, the oldest first.
    rename_batches: Vec<RenameBatch>,
}

impl Feed {
    pub fn new(source: Source, count_mode: CountMode) -> Self {
        Self {
            counter: RowCounter::new(&source, count_mode),
            retry: Retry::default(),
            source,
            progress: Progress::default(),
            analyzer: None,
            revision: 0,
            liveness: None,
            error: None,
            is_frozen: false,
            held: None,
            rename_batches: vec![],
        }
    }

    pub fn counter(&self) -> &RowCounter {
        &self.counter
    }

    pub fn set_count_mode(&mut self, count_mode: CountMode) {
        self.counter.count_mode = count_mode;
        self.count_again();
    }

    /// Call it while no count runs, with whether the latest count could not read a file.
    pub fn retry_failed_reads(&mut self, has_failed: bool) {
        if self.retry.is_due(has_failed, Instant::now()) {
            self.count_again();
        }
    }

    fn count_again(&mut self) {
        if let Some(analyzer) = &self.analyzer {
            self.analyze(analyzer.tree().clone());
            self.note_changed_rows();
        }
    }

    /// Raises the revision, so that every background result is made again.
    pub fn note_changed_rows(&mut self) {
        // The renames that are held back belong to the revision after this one.
        for batch in &mut self.rename_batches {
            if batch.revision > self.revision {
                batch.revision += 1;
            }
        }
        self.revision += 1;
    }

    pub fn receive(&mut self, update: Update) {
        self.liveness = Some(update.liveness);
        if !update.renames.is_empty() && self.rename_batches.len() < MOST_RENAME_BATCHES {
            let renames = update.renames;
            self.rename_batches.push(RenameBatch {
                revision: self.revision + 1,
                new_path_of: Box::new(move |path| renames.iter().find_map(|own| own.apply(path))),
            });
        }
        match update.tree {
            Err(error) => self.error = Some(error),
            Ok(tree) => {
                let shown = self.analyzer.as_ref().map(|analyzer| analyzer.tree());
                let is_shown = shown.is_some_and(|shown| Arc::ptr_eq(shown, &tree));
                self.error = None;
                self.held = (!is_shown).then_some(tree);
                self.release();
            }
        }
    }

    /// The path that a file on screen has in a later revision.
    pub fn follow_renames(&self, mut path: String, revision: u64) -> String {
        for batch in &self.rename_batches {
            if batch.revision > revision {
                break;
            }
            if let Some(renamed) = (batch.new_path_of)(&path) {
                path = renamed;
            }
        }
        path
    }

    pub fn forget_renames_until(&mut self, revision: u64) {
        self.rename_batches
            .retain(|batch| batch.revision > revision);
    }

    /// An empty one until the first scan ends.
    pub fn listing(&self) -> Arc<Listing> {
        match &self.analyzer {
            Some(analyzer) => analyzer.tree().listing.clone(),
            None => Arc::new(Builder::new(ListingInfo::default(), Arc::default()).finish()),
        }
    }

    pub fn set_frozen(&mut self, is_frozen: bool) {
        self.is_frozen = is_frozen;
        self.release();
    }

    pub fn holds_back_changes(&self) -> bool {
        self.held.is_some()
    }

    fn release(&mut self) {
        if self.is_frozen && self.analyzer.is_some() {
            return;
        }
        if let Some(tree) = self.held.take() {
            self.analyze(tree);
            self.revision += 1;
        }
    }

    fn analyze(&mut self, tree: Arc<InputTree>) {
        let analyzer = Analyzer::new(tree, self.counter.without_waiting());
        self.analyzer = Some(Arc::new(analyzer));
    }
}
