//! What row groups mean for tuning: each goes whole to one task, whatever the settings.

use std::cmp::Reverse;
use std::ops::Deref;
use std::sync::Arc;

use super::goal::Goal;
use super::tuner::Tuner;
use crate::input::rows::{GroupedFormat, RowGroup, RowIndex};
use crate::spark::files::InputTree;
use crate::spark::plan::{Chunk, InputId, Plan};
use crate::support::text::{MIB, counted, listed, size};

const MOST_NAMED: usize = 3;
/// A group stands in the way of a goal if it is this many times what the goal gives a task.
const TOO_LARGE: f64 = 1.25;

fn groups_of(
    index: &RowIndex,
    input: InputId,
) -> impl Iterator<Item = RowGroup> + Deref<Target = [RowGroup]> {
    index.groups_of(input).unwrap_or_default()
}

/// The row groups that bear on a goal of `wanted` partitions.
///
/// A table's log gives each file's rows, so the footer of a file that fits into one task is seldom needed.
pub fn index_for(tuner: &Tuner, plan: &Plan, goal: Goal, wanted: u64) -> Option<Arc<RowIndex>> {
    let Some(table) = &plan.inputs.table else {
        return tuner.index(plan);
    };
    let logged_rows = |input| table.file(input).rows.unwrap_or(0);
    let all_rows = plan.inputs.files.indices().map(logged_rows);
    let share = share_of_a_task(goal, all_rows.fold(0, u64::saturating_add));
    let index = tuner.index_with(plan, |input| {
        let amount = match goal {
            Goal::Size(_) => plan.inputs.sizes[input],
            Goal::Partitions(_) | Goal::Rows(_) => logged_rows(input),
        };
        // The search tries down to half of the share, and each new footer would mean a new index.
        amount as f64 > share / 2.0
    })?;
    if count(plan, &index) >= wanted {
        return Some(index);
    }
    tuner.index_with(plan, |_| true)
}

/// In bytes for a size, and otherwise in rows.
fn share_of_a_task(goal: Goal, total_rows: u64) -> f64 {
    match goal {
        Goal::Partitions(count) => total_rows as f64 / count as f64,
        Goal::Size(amount) | Goal::Rows(amount) => amount as f64,
    }
}

/// The most tasks that can get rows. A table's file whose footer was not needed counts as one group.
pub fn count(plan: &Plan, index: &RowIndex) -> u64 {
    let in_file = |input| match &plan.inputs.table {
        Some(table) if !index.was_opened(input) => usize::from(table.file(input).rows > Some(0)),
        _ => groups_of(index, input)
            .filter(|group| group.rows > 0)
            .count(),
    };
    plan.inputs.sizes.indices().map(in_file).sum::<usize>() as u64
}

pub fn is_one_group(plan: &Plan, index: &RowIndex, partition: usize) -> bool {
    let chunks = plan.chunks(partition);
    let groups = chunks.flat_map(|chunk| index.groups_in(chunk).unwrap_or_default());
    groups.filter(|group| group.rows > 0).take(2).count() == 1
}

/// The bytes that each task really reads, which are those of its groups and not those of its chunks.
pub fn bytes_read(plan: &Plan, index: &RowIndex) -> Vec<u64> {
    if !plan.cuts_any_file() {
        return plan.sizes().to_vec();
    }
    let of_partition = |partition| {
        let chunks = plan.chunks(partition);
        chunks.map(|chunk| bytes_read_for(plan, index, chunk)).sum()
    };
    (0..plan.partition_count()).map(of_partition).collect()
}

/// The header goes with the first group and the footer with the last, so that a file counts the same, cut or whole.
fn bytes_read_for(plan: &Plan, index: &RowIndex, chunk: Chunk) -> u64 {
    let file_size = plan.inputs.sizes[chunk.input];
    if plan.is_whole_file(chunk) {
        return file_size;
    }
    let groups = groups_of(index, chunk.input);
    let boundary = |offset: u64| match groups
        .partition_point(|group| index.format.deciding_byte(group) < offset)
    {
        0 => 0,
        next if next == groups.len() => file_size,
        next => groups[next].start.min(file_size),
    };
    boundary(chunk.offset + chunk.length).saturating_sub(boundary(chunk.offset))
}

/// A file's largest group.
#[derive(Clone, Debug)]
pub struct LargeGroup {
    pub path: String,
    pub size: u64,
    pub rows: u64,
}

/// The files whose groups put a goal out of reach.
#[derive(Clone, Debug)]
pub struct LargeGroups {
    /// The few largest, in falling order.
    pub largest: Vec<LargeGroup>,
    /// How many more files there are.
    pub others: usize,
    format: GroupedFormat,
    size_key: Option<&'static str>,
    /// A size of group with which the goal could be met.
    fitting_size: u64,
}

impl LargeGroups {
    pub(super) fn find(
        tree: &InputTree,
        plan: &Plan,
        index: &RowIndex,
        goal: Goal,
        total_rows: u64,
    ) -> Option<Self> {
        let share = share_of_a_task(goal, total_rows);
        let amount = |group: &RowGroup| match goal {
            Goal::Size(_) => group.length,
            Goal::Partitions(_) | Goal::Rows(_) => group.rows,
        };
        let mut found = vec![];
        for input in plan.inputs.sizes.indices() {
            let groups = groups_of(index, input);
            if let Some(group) = groups.max_by_key(|group| amount(group))
                && amount(&group) as f64 > share * TOO_LARGE
            {
                found.push((input, group));
            }
        }
        found.sort_by_key(|(_, group)| Reverse(amount(group)));

        let &(_, worst) = found.first()?;
        let fitting_size = match goal {
            Goal::Size(bytes) => bytes,
            _ => 1 << ((worst.length as f64 * share / worst.rows as f64) as u64 | 1).ilog2(),
        };
        let describe = |&(input, group): &(InputId, RowGroup)| LargeGroup {
            path: tree.short_path(plan.inputs.files[input]),
            size: group.length,
            rows: group.rows,
        };
        Some(Self {
            largest: found.iter().take(MOST_NAMED).map(describe).collect(),
            others: found.len().saturating_sub(MOST_NAMED),
            format: index.format,
            size_key: plan.reader.spec().group_size.map(|setting| setting.key),
            fitting_size,
        })
    }

    pub(super) fn sentence(&self) -> String {
        let name = |group: &LargeGroup| {
            let rows = counted(group.rows, "row");
            format!("{} ({rows} in {})", group.path, size(group.size))
        };
        let names: Vec<String> = self.largest.iter().map(name).collect();
        let files = if names.len() + self.others == 1 {
            "file"
        } else {
            "files"
        };
        let group = self.format.group_name();
        // Groups below a mebibyte cost more than they gain.
        let bytes = self.fitting_size;
        let how = match self.size_key {
            Some(key) if bytes >= MIB => format!("{key}={bytes}"),
            _ => format!("smaller {group}s"),
        };
        format!(
            "No setting splits a {group}, and one is too large in {}. \
             Rewrite the {files} with {how}, or repartition after reading.",
            listed(names, self.others as u64)
        )
    }
}
