//! Makes a listing of a table's live files.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use index_vec::{IndexVec, index_vec};
use rayon::prelude::*;

use crate::spark::files::table_log::{ListedTable, TableFileId, TableSnapshot};
use crate::spark::files::{
    Builder, EntryId, EntryKind, FolderId, Listing, ListingInfo, Metadata, TOP,
};

/// An absolute path, without its first slash.
struct LivePath<'a> {
    text: &'a str,
    /// `None` for the table's own folder, which is listed even when no file is in it.
    file: Option<TableFileId>,
}

/// A folder whose entries are still to be placed.
struct OpenFolder<'a> {
    id: FolderId,
    /// How many bytes of each path lead to it.
    prefix_length: usize,
    paths: &'a [LivePath<'a>],
}

impl<'a> OpenFolder<'a> {
    /// The next entry's name, with a slash after it if it is a folder's, and the paths at or below that entry.
    fn take_entry(&mut self) -> Option<(&'a str, &'a [LivePath<'a>])> {
        let first = self.paths.first()?.text;
        let rest = &first[self.prefix_length..];
        let name = rest.split_inclusive('/').next().unwrap_or_default();
        let count = if name.ends_with('/') {
            let is_below = |path: &LivePath| path.text[self.prefix_length..].starts_with(name);
            self.paths.partition_point(is_below)
        } else {
            let is_same = |path: &&LivePath| path.text == first;
            self.paths.iter().take_while(is_same).count()
        };
        Some((name, self.paths.split_off(..count)?))
    }
}

/// `root` is the absolute path of the table's folder, and `travel` the options that chose the version.
pub fn of(
    snapshot: TableSnapshot,
    info: ListingInfo,
    root: &str,
    travel: BTreeMap<String, String>,
) -> Result<Listing> {
    let root_folder = format!("{root}/");
    let mut paths = vec![LivePath {
        text: root_folder.trim_start_matches('/'),
        file: None,
    }];
    for (id, file) in snapshot.files.iter_enumerated() {
        paths.push(LivePath {
            text: file.path.trim_start_matches('/'),
            file: Some(id),
        });
    }
    // So sorted, all that lies below one folder stands together.
    paths.par_sort_unstable_by_key(|path| path.text);

    let mut placer = Placer {
        builder: Builder::new(info, Arc::default()),
        entries: index_vec![EntryId::new(0); snapshot.files.len()],
        snapshot: &snapshot,
    };
    let mut folders = vec![OpenFolder {
        id: TOP,
        prefix_length: 0,
        paths: &paths,
    }];
    while let Some(mut folder) = folders.pop() {
        while let Some((name, paths)) = folder.take_entry() {
            if let Some(id) = placer.place(folder.id, name, paths)? {
                folders.push(OpenFolder {
                    id,
                    prefix_length: folder.prefix_length + name.len(),
                    paths,
                });
            }
        }
    }
    let entries = placer.entries;
    let mut listing = placer.builder.finish();
    listing.info.table = Some(Arc::new(ListedTable {
        snapshot: Arc::new(snapshot),
        root: root.to_owned(),
        travel,
        entries,
    }));
    Ok(listing)
}

struct Placer<'a> {
    builder: Builder,
    entries: IndexVec<TableFileId, EntryId>,
    snapshot: &'a TableSnapshot,
}

impl Placer<'_> {
    /// Adds one entry, and returns its id if it is a folder.
    fn place(
        &mut self,
        parent: FolderId,
        name: &str,
        paths: &[LivePath],
    ) -> Result<Option<FolderId>> {
        if let Some(name) = name.strip_suffix('/') {
            let folder = Metadata {
                kind: EntryKind::Folder,
                ..Metadata::default()
            };
            return self.builder.push(parent, name, folder);
        }
        let entry = self.builder.next_entry();
        let mut metadata = None;
        for id in paths.iter().filter_map(|path| path.file) {
            let file = &self.snapshot.files[id];
            self.entries[id] = entry;
            metadata = Some(Metadata {
                size: file.size,
                arrived: file.added,
                ..Metadata::default()
            });
        }
        if let Some(metadata) = metadata {
            self.builder.push(parent, name, metadata)?;
        }
        Ok(None)
    }
}
