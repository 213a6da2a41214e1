//! Plans of the same files under changed settings, with a count of the work that they took.

use std::cell::Cell;

use super::change::Change;
use crate::cancel::Cancel;
use crate::plan::{NoPlan, Plan, Planner};
use crate::settings::{Key, Reader, Settings};

/// Optional searching stops after planning this many chunks. A count, unlike a clock, gives the same advice every time.
pub const WORK_LIMIT: u64 = 4_000_000;
/// What any plan costs, counted in chunks.
const WORK_FOR_ANY_PLAN: u64 = 1_000;

pub struct Tuner<'a> {
    pub(super) planner: &'a Planner,
    pub(super) reader: Reader,
    pub(super) settings: &'a Settings,
    pub(super) now: Result<&'a Plan, &'a NoPlan>,
    pub(super) cancel: &'a Cancel,
    work: Cell<u64>,
}

impl<'a> Tuner<'a> {
    /// `now` is what the planner gives for these settings, which are never planned again.
    pub fn new(
        planner: &'a Planner,
        reader: Reader,
        settings: &'a Settings,
        now: Result<&'a Plan, &'a NoPlan>,
        cancel: &'a Cancel,
    ) -> Self {
        Self {
            planner,
            reader,
            settings,
            now,
            cancel,
            work: Cell::new(0),
        }
    }

    /// The value in force, given or not.
    pub(super) fn current(&self, key: Key) -> Option<i64> {
        self.settings.on(&self.planner.tree.listing).value(key)
    }

    /// Leaves out the changes to a value that is already in force.
    pub(super) fn real_changes(&self, changes: &[Change]) -> Vec<Change> {
        let is_real = |change: &Change| self.current(change.key) != Some(change.value);
        changes.iter().copied().filter(is_real).collect()
    }

    /// Plans with the changes, and keeps only what `look` makes of the plan.
    pub(super) fn run<T>(
        &self,
        changes: &[Change],
        look: impl FnOnce(&Plan) -> T,
    ) -> Result<T, NoPlan> {
        self.add_work(WORK_FOR_ANY_PLAN);
        let changes = self.real_changes(changes);
        if changes.is_empty() {
            return self.now.map(look).map_err(NoPlan::clone);
        }
        let settings = Change::apply_all(&changes, self.settings);
        let plan = self.planner.plan(self.reader, &settings, self.cancel)?;
        let chunks = plan.chunk_count().max(plan.inputs.files.len()) as u64;
        // combineText works out anew, for each maximum, which nodes hold its chunks.
        let weight = if self.reader == Reader::CombineText {
            4
        } else {
            1
        };
        // Scoring a partition takes about half as long as planning a chunk.
        self.add_work(weight * chunks + plan.partition_count() as u64 / 2);
        Ok(look(&plan))
    }

    pub(super) fn work(&self) -> u64 {
        self.work.get()
    }

    pub(super) fn add_work(&self, chunks: u64) {
        self.work.set(self.work.get() + chunks);
    }
}
