//! Plans of the same files under changed settings, with a count of the work that they took.

use std::cell::Cell;
use std::sync::Arc;

use super::balance::UnknownRows;
use crate::input::rows::{Contents, GroupedFormat, PlanRows, RowCounter, RowIndex, RowsUnknown};
use crate::spark::plan::{InputId, NoPlan, Plan, Planner, Trace};
use crate::spark::settings::{Key, MaxSizeFrom, Reader, Rule, Settings};
use crate::support::cancel::Cancel;

/// Optional searching stops after planning this many chunks. A count, unlike a clock, gives the same advice every time.
const WORK_LIMIT: u64 = 4_000_000;
/// What any plan costs, counted in chunks.
const WORK_FOR_ANY_PLAN: u64 = 1_000;

pub struct Tuner<'a> {
    pub(super) planner: &'a Planner,
    pub(super) reader: Reader,
    pub(super) settings: &'a Settings,
    pub(super) now: Result<&'a Plan, &'a NoPlan>,
    pub(super) cancel: &'a Cancel,
    counter: RowCounter,
    /// The rows of `now`, if the caller has counted them.
    pub(super) rows_now: Option<&'a PlanRows>,
    work: Cell<u64>,
    work_limit: u64,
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
            counter: RowCounter::off(),
            rows_now: None,
            work: Cell::new(0),
            work_limit: WORK_LIMIT,
        }
    }

    /// Without this, no rows are known. `rows_now` saves counting the lines of the current plan again.
    #[must_use]
    pub fn counting(mut self, counter: &RowCounter, rows_now: Option<&'a PlanRows>) -> Self {
        self.counter = counter.clone();
        self.rows_now = rows_now;
        self
    }

    /// For another reader of the same files, under other settings.
    pub(super) fn for_reader<'b>(
        &self,
        reader: Reader,
        settings: &'b Settings,
        now: &'b Plan,
    ) -> Tuner<'b>
    where
        'a: 'b,
    {
        Tuner::new(self.planner, reader, settings, Ok(now), self.cancel)
            .counting(&self.counter, None)
    }

    /// For one of several searches, which together may take as much work as one.
    pub(super) fn for_one_of(&self, searches: u64) -> Self {
        Self {
            counter: self.counter.clone(),
            work: Cell::new(0),
            work_limit: self.work_limit / searches,
            ..*self
        }
    }

    /// The row groups that a plan's rows need. No footer is read twice.
    pub(super) fn index(&self, plan: &Plan) -> Option<Arc<RowIndex>> {
        GroupedFormat::of(plan.reader)?;
        let contents = self.contents().ok()?;
        let tree = &self.planner.tree;
        let index = contents.index(tree, plan, &self.counter.progress, self.cancel);
        index.ok()
    }

    /// Also with those of each file that `is_wanted`, though a table's log gives its rows.
    pub(super) fn index_with(
        &self,
        plan: &Plan,
        is_wanted: impl Fn(InputId) -> bool + Sync,
    ) -> Option<Arc<RowIndex>> {
        GroupedFormat::of(plan.reader)?;
        let contents = self.contents().ok()?;
        let progress = &self.counter.progress;
        let index = contents.index_with(&self.planner.tree, plan, progress, self.cancel, is_wanted);
        index.ok()
    }

    /// The explorer's counter never waits for a file. Tuning must, so it asks the contents themselves.
    fn contents(&self) -> Result<&Contents, RowsUnknown> {
        let contents = &self.counter.contents;
        contents.check_can_count(self.reader, self.counter.count_mode)?;
        Ok(contents)
    }

    /// `None` unless the index gives every task's rows.
    pub(super) fn rows_from(&self, index: Option<&RowIndex>, plan: &Plan) -> Option<PlanRows> {
        let rows = index?.rows_under(plan, self.settings);
        self.add_work(plan.chunk_count() as u64);
        (rows.unknown == 0).then_some(rows)
    }

    /// Every task's rows. For lines this reads all the files, so no search may call it.
    pub(super) fn count(&self, plan: &Plan) -> Result<PlanRows, UnknownRows> {
        let tree = &self.planner.tree;
        let rows = self.contents().and_then(|contents| {
            contents.rows(
                tree,
                self.settings,
                plan,
                &self.counter.progress,
                self.cancel,
            )
        });
        let rows = rows.map_err(|why| UnknownRows::of_plan(self.reader, &why))?;
        if rows.unknown > 0 {
            let index = self.index(plan);
            return Err(UnknownRows::of_some_files(tree, plan, index.as_deref()));
        }
        Ok(rows)
    }

    /// Why the row groups of Parquet or ORC files are unknown, if they are.
    pub(super) fn unknown_row_groups(&self, plan: &Plan) -> Option<UnknownRows> {
        if !self.reader.records().are_columnar() {
            return None;
        }
        self.count(plan).err()
    }

    /// The value in force, given or not.
    pub(super) fn current(&self, key: Key) -> Option<i64> {
        if let Ok(plan) = self.now
            && let Trace::Bins(bins) = &plan.trace
            && let Some(term) = bins.formula.in_force(key)
        {
            return Some(term.value);
        }
        self.settings.on(&self.planner.tree.listing).value(key)
    }

    /// Leaves out the changes to a value that is already in force.
    pub(super) fn real_changes(&self, changes: &[Change]) -> Vec<Change> {
        // Without a plan, it is unknown whether Iceberg's default would be replaced by its adaptive size.
        let is_real = |change: &Change| {
            self.current(change.key) != Some(change.value)
                || (change.key == Key::IcebergSplitSize && self.now.is_err())
        };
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
        let chunks = plan.planning_cost() as u64;
        let weight = match self.reader.rule() {
            // combineText works out anew, for each maximum, which nodes hold its chunks.
            Rule::Combine(MaxSizeFrom::SplitMax) => 4,
            // Each slice is tried against several bins.
            Rule::Bins => 3,
            _ => 1,
        };
        // Scoring a partition takes about half as long as planning a chunk.
        self.add_work(weight * chunks + plan.partition_count() as u64 / 2);
        Ok(look(&plan))
    }

    pub(super) fn work(&self) -> u64 {
        self.work.get()
    }

    /// What is left for optional searching.
    pub(super) fn spare_work(&self) -> u64 {
        self.work_limit.saturating_sub(self.work())
    }

    pub(super) fn add_work(&self, chunks: u64) {
        self.work.set(self.work.get() + chunks);
    }
}

/// A new value for one setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Change {
    pub key: Key,
    pub value: i64,
}

impl Change {
    pub fn new(key: Key, value: i64) -> Self {
        Self { key, value }
    }

    pub fn apply_all(changes: &[Self], settings: &Settings) -> Settings {
        let mut result = settings.clone();
        for change in changes {
            result.set(change.key, Some(change.value));
        }
        result
    }
}
