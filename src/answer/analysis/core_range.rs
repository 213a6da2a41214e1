//! The cores for which a plan's count holds, where its own cores are an assumption.
//!
//! More cores can give fewer partitions as well as more, so bisection would miss exceptions. But the cores reach a plan
//! only through one size, and many counts of cores share a size. So this walks outwards from the assumed cores, and
//! plans once for each new size, until the count changes or the budget is spent.

use crate::answer::explanation::Provenance;
use crate::spark::plan::{BinsFormula, NoPlan, Plan, Planner, SharePerCore, Trace};
use crate::spark::settings::{Key, Settings};
use crate::support::cancel::Cancel;

/// The chunks that the plans of one direction may have together.
const BUDGET: usize = 200_000;
/// What a plan costs apart from its chunks, counted in chunks.
const COST_OF_ANY_PLAN: usize = 100;
/// Spark counts cores in an `int`.
const MOST_CORES: i64 = i32::MAX as i64;

/// Every number of cores from `fewest` to `most` gives the plan's count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CoreRange {
    pub assumed: u64,
    pub fewest: u64,
    /// `None` if no number is too large.
    pub most: Option<u64>,
    /// Whether the count is known to change just outside the range. If not, the true range may be wider.
    pub is_complete: bool,
}

impl CoreRange {
    /// `None` where the cores are known, or where every cluster gives this count.
    pub(super) fn of(
        planner: &Planner,
        plan: &Plan,
        settings: &Settings,
        cancel: &Cancel,
    ) -> Option<Self> {
        let assumed = Provenance::assumed_cores(&planner.tree.listing, settings)?.count;
        let effect = CoreEffect::of(plan, settings)?;
        // Spark counts at least 2 cores on a cluster, which is also the most that minPartitions defaults to.
        if matches!(effect, CoreEffect::MinPartitions) && assumed >= 2 {
            return None;
        }
        let walk = Walk {
            planner,
            plan,
            settings,
            cancel,
            effect,
        };
        let below = walk.between(assumed, 1);
        let above = walk.between(assumed, MOST_CORES);
        if below.cores <= 2 && above.cores == MOST_CORES {
            return None;
        }
        Some(Self {
            assumed: assumed as u64,
            fewest: below.cores as u64,
            most: (above.cores < MOST_CORES).then_some(above.cores as u64),
            is_complete: below.is_complete && above.is_complete,
        })
    }
}

/// How the cores reach a plan.
#[derive(Clone, Copy)]
enum CoreEffect<'a> {
    /// As the default of minPartitions. Mirrors `SparkContext.defaultMinPartitions`.
    MinPartitions,
    /// As the number of tasks that share the bytes.
    Share {
        share: SharePerCore,
        fewest_tasks: i64,
    },
    /// As the number of tasks that Iceberg's adaptive size aims for.
    AdaptiveSize {
        bins: &'a BinsFormula,
        fewest_tasks: i64,
    },
}

impl<'a> CoreEffect<'a> {
    /// `None` where a setting stands in for the cores.
    fn of(plan: &'a Plan, settings: &Settings) -> Option<Self> {
        let is_given = |key| plan.reader.uses(key) && settings.get(key).is_some();
        let stand_ins = [
            Key::Parallelism,
            Key::LeafParallelism,
            Key::SqlMinPartitions,
            Key::IcebergParallelism,
        ];
        if !plan.reader.uses(Key::Cores) || stand_ins.into_iter().any(is_given) {
            return None;
        }
        if plan.reader.rule().takes_cores_as_min_partitions() {
            return (!is_given(Key::MinPartitions)).then_some(Self::MinPartitions);
        }
        if let Trace::Bins(trace) = &plan.trace {
            let bins = &trace.formula;
            let fewest_tasks = settings.shuffle_partitions().ok()?;
            return Some(Self::AdaptiveSize { bins, fewest_tasks });
        }
        let share = plan.trace.share_per_core()?;
        let mut fewest_tasks = 1;
        if plan.reader.uses(Key::MinPartitions) {
            fewest_tasks = settings.get(Key::MinPartitions).unwrap_or(1);
        }
        Some(Self::Share {
            share,
            fewest_tasks,
        })
    }

    /// The term of the formula that the cores set. It moves one way only as they grow.
    fn term(self, cores: i64) -> i64 {
        match self {
            Self::MinPartitions => cores.min(2),
            Self::AdaptiveSize { bins, fewest_tasks } => {
                bins.split_size_for(cores.max(fewest_tasks) as u64) as i64
            }
            Self::Share {
                share,
                fewest_tasks,
            } => {
                let tasks = cores.max(fewest_tasks);
                SharePerCore { tasks, ..share }.size()
            }
        }
    }

    /// The cores farthest towards `end` that give the same term as `start`, and so the same plan.
    fn last_alike(self, start: i64, end: i64) -> i64 {
        let term = self.term(start);
        if self.term(end) == term {
            return end;
        }
        let mut alike = start;
        let mut unlike = end;
        while alike.abs_diff(unlike) > 1 {
            let middle = alike.midpoint(unlike);
            if self.term(middle) == term {
                alike = middle;
            } else {
                unlike = middle;
            }
        }
        alike
    }
}

struct Walk<'a> {
    planner: &'a Planner,
    plan: &'a Plan,
    settings: &'a Settings,
    cancel: &'a Cancel,
    effect: CoreEffect<'a>,
}

/// The last cores that are known to give the plan's count.
struct Reach {
    cores: i64,
    is_complete: bool,
}

impl Walk<'_> {
    fn between(&self, start: i64, end: i64) -> Reach {
        let step = (end - start).signum();
        let mut cores = self.effect.last_alike(start, end);
        let mut cost = cost_of(self.plan);
        let mut spent = 0;
        let is_complete = loop {
            if cores == end {
                break true;
            }
            spent += cost;
            if spent > BUDGET {
                break false;
            }
            let settings = self.settings.with(Key::Cores, cores + step);
            match self.planner.plan(self.plan.reader, &settings, self.cancel) {
                Ok(other) if other.partition_count() == self.plan.partition_count() => {
                    cost = cost_of(&other);
                    cores = self.effect.last_alike(cores + step, end);
                }
                Ok(_) | Err(NoPlan::SparkFails(_)) => break true,
                Err(NoPlan::Refused(_) | NoPlan::Cancelled) => break false,
            }
        };
        Reach { cores, is_complete }
    }
}

fn cost_of(plan: &Plan) -> usize {
    COST_OF_ANY_PLAN + plan.planning_cost()
}
