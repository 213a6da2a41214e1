//! How Iceberg reads a file's metrics, a manifest's range of partition values, and one partition value.

use std::cmp::Ordering;

use crate::input::tables::iceberg::model::{ColumnRange, PartitionRange, Share};
use crate::spark::sql::bounds::{Bound, Match, overlaps, starts_within};
use crate::spark::sql::{Bounds, Value, ValueRef};

/// A longer list is not held against bounds.
const MAX_IN_LIST: usize = 200;

/// Mirrors `InclusiveMetricsEvaluator`. A statistic that is missing only keeps its own test from ruling anything out.
impl Bounds for ColumnRange<'_> {
    fn has_null(&self) -> Match {
        Match::of(self.nulls != Share::None)
    }

    fn has_value(&self) -> Match {
        Match::of(self.nulls != Share::All)
    }

    fn lower(&self) -> Bound<'_> {
        // ORC can give NaN for the bounds of a file that also holds numbers.
        let is_reliable = !self.lower.is_nan();
        bound(self, if is_reliable { self.lower } else { Value::Null })
    }

    fn upper(&self) -> Bound<'_> {
        bound(self, self.upper)
    }

    fn order(one: ValueRef, other: ValueRef) -> Option<Ordering> {
        one.compare_as_java(&other)
    }

    /// Each value is tested, but only where there is a lower bound.
    fn has_one_of(&self, values: &[Value]) -> Match {
        match self.lower() {
            Bound::Absent(verdict) => verdict,
            Bound::At(_) if values.len() > MAX_IN_LIST => Match::Possible,
            Bound::At(_) => {
                let is_inside = |value| overlaps(self, value, value).can_match();
                Match::of(values.iter().any(is_inside))
            }
        }
    }

    /// A null or a NaN counts as another value. Mirrors `InclusiveEvalVisitor.uniqueValue`.
    fn has_other_than(&self, values: &[Value]) -> Match {
        let can_hold_nan = matches!(self.lower, Value::Double(_)) && self.nans != Share::None;
        let has_one_value =
            self.nulls == Share::None && !can_hold_nan && self.lower.is_identical_to(&self.upper);
        Match::of(!(has_one_value && is_among(self.lower, values)))
    }

    fn has_prefix(&self, prefix: &str) -> Match {
        match self.lower() {
            Bound::Absent(verdict) => verdict,
            Bound::At(_) => starts_within(self, prefix),
        }
    }

    /// A null counts as having another prefix.
    fn has_other_prefix(&self, prefix: &str) -> Match {
        let starts = |bound| matches!(bound, ValueRef::String(text) if text.starts_with(prefix));
        Match::of(!(self.nulls == Share::None && starts(self.lower) && starts(self.upper)))
    }
}

fn bound<'a>(range: &ColumnRange, value: ValueRef<'a>) -> Bound<'a> {
    if range.nulls == Share::All || range.nans == Share::All {
        Bound::Absent(Match::RuledOut)
    } else if value.is_null() {
        Bound::Absent(Match::Possible)
    } else {
        Bound::At(value)
    }
}

/// `values` are sorted.
fn is_among(wanted: ValueRef, values: &[Value]) -> bool {
    let against = |value: &Value| {
        let ordering = value.borrowed().compare_as_java(&wanted);
        ordering.unwrap_or(Ordering::Less)
    };
    values.binary_search_by(against).is_ok()
}

/// Mirrors `ManifestEvaluator`. A manifest's bounds are missing only where every value is null or NaN.
pub fn manifest_bounds(range: &PartitionRange) -> ColumnRange<'_> {
    let has_no_bounds = range.lower.is_null();
    let nulls = if !range.has_null {
        Share::None
    } else if has_no_bounds && range.has_nan != Some(true) {
        Share::All
    } else {
        Share::Some
    };
    let nans = match range.has_nan {
        _ if has_no_bounds => Share::All,
        Some(false) => Share::None,
        _ => Share::Unknown,
    };
    ColumnRange {
        nulls,
        nans,
        lower: range.lower.borrowed(),
        upper: range.upper.borrowed(),
    }
}

/// Mirrors `Evaluator`, to which null is a value below all others.
pub struct PartitionValue<'a>(pub ValueRef<'a>);

impl Bounds for PartitionValue<'_> {
    fn has_null(&self) -> Match {
        self.0.has_null()
    }

    fn has_value(&self) -> Match {
        self.0.has_value()
    }

    fn lower(&self) -> Bound<'_> {
        match self.0 {
            Value::Null => Bound::Absent(Match::Possible),
            value => Bound::At(value),
        }
    }

    fn upper(&self) -> Bound<'_> {
        self.0.upper()
    }

    fn order(one: ValueRef, other: ValueRef) -> Option<Ordering> {
        one.compare_as_java(&other)
    }

    fn has_one_of(&self, values: &[Value]) -> Match {
        Match::of(is_among(self.0, values))
    }

    fn has_other_than(&self, values: &[Value]) -> Match {
        Match::of(!is_among(self.0, values))
    }
}
