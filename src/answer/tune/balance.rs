//! What is known of how a plan's work is spread over its tasks, and why its rows are unknown where they are.

use crate::input::rows::{FileRows, GroupedFormat, PlanRows, RowIndex, RowsUnknown};
use crate::spark::files::InputTree;
use crate::spark::plan::{Plan, Stats};
use crate::spark::settings::Reader;

/// Empty tasks are worth having only if they make the largest task smaller by this share.
const GAIN_WORTH_EMPTY_TASKS: f64 = 0.1;
const COUNT_IN_SPARK: &str = "In Spark, df.groupBy(spark_partition_id()).count() shows them.";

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
        let stats = if rows.empty == 0 {
            all
        } else {
            let mut counts = row_counts(rows);
            counts.retain(|&count| count > 0);
            Stats::of(&counts)
        };
        Some(Self {
            stats,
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

#[derive(Clone, Debug)]
pub struct UnknownRows {
    /// Completes "Rows are unknown:".
    pub cause: String,
    pub remedy: &'static str,
    reader: Reader,
}

impl UnknownRows {
    pub(super) fn of_plan(reader: Reader, why: &RowsUnknown) -> Self {
        let remedy = match why {
            RowsUnknown::NotAskedFor if reader.records().are_columnar() => {
                "Without --no-records, splitscope reads the footers."
            }
            RowsUnknown::NotAskedFor => "--records counts them.",
            RowsUnknown::OnlyListed => {
                "Give a path to the files on this machine, and not a listing."
            }
            _ => COUNT_IN_SPARK,
        };
        Self {
            cause: why.to_string(),
            remedy,
            reader,
        }
    }

    /// Where only some files' rows are unknown. `index` is `None` for lines.
    pub(super) fn of_some_files(tree: &InputTree, plan: &Plan, index: Option<&RowIndex>) -> Self {
        let mut cause = "the lines of compressed files are not counted".to_owned();
        if let Some(index) = index
            && let Some(&input) = index.without_groups.first()
        {
            let path = tree.short_path(plan.inputs.files[input]);
            cause = match index.file(input) {
                FileRows::Hidden(why) | FileRows::Damaged(why) => format!("in {path}, {why}"),
                FileRows::Unreadable(error) => format!("{path} cannot be read ({error})"),
                FileRows::Obstructed(obstacle) => format!("{path} was not read, since {obstacle}"),
                FileRows::Groups(_) | FileRows::NotOpened => format!("{path} does not give them"),
            };
        }
        Self {
            cause,
            remedy: COUNT_IN_SPARK,
            reader: plan.reader,
        }
    }

    /// For a reader of Parquet or ORC whose files are cut, or would have to be.
    pub fn sentence(&self) -> String {
        let group = GroupedFormat::of(self.reader).map_or("row", GroupedFormat::group_name);
        format!(
            "Rows are unknown: {}. A {group} goes whole to one task, so equal chunks need not be equal work, and \
             smaller ones may only add empty tasks. {}",
            self.cause, self.remedy
        )
    }
}
