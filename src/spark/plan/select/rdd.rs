//! The files of an RDD reader, in the order that one listing thread gives, and in the others that several can.

use std::collections::HashMap;

use index_vec::IndexVec;

use super::picker::Picker;
use crate::spark::cluster::hash_name;
use crate::spark::files::{EntryId, FolderId, Listing, OnNameClash, Pattern};
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::input_files::{FileFate, InputFiles, InputId};

pub fn pick(picker: &mut Picker, ignores_missing: bool) -> Result<(), NoPlan> {
    let tree = picker.tree;
    let listing = &tree.listing;
    // Hadoop lists every path before it reports those that it did not find.
    let mut first_missing = None;
    for pattern in &tree.spec.rdd {
        let matches = picker.matches(pattern, OnNameClash::TakeFile)?;
        let has_visible = matches.iter().any(|&id| !listing.traits(id).is_hidden());
        if !has_visible && first_missing.is_none() {
            first_missing = Some(match matches.first() {
                Some(&hidden) => only_hidden(picker, pattern, hidden),
                None => picker.not_found(pattern),
            });
        }
        for id in matches {
            if listing.traits(id).is_hidden() {
                picker.skip(id, FileFate::Hidden);
            } else if let Some(folder) = listing.as_folder(id) {
                pick_in(picker, folder)?;
            } else {
                picker.read_match(id);
            }
            picker.check_count()?;
        }
    }
    if let Some(missing) = first_missing {
        if !ignores_missing {
            return Err(missing);
        }
        // Spark catches the error for the whole list, so one missing path empties it.
        picker.drop_everything();
    }
    Ok(())
}

fn pick_in(picker: &mut Picker, folder: FolderId) -> Result<(), NoPlan> {
    let listing = &picker.tree.listing;
    picker.walk(folder, |picker, id| {
        if listing.traits(id).is_hidden() {
            picker.skip(id, FileFate::Hidden);
        } else if listing.as_folder(id).is_none() {
            picker.read(id);
        } else if picker.rules.is_recursive {
            return true;
        } else {
            picker.pass_by(id);
        }
        false
    })
}

fn only_hidden(picker: &Picker, pattern: &Pattern, hidden: EntryId) -> NoPlan {
    let message = format!(
        "the input path {} names only hidden entries, such as {}",
        picker.shown(pattern),
        picker.tree.listing.name(hidden)
    );
    let remedy = "RDD readers skip names that start with _ or a dot: rename it.";
    let failure = Failure::new(FailureKind::OnlyHiddenMatches, message, remedy);
    failure.at(pattern.text.clone()).in_spark()
}

pub fn has_several_listings(listing: &Listing, inputs: &InputFiles) -> bool {
    let mut parents = inputs.files.iter().map(|&file| listing.parent(file));
    let first_parent = parents.next();
    let has_several_folders = parents.any(|parent| Some(parent) != first_parent);
    has_several_folders || (inputs.files.len() > 1 && !inputs.matched_directly.is_empty())
}

/// The same files, as they would come if the tasks finished in an order that the seed picks. Only a rule may use the
/// result, since it does not say what became of the skipped files.
///
/// Mirrors `LocatedFileStatusFetcher`: each folder, and each file that a path matches itself, is listed by a task of
/// its own, and the results are joined as the tasks finish.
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
