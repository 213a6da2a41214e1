//! Which folders are listed for a table that has no log, and which of them its catalog has forgotten.

use std::collections::HashSet;

use anyhow::{Result, bail};

use crate::spark::files::catalog_table::{CatalogTable, Partitions};
use crate::spark::files::{FolderId, Listing, Location};

/// Folders on one store, each with all that is below it.
pub struct FoldersToList {
    /// Any location on that store.
    pub store: Location,
    /// Absolute.
    pub paths: Vec<String>,
    /// Whether the table's own folder is among them.
    pub has_location: bool,
}

impl FoldersToList {
    /// Where all partitions are wanted, the table's folder is listed in place of those in it. On an object store that
    /// takes a request for a thousand files, and not one for each partition. It shows the forgotten folders too.
    pub fn of(table: &CatalogTable) -> Result<Self> {
        let folders = table.folders();
        let store = folders.first().copied().unwrap_or(&table.location);
        if let Some(other) = folders.iter().find(|folder| !folder.is_on_store_of(store)) {
            bail!(
                "the partitions of {} lie on several stores, as {store} and {other} do, and splitscope lists one at a time. \
                 Give plan a --where that keeps those of one store",
                table.dotted_name()
            );
        }
        let start = format!("{}/", table.location.path);
        let is_inside = |folder: &Location| folder.path.starts_with(&start);
        let wants_all = table
            .tracked_partitions()
            .is_some_and(|tracked| tracked.narrowed.is_none());
        let has_location = wants_all
            && table.location.is_on_store_of(store)
            && (folders.is_empty() || folders.iter().any(|folder| is_inside(folder)));
        let mut listed = folders.clone();
        if has_location {
            listed.retain(|folder| !is_inside(folder));
            listed.push(&table.location);
        }
        Ok(Self {
            store: store.clone(),
            paths: listed.iter().map(|folder| folder.path.clone()).collect(),
            has_location,
        })
    }
}

/// The listing must hold the table's whole folder.
pub fn note_forgotten_folders(table: &mut CatalogTable, listing: &Listing) {
    let folders = table.folders().into_iter();
    let known: HashSet<FolderId> = folders
        .filter_map(|folder| listing.find_folder(&folder.path))
        .collect();
    let key_folders_in = |&folder: &FolderId| {
        let subfolders = listing
            .children(folder)
            .filter_map(|id| listing.as_folder(id));
        subfolders.filter(|&subfolder| listing.folder_name(subfolder).contains('='))
    };
    let mut level: Vec<FolderId> = listing
        .find_folder(&table.location.path)
        .into_iter()
        .collect();
    for _ in &table.keys {
        level = level.iter().flat_map(key_folders_in).collect();
        level.retain(|folder| !known.contains(folder));
    }
    let above_known: HashSet<FolderId> = known
        .iter()
        .flat_map(|&folder| listing.ancestors(folder))
        .collect();
    level.retain(|folder| listing.has_children(*folder) && !above_known.contains(folder));
    let mut paths: Vec<String> = level
        .iter()
        .map(|&folder| listing.folder_path(folder))
        .collect();
    paths.sort();
    let on_the_store = |path| Location {
        path,
        ..table.location.clone()
    };
    if let Partitions::Tracked(tracked) = &mut table.partitions {
        tracked.forgotten_folders = Some(paths.into_iter().map(on_the_store).collect());
    }
}
