//! How a trial plan is scored. Nothing else in `tune` says which of two plans is better.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::change::Change;
use super::goal::Goal;
use super::tuner::Tuner;
use crate::plan::{Plan, Stats};

/// A size counts as reached if partitions are, on average, within this share of it.
const SIZE_TOLERANCE: f64 = 0.25;
/// This near to a size, changing several settings at once is not worth a search.
const NEAR_ENOUGH: f64 = 0.05;
/// A gain below this share is not worth another setting, or a value that is hard to read.
const SMALLEST_GAIN: f64 = 0.02;

#[derive(Clone, Copy, Debug)]
pub struct Score {
    goal: Goal,
    /// How far the plan is from the goal: in partitions for a count, and in bytes for a size.
    miss: f64,
    /// Whether the plan has fewer partitions than the goal takes, or more.
    pub side: Ordering,
    /// The size of the partition in which the average byte lies.
    typical_size: f64,
    pub stats: Stats,
}

impl Score {
    pub fn of(plan: &Plan, goal: Goal) -> Self {
        let sizes = plan.sizes();
        let count = sizes.len() as u64;
        let typical_size = mean_by_bytes(sizes, |size| size);
        let (miss, side) = match goal {
            Goal::Partitions(wanted) => (count.abs_diff(wanted) as f64, count.cmp(&wanted)),
            Goal::Size(wanted) => {
                let wanted = wanted as f64;
                let miss = if typical_size > 0.0 {
                    mean_by_bytes(sizes, |size| (size - wanted).abs())
                } else {
                    wanted
                };
                (miss, wanted.total_cmp(&typical_size))
            }
        };
        Self {
            goal,
            miss,
            side,
            typical_size,
            stats: Stats::of(sizes),
        }
    }

    pub fn meets_goal(&self) -> bool {
        self.is_within(SIZE_TOLERANCE)
    }

    pub fn is_near_enough(&self) -> bool {
        self.is_within(NEAR_ENOUGH)
    }

    fn is_within(&self, share_of_size: f64) -> bool {
        match self.goal {
            Goal::Partitions(_) => self.side.is_eq(),
            Goal::Size(wanted) => self.miss <= share_of_size * wanted as f64,
        }
    }

    /// The better comes first: the nearer, and then the less skewed.
    pub fn rank(&self, other: &Self) -> Ordering {
        let by_skew = self.stats.skew.total_cmp(&other.stats.skew);
        self.miss.total_cmp(&other.miss).then(by_skew)
    }

    /// Whether a user would notice the gain.
    pub fn is_clearly_better_than(&self, other: &Self) -> bool {
        if self.meets_goal() != other.meets_goal() {
            return self.meets_goal();
        }
        let unnoticed = match self.goal {
            Goal::Partitions(_) => 0.0,
            Goal::Size(wanted) => SMALLEST_GAIN * other.typical_size.min(wanted as f64),
        };
        if (self.miss - other.miss).abs() > unnoticed {
            return self.miss < other.miss;
        }
        // Skew also falls when the median grows, which ends no job sooner.
        let is_less_skewed = self.stats.skew * (1.0 + SMALLEST_GAIN) < other.stats.skew;
        is_less_skewed && self.stats.max < other.stats.max
    }
}

/// Weighted by bytes, so that a crowd of tiny files does not drown the data.
fn mean_by_bytes(sizes: &[u64], figure: impl Fn(f64) -> f64) -> f64 {
    let total = sizes.iter().sum::<u64>().max(1) as f64;
    let weighted = sizes.iter().map(|&size| size as f64 * figure(size as f64));
    weighted.sum::<f64>() / total
}

/// Scores changes against one goal, and plans none of them twice.
pub struct Scorer<'a> {
    pub tuner: &'a Tuner<'a>,
    pub goal: Goal,
    known: BTreeMap<Vec<Change>, Option<Score>>,
}

impl<'a> Scorer<'a> {
    pub fn new(tuner: &'a Tuner<'a>, goal: Goal) -> Self {
        Self {
            tuner,
            goal,
            known: BTreeMap::new(),
        }
    }

    /// `None` where there is no plan.
    pub fn score(&mut self, changes: &[Change]) -> Option<Score> {
        let changes = self.tuner.real_changes(changes);
        if let Some(&score) = self.known.get(&changes) {
            return score;
        }
        let score = self.tuner.run(&changes, |plan| Score::of(plan, self.goal));
        let score = score.ok();
        self.known.insert(changes, score);
        score
    }
}

/// Changes that give a plan, and its score.
#[derive(Clone)]
pub struct Candidate {
    pub changes: Vec<Change>,
    pub score: Score,
}
