//! The files of an RDD reader, in the order that one listing thread gives.
//!
//! Mirrors `FileInputFormat.singleThreadedListStatus`.

use super::picker::Picker;
use crate::spark::files::{EntryId, FolderId, OnNameClash, Pattern};
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::input_files::FileFate;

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
