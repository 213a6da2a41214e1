//! Tasks that get no rows, or far more than the others, and the row groups that are to blame.

use super::counted_plan::CountedPlan;
use super::file_set::{FileSet, Wording};
use super::finding::{Finding, FindingKind, Severity};
use super::imbalance::WELL_ABOVE;
use super::notable_files::LARGE_FILE;
use super::notable_footers::{MANY_ROWS, NotableFooters};
use crate::input::rows::{GroupedFormat, PlanRows, RowIndex, RowsUnknown};
use crate::spark::files::InputTree;
use crate::spark::plan::{Chunk, Plan};
use crate::support::text::{MIB, counted, grouped, listed, size};

const MOST_NAMED_TASKS: usize = 3;
/// Empty tasks are routine while they hold less than one byte in so many: a file's last chunk is often just its footer.
const ONE_IN: u64 = 4;
/// A task is far above the others from this many times the median.
const MANY_MEDIANS: f64 = 3.0;
/// A task with fewer rows ends too soon to delay a job.
const FEWEST_ROWS_TO_LAG: u64 = 100_000;
/// Smaller row groups cost more in footers and compression than they gain.
const SMALLEST_ADVISED_GROUP: u64 = MIB;
const LONG_LINE: u64 = MIB;

pub(super) fn find(
    tree: &InputTree,
    counted_plan: CountedPlan,
    footers: Option<&NotableFooters>,
) -> Vec<Finding> {
    let mut findings = vec![];
    findings.extend(split_without_rows(counted_plan, footers));
    let plan = counted_plan.plan;
    if let Ok(rows) = counted_plan.rows {
        findings.extend(empty_tasks(tree, plan, rows, counted_plan.row_index));
        findings.extend(skew(tree, plan, rows, counted_plan.row_index));
    }
    if let Some(footers) = footers {
        findings.extend(groups_too_large(tree, plan, footers));
    }
    findings
}

/// Parquet or ORC files are split, and their row groups are unknown.
fn split_without_rows(
    counted_plan: CountedPlan,
    footers: Option<&NotableFooters>,
) -> Option<Finding> {
    let plan = counted_plan.plan;
    if !plan.cuts_across_row_groups() {
        return None;
    }
    let why = match counted_plan.rows {
        Err(RowsUnknown::NotYet) => return None,
        Err(unknown) => unknown.to_string(),
        Ok(_) if footers?.largest_uncounted > plan.size_limit()? => {
            "splitscope could not read the footer of a file that is split".to_owned()
        }
        Ok(_) => return None,
    };
    let group = GroupedFormat::of(plan.reader)?.group_name();
    let message = format!(
        "Rows are unknown: {why}. Spark splits these files by bytes, but one task reads a whole {group}, \
         so partitions of equal size can be uneven or without rows."
    );
    let kind = FindingKind::CutBelowRowGroup;
    Some(Finding::new(kind, Severity::Info, message))
}

fn empty_tasks(
    tree: &InputTree,
    plan: &Plan,
    rows: &PlanRows,
    index: Option<&RowIndex>,
) -> Option<Finding> {
    let first_few = MOST_NAMED_TASKS.min(rows.empty);
    let named: Vec<usize> = empty_partitions(rows).take(first_few).collect();
    let chunk = plan.chunks(*named.first()?).next()?;
    let file = plan.file(chunk);
    let file_name = tree.short_path(file);

    let mut severity = Severity::Info;
    let cause = if index.is_some_and(|index| index.groups_in(chunk).is_none()) {
        format!("Spark skips {file_name}.")
    } else if plan.is_whole_file(chunk) {
        format!("{file_name} has none.")
    } else {
        let format = GroupedFormat::of(plan.reader);
        let unit = format.map_or("line", GroupedFormat::group_name);
        let mut cause = format!(
            "One task reads a whole {unit}, and P{}'s chunk of {file_name} gets none.",
            named[0]
        );
        if has_heavy_tasks(plan, rows)
            && bytes_in_empty_tasks(plan, rows) >= plan.inputs.bytes / ONE_IN
        {
            severity = Severity::Warning;
            cause.push_str(" Smaller chunks only add empty tasks.");
            if format.is_none() {
                cause.push_str(" Write the data in shorter lines, with one record on each.");
            }
        }
        cause
    };
    let may_be_more = rows.unknown > 0 || rows.is_upper_bound;
    let message = format!(
        "{}{} of {} {} no rows: {}. {cause}",
        if may_be_more { "At least " } else { "" },
        grouped(rows.empty as u64),
        counted(plan.partition_count() as u64, "task"),
        if rows.empty == 1 { "gets" } else { "get" },
        task_names(&named, rows.empty)
    );
    Some(Finding::new(FindingKind::EmptyTasks, severity, message).at(tree.full_path(file)))
}

fn empty_partitions(rows: &PlanRows) -> impl Iterator<Item = usize> {
    let counts = rows.by_partition.iter().enumerate();
    let empty = counts.filter(|(_, count)| count.is_some_and(|count| count.most == 0));
    empty.map(|(partition, _)| partition)
}

fn bytes_in_empty_tasks(plan: &Plan, rows: &PlanRows) -> u64 {
    let sizes = plan.sizes();
    empty_partitions(rows)
        .map(|partition| sizes[partition])
        .sum()
}

/// Whether the tasks that have rows have enough work to be worth sharing.
fn has_heavy_tasks(plan: &Plan, rows: &PlanRows) -> bool {
    let bytes = plan.inputs.bytes;
    if GroupedFormat::of(plan.reader).is_none() {
        return rows.unknown == 0 && bytes / rows.total.most.max(1) >= LONG_LINE;
    }
    let busy_tasks = (plan.partition_count() - rows.empty).max(1) as u64;
    bytes / busy_tasks >= LARGE_FILE || rows.total.most / busy_tasks >= MANY_ROWS
}

/// `P1`, `P1 and P4`, or `P1, P4, P5 and 7 more`.
fn task_names(first_few: &[usize], count: usize) -> String {
    let names = first_few.iter().map(|task| format!("P{task}"));
    listed(names.collect(), (count - first_few.len()) as u64)
}

/// Where most tasks are empty there is no median to compare with, and [`empty_tasks`] tells of it.
fn skew(
    tree: &InputTree,
    plan: &Plan,
    rows: &PlanRows,
    index: Option<&RowIndex>,
) -> Option<Finding> {
    let stats = rows.stats.filter(|stats| stats.median > 0)?;
    if stats.max < FEWEST_ROWS_TO_LAG || plan.all_kept_whole().is_some() {
        return None;
    }
    if stats.skew < MANY_MEDIANS {
        return None;
    }
    let mut counts = rows.by_partition.iter().flatten().map(|count| count.most);
    let partition = counts.position(|count| count == stats.max)?;
    let file = plan.file(fullest_chunk(plan, partition, index)?);
    let remedy = match index {
        Some(index) if has_group_of_half(plan, partition, index, stats.max) => format!(
            "One {} holds most of them, and no setting can split it, so repartition after reading.",
            index.format.group_name()
        ),
        _ => {
            "`splitscope tune` looks for a setting that spreads them, or repartition after reading."
                .to_owned()
        }
    };
    let message = format!(
        "P{partition}, which reads {}, gets {}{}: {:.1} times the median of the tasks with rows ({}). {remedy}",
        tree.short_path(file),
        counted(stats.max, "row"),
        if rows.is_upper_bound {
            " before the filter"
        } else {
            ""
        },
        stats.skew,
        grouped(stats.median)
    );
    Some(Finding::new(FindingKind::RowSkew, Severity::Warning, message).at(tree.full_path(file)))
}

/// The chunk with the most rows, or where only the partition's rows are known, the longest.
fn fullest_chunk(plan: &Plan, partition: usize, index: Option<&RowIndex>) -> Option<Chunk> {
    let chunks = plan.chunks(partition);
    match index {
        Some(index) => chunks.max_by_key(|&chunk| index.rows_in(chunk)),
        None => chunks.max_by_key(|chunk| chunk.length),
    }
}

/// Whether one group holds more than half of a partition's rows.
fn has_group_of_half(plan: &Plan, partition: usize, index: &RowIndex, rows: u64) -> bool {
    let chunks = plan.chunks(partition);
    let mut groups = chunks.filter_map(|chunk| index.groups_in(chunk)).flatten();
    groups.any(|group| group.rows > rows / 2)
}

fn groups_too_large(tree: &InputTree, plan: &Plan, footers: &NotableFooters) -> Option<Finding> {
    let format = GroupedFormat::of(plan.reader)?;
    let setting = plan.reader.spec().group_size?;
    let (write_option, rewrite) = (setting.key, setting.how_to_rewrite);
    let limit = plan.size_limit()?;
    let wanted_length = limit.max(SMALLEST_ADVISED_GROUP);
    let largest = footers.heavy_groups.first()?;
    let mut files = FileSet::default();
    for group in &footers.heavy_groups {
        if group.length as f64 <= WELL_ABOVE * wanted_length as f64 {
            break;
        }
        files.add(tree, group.file);
    }
    let round_length: u64 = 1 << wanted_length.ilog2();
    let wording = Wording {
        kind: FindingKind::RowGroupTooLarge,
        severity: Severity::Warning,
        what_happens: &format!(
            "{} a {} that no setting can split into chunks of {}: one task reads {} {} ({}). \
             Repartition after reading to spread the rows.",
            files.word("has", "each have"),
            format.group_name(),
            size(limit),
            files.word("the whole of it,", "the largest, of"),
            size(largest.length),
            counted(largest.rows, "row")
        ),
        // Both options take a plain number of bytes.
        remedy: &format!(
            "Or {rewrite} {write_option}={round_length} ({}).",
            size(round_length)
        ),
    };
    files.finding(tree, &wording)
}
