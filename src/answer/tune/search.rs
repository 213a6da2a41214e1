//! Finds the changes whose plan scores best.
//!
//! Each route is first bisected to where the count crosses the goal. The count is not monotonic, and equal counts
//! differ in skew, so the remaining work goes into trying values one by one: from 1 upwards, and around the crossing.

use std::cmp::Ordering;

use super::bisect::{Bracket, gallop};
use super::goal::Goal;
use super::routes::{self, MOST_MIN_PARTITIONS, Route};
use super::score::Score;
use super::scorer::{Candidate, Scorer};
use crate::spark::plan::Trace;
use crate::spark::settings::{Key, Rule, Unit};

/// What a step of trying values costs, counted in chunks, even if all of them were tried before.
const WORK_FOR_A_STEP: u64 = 100;
/// After this much work, a value that need not be exact is sought only to within a percent.
const WORK_FOR_EXACT_VALUES: u64 = 1_000_000;

/// `None` if nothing that was tried gives a plan.
pub fn best_changes(scorer: &mut Scorer, total_bytes: u64) -> Option<Candidate> {
    let tuner = scorer.tuner;
    let wanted = scorer.wanted as i64;
    let unchanged = scorer.score(&[]).map(|score| Candidate {
        changes: vec![],
        score,
    });

    let (reader, settings) = (tuner.reader, tuner.settings);
    let (usual, fallbacks) = if reader.is_hive() {
        let effective = settings.on(&tuner.planner.tree.listing);
        let mut usual = routes::of_hive(reader, settings, effective, total_bytes);
        let fallbacks = usual.split_off(1);
        (usual, fallbacks)
    } else {
        (
            routes::usual(reader, settings, scorer.goal),
            routes::fallbacks(reader, settings, total_bytes, wanted),
        )
    };
    let mut searches = vec![];
    for route in usual {
        searches.push(RouteSearch::bisected(route, scorer, total_bytes));
    }
    for route in fallbacks {
        let found = searches.iter().filter_map(|search| search.best.as_ref());
        if found
            .chain(&unchanged)
            .any(|best| best.score.is_near_enough())
        {
            break;
        }
        if searches.iter().all(|search| search.route != route) {
            searches.push(RouteSearch::bisected(route, scorer, total_bytes));
        }
    }
    // On a large input the bisections leave nothing, and there the count changes evenly enough.
    let share_of_work = tuner.spare_work() / searches.len() as u64;
    let mut work_limit = tuner.work();
    for search in &mut searches {
        work_limit += share_of_work;
        search.try_more_values(scorer, work_limit);
    }

    let found = searches.into_iter().filter_map(|search| search.best);
    tie_break(unchanged.into_iter().chain(found).collect())
}

/// Of the candidates that are about as good as the best, the first that changes the fewest settings.
fn tie_break(mut candidates: Vec<Candidate>) -> Option<Candidate> {
    let scores = candidates.iter().map(|candidate| candidate.score);
    let best = scores.min_by(Score::rank)?;
    candidates.retain(|candidate| !best.is_clearly_better_than(&candidate.score));
    candidates
        .into_iter()
        .min_by_key(|candidate| candidate.changes.len())
}

struct RouteSearch {
    route: Route,
    /// A value at which the route meets the goal, or comes nearest to crossing it.
    crossing: i64,
    /// No higher value is tried.
    highest: i64,
    /// Of equals, the one that was found first.
    best: Option<Candidate>,
}

impl RouteSearch {
    fn bisected(route: Route, scorer: &mut Scorer, total_bytes: u64) -> Self {
        let mut search = Self {
            highest: highest_value(route.key, scorer, total_bytes),
            route,
            crossing: 1,
            best: None,
        };
        search.crossing = search.find_crossing(scorer, total_bytes);
        search
    }

    fn find_crossing(&mut self, scorer: &mut Scorer, total_bytes: u64) -> i64 {
        let highest = self.highest;
        let reachable = scorer.most_tasks_with_rows.unwrap_or(u64::MAX);
        let wanted = scorer.wanted.min(reachable).max(1);
        let first_guess = match scorer.goal {
            _ if self.route.raises_count() => wanted,
            Goal::Size(bytes) if wanted == scorer.wanted => bytes,
            _ => total_bytes / wanted,
        };
        let start = (first_guess as i64).clamp(1, highest);
        let side = self.try_value(scorer, start);
        if side.is_eq() {
            return start;
        }
        let must_rise = side.is_lt() == self.route.raises_count();
        let end = if must_rise { highest } else { 1 };
        // If even the end has too many partitions, nothing between can have few enough. The other end could be
        // millions of chunks, so it is not tried in this way.
        if side.is_gt() && self.try_value(scorer, end) == side {
            return if must_rise { start } else { end };
        }
        let Some(mut bracket) = gallop(start, end, |value| self.try_value(scorer, value) != side)
        else {
            return start;
        };
        self.narrow(scorer, &mut bracket, side);
        bracket.past
    }

    /// Stops early at a value that hits the goal.
    fn narrow(&mut self, scorer: &mut Scorer, bracket: &mut Bracket, side_before: Ordering) {
        while !self.try_value(scorer, bracket.past).is_eq()
            && let Some(middle) = bracket.middle()
        {
            if bracket.is_within_a_percent() && !needs_exact_crossing(scorer) {
                return;
            }
            let is_past = self.try_value(scorer, middle) != side_before;
            bracket.narrow_to(middle, is_past);
        }
    }

    fn try_more_values(&mut self, scorer: &mut Scorer, work_limit: u64) {
        let tuner = scorer.tuner;
        let key = self.route.key;
        for step in 1.. {
            tuner.add_work(WORK_FOR_A_STEP);
            let values = if self.route.raises_count() {
                vec![self.crossing - step, self.crossing + step, step]
            } else {
                sizes_near(self.crossing, step)
            };
            for value in values {
                if tuner.work() >= work_limit || tuner.cancel.is_requested() {
                    return;
                }
                if (1..=self.highest).contains(&value) && key.spec().range.contains(&value) {
                    self.try_value(scorer, value);
                }
            }
        }
    }

    /// Says whether the value gives too few partitions or too many.
    fn try_value(&mut self, scorer: &mut Scorer, value: i64) -> Ordering {
        let changes = self.route.changes_at(value);
        let Some(score) = scorer.score(&changes) else {
            // Plans fail, are refused or may not be advised on the side of small sizes.
            return Ordering::Greater;
        };
        let best = self.best.as_ref();
        if best.is_none_or(|best| score.rank(&best.score).is_lt()) {
            let changes = scorer.tuner.real_changes(&changes);
            self.best = Some(Candidate { changes, score });
        }
        score.side_for_search()
    }
}

/// A count must be hit, if it can be. For a size or rows, the last percent matters only where few tasks make each step large.
fn needs_exact_crossing(scorer: &Scorer) -> bool {
    let is_cheap = scorer.tuner.work() < WORK_FOR_EXACT_VALUES;
    match (scorer.goal, scorer.most_tasks_with_rows) {
        (Goal::Partitions(wanted), Some(row_groups)) if row_groups < wanted => is_cheap,
        (Goal::Partitions(_), _) => true,
        // A task gains or loses a whole row group at a time.
        (Goal::Size(_) | Goal::Rows(_), Some(_)) => false,
        (Goal::Size(_) | Goal::Rows(_), None) => is_cheap,
    }
}

fn highest_value(key: Key, scorer: &Scorer, total_bytes: u64) -> i64 {
    let tuner = scorer.tuner;
    if key.spec().unit == Unit::Count {
        if tuner.reader.rule() == Rule::Cut {
            return MOST_MIN_PARTITIONS;
        }
        return *key.spec().range.end();
    }
    // From this size up, everything fits in one partition.
    let mut everything = total_bytes;
    if let Ok(Trace::Bins(bins)) = tuner.now.map(|plan| &plan.trace) {
        everything = bins.formula.totals.weight;
    } else if tuner.reader.is_dataframe() {
        let open_cost = tuner.current(Key::SqlOpenCost).unwrap_or(0).max(0) as u64;
        let files = tuner.planner.tree.leaves.len() as u64;
        everything = everything.saturating_add(files.saturating_mul(open_cost));
    }
    if key != Key::SqlMaxBytes {
        return well_above(everything);
    }
    // Gigabytes would make room for the open costs of tiny files, and give the session's other reads partitions that
    // really are so large. So this stays near the wanted size, and another route lowers the open cost.
    let near_wanted = well_above(total_bytes.div_ceil(scorer.wanted.max(1)));
    let safe = near_wanted.max(tuner.current(key).unwrap_or(0));
    safe.min(well_above(everything))
}

/// A power of two, from twice the size to four times.
fn well_above(size: u64) -> i64 {
    size.clamp(1, 1 << 59).next_power_of_two() as i64 * 2
}

/// Sizes from half the crossing to double: round ones further off with each step, and one in the widest gap left.
fn sizes_near(crossing: i64, step: i64) -> Vec<i64> {
    let unit = 1 << crossing.ilog2().saturating_sub(4);
    // 1/2, 1/4, 3/4, 1/8, …
    let fraction = (step as u64).reverse_bits() as f64 / u64::MAX as f64;
    let mut sizes = vec![
        (crossing / unit - step).saturating_mul(unit),
        (crossing / unit + step).saturating_mul(unit),
    ];
    sizes.retain(|size| (crossing / 2..=crossing.saturating_mul(2)).contains(size));
    sizes.push((crossing as f64 * (0.5 + 1.5 * fraction)) as i64);
    sizes
}
