//! The files of Hive's reader, which hands each partition's folder to that partition's input format.
//!
//! Mirrors `listStatus` of `FileInputFormat` and `SequenceFileInputFormat`, and for ORC `AcidUtils.getAcidState`.

use super::partitions::TableFolder;
use super::refusals::{folder_is_gone, hive_reader, not_modelled};
use crate::spark::files::catalog_table::CatalogTable;
use crate::spark::files::{EntryId, FolderId};
use crate::spark::plan::catalog_inputs::{CatalogInputs, HiveFolder};
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::input_files::FileFate;
use crate::spark::plan::select::picker::Picker;
use crate::spark::plan::select::rules::{HiveRules, typed_columns};
use crate::spark::settings::{Key, Reader};
use crate::spark::sql::{DataType, Value, cast};

/// The folders of a transactional table, which the ORC reader looks for in any table.
const ACID_FOLDERS: [&str; 3] = ["base_", "delta_", "delete_delta_"];

pub(super) fn pick(
    picker: &mut Picker,
    table: &CatalogTable,
    rules: &HiveRules,
    folders: &[TableFolder],
    inputs: &mut CatalogInputs,
) -> Result<(), NoPlan> {
    check_values_fit_keys(table, rules, folders)?;
    for folder in folders {
        let reader = hive_reader(table, folder.storage)?;
        let Some(id) = find(picker, folder, reader, rules)? else {
            inputs.gone_folders.push(folder.location.clone());
            continue;
        };
        let first = picker.next_input();
        let mut empty_files_in_subfolders = 0;
        if reader == Reader::HiveOrc {
            empty_files_in_subfolders = pick_orc_files(picker, id)?;
        } else {
            pick_files(picker, id, reader, rules)?;
        }
        let files = first..picker.next_input();
        inputs.hive_folders.push(HiveFolder {
            id,
            reader,
            files,
            empty_files_in_subfolders,
        });
        picker.check_count()?;
    }
    Ok(())
}

/// Here Spark casts each value as it stands, even the word for null.
fn check_values_fit_keys(
    table: &CatalogTable,
    rules: &HiveRules,
    folders: &[TableFolder],
) -> Result<(), NoPlan> {
    let keys = typed_columns(&table.keys);
    for folder in folders {
        for (text, key) in folder.values.iter().zip(&keys) {
            let value = Value::String(text.clone());
            if key.data_type != DataType::Other
                && rules.sql.is_ansi
                && cast(&value, DataType::String, key.data_type, &rules.sql).is_err()
            {
                let message = format!(
                    "Hive's reader cannot cast the partition value {text} to {}, the type of {}",
                    key.data_type.name(),
                    key.name
                );
                let remedy = "Filter that partition out, or set spark.sql.ansi.enabled to false.";
                let failure = Failure::new(FailureKind::BadPartitionValue, message, remedy);
                return Err(failure.at(folder.location.to_string()).in_spark());
            }
        }
    }
    Ok(())
}

/// `None` for a folder that Spark does not find, and is set to pass over.
fn find(
    picker: &Picker,
    folder: &TableFolder,
    reader: Reader,
    rules: &HiveRules,
) -> Result<Option<FolderId>, NoPlan> {
    let location = folder.location;
    let is_partition = !folder.values.is_empty();
    let goes_by_glob = reader != Reader::HiveOrc;
    if goes_by_glob && location.path.contains(['*', '?', '[', '{', '\\']) {
        let message = format!("Hive's reader takes the location {location} for a glob");
        return Err(not_modelled(
            message,
            "Give that glob as PATH, with --api textFile.",
        ));
    }
    let listing = &picker.tree.listing;
    let is_hidden = |id| goes_by_glob && listing.traits(listing.folder(id).entry).is_hidden();
    match folder.id {
        Some(id) if !is_hidden(id) => Ok(Some(id)),
        None if is_partition && rules.verifies_partition_paths => Ok(None),
        _ if goes_by_glob && rules.ignores_missing => Ok(None),
        Some(_) => {
            let message =
                format!("Hive's reader cannot see {location}, as its name starts with _ or a dot");
            let remedy = "Rename the folder, and set its new location in the catalog.";
            let failure = Failure::new(FailureKind::OnlyHiddenMatches, message, remedy);
            Err(failure.at(location.to_string()).in_spark())
        }
        None if is_partition => Err(folder_is_gone(
            location,
            "Restore it, or drop its partition with ALTER TABLE … DROP PARTITION.",
        )),
        None => Err(folder_is_gone(location, "Restore it, or drop the table.")),
    }
}

fn pick_files(
    picker: &mut Picker,
    folder: FolderId,
    reader: Reader,
    rules: &HiveRules,
) -> Result<(), NoPlan> {
    let listing = &picker.tree.listing;
    let mut in_the_way = None;
    picker.walk(folder, |picker, id| {
        match listing.as_folder(id) {
            _ if listing.traits(id).is_hidden() => picker.skip(id, FileFate::Hidden),
            None => picker.read(id),
            Some(_) if picker.rules.is_recursive => return true,
            Some(subfolder) => {
                picker.skip(id, FileFate::InSubfolder);
                // A folder among SequenceFiles is taken for a MapFile, whose records are in `data`.
                match listing.child(subfolder, "data") {
                    Some(data) if reader == Reader::HiveSequence => picker.read(data),
                    _ if reader != Reader::HiveSequence && rules.ignores_subfolders => {}
                    _ => in_the_way = in_the_way.or(Some(id)),
                }
            }
        }
        false
    })?;
    in_the_way.map_or(Ok(()), |id| Err(not_a_file(picker, id)))
}

fn not_a_file(picker: &Picker, subfolder: EntryId) -> NoPlan {
    let message = format!(
        "Not a file: {} is a subfolder",
        picker.tree.short_path(subfolder)
    );
    let remedy = format!("Set {} to true.", Key::Recursive.full_name());
    let failure = Failure::new(FailureKind::NotAFile, message, remedy).mended_by(Key::Recursive);
    failure.at(picker.tree.full_path(subfolder)).in_spark()
}

/// It always enters subfolders. Returns how many empty files lie in those.
fn pick_orc_files(picker: &mut Picker, folder: FolderId) -> Result<u32, NoPlan> {
    let tree = picker.tree;
    let listing = &tree.listing;
    let is_acid = |&id: &EntryId| {
        let is_named_so = |start| listing.name(id).starts_with(start);
        listing.as_folder(id).is_some() && ACID_FOLDERS.into_iter().any(is_named_so)
    };
    if let Some(id) = listing.children(folder).find(is_acid) {
        let path = tree.short_path(id);
        let message =
            format!("Hive's ORC reader takes {path} for a folder of a transactional table");
        return Err(not_modelled(message, "Filter that partition out."));
    }
    let mut empty_files = 0;
    picker.walk(folder, |picker, id| {
        if listing.traits(id).is_hidden() {
            picker.skip(id, FileFate::Hidden);
        } else if listing.as_folder(id).is_some() {
            return true;
        } else if listing.size(id) == 0 {
            empty_files += u32::from(listing.parent(id) != folder);
            picker.skip(id, FileFate::Empty);
        } else {
            picker.read(id);
        }
        false
    })?;
    Ok(empty_files)
}
