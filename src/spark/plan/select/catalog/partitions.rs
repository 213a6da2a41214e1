//! The partitions of a catalog's table that a `where` clause leaves, and their folders.
//!
//! Mirrors `ExternalCatalogUtils.prunePartitionsByFilter` and `CatalogTablePartition.toRow`.

use crate::spark::files::catalog_table::{CatalogColumn, CatalogTable, Storage};
use crate::spark::files::{FolderId, Location};
use crate::spark::plan::failure::NoPlan;
use crate::spark::plan::filter_effect::FilterEffect;
use crate::spark::plan::input_files::FileFate;
use crate::spark::plan::select::picker::Picker;
use crate::spark::plan::select::pruning;
use crate::spark::plan::select::rules::{CatalogRules, RowFilter, typed_columns};
use crate::spark::settings::Settings;
use crate::spark::sql::{Column, FilterError, Value};

/// The folder of a partition, or of a table that has none.
pub(super) struct TableFolder<'a> {
    pub location: &'a Location,
    /// `None` if it is gone.
    pub id: Option<FolderId>,
    pub storage: &'a Storage,
    pub values: &'a [String],
}

/// Whether Spark reads each partition that has these values.
pub fn partitions_kept<'a>(
    table: &CatalogTable,
    values: impl Iterator<Item = &'a [String]>,
    settings: &Settings,
) -> Result<Vec<bool>, NoPlan> {
    match RowFilter::new(settings, Some(table))? {
        Some(row_filter) => Ok(prune(table, values, &row_filter)?.0),
        None => Ok(values.map(|_| true).collect()),
    }
}

pub(super) fn find(picker: &Picker, location: &Location) -> Option<FolderId> {
    let listing = &picker.tree.listing;
    listing.look_up_folder(&location.absolute_path())
}

/// In the catalog's order. The files in the other partitions' folders are marked as pruned.
pub(super) fn folders_to_read<'a>(
    picker: &mut Picker,
    table: &'a CatalogTable,
    rules: &CatalogRules,
) -> Result<Vec<TableFolder<'a>>, NoPlan> {
    let folder_at = |location, storage, values| TableFolder {
        location,
        id: find(picker, location),
        storage,
        values,
    };
    let tracked = table.tracked_partitions();
    let folders: Vec<TableFolder> = match tracked {
        Some(tracked) => {
            let partitions = tracked.list.iter();
            partitions
                .map(|one| folder_at(&one.location, &one.storage, &one.values))
                .collect()
        }
        None => vec![folder_at(&table.location, &table.storage, &[])],
    };
    let Some(row_filter) = &rules.options.row_filter else {
        return Ok(folders);
    };
    let (is_read, mut effect) = prune(table, folders.iter().map(|one| one.values), row_filter)?;
    if let Some(tracked) = tracked {
        let total = tracked
            .narrowed
            .as_ref()
            .and_then(|narrowed| narrowed.total);
        effect.folders = total.map_or(effect.folders, |total| total as usize);
    } else {
        effect.folders = 0;
        effect.folders_read = 0;
    }
    picker.note_filter_effect(effect);
    check_columns_exist(picker, table, rules)?;
    let mut kept = vec![];
    for (folder, is_read) in folders.into_iter().zip(is_read) {
        if is_read {
            kept.push(folder);
        } else if let Some(id) = folder.id {
            picker.skip(picker.tree.listing.folder(id).entry, FileFate::Pruned);
        }
    }
    Ok(kept)
}

fn prune<'a>(
    table: &CatalogTable,
    values: impl Iterator<Item = &'a [String]>,
    row_filter: &RowFilter,
) -> Result<(Vec<bool>, FilterEffect), NoPlan> {
    let keys = typed_columns(&table.keys);
    let named = row_filter.clause.columns();
    let is_named = |key: &Column| {
        named
            .iter()
            .any(|name| key.is_named(name, &row_filter.rules))
    };
    let lengths: Vec<Option<usize>> = (table.keys.iter().zip(&keys))
        .map(|(column, key)| fixed_length(column).filter(|_| is_named(key)))
        .collect();
    let mut rows = vec![];
    for texts in values {
        let mut row = vec![];
        for ((text, key), length) in texts.iter().zip(&keys).zip(&lengths) {
            if length.is_some_and(|length| text.trim_end().chars().count() < length) {
                let what = format!(
                    "a test of the CHAR key {}, whose values are padded",
                    key.name
                );
                return Err(FilterError::Unsupported(what).into());
            }
            row.push(pruning::key_value(text, key, &row_filter.rules)?);
        }
        row.resize(keys.len(), Value::Null);
        rows.push(row);
    }
    pruning::prune_rows(keys, &rows, row_filter)
}

/// A name with a dot or an underscore before it may be a field, have an alias or be Spark's own, and so passes.
pub(super) fn check_columns_exist(
    picker: &Picker,
    table: &CatalogTable,
    rules: &CatalogRules,
) -> Result<(), FilterError> {
    let (Some(effect), [_, ..]) = (picker.filter_effect(), &table.data_columns[..]) else {
        return Ok(());
    };
    let columns = typed_columns(&table.data_columns);
    let is_unknown = |name: &&String| {
        let is_it = |column: &Column| column.is_named(name, &rules.for_clause.sql);
        !name.contains('.') && !name.starts_with('_') && !columns.iter().any(is_it)
    };
    match effect.data_columns.iter().find(is_unknown) {
        Some(name) => {
            let all = table.data_columns.iter().chain(&table.keys);
            let known = all.map(|column| column.name.as_str());
            Err(FilterError::no_such_column(name, known))
        }
        None => Ok(()),
    }
}

/// The 2 of `char(2)`.
fn fixed_length(column: &CatalogColumn) -> Option<usize> {
    let argument = column.type_name.strip_prefix("char(")?;
    argument.strip_suffix(')')?.trim().parse().ok()
}
