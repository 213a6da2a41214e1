//! The counts that other replicas, or other orders of the files, give. The seeds are fixed, so each run says the same.

use crate::cancel::Cancel;
use crate::plan::{NoPlan, Plan, Planner};
use crate::settings::Settings;

const MOST_TRIALS: u64 = 32;
/// With fewer trials than this, that none differed is no reason to keep quiet.
const ENOUGH_TO_AGREE: u64 = 8;
/// The chunks that the trials of one kind may have together.
const BUDGET: u64 = 400_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trials {
    /// How many other plans were made: none if one alone is past the budget.
    pub count: u64,
    /// The fewest partitions among them and the plan itself.
    pub fewest: usize,
    pub most: usize,
}

impl Trials {
    /// `None` where the replicas are real, or where they do not change the count.
    pub(super) fn of_replicas(
        planner: &Planner,
        plan: &Plan,
        settings: &Settings,
        cancel: &Cancel,
    ) -> Option<Self> {
        let cluster = plan.placement.cluster()?;
        // The other readers take only their preferred hosts from the replicas.
        if !plan.reader.rule().goes_by_replicas() || cluster.nodes == 1 {
            return None;
        }
        // A simulation names each node, and hashes each path in the listing.
        let simulated = planner.tree.listing.entry_count() + usize::from(cluster.nodes);
        Self::run(plan, plan.chunk_count().max(simulated), |trial| {
            let seed = cluster.seed.wrapping_add(trial);
            planner.plan_with_other_replicas(plan, settings, seed, cancel)
        })
    }

    /// `None` where Spark lists in one order, or where the order does not change the count.
    pub(super) fn of_orders(
        planner: &Planner,
        plan: &Plan,
        settings: &Settings,
        cancel: &Cancel,
    ) -> Option<Self> {
        if !planner.order_can_vary(plan, settings) {
            return None;
        }
        Self::run(plan, plan.effort(), |trial| {
            planner.plan_in_other_order(plan, settings, trial, cancel)
        })
    }

    fn run(
        plan: &Plan,
        cost_of_one: usize,
        plan_again: impl Fn(u64) -> Result<Plan, NoPlan>,
    ) -> Option<Self> {
        if plan.chunk_count() <= 1 {
            return None;
        }
        let mut trials = Self {
            count: 0,
            fewest: plan.partition_count(),
            most: plan.partition_count(),
        };
        for trial in 1..=MOST_TRIALS.min(BUDGET / cost_of_one as u64) {
            let Ok(other) = plan_again(trial) else { break };
            trials.count += 1;
            trials.fewest = trials.fewest.min(other.partition_count());
            trials.most = trials.most.max(other.partition_count());
        }
        let all_agree = trials.fewest == trials.most && trials.count >= ENOUGH_TO_AGREE;
        (!all_agree).then_some(trials)
    }
}
