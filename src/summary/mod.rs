//! The whole answer for a tree and settings. The screen, the text and the JSON are all drawn from it.

mod comparison;
mod thresholds;

use std::sync::Arc;

pub use comparison::{COMPARISON_HEADS, before_and_after, comparison_cells};
pub use thresholds::{Breach, Thresholds};

use crate::cancel::Cancel;
use crate::explain;
use crate::findings::{self, Finding, Severity, Survey};
use crate::listing::{FileTotals, InputTree};
use crate::memo::Memo;
use crate::plan::{NoPlan, Plan, Planner, Stats};
use crate::settings::{Reader, Settings};
use crate::text::plural;

pub struct PlanSummary {
    pub plan: Plan,
    pub stats: Stats,
    /// Markers, checksums and empty files aside.
    pub left_out: FileTotals,
    pub why: String,
    /// Kept with the plan, since working it out can take a pass over the files, which no frame may.
    pub binds: String,
}

pub struct ReaderResult {
    pub reader: Reader,
    pub result: Result<PlanSummary, NoPlan>,
    /// The worst first.
    pub findings: Vec<Finding>,
}

impl ReaderResult {
    pub fn planned(&self) -> Option<&PlanSummary> {
        self.result.as_ref().ok()
    }

    pub fn partition_count(&self) -> Option<usize> {
        self.planned().map(|planned| planned.stats.count)
    }

    /// What breaks the job although there is a plan.
    pub fn late_failure(&self) -> Option<&Finding> {
        self.findings
            .first()
            .filter(|finding| finding.severity == Severity::Error && self.result.is_ok())
    }

    /// `textFile 6 partitions`.
    pub fn headline(&self) -> String {
        match &self.result {
            Ok(PlanSummary { stats, .. }) => {
                format!(
                    "{} {} partition{}",
                    self.reader.name(),
                    stats.count,
                    plural(stats.count as u64)
                )
            }
            Err(failure) => format!("{} {}", self.reader.name(), failure.verb()),
        }
    }
}

pub struct Analysis {
    pub tree: Arc<InputTree>,
    pub settings: Settings,
    pub outcomes: Vec<ReaderResult>,
    pub small: FileTotals,
}

impl Analysis {
    pub fn outcome(&self, reader: Reader) -> Option<&ReaderResult> {
        self.outcomes
            .iter()
            .find(|outcome| outcome.reader == reader)
    }

    pub fn failures(&self) -> impl Iterator<Item = (Reader, &NoPlan)> {
        self.outcomes
            .iter()
            .filter_map(|outcome| Some((outcome.reader, outcome.result.as_ref().err()?)))
    }

    pub fn is_simulated(&self) -> bool {
        self.settings.on(&self.tree.listing).cluster().is_some()
    }

    pub fn small_size(&self) -> u64 {
        self.settings.on(&self.tree.listing).small_size()
    }
}

/// Answers for one tree. What does not depend on the changed setting is not worked out again.
pub struct Analyzer {
    pub planner: Planner,
    /// By the address of the selection, which each survey keeps alive.
    surveys: Memo<usize, Arc<Survey>>,
    small_tallies: Memo<u64, FileTotals>,
}

impl Analyzer {
    pub fn new(tree: Arc<InputTree>) -> Self {
        Self {
            planner: Planner::new(tree),
            surveys: Memo::default(),
            small_tallies: Memo::default(),
        }
    }

    /// Frees what only further answers would need.
    pub fn forget(&self) {
        self.planner.forget();
        self.surveys.clear();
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
        let tree = self.tree().clone();
        let outcomes_of = |readers: &[Reader]| -> Vec<ReaderResult> {
            let outcomes = readers
                .iter()
                .map(|&reader| self.outcome(reader, settings, cancel));
            outcomes
                .inspect(|outcome| {
                    outcome
                        .planned()
                        .into_iter()
                        .for_each(|planned| prepare(&planned.plan))
                })
                .collect()
        };
        let (first, second) = readers.split_at(readers.len().div_ceil(2));
        let small_size = settings.on(&tree.listing).small_size();
        let (outcomes, small) = std::thread::scope(|scope| {
            let other = scope.spawn(|| {
                (
                    self.small_tallies.get(small_size, || {
                        crate::monitor::small_tally(&tree, small_size)
                    }),
                    outcomes_of(second),
                )
            });
            let mut outcomes = outcomes_of(first);
            let (small, rest) = other
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            outcomes.extend(rest);
            (outcomes, small)
        });
        Analysis {
            tree,
            settings: settings.clone(),
            outcomes,
            small,
        }
    }

    pub fn outcome(&self, reader: Reader, settings: &Settings, cancel: &Cancel) -> ReaderResult {
        let tree = self.tree();
        let mut findings = findings::in_request(tree, reader, settings);
        let result = self.planner.plan(reader, settings, cancel).map(|plan| {
            let survey = self.surveys.get(Arc::as_ptr(&plan.inputs).addr(), || {
                Arc::new(Survey::of(tree, plan.inputs.clone()))
            });
            let stats = Stats::of(plan.sizes());
            findings.extend(findings::in_plan(tree, settings, &plan, &stats, &survey));
            PlanSummary {
                why: explain::why(&plan),
                binds: explain::what_binds(&plan),
                plan,
                stats,
                left_out: survey.left_out,
            }
        });
        findings.extend(result.as_ref().err().map(Finding::of_failure));
        findings.sort_by_key(Finding::rank);
        ReaderResult {
            reader,
            result,
            findings,
        }
    }
}
