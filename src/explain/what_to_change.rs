//! What sets a plan's count, and which setting to change for another.

use super::iceberg::why_adapted;
use super::labels::why_kept_whole;
use crate::contents::{GroupedFormat, PlanRows};
use crate::plan::{Formula, LimitedBy, Plan};
use crate::settings::{Key, MaxSizeFrom, Rule, Settings};
use crate::text::{grouped, size};

/// With a partition for each of so many files, most users want fewer.
const MANY_PARTITIONS: usize = 100;

/// The setting that [`what_to_change`] names. `None` where no single one gives more partitions.
pub fn setting_to_change(plan: &Plan) -> Option<Key> {
    let is_dataframe = plan.reader.is_dataframe();
    match plan.limited_by {
        LimitedBy::NoData
        | LimitedBy::NegativeSize
        | LimitedBy::WholeFiles
        | LimitedBy::OneByte
        | LimitedBy::MinPartitionsAndSplitMinSize
        | LimitedBy::NodeOrRackMinimum
        | LimitedBy::AtMaxPartitionNum
        | LimitedBy::RowGroups => None,
        LimitedBy::SplitSize | LimitedBy::AdaptiveSize => Some(Key::IcebergSplitSize),
        LimitedBy::SharePerCore if is_dataframe => Some(Key::SqlMinPartitions),
        LimitedBy::SmallFiles
        | LimitedBy::MinPartitions
        | LimitedBy::BlockSize
        | LimitedBy::SharePerCore => Some(Key::MinPartitions),
        LimitedBy::SplitMinSize => Some(Key::SplitMin),
        LimitedBy::SplitMaxSize | LimitedBy::NoMaximum => Some(Key::SplitMax),
        LimitedBy::MaxPartitionBytes | LimitedBy::OpenCost | LimitedBy::ShareNearOpenCost => {
            Some(if is_dataframe {
                Key::SqlMaxBytes
            } else {
                Key::FilesMaxBytes
            })
        }
        LimitedBy::MaxPartitionNum | LimitedBy::LargeChunks => Some(Key::SqlMaxPartitions),
    }
}

pub fn what_to_change(plan: &Plan, settings: &Settings) -> String {
    let key = setting_to_change(plan).map_or("", Key::label);
    let limit = size(plan.formula.size_limit().unwrap_or(0));
    let raise = format!("Raise {key} for more partitions.");
    let lower = format!("Lower {key} for more partitions.");
    match plan.limited_by {
        LimitedBy::NoData => "No data is read, so there is nothing to share out.".to_owned(),
        LimitedBy::NegativeSize => {
            "The split size is negative, so Spark finds nothing to read.".to_owned()
        }
        LimitedBy::WholeFiles => format!(
            "Each file with data has its own partition, and no setting splits one: {}.",
            what_keeps_files_whole(plan)
        ),
        LimitedBy::OneByte => {
            "No partition can be smaller: a chunk is at least one byte.".to_owned()
        }
        LimitedBy::SmallFiles if plan.partition_count() >= MANY_PARTITIONS => format!(
            "For fewer partitions, use a reader that joins files, such as read.text. {raise}"
        ),
        LimitedBy::SmallFiles => format!("No file is split at {limit}. {raise}"),
        LimitedBy::MinPartitions => raise,
        LimitedBy::BlockSize => format!(
            "Splits are one block ({limit}), so a {key} up to {} changes nothing. Raise it well past that for more partitions, or split.minsize for fewer.",
            grouped(plan.inputs.bytes / plan.formula.size_limit().unwrap_or(1))
        ),
        LimitedBy::SplitMinSize => {
            format!("{key} keeps splits at {limit}. Lower it for more partitions.")
        }
        LimitedBy::MinPartitionsAndSplitMinSize => {
            "For more partitions, raise minPartitions and lower split.minsize together.".to_owned()
        }
        LimitedBy::SplitMaxSize => lower,
        LimitedBy::NoMaximum => format!("Set {key} for more partitions."),
        LimitedBy::NodeOrRackMinimum => {
            "For more partitions, drop the minimums per node and rack, and set a low split.maxsize."
                .to_owned()
        }
        LimitedBy::MaxPartitionBytes => {
            format!("{key} sets the size ({limit}). Lower it for more partitions.")
        }
        LimitedBy::OpenCost => {
            format!(
                "There is so little data that the open cost ({limit}) sets the size, not the cores. {lower}"
            )
        }
        LimitedBy::SharePerCore => {
            format!("{} For another count, set {key}.", aim(plan, settings))
        }
        LimitedBy::ShareNearOpenCost => format!("{} {lower}", aim(plan, settings)),
        LimitedBy::MaxPartitionNum => {
            format!("Spark packed the chunks again to meet {key}. Raise it for more partitions.")
        }
        LimitedBy::AtMaxPartitionNum => {
            "For more partitions, raise maxPartitionNum and lower maxPartitionBytes together."
                .to_owned()
        }
        LimitedBy::RowGroups => {
            "There is a partition for each row group, and Iceberg never splits one, so no smaller split-size gives more."
                .to_owned()
        }
        LimitedBy::SplitSize | LimitedBy::AdaptiveSize => match &plan.formula {
            Formula::Bins(bins) if bins.is_adapted() => {
                format!("{} For another count, set the option {key}.", why_adapted(bins))
            }
            _ => format!("{key} sets the size ({limit}). Lower it for more partitions."),
        },
        LimitedBy::LargeChunks => {
            format!(
                "The chunks are too large to meet {key}, which is only a hint. Lower it for fewer partitions."
            )
        }
    }
}

/// Stands in for [`what_to_change`] where that would advise smaller chunks, and those may get no rows.
pub fn why_not_smaller_chunks(plan: &Plan, rows: Option<&PlanRows>) -> Option<String> {
    let advises_smaller_chunks = matches!(
        plan.limited_by,
        LimitedBy::MaxPartitionBytes
            | LimitedBy::OpenCost
            | LimitedBy::SharePerCore
            | LimitedBy::ShareNearOpenCost
    );
    if !advises_smaller_chunks || !plan.cuts_across_row_groups() {
        return None;
    }
    let group = GroupedFormat::of(plan.reader)?.group_name();
    let consequence = match rows {
        Some(rows) if rows.empty > 0 => {
            "and some tasks are empty already, so smaller chunks may add only more of those"
        }
        Some(rows) if rows.unknown == 0 => return None,
        _ => "so smaller chunks may add only empty tasks",
    };
    let limit = size(plan.formula.size_limit()?);
    Some(format!(
        "Files are split at {limit}, but one task reads a whole {group}, {consequence}."
    ))
}

fn what_keeps_files_whole(plan: &Plan) -> String {
    let first_with_data = plan.inputs.sized().find(|&(_, size)| size > 0);
    let kept_whole = first_with_data.and_then(|(input, _)| plan.kept_whole(input));
    kept_whole.map_or_else(String::new, |cause| why_kept_whole(plan.reader, cause))
}

/// The count that the reader divides the data by, and where it comes from.
fn aim(plan: &Plan, settings: &Settings) -> String {
    let tasks = plan.formula.share_per_core().map_or(0, |share| share.tasks);
    let keys: &[Key] = if plan.reader.rule() == Rule::Combine(MaxSizeFrom::SharePerCore) {
        &[Key::MinPartitions, Key::Parallelism]
    } else {
        &[
            Key::SqlMinPartitions,
            Key::LeafParallelism,
            Key::Parallelism,
        ]
    };
    let count = grouped(tasks.max(0) as u64);
    if keys.iter().any(|&key| settings.get(key) == Some(tasks)) {
        format!("Spark aims for the count that was set ({count}).")
    } else {
        format!("Spark aims for one partition per core ({count}).")
    }
}
