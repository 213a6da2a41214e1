//! The files that statistics rule out.
//!
//! Mirrors `DataFiltersBuilder.constructDataFilters` and `DataSkippingReader.verifyStatsForFilter`.

use std::cmp::Ordering;

use super::literal::{data_type, parse, value_of};
use crate::filter::{Comparison, DataType, FilterError, SqlRules, Value};
use crate::listing::table_log::delta::{DeltaDetails, FileStatistics};
use crate::plan::select::table::optimiser::{Condition, Requirement};

/// Delta cuts a timestamp's maximum down to this many microseconds, and so adds as many back.
const MILLISECOND: i64 = 1_000;

/// A test of a file's statistics.
pub enum StatisticsTest {
    All(Vec<Self>),
    Any(Vec<Self>),
    One(Subject, Check),
}

#[derive(Clone, Copy)]
pub struct Subject {
    pub column: usize,
    /// Of its statistics, among a file's.
    place: usize,
    data_type: DataType,
}

pub enum Check {
    HasNull,
    HasValue,
    Min(Comparison, Value),
    Max(Comparison, Value),
    /// The prefix lies between the bounds, once they are cut to its length.
    CanStartWith(String),
}

/// What a test is held against.
#[derive(Clone, Copy)]
pub struct FileFacts<'a> {
    pub rows: Option<u64>,
    pub statistics: &'a FileStatistics,
}

impl StatisticsTest {
    /// `None` where Delta cannot use the condition.
    pub fn of(condition: &Condition, details: &DeltaDetails) -> Result<Option<Self>, FilterError> {
        let usable = |parts: &[Condition]| -> Result<Vec<Self>, FilterError> {
            let tests = parts
                .iter()
                .filter_map(|part| Self::of(part, details).transpose());
            tests.collect()
        };
        Ok(match condition {
            Condition::All(parts) => Some(usable(parts)?)
                .filter(|tests| !tests.is_empty())
                .map(Self::All),
            Condition::Any(parts) => Some(usable(parts)?)
                .filter(|tests| tests.len() == parts.len())
                .map(Self::Any),
            Condition::Test(column, requirement) if details.columns[*column].is_indexed => {
                Self::of_column(*column, requirement, details)?
            }
            _ => None,
        })
    }

    fn of_column(
        index: usize,
        requirement: &Requirement,
        details: &DeltaDetails,
    ) -> Result<Option<Self>, FilterError> {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let column = &details.columns[index];
        let place = details
            .statistics_columns
            .iter()
            .position(|&kept| kept == index);
        let place = place.ok_or_else(|| {
            FilterError::Unsupported(format!("{}, whose statistics were not read", column.name))
        })?;
        let data_type = data_type(column);
        let subject = Subject {
            column: index,
            place,
            data_type,
        };
        let one = |check| Self::One(subject, check);
        let min = |comparison, literal| one(Check::Min(comparison, value_of(literal, column)));
        let max = |comparison, literal| one(Check::Max(comparison, value_of(literal, column)));
        let overlap = |least, greatest| {
            Self::All(vec![min(LessOrEqual, greatest), max(GreaterOrEqual, least)])
        };
        let has_bounds =
            data_type.is_number() || data_type.has_date() || data_type == DataType::String;
        Ok(match requirement {
            _ if matches!(&*column.type_name, "array" | "map") => None,
            Requirement::IsNull => Some(one(Check::HasNull)),
            Requirement::IsNotNull => Some(one(Check::HasValue)),
            _ if !has_bounds => None,
            Requirement::Compare(Equal, literal) => Some(overlap(literal, literal)),
            Requirement::Compare(NotEqual, literal) => {
                Some(Self::Any(vec![min(Less, literal), max(Greater, literal)]))
            }
            Requirement::Compare(comparison @ (Less | LessOrEqual), literal) => {
                Some(min(*comparison, literal))
            }
            Requirement::Compare(comparison, literal) => Some(max(*comparison, literal)),
            Requirement::In(list) => list
                .first()
                .zip(list.last())
                .map(|(least, greatest)| overlap(least, greatest)),
            Requirement::StartsWith(prefix) => Some(one(Check::CanStartWith(prefix.clone()))),
            Requirement::NotIn(_) | Requirement::NotStartsWith(_) => None,
        })
    }

    pub fn leaves(&self) -> Vec<(Subject, &Check)> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::leaves).collect(),
            Self::One(subject, check) => vec![(*subject, check)],
        }
    }

    /// Whether a row of the file can pass. `None` if the file lacks a statistic that any part needs.
    pub fn can_pass(&self, file: FileFacts, rules: &SqlRules) -> Option<bool> {
        let (parts, decisive) = match self {
            Self::One(subject, check) => return check.can_pass(*subject, file, rules),
            Self::All(parts) => (parts, false),
            Self::Any(parts) => (parts, true),
        };
        let mut outcome = !decisive;
        for part in parts {
            if part.can_pass(file, rules)? == decisive {
                outcome = decisive;
            }
        }
        Some(outcome)
    }
}

impl Check {
    pub fn can_pass(&self, subject: Subject, file: FileFacts, rules: &SqlRules) -> Option<bool> {
        let statistics = file.statistics.column(subject.place);
        let nulls = statistics.nulls?;
        if matches!(self, Self::HasNull) {
            return Some(nulls > 0);
        }
        let rows = file.rows?;
        let min = || parse(statistics.min.as_deref(), subject.data_type, rules);
        let max = || match parse(statistics.max.as_deref(), subject.data_type, rules) {
            Value::Timestamp(time) => Value::Timestamp(time.saturating_add(MILLISECOND)),
            other => other,
        };
        let by_bounds = match self {
            Self::HasNull | Self::HasValue => return Some(nulls < rows),
            Self::Min(comparison, value) => min()
                .compare(value)
                .map(|ordering| comparison.holds(ordering)),
            Self::Max(comparison, value) => max()
                .compare(value)
                .map(|ordering| comparison.holds(ordering)),
            Self::CanStartWith(prefix) => {
                let start = |bound: &str| -> Ordering {
                    bound
                        .chars()
                        .take(prefix.chars().count())
                        .cmp(prefix.chars())
                };
                let bounds = statistics.min.as_deref().zip(statistics.max.as_deref());
                bounds.map(|(min, max)| start(min).is_le() && start(max).is_ge())
            }
        };
        // A column that is all null needs no bounds.
        by_bounds.or((nulls == rows).then_some(false))
    }
}
