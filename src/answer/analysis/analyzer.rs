//! Plans, and gathers all that is said of a plan: its figures, its explanation and its findings.

use std::sync::Arc;

use super::qualifier::Qualifier;
use super::reader_choice::{UsualFile, readers_for};
use super::reader_result::{PlanSummary, ReaderResult};
use super::results::Analysis;
use super::write_forecast::{WriteForecast, WrittenPlan};
use crate::answer::explanation;
use crate::answer::findings::{CountedPlan, Finder, add_missing_column};
use crate::answer::small_files::FileCounts;
use crate::input::rows::{FileFormat, PlanRows, RowCounter, RowsUnknown};
use crate::spark::files::{FileTotals, InputTree};
use crate::spark::plan::{FileFate, NoPlan, Plan, Planner, Stats};
use crate::spark::settings::{Reader, Settings};
use crate::support::cancel::Cancel;
use crate::support::clock;
use crate::support::memo::Memo;

/// Answers for one tree. What does not depend on the changed setting is not worked out again.
pub struct Analyzer {
    pub planner: Planner,
    finder: Finder,
    pub counter: RowCounter,
    /// By the size below which a file is small.
    file_counts: Memo<u64, Arc<FileCounts>>,
}

impl Analyzer {
    pub fn new(tree: Arc<InputTree>, counter: RowCounter) -> Self {
        let file_columns = counter.file_columns(tree.clone());
        Self {
            planner: Planner::with_columns(tree.clone(), file_columns)
                .with_stripes(counter.contents.clone()),
            counter,
            finder: Finder::new(tree),
            file_counts: Memo::default(),
        }
    }

    pub fn tree(&self) -> &Arc<InputTree> {
        &self.planner.tree
    }

    pub fn analyze(&self, readers: &[Reader], settings: &Settings, cancel: &Cancel) -> Analysis {
        self.analyze_with(readers, settings, cancel, |_| {})
    }

    /// Plans every reader that the release has, and keeps every plan.
    pub fn analyze_all(&self, settings: &Settings, cancel: &Cancel) -> Analysis {
        let format = UsualFile::of(self.tree()).format;
        let readers = readers_for(self.tree(), settings);
        self.gather(&readers, settings, |reader| {
            self.compared_result_of(reader, format, settings, cancel)
        })
    }

    /// `prepare` runs on each plan's own thread, before its rows are asked for.
    pub fn analyze_with(
        &self,
        readers: &[Reader],
        settings: &Settings,
        cancel: &Cancel,
        prepare: impl Fn(&Plan) + Sync,
    ) -> Analysis {
        self.gather(readers, settings, |reader| {
            self.result_with(reader, settings, cancel, |plan| {
                prepare(plan);
                self.counter.rows(self.tree(), settings, plan, cancel)
            })
        })
    }

    /// Two readers are planned at a time.
    fn gather(
        &self,
        readers: &[Reader],
        settings: &Settings,
        result_of: impl Fn(Reader) -> ReaderResult + Sync,
    ) -> Analysis {
        let plan_each = |readers: &[Reader]| -> Vec<ReaderResult> {
            readers.iter().map(|&reader| result_of(reader)).collect()
        };
        let (first_half, second_half) = readers.split_at(readers.len().div_ceil(2));
        std::thread::scope(|scope| {
            let other_thread = scope.spawn(|| Analysis {
                tree: self.tree().clone(),
                settings: settings.clone(),
                counts: self.file_counts(settings),
                results: plan_each(second_half),
            });
            let first_results = plan_each(first_half);
            let mut analysis = other_thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            analysis.results.splice(0..0, first_results);
            analysis
        })
    }

    fn file_counts(&self, settings: &Settings) -> Arc<FileCounts> {
        let tree = self.tree();
        let small_size = settings.on(&tree.listing).small_size();
        let count = || Arc::new(FileCounts::of(tree, small_size, clock::now()));
        self.file_counts.get(small_size, count)
    }

    /// The plan alone, with no figures or findings.
    pub fn plan(
        &self,
        reader: Reader,
        settings: &Settings,
        cancel: &Cancel,
    ) -> Result<Plan, NoPlan> {
        let plan = self.planner.plan(reader, settings, cancel);
        plan.map_err(|no_plan| self.finder.with_safe_remedy(no_plan))
    }

    pub fn result_of(&self, reader: Reader, settings: &Settings, cancel: &Cancel) -> ReaderResult {
        self.result_with(reader, settings, cancel, |plan| {
            self.counter.rows(self.tree(), settings, plan, cancel)
        })
    }

    /// For one reader among all. No file is opened for a reader that nobody would use on files of this format.
    pub(super) fn compared_result_of(
        &self,
        reader: Reader,
        format: FileFormat,
        settings: &Settings,
        cancel: &Cancel,
    ) -> ReaderResult {
        if format.is_worth_opening_for(reader) {
            return self.result_of(reader, settings, cancel);
        }
        self.result_with(reader, settings, cancel, |_| Err(RowsUnknown::NotAskedFor))
    }

    fn result_with(
        &self,
        reader: Reader,
        settings: &Settings,
        cancel: &Cancel,
        count_rows: impl FnOnce(&Plan) -> Result<PlanRows, RowsUnknown>,
    ) -> ReaderResult {
        let result = self.plan(reader, settings, cancel).and_then(|plan| {
            let rows = count_rows(&plan);
            self.summarize(plan, rows, settings, cancel)
        });
        let counted = result.as_ref().map(|summary| CountedPlan {
            plan: &summary.plan,
            rows: summary.rows.as_ref(),
            row_index: summary.row_index.as_deref(),
        });
        let mut findings = self.finder.find(reader, settings, counted);
        let tree = self.tree();
        if let Ok(summary) = &result
            && summary.row_index.is_some()
            && tree.catalog_table().is_none()
            && let Some(column) = self
                .counter
                .missing_column(tree, settings, &summary.plan, cancel)
        {
            add_missing_column(&mut findings, tree, &column);
        }
        ReaderResult {
            reader,
            result,
            findings,
        }
    }

    fn summarize(
        &self,
        plan: Plan,
        rows: Result<PlanRows, RowsUnknown>,
        settings: &Settings,
        cancel: &Cancel,
    ) -> Result<PlanSummary, NoPlan> {
        let mut row_index = None;
        if rows.is_ok() {
            // Counting has left it with the plan's files.
            let RowCounter {
                contents, progress, ..
            } = &self.counter;
            row_index = contents.index(self.tree(), &plan, progress, cancel).ok();
        }
        let what_to_change = explanation::why_not_smaller_chunks(&plan, rows.as_ref().ok())
            .unwrap_or_else(|| explanation::what_to_change(&plan, settings));
        let written = WrittenPlan {
            tree: self.tree(),
            settings,
            plan: &plan,
            rows: rows.as_ref(),
            row_index: row_index.as_deref(),
        };
        let forecast = |keys| WriteForecast::of(&written, keys).map(Box::new);
        Ok(PlanSummary {
            write: settings.partition_by.as_ref().map(forecast).transpose()?,
            row_index,
            rows,
            stats: Stats::of(plan.sizes()),
            left_out: self.finder.left_out(&plan),
            pruned: pruned_files(self.tree(), &plan),
            qualifiers: Qualifier::all_of(&self.planner, &plan, settings, cancel),
            why: explanation::why_this_count(&plan, settings),
            what_to_change,
            plan,
        })
    }
}

fn pruned_files(tree: &InputTree, plan: &Plan) -> FileTotals {
    let mut pruned = FileTotals::default();
    if plan.inputs.filter_effect.is_none() {
        return pruned;
    }
    for file in tree.data_files() {
        if plan.inputs.fate(file) == FileFate::Pruned {
            pruned.add(tree.listing.size(file));
        }
    }
    pruned
}
