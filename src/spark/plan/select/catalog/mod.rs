//! The files of a table in a catalog, whose partitions say which folders are read.

mod buckets;
mod hive;
mod partitions;
mod refusals;

pub use partitions::partitions_kept;
pub use refusals::{check_is_planned, why_table_is_refused};

use super::dataframe;
use super::picker::Picker;
use super::rules::CatalogRules;
use crate::spark::files::FolderId;
use crate::spark::files::catalog_table::CatalogTable;
use crate::spark::plan::catalog_inputs::CatalogInputs;
use crate::spark::plan::failure::NoPlan;
use crate::spark::plan::input_files::FileFate;

pub fn pick(
    picker: &mut Picker,
    table: &CatalogTable,
    rules: &CatalogRules,
    known: &dataframe::FileIndexes,
) -> Result<(), NoPlan> {
    let tracked = table.tracked_partitions();
    let narrowed = tracked.and_then(|all| all.narrowed.as_ref());
    let fetched = tracked.map(|all| all.list.len() as u64);
    let mut inputs = CatalogInputs {
        lacks_pruned_files: narrowed.is_some_and(|narrowed| narrowed.total != fetched),
        lacks_folder_count: narrowed.is_some_and(|narrowed| narrowed.total.is_none()),
        ..CatalogInputs::default()
    };
    if let Some(hive_rules) = &rules.hive {
        let folders = partitions::folders_to_read(picker, table, rules)?;
        hive::pick(picker, table, hive_rules, &folders, &mut inputs)?;
    } else if tracked.is_some() {
        if picker.rules.is_recursive {
            let message =
                "Spark does not allow recursiveFileLookup on a partitioned table".to_owned();
            return Err(refusals::not_modelled(message, "Plan without --recursive."));
        }
        for folder in partitions::folders_to_read(picker, table, rules)? {
            match folder.id {
                Some(id) => pick_in(picker, id)?,
                None => inputs.gone_folders.push(folder.location.clone()),
            }
        }
    } else if partitions::find(picker, &table.location).is_some() {
        dataframe::pick(picker, &rules.options, known)?;
        partitions::check_columns_exist(picker, table, rules)?;
    } else if table.provider.is_some() {
        inputs.gone_folders.push(table.location.clone());
    } else {
        return Err(refusals::folder_is_gone(
            &table.location,
            "Restore it, or drop the table.",
        ));
    }
    if rules.uses_buckets {
        inputs.buckets = buckets::choose(picker, table, rules)?;
    }
    picker.note_catalog(inputs);
    picker.check_count()
}

/// Spark's own readers take the files that lie directly in a partition's folder, and no option changes that.
///
/// Mirrors `CatalogFileIndex.filterPartitions` and `PartitioningAwareFileIndex.listFiles`.
fn pick_in(picker: &mut Picker, folder: FolderId) -> Result<(), NoPlan> {
    let listing = &picker.tree.listing;
    picker.walk(folder, |picker, id| {
        if let Some(why) = dataframe::exclusion(listing, id) {
            picker.skip(id, why);
        } else if listing.as_folder(id).is_some() {
            picker.skip(id, FileFate::InSubfolder);
        } else if listing.size(id) == 0 {
            picker.skip(id, FileFate::Empty);
        } else {
            picker.read(id);
        }
        false
    })
}
