//! What is worked out once for a plan, so that no position costs a pass over all its files.

use std::sync::Arc;

use super::bins::BinHistory;
use super::combine::{Gathering, Moment};
use super::position::Position;
use crate::spark::plan::{CutTrace, HiveTrace, PackTrace, Plan, Trace};
use crate::support::cancel::Cancel;

/// A running total is kept for every so many partitions.
const TOTAL_SPACING: usize = 1024;

/// What each rule keeps.
enum Prepared {
    Cut(Arc<CutTrace>),
    Combine(Gathering),
    Pack(Arc<PackTrace>),
    Bins(BinHistory),
    Hive(Arc<HiveTrace>),
    Buckets,
}

/// What the picture and the caption of one position are made from.
pub enum RuleState<'a> {
    Cut(&'a CutTrace),
    Combine(Box<Moment<'a>>),
    Pack(&'a PackTrace),
    Bins(&'a BinHistory),
    Hive(&'a HiveTrace),
    Buckets,
}

pub struct Stepping {
    rule: Prepared,
    /// The bytes before each [`TOTAL_SPACING`]th partition.
    running_totals: Vec<u64>,
    total: u64,
    pub largest_file: u64,
    pub largest_partition: u64,
}

impl Stepping {
    /// Takes about as long as the plan did. `None` if it was cancelled.
    pub fn prepare(plan: &Plan, cancel: &Cancel) -> Option<Self> {
        let rule = match &plan.trace {
            Trace::Cut(trace) => Prepared::Cut(trace.clone()),
            Trace::Combine(trace) => Prepared::Combine(Gathering::new(plan, trace, cancel)?),
            Trace::Pack(trace) => Prepared::Pack(trace.clone()),
            Trace::Bins(trace) => Prepared::Bins(BinHistory::new(plan, trace)),
            Trace::Hive(trace) => Prepared::Hive(trace.clone()),
            Trace::Buckets(_) => Prepared::Buckets,
        };
        let mut running_totals = vec![0];
        let mut total = 0;
        for sizes in plan.sizes().chunks(TOTAL_SPACING) {
            total += sizes.iter().sum::<u64>();
            running_totals.push(total);
        }
        Some(Self {
            rule,
            running_totals,
            total,
            largest_file: plan.inputs.sizes.iter().copied().max().unwrap_or(0),
            largest_partition: plan.sizes().iter().copied().max().unwrap_or(0),
        })
    }

    pub fn state<'a>(&'a self, position: Position<'a>) -> RuleState<'a> {
        match &self.rule {
            Prepared::Cut(trace) => RuleState::Cut(trace),
            Prepared::Combine(gathering) => {
                RuleState::Combine(Box::new(Moment::new(gathering, position)))
            }
            Prepared::Pack(trace) => RuleState::Pack(trace),
            Prepared::Bins(history) => RuleState::Bins(history),
            Prepared::Hive(trace) => RuleState::Hive(trace),
            Prepared::Buckets => RuleState::Buckets,
        }
    }

    /// The bytes that are in no partition yet.
    pub fn bytes_to_go(&self, position: Position) -> u64 {
        let made = position.made();
        let kept = made / TOTAL_SPACING;
        let since = &position.plan.sizes()[kept * TOTAL_SPACING..made];
        self.total - self.running_totals[kept] - since.iter().sum::<u64>()
    }
}
