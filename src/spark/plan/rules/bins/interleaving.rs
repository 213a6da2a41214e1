//! The other orders that a table's files can come in.
//!
//! Mirrors `ParallelIterable`: threads read the manifests into one queue. The files of one manifest keep their order,
//! and those of different manifests mix by timing.

use std::collections::HashMap;
use std::sync::Arc;

use index_vec::IndexVec;

use super::formula::BinsFormula;
use crate::spark::cluster::hash_name;
use crate::spark::plan::input_files::{InputFiles, InputId};
use crate::spark::plan::table_inputs::TableInputs;

pub fn order_can_change_count(table: &TableInputs, formula: &BinsFormula) -> bool {
    let totals = &formula.totals;
    let is_one_bin = totals.weight <= formula.split_size();
    let is_each_alone = totals.lightest > formula.split_size() / 2;
    if is_one_bin || is_each_alone || totals.lightest == totals.heaviest {
        return false;
    }
    let mut manifests = table.files.iter().map(|file| file.manifest);
    let first = manifests.next();
    manifests.any(|manifest| Some(manifest) != first)
}

/// The same files, with the threads' timing picked by the seed. Only a rule may use the result, since it does not say
/// what became of the skipped files.
pub fn in_other_interleaving(inputs: &InputFiles, table: &TableInputs, seed: u64) -> InputFiles {
    let seed_hash = hash_name(seed, "");
    // With few threads, manifests follow one another. With many they start together, and mix file by file.
    let latest_start = if seed.is_multiple_of(2) { 1 << 48 } else { 256 };
    let mut clocks = HashMap::new();
    let mut times: IndexVec<InputId, u64> = IndexVec::with_capacity(table.files.len());
    for (input, file) in table.files.iter_enumerated() {
        let chance = hash_name(seed_hash ^ u64::from(input.raw()), "");
        let clock = clocks.entry(file.manifest).or_insert(chance % latest_start);
        *clock += chance >> 56;
        times.push(*clock);
    }
    let mut order: Vec<InputId> = table.files.indices().collect();
    order.sort_by_key(|&input| times[input]);
    InputFiles {
        table: Some(TableInputs {
            snapshot: Arc::clone(&table.snapshot),
            files: order.iter().map(|&input| table.files[input]).collect(),
        }),
        ..inputs.subset(&order)
    }
}
