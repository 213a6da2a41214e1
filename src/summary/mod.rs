//! The whole answer for a dataset and settings. The screen, the text and the JSON are all drawn from it.

mod comparison;
mod thresholds;

use std::sync::Arc;

pub use comparison::{COMPARISON_HEADS, before_and_after, comparison_cells};
pub use thresholds::{Breach, Thresholds};

use crate::cancel::Cancel;
use crate::explain;
use crate::findings::{self, Finding, Severity, Survey};
use crate::listing::{Dataset, Tally};
use crate::memo::Memo;
use crate::plan::{Failure, Plan, Planner, Stats};
use crate::settings::{Reader, Settings};
use crate::text::plural;

pub struct Planned {
    pub plan: Plan,
    pub stats: Stats,
    /// Markers, checksums and empty files aside.
    pub left_out: Tally,
    pub why: String,
    /// Kept with the plan, since working it out can take a pass over the files, which no frame may.
    pub binds: String,
}

pub struct Outcome {
    pub reader: Reader,
    pub result: Result<Planned, Failure>,
    /// The worst first.
    pub findings: Vec<Finding>,
}

impl Outcome {
    pub fn planned(&self) -> Option<&Planned> {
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
            Ok(Planned { stats, .. }) => {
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

pub struct Answer {
    pub dataset: Arc<Dataset>,
    pub settings: Settings,
    pub outcomes: Vec<Outcome>,
    pub small: Tally,
}

impl Answer {
    pub fn outcome(&self, reader: Reader) -> Option<&Outcome> {
        self.outcomes
            .iter()
            .find(|outcome| outcome.reader == reader)
    }

    pub fn failures(&self) -> impl Iterator<Item = (Reader, &Failure)> {
        self.outcomes
            .iter()
            .filter_map(|outcome| Some((outcome.reader, outcome.result.as_ref().err()?)))
    }

    pub fn is_simulated(&self) -> bool {
        self.settings.cluster(&self.dataset.listing.facts).is_some()
    }

    pub fn small_size(&self) -> u64 {
        self.settings.small_size(&self.dataset.listing.facts)
    }
}

/// Answers for one dataset. What does not depend on the changed setting is not worked out again.
pub struct Analyst {
    pub planner: Planner,
    /// By the address of the selection, which each survey keeps alive.
    surveys: Memo<usize, Arc<Survey>>,
    small_tallies: Memo<u64, Tally>,
}

impl Analyst {
    pub fn new(dataset: Arc<Dataset>) -> Self {
        Self {
            planner: Planner::new(dataset),
            surveys: Memo::default(),
            small_tallies: Memo::default(),
        }
    }

    /// Frees what only further answers would need.
    pub fn forget(&self) {
        self.planner.forget();
        self.surveys.clear();
    }

    pub fn dataset(&self) -> &Arc<Dataset> {
        &self.planner.dataset
    }

    pub fn answer(&self, readers: &[Reader], settings: &Settings, cancel: &Cancel) -> Answer {
        self.answer_with(readers, settings, cancel, |_| {})
    }

    /// Two readers are planned at a time, and `prepare` runs on each plan's own thread.
    pub fn answer_with(
        &self,
        readers: &[Reader],
        settings: &Settings,
        cancel: &Cancel,
        prepare: fn(&Plan),
    ) -> Answer {
        let dataset = self.dataset().clone();
        let outcomes_of = |readers: &[Reader]| -> Vec<Outcome> {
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
        let small_size = settings.small_size(&dataset.listing.facts);
        let (outcomes, small) = std::thread::scope(|scope| {
            let other = scope.spawn(|| {
                (
                    self.small_tallies.get(small_size, || {
                        crate::monitor::small_tally(&dataset, small_size)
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
        Answer {
            dataset,
            settings: settings.clone(),
            outcomes,
            small,
        }
    }

    pub fn outcome(&self, reader: Reader, settings: &Settings, cancel: &Cancel) -> Outcome {
        let dataset = self.dataset();
        let mut findings = findings::in_request(dataset, reader, settings);
        let result = self.planner.plan(reader, settings, cancel).map(|plan| {
            let survey = self.surveys.get(Arc::as_ptr(&plan.selection).addr(), || {
                Arc::new(Survey::of(dataset, plan.selection.clone()))
            });
            let stats = Stats::of(plan.sizes());
            findings.extend(findings::in_plan(dataset, settings, &plan, &stats, &survey));
            Planned {
                why: explain::why(&plan),
                binds: explain::what_binds(&plan),
                plan,
                stats,
                left_out: survey.left_out,
            }
        });
        findings.extend(result.as_ref().err().map(Finding::of_failure));
        findings.sort_by_key(Finding::rank);
        Outcome {
            reader,
            result,
            findings,
        }
    }
}
