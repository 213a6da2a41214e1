//! Tries settings, and keeps the best: the nearest, then the least skewed, then the one with the fewest changes.
//!
//! Each route is first bisected to where the result crosses the goal. The count is not monotonic, and equal counts
//! differ in skew, so the remaining work goes into trying values one by one: from 1 upwards, and around the crossing.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::bisect::{boundary, gallop};
use super::routes::{self, MOST_MIN_PARTITIONS, Route};
use super::{Goal, WORK, cost};
use crate::cancel::Cancel;
use crate::plan::{Plan, Planner, Stats};
use crate::settings::{Key, Reader, Settings, Unit};

struct Candidate {
    miss: f64,
    skew: f64,
    /// The number of changes, the route's place, and how odd the value looks.
    taste: (usize, usize, u64),
    changes: Vec<(Key, i64)>,
}

pub struct Search<'a> {
    planner: &'a Planner,
    reader: Reader,
    settings: &'a Settings,
    goal: Goal,
    cancel: &'a Cancel,
    total_bytes: u64,
    wanted: i64,
    routes: Vec<Route>,
    trials: HashMap<(usize, i64), Ordering>,
    spent: u64,
    best: Option<Candidate>,
}

impl<'a> Search<'a> {
    pub fn new(
        planner: &'a Planner,
        reader: Reader,
        settings: &'a Settings,
        goal: Goal,
        total_bytes: u64,
        cancel: &'a Cancel,
    ) -> Self {
        let wanted = goal.partitions_for(total_bytes) as i64;
        let routes = routes::of(reader, settings, total_bytes, wanted);
        Self {
            planner,
            reader,
            settings,
            goal,
            cancel,
            total_bytes,
            wanted,
            routes,
            trials: HashMap::new(),
            spent: 0,
            best: None,
        }
    }

    /// The best changes that were found.
    pub fn run(mut self) -> Vec<(Key, i64)> {
        self.consider(vec![], 0);
        let mut crossings = vec![];
        for route in 0..self.routes.len() {
            let is_near_enough = self
                .best
                .as_ref()
                .is_some_and(|best| best.miss <= self.goal.tolerance() / 5.0);
            if self.routes[route].is_fallback && is_near_enough {
                break;
            }
            crossings.push(self.cross(route));
        }
        let (start, share) = (self.spent, WORK / crossings.len() as u64);
        for (route, crossing) in crossings.into_iter().enumerate() {
            self.refine(route, crossing, start + share * (route as u64 + 1));
        }
        self.best.map(|best| best.changes).unwrap_or_default()
    }

    fn range(&self, route: usize) -> (i64, i64) {
        let key = self.routes[route].key;
        let highest = match key.spec().unit {
            // From here up, everything fits in one partition.
            Unit::Size => {
                let open_cost = self.settings.number(Key::SqlOpenCost).unwrap_or(0).max(0) as u64;
                let opens = if self.reader.is_dataframe() {
                    self.planner.tree.leaves.len() as u64
                } else {
                    0
                };
                let all = self
                    .total_bytes
                    .saturating_add(opens.saturating_mul(open_cost));
                all.clamp(1, 1 << 59).next_power_of_two() as i64 * 2
            }
            _ if self.reader == Reader::TextFile => MOST_MIN_PARTITIONS,
            _ => *key.spec().range.end(),
        };
        (1, highest)
    }

    /// Returns a value at which the route meets the goal, or comes nearest to crossing it.
    fn cross(&mut self, route: usize) -> i64 {
        let (lowest, highest) = self.range(route);
        let raises_count = self.routes[route].raises_count();
        let share = if let Goal::Size(bytes) = self.goal {
            bytes
        } else {
            self.total_bytes / self.wanted as u64
        };
        let start = if raises_count {
            self.wanted
        } else {
            share as i64
        }
        .clamp(lowest, highest);
        let side = self.try_value(route, start);
        if side.is_eq() {
            return start;
        }
        let end = if side.is_lt() == raises_count {
            highest
        } else {
            lowest
        };
        // Where even the end stays on this side, there is nothing between to find. Toward more partitions it may be costly.
        if side.is_gt() && self.try_value(route, end) == side {
            return if end == lowest { end } else { start };
        }
        let Some((before, past)) = gallop(start, end, |value| self.try_value(route, value) != side)
        else {
            return start;
        };
        let mut has_hit = self.try_value(route, past).is_eq();
        let mut last = past;
        boundary(before, past, |value| {
            (!has_hit).then(|| {
                let trial = self.try_value(route, value);
                (has_hit, last) = (trial.is_eq(), value);
                trial != side
            })
        });
        last
    }

    /// Tries more values, until the total work reaches `limit`.
    fn refine(&mut self, route: usize, crossing: i64, limit: u64) {
        let key = self.routes[route].key;
        let is_count = key.spec().unit == Unit::Count;
        let round = 1 << crossing.max(1).ilog2().saturating_sub(4);
        for step in 1.. {
            // Sizes first move in round steps, then in ever finer fractions of the range from half to double.
            let values = match is_count {
                true => [crossing - step, crossing + step, step],
                false => [
                    (crossing / round - step) * round,
                    (crossing / round + step).saturating_mul(round),
                    (crossing as f64 * (0.5 + 1.5 * halving(step))) as i64,
                ],
            };
            for value in values {
                self.spent += 1;
                if self.spent >= limit || self.cancel.is_requested() {
                    return;
                }
                let is_in_reach =
                    is_count || (crossing / 2..=crossing.saturating_mul(2)).contains(&value);
                if value >= 1 && is_in_reach && key.spec().range.contains(&value) {
                    self.try_value(route, value);
                }
            }
            self.spent += 100;
        }
    }

    fn try_value(&mut self, route: usize, value: i64) -> Ordering {
        if let Some(&trial) = self.trials.get(&(route, value)) {
            return trial;
        }
        let Route { fixed, key, .. } = &self.routes[route];
        let trial = self.consider([&fixed[..], &[(*key, value)]].concat(), route);
        self.trials.insert((route, value), trial);
        trial
    }

    fn consider(&mut self, mut changes: Vec<(Key, i64)>, route: usize) -> Ordering {
        let oddness = changes
            .last()
            .map_or(0, |&(key, value)| match key.spec().unit {
                Unit::Size => {
                    u64::from(value >> value.trailing_zeros().min(62) != 1) * 64
                        + u64::from(64 - value.trailing_zeros())
                }
                _ => value.abs_diff(self.wanted),
            });
        changes.retain(|&(key, value)| {
            self.settings.on(&self.planner.tree.listing).value(key) != Some(value)
        });
        let settings = self.settings.with_all(&changes);
        let plan = self.planner.plan(self.reader, &settings, self.cancel).ok();
        self.spent += cost(plan.as_ref());
        // Plans fail, or are refused, on the side of small sizes.
        let Some(plan) = plan else {
            return Ordering::Greater;
        };
        let (miss, side) = self.goal.measure(plan.sizes());
        self.keep_if_best(&plan, miss, (changes.len(), route, oddness), changes);
        side
    }

    fn keep_if_best(
        &mut self,
        plan: &Plan,
        miss: f64,
        taste: (usize, usize, u64),
        changes: Vec<(Key, i64)>,
    ) {
        if self.best.as_ref().is_none_or(|best| miss <= best.miss) {
            let skew = Stats::of(plan.sizes()).skew;
            if self
                .best
                .as_ref()
                .is_none_or(|best| (miss, skew, taste) < (best.miss, best.skew, best.taste))
            {
                self.best = Some(Candidate {
                    miss,
                    skew,
                    taste,
                    changes,
                });
            }
        }
    }
}

/// 1/2, 1/4, 3/4, 1/8, …: each falls in the widest gap that is left.
fn halving(step: i64) -> f64 {
    (step as u64).reverse_bits() as f64 / u64::MAX as f64
}
