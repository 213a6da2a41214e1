//! Which term of a formula decides now, and which settings are powerless.

use crate::listing::Dataset;
use crate::plan::{Formula, MaxSize, Plan};
use crate::settings::{Key, Reader, Settings};

pub fn what_binds(plan: &Plan) -> String {
    let clamp = |max_bytes: i64, open_cost: i64, per_core: i64, tasks: &str| match () {
        () if max_bytes <= open_cost.max(per_core) => {
            "maxPartitionBytes binds: it caps the share of each core.".to_owned()
        }
        () if open_cost >= per_core => {
            format!(
                "The open cost binds: it is above each core's share, so raising {tasks} does nothing."
            )
        }
        () => format!("Each core's share binds, so {tasks} decides."),
    };
    match plan.formula {
        _ if plan.selection.bytes == 0 => "Nothing binds, since no data is read.".to_owned(),
        Formula::Cut(_) if plan.selection.slots().all(|(slot, size)| size == 0 || !plan.selection.can_be_cut(slot)) => {
            "The number of files binds: none can be cut, so no setting changes the count.".to_owned()
        }
        Formula::Cut(cut) if cut.min_size > 1 && cut.min_size >= cut.goal.min(cut.block_size) => {
            "split.minsize binds: it is above the goal or the block size.".to_owned()
        }
        Formula::Cut(cut) if cut.goal < 1 => {
            "The floor of one byte binds: raising minPartitions does nothing.".to_owned()
        }
        Formula::Cut(_) if !plan.cuts_any_file() => {
            "The number of files binds: none is large enough to be cut, and only smaller splits add partitions."
                .to_owned()
        }
        Formula::Cut(cut) if cut.goal > cut.block_size => {
            let needed = plan.selection.bytes / cut.block_size.max(1) as u64;
            format!(
                "The block size binds: minPartitions does nothing up to {needed}, and only split.minsize makes larger splits."
            )
        }
        Formula::Cut(_) => "The goal binds, so minPartitions decides.".to_owned(),
        Formula::Combine(limits) => match limits.source {
            MaxSize::Share { .. } if plan.partition_count() >= plan.selection.files.len() => {
                "The number of files binds: each has a partition, so raising minPartitions does nothing.".to_owned()
            }
            MaxSize::Share { .. } => "The total over minPartitions binds, so minPartitions decides.".to_owned(),
            MaxSize::PerCore { per_core, open_cost, max_bytes, .. } => {
                clamp(max_bytes, open_cost, per_core, "minPartitions or the cores")
            }
            MaxSize::SplitMax if limits.max_size == 0 => "Nothing binds until split.maxsize is set.".to_owned(),
            MaxSize::SplitMax => "split.maxsize binds.".to_owned(),
        },
        Formula::Pack(pack) if pack.repacked.is_some() => {
            "maxPartitionNum binds: the pieces were packed again to meet it.".to_owned()
        }
        Formula::Pack(pack) => {
            clamp(pack.max_bytes, pack.open_cost, pack.per_core, "minPartitionNum (by default the cores)")
        }
    }
}

/// The terms of the reader's own formula that cannot change the result from here.
pub fn powerless(dataset: &Dataset, settings: &Settings, plan: &Plan) -> Vec<Key> {
    let keys = plan
        .reader
        .formula_keys()
        .iter()
        .copied()
        .chain([Key::Cores]);
    keys.filter(|&key| cannot_change(dataset, settings, plan, key))
        .collect()
}

pub fn no_effect(keys: &[Key]) -> Option<String> {
    let names: Vec<String> = keys.iter().map(|&key| super::short_name(key)).collect();
    (!names.is_empty()).then(|| format!("No effect from here: {}.", names.join(", ")))
}

/// Whether no value of this setting, changed alone, gives partitions of other sizes.
pub fn cannot_change(dataset: &Dataset, settings: &Settings, plan: &Plan, key: Key) -> bool {
    let (reader, is_set) = (plan.reader, |key| settings.get(key).is_some());
    let also = |key| cannot_change(dataset, settings, plan, key);
    match (key, plan.formula) {
        // Where a computed maximum is 0, Hadoop falls back to this key.
        (Key::SplitMax, Formula::Combine(limits)) => !matches!(limits.source, MaxSize::SplitMax),
        _ if !reader.uses(key) => true,
        (Key::Recursive | Key::RecursiveLookup | Key::IgnoreSubfolders, _) => {
            !dataset.has_subfolders && !dataset.spec.whole.globbed
        }
        (Key::Nodes | Key::Racks | Key::Replication | Key::Seed, Formula::Pack(_)) => true,
        (Key::Racks | Key::Replication | Key::Seed, _) => plan.placement.cluster().is_none(),
        (Key::Cores, _) => is_set(Key::Parallelism) || also(Key::Parallelism),
        (Key::Parallelism, Formula::Pack(_)) => {
            is_set(Key::SqlMinPartitions)
                || is_set(Key::LeafParallelism)
                || also(Key::SqlMinPartitions)
        }
        (Key::Parallelism, _) if reader != Reader::BinaryFiles => {
            is_set(Key::MinPartitions) || also(Key::MinPartitions)
        }
        (Key::MinPartitions, Formula::Cut(cut)) => {
            cut.min_size >= cut.block_size && !plan.placement.has_recorded_blocks()
        }
        (Key::BlockSize, Formula::Cut(cut)) => {
            cut.min_size >= cut.goal || settings.has_fixed_blocks(&dataset.listing)
        }
        (Key::BlockSize, Formula::Combine(_)) => plan.placement.cluster().is_none(),
        (Key::MinPartitions, Formula::Combine(limits)) => match limits.source {
            MaxSize::PerCore {
                tasks,
                per_core,
                open_cost,
                max_bytes,
            } => {
                open_cost >= max_bytes
                    || (per_core <= open_cost && settings.parallelism() == Ok(tasks))
            }
            _ => false,
        },
        (Key::SqlMinPartitions, Formula::Pack(pack)) => pack.open_cost >= pack.max_bytes,
        _ => false,
    }
}
