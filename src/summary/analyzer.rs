//! Plans, and gathers all that is said of a plan: its figures, its explanation and its findings.

use std::sync::Arc;

use super::analysis::Analysis;
use super::qualifier::Qualifier;
use super::reader_result::{PlanSummary, ReaderResult};
use crate::cancel::Cancel;
use crate::contents::RowCounter;
use crate::findings::{CountedPlan, Finder};
use crate::listing::{FileTotals, InputTree};
use crate::memo::Memo;
use crate::plan::{Plan, Planner, Stats};
use crate::settings::{Reader, Settings};
use crate::{explain, monitor};

/// Answers for one tree. What does not depend on the changed setting is not worked out again.
pub struct Analyzer {
    pub planner: Planner,
    finder: Finder,
    pub counter: RowCounter,
    /// By the size below which a file is small.
    small_files: Memo<u64, FileTotals>,
}

impl Analyzer {
    pub fn new(tree: Arc<InputTree>, counter: RowCounter) -> Self {
        Self {
            counter,
            planner: Planner::new(tree.clone()),
            finder: Finder::new(tree),
            small_files: Memo::default(),
        }
    }

    /// Frees what only further answers would need.
    pub fn forget(&self) {
        self.planner.forget();
        self.finder.forget();
    }

    pub fn tree(&self) -> &Arc<InputTree> {
        &self.planner.tree
    }

    pub fn analyze(&self, readers: &[Reader], settings: &Settings, cancel: &Cancel) -> Analysis {
        self.analyze_with(readers, settings, cancel, |_| {})
    }

    /// Two readers are planned at a time, and `prepare` runs on each plan's own thread.
    pub fn analyze_with(
        &self,
        readers: &[Reader],
        settings: &Settings,
        cancel: &Cancel,
        prepare: fn(&Plan),
    ) -> Analysis {
        let results_of = |readers: &[Reader]| {
            let mut results = vec![];
            for &reader in readers {
                let result = self.result_of(reader, settings, cancel);
                if let Some(summary) = result.summary() {
                    prepare(&summary.plan);
                }
                results.push(result);
            }
            results
        };
        let (first_half, second_half) = readers.split_at(readers.len().div_ceil(2));
        std::thread::scope(|scope| {
            let other_thread = scope.spawn(|| Analysis {
                tree: self.tree().clone(),
                settings: settings.clone(),
                small: self.small_files(settings),
                results: results_of(second_half),
            });
            let first_results = results_of(first_half);
            let mut analysis = other_thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            analysis.results.splice(0..0, first_results);
            analysis
        })
    }

    fn small_files(&self, settings: &Settings) -> FileTotals {
        let tree = self.tree();
        let small_size = settings.on(&tree.listing).small_size();
        let count = || monitor::small_totals(tree, small_size);
        self.small_files.get(small_size, count)
    }

    pub fn result_of(&self, reader: Reader, settings: &Settings, cancel: &Cancel) -> ReaderResult {
        let plan = self.planner.plan(reader, settings, cancel);
        let plan = plan.map_err(|no_plan| self.finder.with_safe_remedy(no_plan));
        let result = plan.map(|plan| self.summarize(plan, settings, cancel));
        let counted = result.as_ref().map(|summary| CountedPlan {
            plan: &summary.plan,
            rows: summary.rows.as_ref(),
            row_index: summary.row_index.as_deref(),
        });
        ReaderResult {
            reader,
            findings: self.finder.find(reader, settings, counted),
            result,
        }
    }

    fn summarize(&self, plan: Plan, settings: &Settings, cancel: &Cancel) -> PlanSummary {
        let rows = self.counter.rows(self.tree(), settings, &plan, cancel);
        PlanSummary {
            row_index: self.counter.contents.known_index(&plan),
            rows,
            stats: Stats::of(plan.sizes()),
            left_out: self.finder.left_out(&plan),
            qualifiers: Qualifier::all_of(&self.planner, &plan, settings, cancel),
            why: explain::why_this_count(&plan, settings),
            what_to_change: explain::what_to_change(&plan, settings),
            plan,
        }
    }
}
