//! Hashes and the order of hash maps on the JVM. Hadoop and Spark walk such maps, so these orders decide plans.

mod hash_map;
mod hashes;
mod red_black;
mod scala_map;
mod sql_hash;

pub use hash_map::{hash_map_order, hash_set_order};
pub use hashes::{path_hash, string_hash};
pub use scala_map::{group_by_order, trie_order};
pub use sql_hash::spark_hash;
