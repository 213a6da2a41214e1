//! How a trial plan is scored. Nothing else in `tune` says which of two plans is better.

use std::cmp::Ordering;

use super::balance::{TaskRows, row_counts};
use super::goal::Goal;
use super::row_groups;
use crate::input::rows::{PlanRows, RowIndex};
use crate::spark::plan::{Plan, Stats};

/// A size or a number of rows counts as reached if partitions are, on average, within this share of it.
const TOLERANCE: f64 = 0.25;
/// A plan within this share of the goal is not worth a search that changes several settings at once.
const NEAR_ENOUGH: f64 = 0.05;
/// A gain below this share is not worth another setting, or a value that is hard to read.
const SMALLEST_GAIN: f64 = 0.02;
/// One empty task for each task with rows is as bad as missing a size by this share.
const COST_OF_EMPTY_TASKS: f64 = 0.1;
/// With more empty tasks than this for each task with rows, the search tries no smaller chunks.
const MOST_EMPTY_TASKS: usize = 10;

/// The rows of the plan that is scored.
#[derive(Clone, Copy)]
pub struct Counted<'a> {
    pub rows: &'a PlanRows,
    /// `None` for lines.
    pub index: Option<&'a RowIndex>,
    /// Under the settings as they are.
    pub before: Option<TaskRows>,
}

#[derive(Clone, Copy, Debug)]
pub struct Score {
    goal: Goal,
    /// How far the plan is from the goal, in the goal's own unit.
    miss: f64,
    /// Whether the plan has fewer partitions than the goal takes, or more.
    pub side: Ordering,
    /// The size of the partition in which the average byte lies, or the same in rows.
    typical: f64,
    /// The bytes or the rows of all partitions together, for a goal in those.
    total: f64,
    pub stats: Stats,
    pub rows: Option<TaskRows>,
    /// It adds empty tasks for nothing, so any other plan is better.
    pub is_wasteful: bool,
    /// It misses a size or a number of rows, and some row group is too large for that under any settings.
    pub is_blocked: bool,
    /// Smaller chunks would do little but add empty tasks.
    is_cut_too_fine: bool,
}

impl Score {
    /// Where every task's rows are known, only the tasks with rows count.
    pub fn of(plan: &Plan, counted: Option<Counted>, goal: Goal) -> Self {
        let rows = counted.and_then(|counted| TaskRows::of(counted.rows));
        let mut score = Self {
            goal,
            miss: 0.0,
            side: Ordering::Equal,
            typical: 0.0,
            total: 0.0,
            stats: Stats::of(plan.sizes()),
            rows,
            is_wasteful: false,
            is_blocked: false,
            is_cut_too_fine: false,
        };
        let (Some(counted), Some(rows)) = (counted, rows) else {
            score.measure(plan.sizes());
            return score;
        };
        let counts = row_counts(counted.rows);
        match (goal, counted.index) {
            (Goal::Size(_), Some(index)) => score.measure(&row_groups::bytes_read(plan, index)),
            (Goal::Size(_), None) => score.measure(plan.sizes()),
            (Goal::Partitions(_) | Goal::Rows(_), _) => score.measure(&counts),
        }
        if let Some(before) = &counted.before {
            score.is_wasteful = rows.adds_empty_tasks_for_nothing(before);
        }
        if let Some(index) = counted.index
            && rows.empty > 0
            && let Some(largest) = counts.iter().position(|&count| count == rows.stats.max)
        {
            score.is_cut_too_fine = rows.empty > MOST_EMPTY_TASKS * rows.stats.count
                || row_groups::is_one_group(plan, index, largest);
        }
        score
    }

    /// `amounts` are each partition's bytes or rows, as the goal has it.
    fn measure(&mut self, amounts: &[u64]) {
        match self.goal {
            Goal::Partitions(wanted) => {
                let count = self.rows.map_or(self.stats, |rows| rows.stats).count as u64;
                self.miss = count.abs_diff(wanted) as f64;
                self.side = count.cmp(&wanted);
            }
            Goal::Size(wanted) | Goal::Rows(wanted) => {
                let wanted = wanted as f64;
                self.total = amounts.iter().map(|&amount| amount as f64).sum();
                self.typical = weighted_mean(amounts, |amount| amount);
                self.miss = if self.typical > 0.0 {
                    weighted_mean(amounts, |amount| (amount - wanted).abs())
                } else {
                    wanted
                };
                self.side = wanted.total_cmp(&self.typical);
            }
        }
    }

    /// The side for a search to move away from. Without the stop, a goal out of reach would lead to one-byte chunks.
    pub fn side_for_search(&self) -> Ordering {
        if self.is_cut_too_fine && (self.side.is_lt() || self.is_wasteful) {
            return Ordering::Greater;
        }
        self.side
    }

    pub fn meets_goal(&self) -> bool {
        self.is_within(TOLERANCE)
    }

    pub fn is_near_enough(&self) -> bool {
        self.is_within(NEAR_ENOUGH)
    }

    fn is_within(&self, share: f64) -> bool {
        if self.is_wasteful {
            return false;
        }
        match self.goal {
            Goal::Partitions(_) => self.side.is_eq(),
            Goal::Size(wanted) | Goal::Rows(wanted) => self.miss <= share * wanted as f64,
        }
    }

    /// The miss, and for a size or a number of rows also the price of the empty tasks.
    fn cost(&self) -> f64 {
        let (Goal::Size(wanted) | Goal::Rows(wanted), Some(rows)) = (self.goal, self.rows) else {
            return self.miss;
        };
        let empty_for_each = rows.empty as f64 / rows.stats.count.max(1) as f64;
        self.miss + COST_OF_EMPTY_TASKS * empty_for_each * wanted as f64
    }

    /// The better comes first: the nearer, and then the less skewed. Where rows are known: the nearer, then the one
    /// whose largest task is smaller, and then the one with fewer empty tasks. Where row groups block the goal,
    /// nearness comes after those two.
    pub fn rank(&self, other: &Self) -> Ordering {
        let (Some(own), Some(others)) = (self.rows, other.rows) else {
            let by_skew = self.stats.skew.total_cmp(&other.stats.skew);
            return self.miss.total_cmp(&other.miss).then(by_skew);
        };
        // Figures are first compared in steps of the smallest gain, so that a tiny difference does not decide.
        let cost_step = match self.goal {
            Goal::Partitions(_) => 1.0,
            // For a goal above all the data, steps of its size would hide every difference.
            Goal::Size(wanted) | Goal::Rows(wanted)
                if self.total.max(other.total) < wanted as f64 =>
            {
                1.0
            }
            Goal::Size(wanted) | Goal::Rows(wanted) => SMALLEST_GAIN * wanted as f64,
        };
        let rough_cost = |score: &Self| (score.cost() / cost_step) as u64;
        let rough_largest =
            |rows: TaskRows| (rows.stats.max as f64).log(1.0 + SMALLEST_GAIN) as u64;
        let by_cost = rough_cost(self).cmp(&rough_cost(other));
        let by_rows = rough_largest(own)
            .cmp(&rough_largest(others))
            .then(own.empty.cmp(&others.empty));
        let by_both = if self.is_blocked && other.is_blocked {
            by_rows.then(by_cost)
        } else {
            by_cost.then(by_rows)
        };
        self.is_wasteful
            .cmp(&other.is_wasteful)
            .then(other.meets_goal().cmp(&self.meets_goal()))
            .then(by_both)
            .then(own.stats.max.cmp(&others.stats.max))
            .then(self.miss.total_cmp(&other.miss))
    }

    /// Whether a user would notice the gain.
    pub fn is_clearly_better_than(&self, other: &Self) -> bool {
        if self.is_wasteful != other.is_wasteful {
            return other.is_wasteful;
        }
        if self.meets_goal() != other.meets_goal() {
            return self.meets_goal();
        }
        if self.is_blocked
            && other.is_blocked
            && let (Some(own), Some(others)) = (self.rows, other.rows)
        {
            if has_clearly_better_rows(own, others) {
                return true;
            }
            if has_clearly_better_rows(others, own) {
                return false;
            }
        }
        let unnoticed = match self.goal {
            Goal::Partitions(_) => 0.0,
            Goal::Size(wanted) | Goal::Rows(wanted) => {
                SMALLEST_GAIN * other.typical.min(wanted as f64)
            }
        };
        if (self.cost() - other.cost()).abs() > unnoticed {
            return self.cost() < other.cost();
        }
        if let (Some(own), Some(others)) = (self.rows, other.rows) {
            return has_clearly_better_rows(own, others);
        }
        // Skew also falls when the median grows, which does not shorten the job.
        let is_less_skewed = self.stats.skew * (1.0 + SMALLEST_GAIN) < other.stats.skew;
        is_less_skewed && self.stats.max < other.stats.max
    }
}

fn has_clearly_better_rows(own: TaskRows, others: TaskRows) -> bool {
    if own.stats.max.abs_diff(others.stats.max) as f64 > SMALLEST_GAIN * others.stats.max as f64 {
        return own.stats.max < others.stats.max;
    }
    others.empty.saturating_sub(own.empty) as f64 > SMALLEST_GAIN * others.stats.count as f64
}

/// Each partition weighs as much as it holds, so that many tiny ones do not outweigh the large ones.
fn weighted_mean(amounts: &[u64], figure: impl Fn(f64) -> f64) -> f64 {
    let mut total = 0.0;
    let mut weighted = 0.0;
    for &amount in amounts {
        total += amount as f64;
        weighted += amount as f64 * figure(amount as f64);
    }
    weighted / total.max(1.0)
}
