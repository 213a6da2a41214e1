//! The other orders that an RDD reader's files can come in.
//!
//! Mirrors `LocatedFileStatusFetcher`: each folder, and each file that a path matches itself, is listed by a task of
//! its own, and the results are joined as the tasks finish.

use std::collections::HashMap;

use index_vec::IndexVec;

use crate::spark::cluster::hash_name;
use crate::spark::files::Listing;
use crate::spark::plan::input_files::{InputFiles, InputId};

pub fn has_several_listings(listing: &Listing, inputs: &InputFiles) -> bool {
    let mut parents = inputs.files.iter().map(|&file| listing.parent(file));
    let first_parent = parents.next();
    let has_several_folders = parents.any(|parent| Some(parent) != first_parent);
    has_several_folders || (inputs.files.len() > 1 && !inputs.matched_directly.is_empty())
}

/// The same files, as they would come if the tasks finished in an order that the seed picks. Only a rule may use the
/// result, since it does not say what became of the skipped files.
pub fn in_thread_order(listing: &Listing, inputs: &InputFiles, seed: u64) -> InputFiles {
    // A task is identified by its first file's position, since entry ids differ from one listing to the next.
    let mut task_of_folder = HashMap::new();
    let mut finish_times: IndexVec<InputId, u64> = IndexVec::with_capacity(inputs.files.len());
    for (input, &file) in inputs.files.iter_enumerated() {
        let task = if inputs.matched_directly.binary_search(&input).is_ok() {
            input
        } else {
            *task_of_folder.entry(listing.parent(file)).or_insert(input)
        };
        finish_times.push(hash_name(hash_name(seed, "") ^ u64::from(task.raw()), ""));
    }
    let mut order: Vec<InputId> = inputs.files.indices().collect();
    order.sort_by_cached_key(|&input| finish_times[input]);
    inputs.subset(&order)
}
