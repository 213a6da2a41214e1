//! What is worked out once for a plan, so that no position costs a pass over all its files.

use super::gathering::Gathering;
use super::moment::Moment;
use super::open_bins::BinHistory;
use super::position::Position;
use crate::cancel::Cancel;
use crate::plan::{Formula, Plan};

/// A running total is kept for every so many partitions.
const TOTAL_SPACING: usize = 1024;

pub struct Replay {
    gathering: Option<Gathering>,
    /// The bytes before each [`TOTAL_SPACING`]th partition.
    running_totals: Vec<u64>,
    total: u64,
    pub bins: BinHistory,
    pub largest_file: u64,
    pub largest_partition: u64,
}

impl Replay {
    /// Takes about as long as the plan did. `None` if it was cancelled.
    pub fn prepare(plan: &Plan, cancel: &Cancel) -> Option<Self> {
        let gathering = match plan.formula {
            Formula::Combine(_) => Some(Gathering::new(plan, cancel)?),
            Formula::Cut(_) | Formula::Pack(_) | Formula::Bins(_) => None,
        };
        let mut running_totals = vec![0];
        let mut total = 0;
        for sizes in plan.sizes().chunks(TOTAL_SPACING) {
            total += sizes.iter().sum::<u64>();
            running_totals.push(total);
        }
        Some(Self {
            gathering,
            running_totals,
            total,
            bins: BinHistory::new(plan),
            largest_file: plan.inputs.sizes.iter().copied().max().unwrap_or(0),
            largest_partition: plan.sizes().iter().copied().max().unwrap_or(0),
        })
    }

    /// `None` unless the reader combines files.
    pub fn moment<'a>(&'a self, position: Position<'a>) -> Option<Moment<'a>> {
        Some(Moment::new(self.gathering.as_ref()?, position))
    }

    /// The bytes that are in no partition yet.
    pub fn bytes_to_go(&self, position: Position) -> u64 {
        let made = position.made();
        let kept = made / TOTAL_SPACING;
        let since = &position.plan.sizes()[kept * TOTAL_SPACING..made];
        self.total - self.running_totals[kept] - since.iter().sum::<u64>()
    }
}
