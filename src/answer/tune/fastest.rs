//! Tuning a logged scan by the estimated time of its stage.

use super::advice::Advice;
use super::goal::Goal;
use super::sweep::{Point, Sweep};
use super::tuner::{Change, Tuner};
use crate::answer::job::{Estimate, Timing};
use crate::spark::plan::Plan;
use crate::support::text::counted;

/// The most tasks for each core that are tried, unless the plan has more already.
const MOST_WAVES: u64 = 16;
/// Settings are advised only if they save this share of the time. Less would be lost in the noise between runs.
const LEAST_SAVING: f64 = 0.1;
/// Of plans within this share of the best time, the one that is most like the present one is advised.
const AS_GOOD: f64 = 0.02;

pub enum Fastest {
    Advice(Box<Advice>),
    /// No setting will help, since the cores have next to no idle time even now.
    CoresAreBusy,
    /// No setting will help, although they have.
    CoresStayIdle,
}

struct TriedPlan {
    advice: Advice,
    estimate: Estimate,
}

impl Fastest {
    /// It tries the settings that give each core one task, two, four and so on. `None` if there is no estimate.
    pub fn find(tuner: &Tuner, plan: &Plan, timing: &Timing) -> Option<Self> {
        let projection = timing.project(Some(&tuner.planner.tree), plan);
        let estimate_of =
            |plan: &Plan| projection.estimate(plan, tuner.index(plan).as_deref(), tuner.settings);
        let now = estimate_of(plan).ok()?;
        let count_now = plan.partition_count();
        let most = (now.cores * MOST_WAVES).max(2 * count_now as u64);
        let doubling = std::iter::successors(Some(now.cores), |count| Some(count * 2));
        let counts: Vec<u64> = doubling.take_while(|&count| count <= most).collect();

        let mut tried: Vec<TriedPlan> = vec![];
        for &count in &counts {
            let tuner = &tuner.for_one_of(counts.len() as u64);
            let Ok(advice) = Advice::find(tuner, Goal::Partitions(count)) else {
                continue;
            };
            if !advice.changes.is_empty()
                && let Ok(Ok(estimate)) = tuner.run(&advice.changes, estimate_of)
            {
                tried.push(TriedPlan { advice, estimate });
            }
        }
        Some(match best_of(tried, &now, count_now) {
            // The count was only a means, so missing it is no shortfall.
            Some(TriedPlan { mut advice, .. }) => {
                advice.shortfall = None;
                advice.large_groups = None;
                Self::Advice(Box::new(advice))
            }
            None if now.busy_share >= 1.0 - LEAST_SAVING => Self::CoresAreBusy,
            None => Self::CoresStayIdle,
        })
    }

    /// `For the fastest scan by the estimate, set minPartitionNum to 64: that gives 64 partitions.`, or why nothing helps.
    pub fn sentence(&self) -> String {
        let cause = match self {
            Self::Advice(advice) => {
                let action = advice.action();
                let partitions = counted(advice.stats.count as u64, "partition");
                return format!(
                    "For the fastest scan by the estimate, {action}: that gives {partitions}."
                );
            }
            Self::CoresAreBusy => {
                "The cores are busy throughout, so it takes more cores, fewer files or less data."
            }
            Self::CoresStayIdle => {
                "Cores stand idle, but the slowest task stays, or more tasks cost what they save."
            }
        };
        format!(
            "No setting will help: none is estimated to save a tenth of the time. {cause} `splitscope scans` shows what else took the job's time."
        )
    }
}

/// A plan that could be slower than the present one is never advised.
fn best_of(mut tried: Vec<TriedPlan>, now: &Estimate, count_now: usize) -> Option<TriedPlan> {
    let time = |plan: &TriedPlan| plan.estimate.middle() as f64;
    let worthwhile = now.middle() as f64 * (1.0 - LEAST_SAVING);
    tried.retain(|plan| plan.estimate.most <= now.most && time(plan) < worthwhile);
    let least_time = tried.iter().map(time).reduce(f64::min)?;
    tried
        .into_iter()
        .filter(|plan| time(plan) <= least_time * (1.0 + AS_GOOD))
        .min_by_key(|plan| plan.advice.stats.count.abs_diff(count_now))
}

/// The estimate at each of a sweep's points.
pub fn estimates_along(sweep: &Sweep, tuner: &Tuner, timing: &Timing) -> Vec<Option<Estimate>> {
    let estimate_at = |point: &Point| {
        let changes = [Change::new(sweep.key, point.value)];
        let settings = Change::apply_all(&changes, tuner.settings);
        let estimate = tuner.run(&changes, |plan| {
            let projection = timing.project(Some(&tuner.planner.tree), plan);
            projection.estimate(plan, tuner.index(plan).as_deref(), &settings)
        });
        estimate.ok()?.ok()
    };
    sweep.points.iter().map(estimate_at).collect()
}
