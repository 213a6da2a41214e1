//! Which term of a formula decides now, and which settings are powerless.

use crate::listing::InputTree;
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
    match plan.formula { _ if plan.inputs.bytes == 0 => "Nothing binds, since no data is read.".to_owned(), _ if plan.limited_by == crate::plan::LimitedBy::WholeFiles => {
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
            let needed = plan.inputs.bytes / cut.block_size.max(1) as u64;
            format!(
                "The block size binds: minPartitions does nothing up to {needed}, and only split.minsize makes larger splits."
            )
        }
        Formula::Cut(_) => "The goal binds, so minPartitions decides.".to_owned(),
        Formula::Combine(limits) => match limits.source {
            MaxSize::ByMinPartitions(_) if plan.partition_count() >= plan.inputs.files.len() => {
                "The number of files binds: each has a partition, so raising minPartitions does nothing.".to_owned()
            }
            MaxSize::ByMinPartitions(_) => "The total over minPartitions binds, so minPartitions decides.".to_owned(),
            MaxSize::PerCore(share) => { clamp(share.max_bytes, share.open_cost, share.per_core(), "minPartitions or the cores")
            }
            MaxSize::SplitMax if limits.max_size == 0 => "Nothing binds until split.maxsize is set.".to_owned(),
            MaxSize::SplitMax => "split.maxsize binds.".to_owned(),
        },
        Formula::Pack(pack) if pack.repacked.is_some() => {
            "maxPartitionNum binds: the pieces were packed again to meet it.".to_owned()
        }
        Formula::Pack(pack) => {
            clamp(pack.share.max_bytes, pack.share.open_cost, pack.share.per_core(), "minPartitionNum (by default the cores)")
        }
    }
}

/// The terms of the reader's own formula that cannot change the result from here.
pub fn powerless(tree: &InputTree, settings: &Settings, plan: &Plan) -> Vec<Key> {
    let keys = plan
        .reader
        .formula_keys()
        .iter()
        .copied()
        .chain([Key::Cores]);
    keys.filter(|&key| cannot_change(tree, settings, plan, key))
        .collect()
}

pub fn no_effect(keys: &[Key]) -> Option<String> {
    let names: Vec<String> = keys.iter().map(|&key| super::short_name(key)).collect();
    (!names.is_empty()).then(|| format!("No effect from here: {}.", names.join(", ")))
}

/// Whether no value of this setting, changed alone, gives partitions of other sizes.
pub fn cannot_change(tree: &InputTree, settings: &Settings, plan: &Plan, key: Key) -> bool {
    let (reader, is_set) = (plan.reader, |key| settings.get(key).is_some());
    let also = |key| cannot_change(tree, settings, plan, key);
    match (key, plan.formula) {
        // Where a computed maximum is 0, Hadoop falls back to this key.
        (Key::SplitMax, Formula::Combine(limits)) => !matches!(limits.source, MaxSize::SplitMax),
        _ if !reader.uses(key) => true,
        (Key::Recursive | Key::RecursiveLookup | Key::IgnoreSubfolders, _) => {
            !tree.has_subfolders && !tree.spec.dataframe.iter().any(|pattern| pattern.is_globbed)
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
            cut.min_size >= cut.goal || settings.on(&tree.listing).has_fixed_blocks()
        }
        (Key::BlockSize, Formula::Combine(_)) => plan.placement.cluster().is_none(),
        (Key::MinPartitions, Formula::Combine(limits)) => match limits.source {
            MaxSize::PerCore(share) => {
                share.open_cost >= share.max_bytes
                    || (share.per_core() <= share.open_cost
                        && settings.parallelism() == Ok(share.tasks))
            }
            _ => false,
        },
        (Key::SqlMinPartitions, Formula::Pack(pack)) => {
            pack.share.open_cost >= pack.share.max_bytes
        }
        _ => false,
    }
}
