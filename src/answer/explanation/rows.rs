//! What is said of a plan's rows, and of how evenly its tasks share the work.

use super::figures::{size_range, skew};
use crate::input::rows::{FileRows, PlanRows, RowCount, RowIndex, RowsUnknown};
use crate::spark::plan::{Plan, Stats};
use crate::support::text::{counted, grouped};

/// The best measure that there is of how evenly a plan's tasks share the work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evenness {
    ByRows(Stats),
    ByBytes(Stats),
    /// Parquet or ORC files are split and their rows are unknown. A row group goes whole to one chunk, so chunks of
    /// equal size can hold all of the rows or none.
    Unknown,
}

impl Evenness {
    /// `sizes` is the spread of the plan's bytes.
    pub fn of(plan: &Plan, sizes: Stats, rows: Option<&PlanRows>) -> Self {
        if let Some(stats) = rows.and_then(|rows| rows.stats) {
            Self::ByRows(stats)
        } else if plan.cuts_across_row_groups() {
            Self::Unknown
        } else {
            Self::ByBytes(sizes)
        }
    }

    /// For a table: `2.5×`, or `unknown`.
    pub fn cell(self) -> String {
        match self {
            Self::ByRows(stats) | Self::ByBytes(stats) => skew(&stats),
            Self::Unknown => "unknown".to_owned(),
        }
    }

    /// `skew 2.5× by rows`, `skew 1.0×` or `skew unknown`.
    pub fn phrase(self) -> String {
        match self {
            Self::ByRows(_) => format!("skew {} by rows", self.cell()),
            Self::ByBytes(_) | Self::Unknown => format!("skew {}", self.cell()),
        }
    }
}

/// The partitions' sizes, and the skew unless it is by rows, which [`row_spread`] gives.
pub fn size_spread(sizes: &Stats, evenness: Evenness) -> String {
    match evenness {
        Evenness::ByRows(_) => size_range(sizes),
        Evenness::ByBytes(_) | Evenness::Unknown => {
            format!("{} · {}", size_range(sizes), evenness.phrase())
        }
    }
}

/// `min 0 · median 40 · max 100 rows · skew 2.5× by rows`. `None` unless every partition's rows are known.
pub fn row_spread(rows: &PlanRows) -> Option<String> {
    let stats = rows.stats?;
    let before_filter = if rows.is_upper_bound {
        ", before the filter"
    } else if rows
        .by_partition
        .iter()
        .flatten()
        .any(|count| count.exact().is_none())
    {
        ", at most: the log does not say where deleted rows lie"
    } else {
        ""
    };
    Some(format!(
        "min {} · median {} · max {} · {}{before_filter}",
        grouped(stats.min),
        grouped(stats.median),
        counted(stats.max, "row"),
        Evenness::ByRows(stats).phrase()
    ))
}

/// `1,200 rows`, `900 to 1,200 rows` or `at most 1,200 rows`.
pub fn row_count(count: RowCount, is_upper_bound: bool) -> String {
    let most = counted(count.most, "row");
    if is_upper_bound && count.most > 0 {
        format!("at most {most}")
    } else if count.least < count.most {
        format!("{} to {most}", grouped(count.least))
    } else {
        most
    }
}

/// `1,200 rows · 7 of 11 tasks empty`.
pub fn row_totals(rows: &PlanRows) -> String {
    let tasks = rows.by_partition.len();
    let of_all = |part: usize| {
        format!(
            "{} of {}",
            grouped(part as u64),
            counted(tasks as u64, "task")
        )
    };
    let total = row_count(rows.total, rows.is_upper_bound);
    let mut parts = vec![];
    if rows.unknown == 0 {
        parts.push(total);
    } else if rows.unknown < tasks {
        parts.push(format!("{total} in {}", of_all(tasks - rows.unknown)));
    } else {
        parts.push("rows unknown".to_owned());
    }
    if rows.empty > 0 {
        let may_be_more = rows.is_upper_bound || rows.unknown > 0;
        let at_least = if may_be_more { "at least " } else { "" };
        parts.push(format!("{at_least}{} empty", of_all(rows.empty)));
    }
    parts.join(" · ")
}

/// A clause that completes "Rows are unknown:". `None` where every partition's are known.
pub fn why_rows_are_unknown(
    rows: Result<&PlanRows, &RowsUnknown>,
    index: Option<&RowIndex>,
) -> Option<String> {
    match rows {
        Err(why) => return Some(why.to_string()),
        Ok(rows) if rows.unknown == 0 => return None,
        Ok(_) => {}
    }
    let Some(index) = index else {
        return Some("compressed files are not unpacked".to_owned());
    };
    let first = index.file(*index.without_groups.first()?);
    let reason = match first {
        FileRows::Hidden(reason) | FileRows::Damaged(reason) => reason.to_owned(),
        FileRows::Unreadable(error) => error,
        FileRows::Obstructed(obstacle) => obstacle.to_string(),
        FileRows::Groups(_) | FileRows::NotOpened => return None,
    };
    Some(match index.without_groups.len() {
        1 => format!("1 file does not show them, since {reason}"),
        files => format!(
            "{} files do not show them, the first since {reason}",
            grouped(files as u64)
        ),
    })
}
