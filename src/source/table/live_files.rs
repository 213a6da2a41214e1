//! Makes a listing of a table's live files.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use index_vec::{IndexVec, index_vec};

use crate::listing::table_log::{ListedTable, TableFileId, TableSnapshot};
use crate::listing::{Builder, EntryId, EntryKind, FolderId, Listing, ListingInfo, Metadata, TOP};

/// What is still to be placed of one path.
#[derive(Clone, Copy)]
struct Pending<'a> {
    rest: &'a str,
    /// `None` for the table's own folder, which is listed even when no file is in it.
    file: Option<TableFileId>,
}

impl<'a> Pending<'a> {
    /// Its next name, with the slash after it if that is a folder's.
    fn head(&self) -> &'a str {
        let end = self
            .rest
            .find('/')
            .map_or(self.rest.len(), |slash| slash + 1);
        &self.rest[..end]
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
    let mut pending = vec![Pending {
        rest: root_folder.trim_start_matches('/'),
        file: None,
    }];
    for (id, file) in snapshot.files.iter_enumerated() {
        pending.push(Pending {
            rest: file.path.trim_start_matches('/'),
            file: Some(id),
        });
    }
    // So sorted, all that lies below one folder stands together.
    pending.sort_unstable_by_key(|path| path.rest);

    let mut placer = Placer {
        builder: Builder::new(info, Arc::default()),
        entries: index_vec![EntryId::new(0); snapshot.files.len()],
        snapshot: &snapshot,
    };
    let mut folders = vec![(TOP, &mut pending[..])];
    while let Some((folder, paths)) = folders.pop() {
        for namesakes in paths.chunk_by_mut(|one, other| one.head() == other.head()) {
            if let Some(subfolder) = placer.place(folder, namesakes)? {
                folders.push((subfolder, namesakes));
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
    /// Adds the one entry that these paths start with. If it is a folder, the paths move on into it.
    fn place(&mut self, parent: FolderId, paths: &mut [Pending]) -> Result<Option<FolderId>> {
        let head = paths[0].head();
        if let Some(name) = head.strip_suffix('/') {
            for path in paths {
                path.rest = &path.rest[head.len()..];
            }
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
            self.builder.push(parent, head, metadata)?;
        }
        Ok(None)
    }
}
