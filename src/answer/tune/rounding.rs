//! Makes advice easy to read: no change that gains nothing, and each value the smallest round one that will do.

use super::bisect::Bracket;
use super::goal::Goal;
use super::score::Score;
use super::scorer::{Candidate, Scorer};
use super::tuner::Change;
use crate::spark::plan::Trace;
use crate::spark::settings::{Key, Unit};

pub fn simplify(scorer: &mut Scorer, found: Candidate) -> Vec<Change> {
    let mut rounding = Rounding {
        scorer,
        changes: found.changes.clone(),
        best: found.score,
    };
    for change in found.changes {
        rounding.drop_if_idle(change.key);
    }
    // The last change is the one that was searched, and so the one with an odd value.
    for change in rounding.changes.clone().into_iter().rev() {
        // A neutral value stands for "not set". Rounding it down would turn it into a limit.
        if change.value > 0 && Some(change.value) != change.key.spec().neutral_value {
            let value = rounding.smallest_round_value(change);
            rounding.changes = rounding.changes_with(change.key, value);
        }
    }
    rounding.scorer.tuner.real_changes(&rounding.changes)
}

struct Rounding<'a, 'b> {
    scorer: &'a mut Scorer<'b>,
    changes: Vec<Change>,
    /// What the search found. No step here may be clearly worse.
    best: Score,
}

impl Rounding<'_, '_> {
    fn drop_if_idle(&mut self, key: Key) {
        let mut others = self.changes.clone();
        others.retain(|change| change.key != key);
        if self.score_if_good(&others).is_some() {
            self.changes = others;
        }
    }

    fn smallest_round_value(&mut self, Change { key, value }: Change) -> i64 {
        let roundest = Precision::roundest(key);
        let mut precision = roundest;
        let rounded = loop {
            if let Some(rounded) = self.smallest_with(precision, key, value) {
                break rounded;
            }
            if precision.round_down(value) == value {
                // Only a cancelled trial fails at the value that the search found.
                return value;
            }
            precision.digits += 1;
        };
        // The user's own figure needs no rounding.
        let asked = match (self.scorer.goal, key.spec().unit) {
            (Goal::Partitions(figure), Unit::Count) | (Goal::Size(figure), Unit::Size) => {
                figure as i64
            }
            _ => return rounded,
        };
        // Far below the value, a trial could be millions of chunks.
        let is_better =
            (rounded / 2..rounded).contains(&asked) || (precision != roundest && asked >= rounded);
        if is_better && self.try_value(key, asked).is_some() {
            return asked;
        }
        rounded
    }

    /// Rounds the value either way, and then lowers it for as long as the plan is no worse.
    fn smallest_with(&mut self, precision: Precision, key: Key, value: i64) -> Option<i64> {
        for rounded in [precision.round_down(value), precision.round_up(value)] {
            let Some(score) = self.try_value(key, rounded) else {
                continue;
            };
            if self.gives_each_row_group_a_bin(&score) {
                return Some(rounded);
            }
            let mut is_no_worse = |lower| {
                let lower = self.try_value(key, precision.round_down(lower));
                lower.is_some_and(|lower| lower.rank(&score).is_le())
            };
            // Mostly the next lower value is worse already, which saves the bisection.
            if rounded <= 1 || !is_no_worse(rounded - 1) {
                return Some(rounded);
            }
            let bracket = Bracket {
                before: 0,
                past: rounded,
            };
            let smallest = bracket.first_past(is_no_worse);
            return Some(precision.round_down(smallest));
        }
        None
    }

    /// Then any smaller size gives the same plan, and a size of one byte is no advice to put in a table.
    fn gives_each_row_group_a_bin(&self, score: &Score) -> bool {
        let trace = self.scorer.tuner.now.map(|plan| &plan.trace);
        matches!(trace, Ok(Trace::Bins(bins)) if bins.formula.totals.most == score.stats.count as u64)
    }

    fn try_value(&mut self, key: Key, value: i64) -> Option<Score> {
        if !key.spec().range.contains(&value) {
            return None;
        }
        self.score_if_good(&self.changes_with(key, value))
    }

    fn score_if_good(&mut self, changes: &[Change]) -> Option<Score> {
        let score = self.scorer.score(changes)?;
        (!self.best.is_clearly_better_than(&score)).then_some(score)
    }

    fn changes_with(&self, key: Key, value: i64) -> Vec<Change> {
        let mut changes = self.changes.clone();
        for change in &mut changes {
            if change.key == key {
                change.value = value;
            }
        }
        changes
    }
}

/// How many leading digits a round number may have.
#[derive(Clone, Copy, PartialEq)]
struct Precision {
    base: i64,
    digits: u32,
}

impl Precision {
    /// Powers of two for a size, and numbers such as 48 or 1,200 for a count.
    fn roundest(key: Key) -> Self {
        if key.spec().unit == Unit::Size {
            Self { base: 2, digits: 1 }
        } else {
            Self {
                base: 10,
                digits: 2,
            }
        }
    }

    /// The distance between the round numbers around a positive value.
    fn step_at(self, value: i64) -> i64 {
        let length = value.ilog(self.base) + 1;
        self.base.pow(length.saturating_sub(self.digits))
    }

    fn round_down(self, value: i64) -> i64 {
        value - value % self.step_at(value)
    }

    fn round_up(self, value: i64) -> i64 {
        let step = self.step_at(value);
        (value + step - 1) / step * step
    }
}
