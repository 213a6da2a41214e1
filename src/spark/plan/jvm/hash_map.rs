//! The order in which a `java.util.HashMap` gives back its keys, which is the order in which Hadoop visits nodes.
//!
//! Buckets go in rising order, and a bucket in order of insertion, until it holds nine keys. Java then makes it a
//! red-black tree, whose shape shows in the order. On a thousand numbered hosts that happens now and then.

use std::cmp::Ordering;

use super::hashes::{spread, string_hash};
use super::red_black::{Forest, Root};

const FIRST_CAPACITY: usize = 16;
/// A list of this many keys becomes a tree, or makes a small table grow. Java acts once `TREEIFY_THRESHOLD`, 8,
/// is passed.
const CROWDED: usize = 9;
/// When the table grows, a tree that keeps fewer keys becomes a list again: `UNTREEIFY_THRESHOLD`, 6, or less.
const SMALLEST_TREE: usize = 7;
const SMALLEST_TABLE_WITH_TREES: usize = 64;

/// The indexes of `keys` in Java's order of iteration. The keys are distinct, and in order of insertion.
pub fn hash_map_order(keys: &[&str]) -> Vec<usize> {
    let mut map = JavaHashMap {
        keys,
        hashes: keys.iter().map(|key| spread(string_hash(key))).collect(),
        buckets: vec![Bucket::default(); FIRST_CAPACITY],
        trees: Forest::new(keys.len()),
    };
    for key in 0..keys.len() {
        map.insert(key);
        let size = key + 1;
        if size > map.buckets.len() / 4 * 3 {
            map.grow();
        }
    }
    let buckets = map.buckets.into_iter();
    buckets.flat_map(|bucket| bucket.keys).collect()
}

/// The same for a `HashSet` that copies a collection, and so has its final size from the start. With hashes of random
/// names no bucket grows into a tree.
pub fn hash_set_order(hashes: &[u32]) -> Vec<usize> {
    let capacity = (hashes.len() * 4 / 3 + 1)
        .max(FIRST_CAPACITY)
        .next_power_of_two();
    let mut order: Vec<usize> = (0..hashes.len()).collect();
    order.sort_by_key(|&key| spread(hashes[key]) as usize % capacity);
    order
}

#[derive(Clone, Default)]
struct Bucket {
    /// In the order in which they are given back, also where they form a tree.
    keys: Vec<usize>,
    /// `None` while it is a plain list.
    root: Root,
}

impl Bucket {
    /// Mirrors `TreeNode.moveRootToFront`.
    fn move_root_to_front(&mut self) {
        if let Some(place) = self.keys.iter().position(|&key| Some(key) == self.root) {
            self.keys[..=place].rotate_right(1);
        }
    }
}

/// A key is known by its index in `keys`.
struct JavaHashMap<'a> {
    keys: &'a [&'a str],
    hashes: Vec<u32>,
    buckets: Vec<Bucket>,
    trees: Forest,
}

impl JavaHashMap<'_> {
    /// Mirrors `HashMap.putVal`.
    fn insert(&mut self, key: usize) {
        let index = self.hashes[key] as usize % self.buckets.len();
        if self.buckets[index].root.is_some() {
            // In a tree, a new key is listed right after the one below which it was hung.
            let parent = self.hang_in_tree(index, key);
            let bucket = &mut self.buckets[index];
            let parents_place = bucket.keys.iter().position(|&known| Some(known) == parent);
            bucket
                .keys
                .insert(parents_place.map_or(0, |place| place + 1), key);
            bucket.move_root_to_front();
            return;
        }
        self.buckets[index].keys.push(key);
        if self.buckets[index].keys.len() < CROWDED {
            return;
        }
        if self.buckets.len() < SMALLEST_TABLE_WITH_TREES {
            self.grow();
        } else {
            self.make_tree(index);
        }
    }

    /// Doubles the table, so that each bucket's keys part into two. Mirrors `HashMap.resize`.
    fn grow(&mut self) {
        let capacity = self.buckets.len();
        let doubled = vec![Bucket::default(); 2 * capacity];
        let old_buckets = std::mem::replace(&mut self.buckets, doubled);
        for (old_index, old) in old_buckets.into_iter().enumerate() {
            for &key in &old.keys {
                let index = self.hashes[key] as usize % (2 * capacity);
                self.buckets[index].keys.push(key);
            }
            for index in [old_index, old_index + capacity] {
                let length = self.buckets[index].keys.len();
                if old.root.is_none() || length < SMALLEST_TREE {
                    continue;
                }
                if length == old.keys.len() {
                    // All the keys went to one half, so their tree is kept.
                    self.buckets[index].root = old.root;
                } else {
                    self.make_tree(index);
                }
            }
        }
    }

    /// Mirrors `TreeNode.treeify`.
    fn make_tree(&mut self, index: usize) {
        for key in self.buckets[index].keys.clone() {
            self.hang_in_tree(index, key);
        }
        self.buckets[index].move_root_to_front();
    }

    /// Returns the key below which it was hung.
    fn hang_in_tree(&mut self, index: usize, key: usize) -> Option<usize> {
        let compare_with = |other: usize| -> Ordering {
            let by_hash = self.hashes[key]
                .cast_signed()
                .cmp(&self.hashes[other].cast_signed());
            let units = self.keys[key].encode_utf16();
            by_hash.then_with(|| units.cmp(self.keys[other].encode_utf16()))
        };
        self.trees
            .insert(&mut self.buckets[index].root, key, compare_with)
    }
}
