//! The settings that cannot change a plan.

use super::labels::short_name;
use crate::listing::InputTree;
use crate::plan::{BinFormula, CutFormula, Formula, LimitedBy, MaxSize, Plan};
use crate::settings::{BadValue, Key, Settings};

/// The terms of the reader's own formula that cannot change the result from here.
pub fn powerless(tree: &InputTree, settings: &Settings, plan: &Plan) -> Vec<Key> {
    let mut keys = plan.reader.formula_keys().to_vec();
    keys.push(Key::Cores);
    keys.retain(|&key| settings.release_has(key) && cannot_change(tree, settings, plan, key));
    keys
}

pub fn no_effect(keys: &[Key]) -> Option<String> {
    if keys.is_empty() {
        return None;
    }
    let names: Vec<String> = keys.iter().map(|&key| short_name(key)).collect();
    Some(format!(
        "These make no difference here: {}.",
        names.join(", ")
    ))
}

/// Whether no value of this setting, changed alone, gives partitions of other sizes. In doubt it is false.
pub fn cannot_change(tree: &InputTree, settings: &Settings, plan: &Plan, key: Key) -> bool {
    let reader = plan.reader;
    // Some settings only supply the default of another: executors → cores → parallelism → the reader's own count, and
    // a store's block size → `--block-size`. Such a one is shadowed if the next is given, or cannot change the plan.
    let is_shadowed_by =
        |next| settings.get(next).is_some() || cannot_change(tree, settings, plan, next);
    if !settings.release_has(key) {
        return true;
    }
    if !reader.uses(key) {
        // Where Spark's own maximum is 0, Hadoop falls back to split.maxsize.
        let uses_split_max = match plan.formula {
            Formula::Combine(limits) => matches!(limits.source, MaxSize::SplitMax),
            Formula::Cut(_) | Formula::Pack(_) | Formula::Bins(_) => false,
        };
        let is_used_as_fallback = key == Key::SplitMax && uses_split_max;
        return !is_used_as_fallback;
    }
    match key {
        // These are for the small-file monitor alone.
        Key::SmallSize | Key::CompactSize => true,
        Key::Recursive | Key::RecursiveLookup | Key::IgnoreSubfolders => {
            let has_glob = tree.spec.dataframe.iter().any(|path| path.is_globbed);
            !tree.has_subfolders && !has_glob
        }
        // DataFrame readers pack by size, wherever the blocks lie.
        Key::Nodes => reader.is_dataframe(),
        Key::Racks | Key::Replication | Key::Seed => {
            !reader.rule().goes_by_replicas() || plan.placement.cluster().is_none()
        }
        _ if key.describes_cluster() => is_shadowed_by(Key::Cores),
        Key::Cores => is_shadowed_by(Key::Parallelism),
        Key::Parallelism if reader.uses(Key::LeafParallelism) => {
            is_shadowed_by(Key::LeafParallelism)
        }
        Key::Parallelism if reader.rule().takes_cores_as_min_partitions() => {
            is_shadowed_by(Key::MinPartitions)
        }
        Key::LeafParallelism => is_shadowed_by(Key::SqlMinPartitions),
        _ if key.is_store_block_size() => {
            let is_this_stores = settings.on(&tree.listing).block_size_key() == Some(key);
            !is_this_stores || is_shadowed_by(Key::BlockSize)
        }
        Key::BlockSize if settings.on(&tree.listing).has_fixed_blocks() => true,
        _ => is_overruled(settings, plan, key),
    }
}

/// Whether the formula's other terms decide, whatever this one is.
fn is_overruled(settings: &Settings, plan: &Plan, key: Key) -> bool {
    if let Formula::Cut(cut) = &plan.formula {
        return is_overruled_in_text_file(cut, plan, key);
    }
    if let Formula::Bins(bins) = &plan.formula {
        return is_overruled_in_iceberg(settings, bins, key);
    }
    if key == Key::BlockSize {
        // It counts only where files are divided into blocks of that size, which object stores do not do.
        return !plan.placement.has_even_blocks();
    }
    let Some(share) = plan.formula.share_per_core() else {
        return false;
    };
    // The size is each core's share of the bytes, held between these two. If they cross, the share is never used.
    let share_never_counts = share.open_cost >= share.max_bytes;
    match key {
        Key::SqlMinPartitions | Key::Parallelism => share_never_counts,
        // binaryFiles takes the larger of this and the parallelism, so it can only shrink the share.
        Key::MinPartitions => {
            let is_parallelism_larger = settings.parallelism() == Ok(share.tasks);
            share_never_counts || (is_parallelism_larger && share.per_core() <= share.open_cost)
        }
        _ => false,
    }
}

fn is_overruled_in_text_file(cut: &CutFormula, plan: &Plan, key: Key) -> bool {
    let cuts_nothing = matches!(plan.limited_by, LimitedBy::NoData | LimitedBy::WholeFiles);
    match key {
        Key::MinPartitions => cuts_nothing || cut.min_size >= cut.block_size,
        Key::BlockSize => cuts_nothing || cut.min_size >= cut.goal,
        Key::SplitMin => cuts_nothing,
        _ => false,
    }
}

fn is_overruled_in_iceberg(settings: &Settings, bins: &BinFormula, key: Key) -> bool {
    let is_given = |key| settings.get(key).is_some();
    // The adaptive size aims for the larger of the parallelism and the shuffle partitions.
    let is_outweighed_by = |other: Result<i64, BadValue>| {
        is_given(Key::IcebergParallelism)
            || other.is_ok_and(|tasks| bins.is_settled_from(tasks.max(1) as u64))
    };
    match key {
        Key::IcebergSessionSplitSize => is_given(Key::IcebergSplitSize),
        Key::IcebergAdaptive => bins.is_target_given(),
        Key::IcebergParallelism => bins.adaptive.is_none(),
        Key::Parallelism => is_outweighed_by(settings.shuffle_partitions()),
        Key::ShufflePartitions
        | Key::InitialShufflePartitions
        | Key::AdaptiveExecution
        | Key::CoalescePartitions => is_outweighed_by(settings.parallelism()),
        _ => false,
    }
}
