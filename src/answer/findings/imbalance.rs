//! Plans in which one task does all the work, or far more than its share.

use std::cell::LazyCell;

use super::counted_plan::CountedPlan;
use super::file_set::{FileSet, Wording};
use super::finding::{Finding, FindingKind, Severity};
use super::notable_files::ReadFiles;
use crate::input::rows::FileRows;
use crate::spark::files::{FileTotals, InputTree};
use crate::spark::plan::{
    CombineLimit, InputId, KeptWhole, LimitedBy, Plan, ShareLimit, Stats, Trace,
};
use crate::spark::settings::{Key, MaxSizeFrom, Reader, Rule, Settings};
use crate::support::text::{MIB, size};

/// With fewer files and fewer bytes than these, one task is as quick as several.
const MANY_FILES: u64 = 20;
const MANY_BYTES: u64 = 128 * MIB;
/// A file counts as well above a size once it is this many times as large.
pub(super) const WELL_ABOVE: f64 = 1.5;
/// A file of this many median partitions holds the job up, even where few tasks are aimed for. Of two
/// partitions, neither is the usual one.
const MANY_MEDIANS: u64 = 4;

pub(super) fn find(
    tree: &InputTree,
    settings: &Settings,
    counted_plan: CountedPlan,
    files: &ReadFiles,
) -> Option<Finding> {
    let plan = counted_plan.plan;
    let tasks = tasks_aimed_for(plan.reader, settings);
    let stragglers = stragglers(tree, settings, plan, files, tasks);
    stragglers.or_else(|| single_partition(counted_plan, tasks))
}

fn tasks_aimed_for(reader: Reader, settings: &Settings) -> u64 {
    let min_partitions = settings.min_partitions().unwrap_or(1);
    let tasks = match reader.rule() {
        Rule::Cut | Rule::Combine(MaxSizeFrom::MinPartitions) => min_partitions,
        Rule::Combine(MaxSizeFrom::SharePerCore | MaxSizeFrom::SplitMax) => {
            min_partitions.max(settings.parallelism().unwrap_or(1))
        }
        Rule::Pack | Rule::Bins => settings.min_partition_num().unwrap_or(1),
    };
    tasks.max(1) as u64
}

/// Files that would be split but for their codec or an option, and that are well above a task's share.
fn stragglers(
    tree: &InputTree,
    settings: &Settings,
    plan: &Plan,
    files: &ReadFiles,
    tasks: u64,
) -> Option<Finding> {
    let limit = plan.size_limit()?;
    let median = LazyCell::new(|| Stats::of(plan.sizes()).median);
    let mut stragglers = FileSet::default();
    let mut cause = None;
    for &input in &files.large {
        let bytes = plan.inputs.sizes[input];
        let is_well_above = |other: u64| bytes as f64 > WELL_ABOVE * other as f64;
        if !is_well_above(limit) || !could_be_split(tree, settings, plan, input) {
            continue;
        }
        if is_well_above(plan.inputs.bytes / tasks)
            || (plan.partition_count() > 2 && bytes / MANY_MEDIANS > *median)
        {
            stragglers.add(tree, plan.inputs.files[input]);
            cause = cause.or(plan.kept_whole(input));
        }
    }
    let (because, remedy) = match cause? {
        KeptWhole::ByReader | KeptWhole::ByBucketedScan => return None,
        KeptWhole::ByOption(key) => (
            format!("the option {} keeps files whole", key.full_name()),
            "Turn it off if the records allow that, or write smaller files.",
        ),
        KeptWhole::ByDeletionVectors => (
            "deletion vectors keep files whole".to_owned(),
            "Use Delta 3.2 or later with useMetadataRowIndex on, or run REORG TABLE … APPLY (PURGE).",
        ),
        KeptWhole::ByCodec(codec) => (
            format!("{} cannot be split", codec.name()),
            "Store the data as .bz2, unpacked or in smaller files, or repartition after reading.",
        ),
    };
    let wording = Wording {
        kind: FindingKind::FileCannotBeCut,
        severity: Severity::Warning,
        what_happens: &format!(
            "will {}be read by one task, and not in chunks of {}, because {because}.",
            stragglers.word("", "each "),
            size(limit)
        ),
        remedy,
    };
    stragglers.finding(tree, &wording)
}

/// Whether the plan keeps a file whole for a reason that the user could remove.
fn could_be_split(tree: &InputTree, settings: &Settings, plan: &Plan, input: InputId) -> bool {
    match plan.kept_whole(input) {
        None | Some(KeptWhole::ByReader | KeptWhole::ByBucketedScan) => false,
        // The XML reader's default is no fault of files that were never meant for that reader.
        Some(KeptWhole::ByOption(Key::MultiLine)) if settings.set_by(Key::MultiLine).is_none() => {
            tree.listing.name(plan.inputs.files[input]).contains(".xml")
        }
        Some(KeptWhole::ByOption(_) | KeptWhole::ByCodec(_) | KeptWhole::ByDeletionVectors) => true,
    }
}

/// Whether all rows are in one row group, or may be for all that is known.
fn may_be_one_group(counted_plan: CountedPlan) -> bool {
    let plan = counted_plan.plan;
    if !plan.reader.records().are_columnar() || plan.inputs.files.len() > 1 {
        return false;
    }
    let file = counted_plan
        .row_index
        .map(|index| index.file(InputId::new(0)));
    !matches!(file, Some(FileRows::Groups(groups)) if groups.len() > 1)
}

fn single_partition(counted_plan: CountedPlan, tasks: u64) -> Option<Finding> {
    let plan = counted_plan.plan;
    let all = FileTotals {
        files: plan.inputs.files.len() as u64,
        bytes: plan.inputs.bytes,
    };
    let is_little = all.files < MANY_FILES && all.bytes < MANY_BYTES;
    if plan.partition_count() != 1 || tasks < 2 || is_little {
        return None;
    }
    let mut severity = Severity::Warning;
    let combine_limit = match &plan.trace {
        Trace::Combine(combine) => combine.limited_by.of_rule(),
        Trace::Cut(_) | Trace::Pack(_) | Trace::Bins(_) | Trace::Hive(_) | Trace::Buckets(_) => {
            None
        }
    };
    let remedy = match combine_limit {
        Some(CombineLimit::NoMaximum) => {
            severity = Severity::Info;
            "Set split.maxsize for more partitions."
        }
        _ if plan.limited_by() == LimitedBy::WholeFiles => {
            "No setting splits that file for this reader, so repartition after reading."
        }
        Some(CombineLimit::Share(ShareLimit::Term(_))) => {
            "Lower spark.files.openCostInBytes, which inflates the partition size, or spark.files.maxPartitionBytes."
        }
        _ if may_be_one_group(counted_plan) => "Repartition after reading.",
        _ => "`splitscope tune` finds a setting that makes more, or repartition after reading.",
    };
    let message = format!("One task will read everything, {all}. {remedy}");
    Some(Finding::new(FindingKind::OnePartition, severity, message).touching(all))
}
