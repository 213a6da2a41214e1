//! Holds one test against a file's statistics, a manifest's range of partition values, or one partition value.

use std::cmp::Ordering;

use crate::filter::Comparison;
use crate::listing::table_log::iceberg::{ColumnRange, Datum, PartitionRange, Share};
use crate::plan::select::table::optimiser::{Literal, Requirement};

/// A longer list is not held against bounds.
const MAX_IN_LIST: usize = 200;

/// Mirrors `InclusiveMetricsEvaluator`.
pub fn range_can_meet(range: ColumnRange, requirement: &Requirement) -> bool {
    match requirement {
        Requirement::IsNull => range.nulls != Share::None,
        Requirement::IsNotNull => range.nulls != Share::All,
        Requirement::Compare(Comparison::NotEqual, value) => {
            !holds_only_one_of(range, std::slice::from_ref(value))
        }
        Requirement::NotIn(values) => !holds_only_one_of(range, values),
        Requirement::NotStartsWith(prefix) => {
            let starts = |bound: Option<&str>| bound.is_some_and(|bound| bound.starts_with(prefix));
            !(range.nulls == Share::None && starts(range.lower) && starts(range.upper))
        }
        _ if range.nulls == Share::All || range.nans == Share::All => false,
        Requirement::Compare(comparison, value) => {
            Bounds::of(range, value).allow(*comparison, value)
        }
        Requirement::In(values) => {
            let bounds = Bounds::of(range, &values[0]);
            let is_inside = |value| bounds.allow(Comparison::Equal, value);
            values.len() > MAX_IN_LIST || bounds.lower.is_none() || values.iter().any(is_inside)
        }
        Requirement::StartsWith(prefix) => {
            let start_against_prefix = |bound: &str| {
                let length = bound.len().min(prefix.len());
                bound.as_bytes()[..length].cmp(prefix.as_bytes())
            };
            range.lower.is_none_or(|lower| {
                start_against_prefix(lower).is_le()
                    && range
                        .upper
                        .is_none_or(|upper| start_against_prefix(upper).is_ge())
            })
        }
    }
}

struct Bounds<'a> {
    lower: Option<Datum<'a>>,
    upper: Option<Datum<'a>>,
}

impl<'a> Bounds<'a> {
    /// `like` is any value of the column's type.
    fn of(range: ColumnRange<'a>, like: &Literal) -> Self {
        let parse = |text| like.kind().parse(text);
        // ORC can give NaN for the bounds of a file that also holds numbers.
        let is_reliable = |bound: &Datum| !matches!(bound, Datum::Float(number) if number.is_nan());
        Self {
            lower: range.lower.and_then(parse).filter(is_reliable),
            upper: range.upper.and_then(parse),
        }
    }

    fn allow(&self, comparison: Comparison, value: &Literal) -> bool {
        let allows = |bound: Option<Datum>, comparison: Comparison| {
            let ordering = bound.and_then(|bound| bound.compare(value.datum()));
            ordering.is_none_or(|ordering| comparison.holds(ordering))
        };
        match comparison {
            Comparison::Less | Comparison::LessOrEqual => allows(self.lower, comparison),
            Comparison::Greater | Comparison::GreaterOrEqual => allows(self.upper, comparison),
            Comparison::Equal => {
                allows(self.lower, Comparison::LessOrEqual)
                    && allows(self.upper, Comparison::GreaterOrEqual)
            }
            Comparison::NotEqual => true,
        }
    }
}

/// Mirrors `InclusiveEvalVisitor.uniqueValue`.
fn holds_only_one_of(range: ColumnRange, values: &[Literal]) -> bool {
    let can_hold_nan = matches!(values[0], Literal::Float(_)) && range.nans != Share::None;
    range.nulls == Share::None
        && !can_hold_nan
        && range.lower == range.upper
        && range.lower.is_some_and(|only| is_among(only, values))
}

fn is_among(text: &str, values: &[Literal]) -> bool {
    let Some(datum) = values[0].kind().parse(text) else {
        return false;
    };
    let against = |value: &Literal| value.datum().compare(datum).unwrap_or(Ordering::Less);
    values.binary_search_by(against).is_ok()
}

/// Mirrors `ManifestEvaluator`. Its bounds are missing only where every value is null or NaN.
pub fn partition_range_can_meet(range: &PartitionRange, requirement: &Requirement) -> bool {
    let has_no_bounds = range.lower.is_none();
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
    let range = ColumnRange {
        nulls,
        nans,
        lower: range.lower.as_deref(),
        upper: range.upper.as_deref(),
    };
    range_can_meet(range, requirement)
}

/// Mirrors `Evaluator`, to which null is a value below all others.
pub fn value_meets(value: Option<&str>, requirement: &Requirement) -> bool {
    let is_in = |values| value.is_some_and(|value| is_among(value, values));
    let starts = |prefix| value.is_some_and(|value| value.starts_with(prefix));
    match requirement {
        Requirement::IsNull => value.is_none(),
        Requirement::IsNotNull => value.is_some(),
        Requirement::Compare(comparison, other) => {
            let datum = value.and_then(|value| other.kind().parse(value));
            let ordering = datum.and_then(|datum| datum.compare(other.datum()));
            comparison.holds(ordering.unwrap_or(Ordering::Less))
        }
        Requirement::In(values) => is_in(values),
        Requirement::NotIn(values) => !is_in(values),
        Requirement::StartsWith(prefix) => starts(prefix),
        Requirement::NotStartsWith(prefix) => !starts(prefix),
    }
}
