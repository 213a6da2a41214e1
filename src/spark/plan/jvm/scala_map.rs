//! The order in which Scala's immutable maps give back their keys.

use super::hashes::spread;
use crate::spark::settings::Scala;

/// Up to this many keys, a map is a plain list and not a trie.
const SMALL_MAP: usize = 4;
const BITS_FOR_A_LEVEL: u32 = 5;

/// The order of the groups that `Array.groupBy` makes, as indexes of `hashes`, which are in order of first appearance.
pub fn group_by_order(hashes: &[u32], scala: Scala) -> Vec<usize> {
    if hashes.len() > SMALL_MAP {
        return trie_order(hashes, scala);
    }
    let mut order: Vec<usize> = (0..hashes.len()).collect();
    // Scala 2.13 gathers the groups in a mutable map of 16 buckets, and the small map keeps that one's order.
    if scala == Scala::V2_13 {
        order.sort_by_key(|&key| {
            let hash = spread(hashes[key]);
            (hash % 16, hash.cast_signed())
        });
    }
    order
}

/// The order of an `immutable.HashMap`, as indexes of `hashes`.
pub fn trie_order(hashes: &[u32], scala: Scala) -> Vec<usize> {
    let improved: Vec<u32> = hashes.iter().copied().map(improve).collect();
    let mut order: Vec<usize> = (0..hashes.len()).collect();
    sort_level(&mut order, &improved, 0, scala);
    order
}

/// Mirrors `Hashing.improve`.
fn improve(mut hash: u32) -> u32 {
    hash = hash.wrapping_add(!(hash << 9));
    hash ^= hash >> 14;
    hash = hash.wrapping_add(hash << 4);
    hash ^ (hash >> 10)
}

/// Each level of the trie parts its keys by five more bits of their hashes.
fn sort_level(keys: &mut [usize], hashes: &[u32], shift: u32, scala: Scala) {
    if keys.len() < 2 || shift >= u32::BITS {
        return;
    }
    let branch = |key: usize| (hashes[key] >> shift) as usize % (1 << BITS_FOR_A_LEVEL);
    let mut branch_sizes = [0; 1 << BITS_FOR_A_LEVEL];
    for &key in keys.iter() {
        branch_sizes[branch(key)] += 1;
    }
    // Scala 2.13 keeps the keys that are alone in their branch apart, and gives them first.
    let comes_late = |key| scala == Scala::V2_13 && branch_sizes[branch(key)] > 1;
    keys.sort_by_key(|&key| (comes_late(key), branch(key)));
    for group in keys.chunk_by_mut(|&a, &b| branch(a) == branch(b)) {
        sort_level(group, hashes, shift + BITS_FOR_A_LEVEL, scala);
    }
}
