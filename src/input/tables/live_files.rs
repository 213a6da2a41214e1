//! Makes a listing of a table's live files.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::Result;
use foldhash::fast::RandomState;
use index_vec::{IndexVec, index_vec};
use rayon::prelude::*;

use crate::spark::files::table_log::{ListedTable, TableFileId, TableSnapshot};
use crate::spark::files::{Builder, EntryId, EntryKind, Listing, ListingInfo, Metadata, TOP};

/// The files by folder. One sort of all their paths would take twice as long, most of it in waiting for memory.
struct Tree<'a> {
    /// The first is the top.
    folders: Vec<Folder<'a>>,
    /// A folder's place, by its parent's place and its name.
    places: HashMap<(usize, &'a str), usize, RandomState>,
}

#[derive(Default)]
struct Folder<'a> {
    subfolders: Vec<(&'a str, usize)>,
    files: Vec<File<'a>>,
}

/// All that its entry needs, since a look at the snapshot in the order of names would wait for memory.
struct File<'a> {
    name: &'a str,
    id: TableFileId,
    size: u64,
    added: u32,
}

impl<'a> Tree<'a> {
    /// The table's own folder is there even when no file is in it.
    fn of(snapshot: &'a TableSnapshot, root: &'a str) -> Self {
        let mut tree = Self {
            folders: vec![Folder::default()],
            places: HashMap::default(),
        };
        let mut last_path = root.trim_end_matches('/');
        let mut last_place = tree.place_of(last_path);
        for (id, file) in snapshot.files.iter_enumerated() {
            let slash = memchr::memrchr(b'/', file.path.as_bytes());
            let path = &file.path[..slash.unwrap_or(0)];
            let name = &file.path[slash.map_or(0, |slash| slash + 1)..];
            if path != last_path {
                last_path = path;
                last_place = tree.place_of(path);
            }
            tree.folders[last_place].files.push(File {
                name,
                id,
                size: file.size,
                added: file.added,
            });
        }
        tree
    }

    /// Adds the folders of the path that are new.
    fn place_of(&mut self, path: &'a str) -> usize {
        let names = path.split('/').skip_while(|name| name.is_empty());
        names.fold(0, |parent, name| {
            *self.places.entry((parent, name)).or_insert_with(|| {
                let place = self.folders.len();
                self.folders.push(Folder::default());
                self.folders[parent].subfolders.push((name, place));
                place
            })
        })
    }
}

/// `root` is the absolute path of the table's folder, and `travel` the options that chose the version.
pub fn of(
    snapshot: TableSnapshot,
    info: ListingInfo,
    root: &str,
    travel: BTreeMap<String, String>,
) -> Result<Listing> {
    let mut builder = Builder::new(info, Arc::default());
    let entries = add_entries(&mut builder, &snapshot, root)?;
    let mut listing = builder.finish();
    listing.info.table = Some(Arc::new(ListedTable {
        snapshot: Arc::new(snapshot),
        root: root.to_owned(),
        travel,
        entries,
    }));
    Ok(listing)
}

/// Returns each file's entry. A log can name one path several times, and those files share an entry.
fn add_entries(
    builder: &mut Builder,
    snapshot: &TableSnapshot,
    root: &str,
) -> Result<IndexVec<TableFileId, EntryId>> {
    let mut tree = Tree::of(snapshot, root);
    let mut entries = index_vec![EntryId::new(0); snapshot.files.len()];
    let mut unfilled = vec![(TOP, 0)];
    while let Some((parent, place)) = unfilled.pop() {
        let mut folder = std::mem::take(&mut tree.folders[place]);
        folder.subfolders.par_sort_unstable();
        for (name, place) in folder.subfolders {
            let metadata = Metadata {
                kind: EntryKind::Folder,
                ..Metadata::default()
            };
            let id = builder.push(parent, name, metadata)?;
            unfilled.extend(id.map(|id| (id, place)));
        }
        folder.files.par_sort_unstable_by_key(|file| file.name);
        for namesakes in folder.files.chunk_by(|one, other| one.name == other.name) {
            for file in namesakes {
                entries[file.id] = builder.next_entry();
            }
            let file = &namesakes[0];
            let metadata = Metadata {
                size: file.size,
                arrived: file.added,
                ..Metadata::default()
            };
            builder.push(parent, file.name, metadata)?;
        }
    }
    Ok(entries)
}
