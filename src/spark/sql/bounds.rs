//! Holds a test of one column against what is known of that column in some rows.
//!
//! This is the one evaluator. A folder's key, a partition's value, a manifest's range and a file's statistics each
//! implement [`Bounds`], and override only what their format does differently.

use std::cmp::Ordering;

use super::expression::Comparison;
use super::value::{Value, ValueRef};

/// Whether any of the rows can pass a test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Match {
    Possible,
    RuledOut,
    /// A statistic that the test needs is missing. The rows can match, and a format may do more about it.
    LacksStatistics,
}

impl Match {
    pub fn of(can_match: bool) -> Self {
        if can_match {
            Self::Possible
        } else {
            Self::RuledOut
        }
    }

    pub fn can_match(self) -> bool {
        match self {
            Self::Possible | Self::LacksStatistics => true,
            Self::RuledOut => false,
        }
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::LacksStatistics, _) | (_, Self::LacksStatistics) => Self::LacksStatistics,
            _ => Self::of(self.can_match() && other.can_match()),
        }
    }

    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::LacksStatistics, _) | (_, Self::LacksStatistics) => Self::LacksStatistics,
            _ => Self::of(self.can_match() || other.can_match()),
        }
    }
}

/// The least or the greatest value of a column.
#[derive(Clone, Copy)]
pub enum Bound<'a> {
    At(ValueRef<'a>),
    /// There is none, and so every test of it has this verdict.
    Absent(Match),
}

impl Bound<'_> {
    /// `test` gives `None` for a value of another type, which rules nothing out.
    fn judge(self, test: impl FnOnce(ValueRef) -> Option<bool>) -> Match {
        match self {
            Self::At(value) => test(value).map_or(Match::LacksStatistics, Match::of),
            Self::Absent(verdict) => verdict,
        }
    }

    fn judge_text(self, test: impl FnOnce(&str) -> bool) -> Match {
        self.judge(|bound| match bound {
            Value::String(string) => Some(test(string)),
            _ => None,
        })
    }
}

/// What is known of one column in some rows.
pub trait Bounds: Sized {
    fn has_null(&self) -> Match;

    /// Whether any row is not null.
    fn has_value(&self) -> Match;

    fn lower(&self) -> Bound<'_>;

    fn upper(&self) -> Bound<'_>;

    /// The order in which the bounds are the least and the greatest.
    fn order(one: ValueRef, other: ValueRef) -> Option<Ordering> {
        one.compare(&other)
    }

    /// For `IN`. The values are in rising order.
    fn has_one_of(&self, values: &[Value]) -> Match {
        let overlaps = |value| overlaps(self, value, value).can_match();
        Match::of(values.iter().any(overlaps))
    }

    /// For `<>` and `NOT IN`.
    fn has_other_than(&self, values: &[Value]) -> Match {
        let differs = |value| {
            let below = compares(self, Comparison::Less, value);
            below.or(compares(self, Comparison::Greater, value))
        };
        let verdicts = values.iter().map(differs);
        verdicts.fold(Match::Possible, Match::and)
    }

    /// For `LIKE 'prefix%'`.
    fn has_prefix(&self, prefix: &str) -> Match {
        starts_within(self, prefix)
    }

    /// For `NOT LIKE 'prefix%'`.
    fn has_other_prefix(&self, prefix: &str) -> Match {
        let starts_otherwise = |bound: Bound| bound.judge_text(|text| !text.starts_with(prefix));
        starts_otherwise(self.lower()).or(starts_otherwise(self.upper()))
    }
}

/// Whether a value between the bounds compares so with `value`.
pub fn compares<B: Bounds>(bounds: &B, comparison: Comparison, value: &Value) -> Match {
    let bound = match comparison {
        Comparison::Equal => return overlaps(bounds, value, value),
        Comparison::NotEqual => return bounds.has_other_than(std::slice::from_ref(value)),
        Comparison::Less | Comparison::LessOrEqual => bounds.lower(),
        Comparison::Greater | Comparison::GreaterOrEqual => bounds.upper(),
    };
    bound.judge(|bound| Some(comparison.holds(B::order(bound, value.borrowed())?)))
}

/// Whether the bounds meet the range from `least` to `greatest`.
pub fn overlaps(bounds: &impl Bounds, least: &Value, greatest: &Value) -> Match {
    let starts_early_enough = compares(bounds, Comparison::LessOrEqual, greatest);
    starts_early_enough.and(compares(bounds, Comparison::GreaterOrEqual, least))
}

/// Whether the prefix lies between the bounds, once they are cut to its length.
pub fn starts_within(bounds: &impl Bounds, prefix: &str) -> Match {
    let lower = bounds.lower();
    let by_lower = lower.judge_text(|text| text <= prefix || text.starts_with(prefix));
    by_lower.and(bounds.upper().judge_text(|text| text >= prefix))
}

/// One value that all the rows share, as a folder's key is. By SQL's logic a null passes only `IS NULL`.
impl Bounds for ValueRef<'_> {
    fn has_null(&self) -> Match {
        Match::of(self.is_null())
    }

    fn has_value(&self) -> Match {
        Match::of(!self.is_null())
    }

    fn lower(&self) -> Bound<'_> {
        match *self {
            Value::Null => Bound::Absent(Match::RuledOut),
            value => Bound::At(value),
        }
    }

    fn upper(&self) -> Bound<'_> {
        self.lower()
    }

    fn has_one_of(&self, values: &[Value]) -> Match {
        let order = |value: &Value| value.borrowed().compare(self).unwrap_or(Ordering::Less);
        Match::of(values.binary_search_by(order).is_ok())
    }

    fn has_other_than(&self, values: &[Value]) -> Match {
        Match::of(!self.is_null() && !self.has_one_of(values).can_match())
    }
}
