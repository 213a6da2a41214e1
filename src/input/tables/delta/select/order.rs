//! The order in which Delta hands Spark its files.
//!
//! Mirrors `Snapshot.stateReconstruction`, `InMemoryLogReplay.checkpoint` and `TahoeFileIndex.listAddFiles`.

use std::cmp::Ordering;

use rayon::prelude::*;

use crate::input::tables::delta::model::{DeltaDetails, PartitionValues};
use crate::spark::files::table_log::TableFileId;
use crate::spark::murmur3::{finalize, mix, mix_last, spark_hash};
use crate::spark::plan::TableRules;
use crate::spark::plan::jvm::{group_by_order, string_hash, trie_order};
use crate::spark::settings::Scala;

const SHUFFLE_SEED: u32 = 42;
const PRODUCT_SEED: u32 = 0xcafe_babe;

struct Shuffled<'a> {
    bucket: i64,
    path: &'a str,
    is_ascii: bool,
    id: TableFileId,
}

impl Shuffled<'_> {
    fn compare(&self, other: &Self) -> Ordering {
        self.bucket.cmp(&other.bucket).then_with(|| {
            if self.is_ascii && other.is_ascii {
                self.path.cmp(other.path)
            } else {
                // Java compares UTF-16.
                self.path.encode_utf16().cmp(other.path.encode_utf16())
            }
        })
    }
}

/// Delta sorts all files and then groups them by partition. Sorting each group alone gives the same, and is faster.
pub fn in_order(
    files: &[TableFileId],
    details: &DeltaDetails,
    rules: &TableRules,
) -> Vec<TableFileId> {
    let mut by_partition = vec![vec![]; details.partitions.len()];
    for &id in files {
        by_partition[details.partition_of(id)].push(id);
    }
    by_partition.retain(|files| !files.is_empty());
    let groups = by_partition.par_iter();
    let groups = groups.map(|files| shuffled(files, details, rules));
    let mut groups: Vec<Vec<Shuffled>> = groups.collect();
    groups.sort_by(|one, other| one[0].compare(&other[0]));

    let values_of = |group: &[Shuffled]| &details.partitions[details.partition_of(group[0].id)];
    let hashes = groups
        .iter()
        .map(|group| map_hash(values_of(group), rules.scala));
    let hashes: Vec<u32> = hashes.collect();
    let order = match rules.scala {
        Scala::V2_12 => group_by_order(&hashes, rules.scala),
        Scala::V2_13 => trie_order(&hashes, rules.scala),
    };
    let files = order.into_iter().flat_map(|group| &groups[group]);
    files.map(|file| file.id).collect()
}

/// In the order of their buckets, and within each by path.
fn shuffled<'a>(
    files: &[TableFileId],
    details: &'a DeltaDetails,
    rules: &TableRules,
) -> Vec<Shuffled<'a>> {
    let place = |&id: &TableFileId| {
        let path = &*details.files[id.index()].logged_path;
        let hash = spark_hash(path.as_bytes(), SHUFFLE_SEED).cast_signed();
        Shuffled {
            bucket: i64::from(hash).rem_euclid(rules.snapshot_partitions),
            path,
            is_ascii: path.is_ascii(),
            id,
        }
    };
    let mut files: Vec<Shuffled> = files.iter().map(place).collect();
    files.par_sort_unstable_by(Shuffled::compare);
    files
}

/// Mirrors Scala's `MurmurHash3.mapHash`.
fn map_hash(map: &PartitionValues, scala: Scala) -> u32 {
    let pair_seed = match scala {
        Scala::V2_12 => PRODUCT_SEED,
        Scala::V2_13 => mix(PRODUCT_SEED, string_hash("Tuple2")),
    };
    let mut sum = 0_u32;
    let mut xor = 0;
    let mut product = 1_u32;
    for (key, value) in map {
        let value_hash = value.as_deref().map_or(0, string_hash);
        let pair = finalize(mix(mix(pair_seed, string_hash(key)), value_hash), 2);
        sum = sum.wrapping_add(pair);
        xor ^= pair;
        product = product.wrapping_mul(match scala {
            Scala::V2_12 => pair.max(1),
            Scala::V2_13 => pair | 1,
        });
    }
    finalize(
        mix_last(mix(mix(string_hash("Map"), sum), xor), product),
        map.len(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_that_of_sparks_function_hash() {
        assert_eq!(spark_hash(b"abc", SHUFFLE_SEED), 1_322_437_556);
    }
}
