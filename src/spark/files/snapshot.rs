//! The listing itself: a compact, immutable tree of names and sizes.
//!
//! The tree starts at `/`. Folders above the data hold only the entries that lead to it.

use std::sync::{Arc, OnceLock};

use index_vec::IndexVec;
use strum::EnumCount;

use super::blocks::{BlockMap, Layout, LayoutId};
use super::entry::{EntryId, EntryKind, Folder, FolderId, Metadata, TOP};
use super::info::ListingInfo;
use super::location::names_in;
use super::names::NameTraits;
use super::order::{Child, Order};
use super::page::{Extra, Page, Record};
use crate::support::ids;
use crate::support::platform::FileMark;

/// In a folder with fewer children, comparing each name is quicker than sorting them for a binary search.
const FEW_CHILDREN: usize = 256;

/// [`Listing::page_at`] has a place for every so many ids.
const PAGE_AT_STEP: usize = 16;

/// A folder's children are adjacent, and come after the folder itself. Nothing else may rest on the order of ids.
pub struct Listing {
    /// In order of their ids.
    pub(super) pages: Vec<Page>,
    /// Where in `pages` the search for an id starts.
    pub(super) page_at: Vec<u32>,
    pub(super) folders: IndexVec<FolderId, Folder>,
    /// For each order that was asked for, the ids with each folder's run of children sorted.
    pub(super) sorted: [OnceLock<IndexVec<EntryId, EntryId>>; Order::COUNT],
    pub(super) files_without_blocks: u64,
    pub blocks: Arc<BlockMap>,
    pub info: ListingInfo,
}

impl Listing {
    pub(super) fn next_entry(&self) -> EntryId {
        let last = self.pages.last();
        last.map_or(EntryId::new(0), |page| page.ids.end)
    }

    pub(super) fn add_page(&mut self, page: Page) {
        let places = page.ids.end.index().div_ceil(PAGE_AT_STEP);
        self.page_at.resize(places, self.pages.len() as u32);
        self.pages.push(page);
    }

    #[inline]
    pub(super) fn page(&self, id: EntryId) -> &Page {
        let mut place = self.page_at[id.index() / PAGE_AT_STEP] as usize;
        while self.pages[place].ids.end <= id {
            place += 1;
        }
        &self.pages[place]
    }

    pub(super) fn pages_of(&self, folder: FolderId) -> &[Page] {
        let children = &self.folder(folder).children;
        let first_from = |id| self.pages.partition_point(|page| page.ids.start < id);
        &self.pages[first_from(children.start)..first_from(children.end)]
    }

    #[inline]
    fn record(&self, id: EntryId) -> &Record {
        self.page(id).record(id)
    }

    pub fn entry_count(&self) -> usize {
        self.next_entry().index()
    }

    pub fn folder_count(&self) -> usize {
        self.folders.len()
    }

    /// Every entry but `/` itself, each after the folder that holds it.
    pub fn entry_ids(&self) -> impl Iterator<Item = EntryId> + use<> {
        ids::each(EntryId::new(1)..self.next_entry())
    }

    /// Every folder from [`TOP`] on, each after the one that holds it.
    pub fn folder_ids(&self) -> impl Iterator<Item = FolderId> + use<> {
        ids::each(TOP..self.folders.next_idx())
    }

    pub fn folder(&self, id: FolderId) -> &Folder {
        &self.folders[id]
    }

    pub fn name(&self, id: EntryId) -> &str {
        let page = self.page(id);
        page.name(page.record(id))
    }

    /// By which the next walk knows an entry after a rename. It is all zeros if no walk will follow.
    pub fn mark(&self, id: EntryId) -> FileMark {
        let page = self.page(id);
        let mark = page.marks.get(id.index() - page.ids.start.index());
        mark.copied().unwrap_or_default()
    }

    pub fn traits(&self, id: EntryId) -> NameTraits {
        self.record(id).traits
    }

    pub fn kind(&self, id: EntryId) -> EntryKind {
        self.record(id).kind
    }

    pub fn size(&self, id: EntryId) -> u64 {
        self.record(id).size
    }

    pub fn metadata(&self, id: EntryId) -> Metadata {
        let page = self.page(id);
        let entry = page.record(id);
        let extra = page.extra(id);
        let has_layout =
            entry.kind == EntryKind::File && extra.folder_or_layout != Extra::NO_LAYOUT;
        Metadata {
            kind: entry.kind,
            size: entry.size,
            arrived: entry.arrived,
            changed: extra.changed,
            layout: has_layout.then(|| LayoutId::from_raw(extra.folder_or_layout)),
        }
    }

    /// How a file is stored, where the listing records it.
    pub fn layout(&self, id: EntryId) -> Option<&Layout> {
        Some(self.blocks.layout(self.metadata(id).layout?))
    }

    /// How many files have bytes but no recorded blocks.
    pub fn files_without_blocks(&self) -> u64 {
        self.files_without_blocks
    }

    pub fn parent(&self, id: EntryId) -> FolderId {
        self.page(id).parent
    }

    pub fn parent_folder(&self, id: FolderId) -> FolderId {
        self.parent(self.folder(id).entry)
    }

    pub fn as_folder(&self, id: EntryId) -> Option<FolderId> {
        let page = self.page(id);
        let is_folder = page.record(id).kind == EntryKind::Folder;
        is_folder.then(|| FolderId::from_raw(page.extra(id).folder_or_layout))
    }

    /// The entry itself if it is a folder, or else the folder that holds it.
    pub fn nearest_folder(&self, id: EntryId) -> FolderId {
        self.as_folder(id).unwrap_or(self.parent(id))
    }

    pub fn folder_name(&self, id: FolderId) -> &str {
        self.name(self.folder(id).entry)
    }

    /// The folder itself, then each folder above it, ending with [`TOP`].
    pub fn ancestors(&self, id: FolderId) -> impl Iterator<Item = FolderId> {
        std::iter::successors(Some(id), |&id| (id != TOP).then(|| self.parent_folder(id)))
    }

    /// The deepest folder that is, or lies above, each of these.
    pub fn common_folder(&self, folders: impl Iterator<Item = FolderId>) -> Option<FolderId> {
        folders.reduce(|mut one, mut other| {
            // A folder's id is greater than its parent's, so the greater of two is never above the other.
            while one != other {
                if one > other {
                    one = self.parent_folder(one);
                } else {
                    other = self.parent_folder(other);
                }
            }
            one
        })
    }

    pub fn children(&self, id: FolderId) -> impl ExactSizeIterator<Item = EntryId> + use<> {
        ids::each(self.folder(id).children.clone())
    }

    pub fn has_children(&self, id: FolderId) -> bool {
        !self.folder(id).children.is_empty()
    }

    fn children_in(&self, id: FolderId, order: Order) -> impl Iterator<Item = EntryId> {
        let sorted = (order != Order::AsListed).then(|| self.sorted(order));
        self.children(id)
            .map(move |place| sorted.map_or(place, |sorted| sorted[place]))
    }

    /// Visits everything below a folder, depth first. `visit` says whether to enter the entry, if it is a folder.
    pub fn walk(&self, id: FolderId, order: Order, mut visit: impl FnMut(EntryId) -> bool) {
        let mut unfinished = vec![self.children_in(id, order)];
        while let Some(mut children) = unfinished.pop() {
            while let Some(child) = children.next() {
                let enters = visit(child);
                if enters && let Some(folder) = self.as_folder(child) {
                    unfinished.push(children);
                    children = self.children_in(folder, order);
                }
            }
        }
    }

    fn sorted(&self, order: Order) -> &IndexVec<EntryId, EntryId> {
        self.sorted[order as usize].get_or_init(|| {
            let every_id = ids::each(EntryId::new(0)..self.next_entry());
            let mut ids: IndexVec<EntryId, EntryId> = every_id.collect();
            for folder in &self.folders {
                order.sort(&mut ids[folder.children.clone()].raw, |id| Child {
                    name: self.name(id),
                    is_folder: self.kind(id) == EntryKind::Folder,
                });
            }
            ids
        })
    }

    pub fn child(&self, id: FolderId, name: &str) -> Option<EntryId> {
        self.children(id).find(|&child| self.name(child) == name)
    }

    pub fn child_folder(&self, id: FolderId, name: &str) -> Option<FolderId> {
        let mut named = self.children(id).filter(|&child| self.name(child) == name);
        named.find_map(|child| self.as_folder(child))
    }

    /// The children of this name: two where an object store has both a file and a folder of it. It is made for many
    /// look-ups, since the first one in a large folder sorts the listing.
    pub fn children_named(&self, id: FolderId, name: &str) -> Vec<EntryId> {
        let is_named = |child: &EntryId| self.name(*child) == name;
        if self.children(id).len() < FEW_CHILDREN {
            return self.children(id).filter(is_named).collect();
        }
        let sorted = &self.sorted(Order::Bytes)[self.folder(id).children.clone()].raw;
        let first = sorted.partition_point(|&child| self.name(child) < name);
        let from_first = sorted[first..].iter().copied();
        from_first.take_while(is_named).collect()
    }

    /// The entry at a path such as `/data/a.txt`.
    pub fn find(&self, path: &str) -> Option<EntryId> {
        let path = path.trim_end_matches('/');
        if path.is_empty() {
            return Some(self.folder(TOP).entry);
        }
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        self.child(self.find_folder(folder)?, name)
    }

    pub fn find_folder(&self, path: &str) -> Option<FolderId> {
        names_in(path).try_fold(TOP, |folder, name| self.child_folder(folder, name))
    }

    /// [`Self::find_folder`] for many look-ups.
    pub fn look_up_folder(&self, path: &str) -> Option<FolderId> {
        names_in(path).try_fold(TOP, |folder, name| {
            let mut named = self.children_named(folder, name).into_iter();
            named.find_map(|id| self.as_folder(id))
        })
    }

    /// The file at a path. Like [`Self::children_named`], it is made for many look-ups.
    pub fn find_file(&self, path: &str) -> Option<EntryId> {
        let (folder_path, name) = path.rsplit_once('/')?;
        let folder = self.look_up_folder(folder_path)?;
        let mut named = self.children_named(folder, name).into_iter();
        named.find(|&id| self.kind(id) == EntryKind::File)
    }

    /// The path from `base`, which is at or above the entry. It has no leading slash.
    pub fn path_from(&self, base: FolderId, id: EntryId) -> String {
        let mut path = String::new();
        if self.as_folder(id) != Some(base) {
            self.push_path(base, id, &mut path);
        }
        path
    }

    fn push_path(&self, base: FolderId, id: EntryId, path: &mut String) {
        let parent = self.parent(id);
        if parent != base && parent != TOP {
            self.push_path(base, self.folder(parent).entry, path);
            path.push('/');
        }
        path.push_str(self.name(id));
    }

    pub fn absolute_path(&self, id: EntryId) -> String {
        format!("/{}", self.path_from(TOP, id))
    }

    pub fn folder_path(&self, id: FolderId) -> String {
        self.absolute_path(self.folder(id).entry)
    }

    /// Whether two walks give the same plans. Times are not compared, nor ids, which depend on the threads' timing.
    pub fn same_files(&self, other: &Self) -> bool {
        if self.entry_count() != other.entry_count() || self.info != other.info {
            return false;
        }
        let mut pending = vec![(TOP, TOP)];
        while let Some((ours, theirs)) = pending.pop() {
            if self.children(ours).len() != other.children(theirs).len()
                || self.folder(ours).why_unlisted != other.folder(theirs).why_unlisted
            {
                return false;
            }
            for (our, their) in self.children(ours).zip(other.children(theirs)) {
                if self.size(our) != other.size(their)
                    || self.kind(our) != other.kind(their)
                    || self.name(our) != other.name(their)
                {
                    return false;
                }
                pending.extend(self.as_folder(our).zip(other.as_folder(their)));
            }
        }
        true
    }
}
