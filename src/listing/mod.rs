//! An immutable snapshot of a file tree, and the paths that select from it.
//!
//! The tree starts at `/`. Folders above the data hold only the entries that lead to it.

mod blocks;
mod builder;
mod dataset;
mod glob;
mod matching;
pub mod names;
mod origin;
mod path_spec;
mod paths;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use blocks::{BlockMap, Layout, LayoutId};
pub use builder::{Builder, MAX_ENTRIES};
pub use dataset::{Dataset, Tally};
pub use glob::{NameGlob, escape_glob};
pub use matching::MatchError;
pub use names::NameTraits;
pub use origin::{CommitLog, Facts, Origin, SavedPath, root_path};
pub use path_spec::{Component, PathSpec, Pattern};

pub type EntryId = u32;
pub type FolderId = u32;

pub const TOP: FolderId = 0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    File,
    Folder,
    BrokenLink,
    /// Java cannot name it, so Spark never sees it.
    NotUtf8,
}

/// What is known of an entry besides its name. Times are seconds since 1970, and 0 where unknown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Item {
    pub kind: Kind,
    pub size: u64,
    /// The modification time, or for a file that came while we watched, the time it came.
    pub arrived: u32,
    /// When the watcher last saw it come or change size.
    pub changed: u32,
    pub layout: LayoutId,
}

#[derive(Clone, Copy)]
struct Entry {
    size: u64,
    name_start: u32,
    parent: FolderId,
    arrived: u32,
    changed: u32,
    /// A folder's id, or a file's layout.
    detail: u32,
    name_len: u16,
    traits: NameTraits,
    kind: Kind,
}

/// Why a folder's contents are unknown.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Unreadable(String),
    LinkCycle,
    TooManyLinks,
    /// A pasted listing does not descend into it, or a glob passes it by.
    NotListed,
}

pub struct Folder {
    pub entry: EntryId,
    children: Range<EntryId>,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    AsListed,
    ByName,
}

/// A folder's children are adjacent, and come after the folder itself. Nothing else may rest on the order of ids.
pub struct Listing {
    entries: Vec<Entry>,
    names: String,
    folders: Vec<Folder>,
    by_name: OnceLock<Vec<EntryId>>,
    unlocated_files: u64,
    pub blocks: Arc<BlockMap>,
    pub facts: Facts,
}

impl Listing {
    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub fn folders(&self) -> &[Folder] {
        &self.folders
    }

    pub fn folder(&self, id: FolderId) -> &Folder {
        &self.folders[id as usize]
    }

    pub fn name(&self, id: EntryId) -> &str {
        let entry = &self.entries[id as usize];
        &self.names[entry.name_start as usize..][..usize::from(entry.name_len)]
    }

    pub fn traits(&self, id: EntryId) -> NameTraits {
        self.entries[id as usize].traits
    }

    pub fn kind(&self, id: EntryId) -> Kind {
        self.entries[id as usize].kind
    }

    pub fn size(&self, id: EntryId) -> u64 {
        self.entries[id as usize].size
    }

    pub fn item(&self, id: EntryId) -> Item {
        let Entry {
            kind,
            size,
            arrived,
            changed,
            detail,
            ..
        } = self.entries[id as usize];
        Item {
            kind,
            size,
            arrived,
            changed,
            layout: if kind == Kind::File { detail } else { 0 },
        }
    }

    pub fn parent(&self, id: EntryId) -> FolderId {
        self.entries[id as usize].parent
    }

    pub fn as_folder(&self, id: EntryId) -> Option<FolderId> {
        let entry = &self.entries[id as usize];
        (entry.kind == Kind::Folder).then_some(entry.detail)
    }

    pub fn folder_name(&self, id: FolderId) -> &str {
        self.name(self.folder(id).entry)
    }

    /// The folder itself, then each folder above it, ending with [`TOP`].
    pub fn ancestors(&self, id: FolderId) -> impl Iterator<Item = FolderId> {
        std::iter::successors(Some(id), |&id| {
            (id != TOP).then(|| self.parent(self.folder(id).entry))
        })
    }

    pub fn children(&self, id: FolderId) -> Range<EntryId> {
        self.folder(id).children.clone()
    }

    pub fn children_in(
        &self,
        id: FolderId,
        order: Order,
    ) -> impl Iterator<Item = EntryId> + use<'_> {
        let sorted = (order == Order::ByName).then(|| self.by_name());
        self.children(id)
            .map(move |place| sorted.map_or(place, |sorted| sorted[place as usize]))
    }

    /// Visits everything below a folder depth first. `visit` says whether to enter the entry, if it is a folder.
    pub fn walk(&self, id: FolderId, order: Order, mut visit: impl FnMut(EntryId) -> bool) {
        let sorted = (order == Order::ByName).then(|| self.by_name());
        let (mut places, mut above) = (self.children(id), vec![]);
        loop {
            while let Some(place) = places.next() {
                let child = sorted.map_or(place, |sorted| sorted[place as usize]);
                if let Some(folder) = visit(child).then(|| self.as_folder(child)).flatten() {
                    above.push(std::mem::replace(&mut places, self.children(folder)));
                }
            }
            let Some(rest) = above.pop() else { return };
            places = rest;
        }
    }

    /// How many files have bytes but no recorded replicas.
    pub fn unlocated_files(&self) -> u64 {
        self.unlocated_files
    }

    /// Whether two scans give the same plans. Times are not compared, nor ids, which depend on the threads' timing.
    pub fn same_files(&self, other: &Self) -> bool {
        let mut pending = vec![(TOP, TOP)];
        while let Some((own, others)) = pending
            .pop()
            .filter(|_| self.entries.len() == other.entries.len())
        {
            let is_same = |(a, b)| {
                pending.extend(self.as_folder(a).zip(other.as_folder(b)));
                (self.size(a), self.kind(a), self.name(a))
                    == (other.size(b), other.kind(b), other.name(b))
            };
            let shape = |listing: &Self, folder| {
                (
                    listing.children(folder).len(),
                    listing.folder(folder).fault.clone(),
                )
            };
            if shape(self, own) != shape(other, others)
                || !self.children(own).zip(other.children(others)).all(is_same)
            {
                return false;
            }
        }
        self.entries.len() == other.entries.len() && self.facts == other.facts
    }

    fn by_name(&self) -> &[EntryId] {
        self.by_name.get_or_init(|| {
            let mut ids = Vec::from_iter(0..self.entries.len() as EntryId);
            for Range { start, end } in self.folders.iter().map(|folder| folder.children.clone()) {
                names::sort_by_name(&mut ids[start as usize..end as usize], |id| self.name(id));
            }
            ids
        })
    }
}
