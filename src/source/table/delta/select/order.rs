//! The order in which Delta hands Spark its files.
//!
//! Mirrors `Snapshot.stateReconstruction`, `InMemoryLogReplay.checkpoint` and `TahoeFileIndex.listAddFiles`.

use std::cmp::Ordering;

use indexmap::IndexMap;

use crate::listing::table_log::TableFileId;
use crate::plan::TableRules;
use crate::plan::jvm::murmur3::{finalize, mix, mix_last};
use crate::plan::jvm::{group_by_order, string_hash, trie_order};
use crate::settings::Scala;
use crate::source::table::delta::model::{DeltaDetails, PartitionValues};

const SHUFFLE_SEED: u32 = 42;
const PRODUCT_SEED: u32 = 0xcafe_babe;

struct Shuffled<'a> {
    bucket: i64,
    path: &'a str,
    id: TableFileId,
}

pub fn in_order(
    files: &[TableFileId],
    details: &DeltaDetails,
    rules: &TableRules,
) -> Vec<TableFileId> {
    let mut shuffled = Vec::with_capacity(files.len());
    let mut are_all_ascii = true;
    for &id in files {
        let path = &*details.files[id.index()].logged_path;
        let bucket = i64::from(shuffle_hash(path.as_bytes()).cast_signed())
            .rem_euclid(rules.snapshot_partitions);
        are_all_ascii &= path.is_ascii();
        shuffled.push(Shuffled { bucket, path, id });
    }
    // Java compares UTF-16.
    let by_path = |one: &str, other: &str| -> Ordering {
        if are_all_ascii {
            one.cmp(other)
        } else {
            one.encode_utf16().cmp(other.encode_utf16())
        }
    };
    shuffled.sort_unstable_by(|one, other| {
        one.bucket
            .cmp(&other.bucket)
            .then_with(|| by_path(one.path, other.path))
    });

    let mut groups: IndexMap<usize, Vec<TableFileId>> = IndexMap::new();
    for file in shuffled {
        groups
            .entry(details.partition_of(file.id))
            .or_default()
            .push(file.id);
    }
    let hash_of = |&partition: &usize| map_hash(&details.partitions[partition], rules.scala);
    let hashes: Vec<u32> = groups.keys().map(hash_of).collect();
    let order = match rules.scala {
        Scala::V2_12 => group_by_order(&hashes, rules.scala),
        Scala::V2_13 => trie_order(&hashes, rules.scala),
    };
    order
        .into_iter()
        .flat_map(|group| &groups[group])
        .copied()
        .collect()
}

/// Mirrors `Murmur3_x86_32.hashUnsafeBytes`. Unlike the standard hash, it mixes each last byte as a signed word.
fn shuffle_hash(bytes: &[u8]) -> u32 {
    let (words, tail) = bytes.as_chunks();
    let words = words.iter().map(|&word| u32::from_le_bytes(word));
    let tail = tail
        .iter()
        .map(|&byte| i32::from(byte.cast_signed()).cast_unsigned());
    finalize(words.chain(tail).fold(SHUFFLE_SEED, mix), bytes.len())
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
        assert_eq!(shuffle_hash(b"abc"), 1_322_437_556);
    }
}
