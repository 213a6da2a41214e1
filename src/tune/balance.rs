//! What is known of how a plan's work is spread over its tasks.

use crate::contents::PlanRows;
use crate::plan::{Plan, Stats};

/// Empty tasks are worth having only if they make the largest task smaller by this share.
const GAIN_WORTH_EMPTY_TASKS: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Balance {
    Rows(TaskRows),
    /// The rows are not counted, and the sizes are a fair guide to them.
    Bytes,
    /// Parquet or ORC files are cut and their row groups are unknown, so the sizes say nothing of the work.
    Unknown,
}

impl Balance {
    pub fn of(plan: &Plan, rows: Option<&PlanRows>) -> Self {
        match rows.and_then(TaskRows::of) {
            Some(rows) => Self::Rows(rows),
            None if plan.cuts_across_row_groups() => Self::Unknown,
            None => Self::Bytes,
        }
    }

    pub fn rows(self) -> Option<TaskRows> {
        match self {
            Self::Rows(rows) => Some(rows),
            Self::Bytes | Self::Unknown => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TaskRows {
    /// Of the tasks that get rows.
    pub stats: Stats,
    pub empty: usize,
    /// Of all tasks, as `plan` shows them.
    pub all: Stats,
    /// A `where` clause drops some of these rows.
    pub is_upper_bound: bool,
}

impl TaskRows {
    /// `None` unless every task's rows are known.
    pub fn of(rows: &PlanRows) -> Option<Self> {
        let all = rows.stats?;
        let mut counts = row_counts(rows);
        counts.retain(|&count| count > 0);
        Some(Self {
            stats: Stats::of(&counts),
            empty: rows.empty,
            all,
            is_upper_bound: rows.is_upper_bound,
        })
    }

    /// Whether this plan has more empty tasks than `before`, and neither joins tasks nor shortens the largest.
    pub(super) fn adds_empty_tasks_for_nothing(&self, before: &Self) -> bool {
        let joins_tasks = self.stats.count < before.stats.count;
        let worthwhile = before.stats.max as f64 * (1.0 - GAIN_WORTH_EMPTY_TASKS);
        self.empty > before.empty && !joins_tasks && self.stats.max as f64 >= worthwhile
    }
}

/// By partition, for a plan whose rows are all known.
pub(super) fn row_counts(rows: &PlanRows) -> Vec<u64> {
    let known = rows.by_partition.iter().flatten();
    known.map(|count| count.most).collect()
}
