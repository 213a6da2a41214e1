//! The settings that cannot change a plan.

use super::labels::short_name;
use super::rules::words_for;
use crate::spark::files::InputTree;
use crate::spark::files::catalog_table::CatalogTable;
use crate::spark::plan::Plan;
use crate::spark::settings::{Conversion, Key, Settings};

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
        return !words_for(plan).falls_back_to(key);
    }
    match key {
        // These are for the small-file monitor alone, or say only how the folders are listed.
        Key::SmallSize | Key::CompactSize | Key::ListingThreshold | Key::ListingParallelism => true,
        Key::Recursive | Key::RecursiveLookup | Key::IgnoreSubfolders => {
            let has_glob = tree.spec.dataframe.iter().any(|path| path.is_globbed);
            !tree.has_subfolders && !has_glob
        }
        // DataFrame readers pack by size, wherever the blocks lie.
        Key::Nodes => !reader.has_input_format(),
        Key::ConvertParquet | Key::ConvertOrc | Key::Bucketing | Key::AutoBucketedScan => !tree
            .catalog_table()
            .is_some_and(|table| table_goes_by(table, key)),
        Key::SqlIgnoreMissingFiles => !reader.is_hive(),
        Key::Master if reader.is_hive() => false,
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
        _ => words_for(plan).is_overruled(plan, settings, key),
    }
}

/// For a key that chooses a table's reader or its kind of scan.
pub fn table_goes_by(table: &CatalogTable, key: Key) -> bool {
    match key {
        Key::Bucketing | Key::AutoBucketedScan => {
            table.provider.is_some() && table.buckets.is_some()
        }
        _ => Conversion::of(table).is_some_and(|conversion| conversion.key == key),
    }
}
