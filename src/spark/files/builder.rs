//! Puts a listing together, one folder's children at a time.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use index_vec::{IndexVec, index_vec};

use super::blocks::{BlockMap, LayoutId};
use super::entry::{EntryId, EntryKind, Folder, FolderId, Metadata, TOP, WhyUnlisted};
use super::info::ListingInfo;
use super::location::names_in;
use super::names::NameTraits;
use super::page::{Extra, MOST_NAME_BYTES, Page, Record, ends_page, hash_of_name, mixed, shared};
use super::snapshot::Listing;
use crate::support::ids;
use crate::support::platform::FileMark;
use crate::support::text::grouped;

pub const MAX_ENTRIES: usize = 20_000_000;
const MAX_NAME_BYTES: u64 = 4 << 30;

pub struct Builder {
    listing: Listing,
    total_bytes: u64,
    name_bytes: u64,
    open: OpenPage,
    path_hashes: IndexVec<FolderId, u64>,
    /// By their hash, the pages of the listing that this one follows.
    earlier_pages: HashMap<u64, Page>,
}

/// The page that is being filled.
struct OpenPage {
    parent: FolderId,
    hash: u64,
    names: String,
    records: Vec<Record>,
    extras: Vec<Extra>,
    marks: Vec<FileMark>,
}

impl Builder {
    pub fn new(info: ListingInfo, blocks: Arc<BlockMap>) -> Self {
        let top = Record {
            size: 0,
            name_start: 0,
            arrived: 0,
            name_length: 0,
            traits: NameTraits::empty(),
            kind: EntryKind::Folder,
        };
        let listing = Listing {
            pages: vec![],
            page_at: vec![],
            folders: index_vec![Folder::empty(EntryId::new(0))],
            sorted: Default::default(),
            files_without_blocks: 0,
            blocks,
            info,
        };
        let mut builder = Self {
            listing,
            total_bytes: 0,
            name_bytes: 0,
            open: OpenPage {
                parent: TOP,
                hash: 0,
                names: String::new(),
                records: vec![top],
                extras: vec![Extra {
                    changed: 0,
                    folder_or_layout: TOP.raw(),
                }],
                marks: vec![],
            },
            path_hashes: index_vec![0],
            earlier_pages: HashMap::new(),
        };
        builder.close_page();
        builder
    }

    /// What turns out to be as in an earlier listing of the same files then takes no memory of its own.
    pub fn share_with(&mut self, earlier: &Listing) {
        let pages = earlier.pages.iter();
        self.earlier_pages = pages.map(|page| (page.hash, page.clone())).collect();
    }

    /// Adds an entry, and returns its id as a folder if it is one. A folder's children must be added in one run.
    pub fn push(
        &mut self,
        parent: FolderId,
        name: &str,
        metadata: Metadata,
    ) -> Result<Option<FolderId>> {
        self.push_marked(parent, name, metadata, None)
    }

    /// With what [`Listing::mark`] is to give. Either every entry has a mark, or none.
    pub fn push_marked(
        &mut self,
        parent: FolderId,
        name: &str,
        metadata: Metadata,
        mark: Option<FileMark>,
    ) -> Result<Option<FolderId>> {
        let name_length = u16::try_from(name.len())
            .context("a name is longer than 65,535 bytes, which is the limit")?;
        self.count_name_bytes(name.len())?;
        if parent != self.open.parent || self.open.names.len() + name.len() > MOST_NAME_BYTES {
            self.close_page();
        }
        let named = Named {
            start: self.open.names.len() as u16,
            length: name_length,
            traits: NameTraits::of(name),
        };
        let folder = self.add_record(parent, named, metadata)?;
        let hash = hash_of_name(name);
        if let Some(folder) = folder {
            self.path_hashes[folder] = mixed(self.path_hashes[parent], hash);
        }
        self.open.hash = mixed(self.open.hash, hash);
        self.open.names.push_str(name);
        self.open.marks.extend(mark);
        if ends_page(hash) {
            self.close_page();
        }
        Ok(folder)
    }

    /// Adds the first of `ids`, which the same folder had in an earlier listing, as one whole page, and returns the
    /// id after them. That is many times quicker than pushing each. `None` unless they start with a page of plain files
    /// that pushing would make again.
    pub fn reuse_page(
        &mut self,
        parent: FolderId,
        earlier: &Listing,
        ids: &Range<EntryId>,
    ) -> Result<Option<EntryId>> {
        if parent != self.open.parent {
            self.close_page();
        }
        let page = earlier.page(ids.start);
        let is_plain_file = |extra: &Extra| extra.folder_or_layout == Extra::NO_LAYOUT;
        let is_reusable = self.open.records.is_empty()
            && page.ids.start == ids.start
            && page.ids.end <= ids.end
            && page.extras.iter().all(is_plain_file)
            && ends_page(hash_of_name(earlier.name(page.ids.end - 1)));
        if !is_reusable {
            return Ok(None);
        }
        let start = self.next_entry();
        let new_ids = start..start + page.records.len();
        let sizes = page.records.iter().map(|record| record.size);
        self.count_name_bytes(page.names.len())?;
        self.count_children(parent, new_ids.clone(), sizes.clone().sum())?;
        self.listing.files_without_blocks += sizes.filter(|&size| size > 0).count() as u64;
        self.listing.add_page(Page {
            ids: new_ids,
            parent,
            ..page.clone()
        });
        Ok(Some(page.ids.end))
    }

    /// Adds the files of another listing's folder, as `rewrite` changes each or leaves it out. No name is copied.
    pub fn push_files_of(
        &mut self,
        parent: FolderId,
        listing: &Listing,
        folder: FolderId,
        rewrite: impl Fn(EntryId) -> Option<Metadata>,
    ) -> Result<()> {
        let if_file = |id| match listing.kind(id) {
            EntryKind::File => rewrite(id),
            _ => None,
        };
        for page in listing.pages_of(folder) {
            self.push_page(parent, page, if_file)?;
        }
        Ok(())
    }

    fn push_page(
        &mut self,
        parent: FolderId,
        page: &Page,
        mut rewrite: impl FnMut(EntryId) -> Option<Metadata>,
    ) -> Result<()> {
        self.close_page();
        for id in ids::each(page.ids.clone()) {
            let Some(metadata) = rewrite(id) else {
                continue;
            };
            let record = page.record(id);
            let named = Named {
                start: record.name_start,
                length: record.name_length,
                traits: record.traits,
            };
            self.add_record(parent, named, metadata)?;
        }
        if self.open.records.is_empty() {
            return Ok(());
        }
        let keeps_all = self.open.records.len() == page.records.len();
        let new = Page {
            ids: self.listing.next_entry()..self.next_entry(),
            parent,
            hash: page.hash,
            names: page.names.clone(),
            records: shared(Some(&page.records), &self.open.records[..]),
            extras: shared(Some(&page.extras), Extra::stored(&self.open.extras)),
            marks: shared(Some(&page.marks), if keeps_all { &page.marks } else { &[] }),
        };
        self.add_page(new);
        Ok(())
    }

    fn count_name_bytes(&mut self, bytes: usize) -> Result<()> {
        self.name_bytes += bytes as u64;
        ensure!(
            self.name_bytes <= MAX_NAME_BYTES,
            "the names take more than 4 GiB, which is the limit"
        );
        Ok(())
    }

    /// Gives a folder the next entries, whose sizes add up to `bytes`.
    fn count_children(&mut self, parent: FolderId, ids: Range<EntryId>, bytes: u64) -> Result<()> {
        ensure!(
            ids.end.index() <= MAX_ENTRIES,
            "more than {} files and folders, which is the limit",
            grouped(MAX_ENTRIES as u64)
        );
        // Hadoop sums sizes in a signed 64-bit number.
        self.total_bytes = self.total_bytes.saturating_add(bytes);
        ensure!(
            i64::try_from(self.total_bytes).is_ok(),
            "the files add up to 8 EiB or more, which Spark cannot count"
        );
        let siblings = &mut self.listing.folders[parent].children;
        if siblings.is_empty() {
            *siblings = ids.start..ids.start;
        }
        assert_eq!(siblings.end, ids.start, "a folder's children are adjacent");
        siblings.end = ids.end;
        Ok(())
    }

    fn add_record(
        &mut self,
        parent: FolderId,
        name: Named,
        metadata: Metadata,
    ) -> Result<Option<FolderId>> {
        let id = self.next_entry();
        self.count_children(parent, id..id + 1, metadata.size)?;
        let listing = &mut self.listing;
        let has_blocks = metadata
            .layout
            .is_some_and(|layout| !listing.blocks.layout(layout).blocks.is_empty());
        if metadata.size > 0 && !has_blocks {
            listing.files_without_blocks += 1;
        }

        let mut folder = None;
        let mut folder_or_layout = metadata.layout.map_or(Extra::NO_LAYOUT, LayoutId::raw);
        if metadata.kind == EntryKind::Folder {
            let new = listing.folders.push(Folder::empty(id));
            self.path_hashes.push(0);
            folder = Some(new);
            folder_or_layout = new.raw();
        }
        self.open.parent = parent;
        self.open.extras.push(Extra {
            changed: metadata.changed,
            folder_or_layout,
        });
        self.open.records.push(Record {
            size: metadata.size,
            arrived: metadata.arrived,
            name_start: name.start,
            name_length: name.length,
            traits: name.traits,
            kind: metadata.kind,
        });
        Ok(folder)
    }

    fn close_page(&mut self) {
        let open = &self.open;
        if open.records.is_empty() {
            return;
        }
        let hash = mixed(open.hash, self.path_hashes[open.parent]);
        let earlier = self.earlier_pages.get(&hash);
        let page = Page {
            ids: self.listing.next_entry()..self.next_entry(),
            parent: open.parent,
            hash,
            names: shared(earlier.map(|page| &page.names), &open.names[..]),
            records: shared(earlier.map(|page| &page.records), &open.records[..]),
            extras: shared(
                earlier.map(|page| &page.extras),
                Extra::stored(&open.extras),
            ),
            marks: shared(earlier.map(|page| &page.marks), &open.marks[..]),
        };
        self.add_page(page);
    }

    fn add_page(&mut self, page: Page) {
        self.listing.add_page(page);
        self.open.hash = 0;
        self.open.names.clear();
        self.open.records.clear();
        self.open.extras.clear();
        self.open.marks.clear();
    }

    /// Adds the folders of an absolute path below the top, and returns the last.
    pub fn push_path(&mut self, path: &str) -> Result<FolderId> {
        let metadata = Metadata {
            kind: EntryKind::Folder,
            ..Metadata::default()
        };
        let mut folder = TOP;
        for name in names_in(path) {
            folder = self.push(folder, name, metadata)?.unwrap_or(folder);
        }
        Ok(folder)
    }

    /// The id that the next entry will get.
    pub fn next_entry(&self) -> EntryId {
        self.listing.next_entry() + self.open.records.len()
    }

    pub fn set_why_unlisted(&mut self, folder: FolderId, why: Option<WhyUnlisted>) {
        self.listing.folders[folder].why_unlisted = why;
    }

    pub fn finish(mut self) -> Listing {
        self.close_page();
        self.listing
    }
}

/// A name's place in its page, and what it says of its entry.
#[derive(Clone, Copy)]
struct Named {
    start: u16,
    length: u16,
    traits: NameTraits,
}

/// An imagined listing, in which `rewrite` changes each file or leaves it out. Every folder keeps its id.
pub fn rewrite_files(
    listing: &Listing,
    blocks: Arc<BlockMap>,
    mut rewrite: impl FnMut(EntryId) -> Option<Metadata>,
) -> Result<Listing> {
    let info = ListingInfo {
        commit_log: None,
        ..listing.info.clone()
    };
    let mut builder = Builder::new(info, blocks);
    // The first page holds only the top, which every builder starts with.
    for page in &listing.pages[1..] {
        builder.push_page(page.parent, page, |id| match listing.kind(id) {
            EntryKind::File => rewrite(id),
            _ => Some(listing.metadata(id)),
        })?;
    }
    for folder in listing.folder_ids() {
        builder.set_why_unlisted(folder, listing.folder(folder).why_unlisted.clone());
    }
    Ok(builder.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listing_of(numbers: impl Iterator<Item = u64>, earlier: Option<&Listing>) -> Listing {
        let mut builder = Builder::new(ListingInfo::default(), Arc::default());
        if let Some(earlier) = earlier {
            builder.share_with(earlier);
        }
        let folder = builder.push_path("/data").unwrap();
        for size in numbers {
            let file = Metadata {
                size,
                ..Metadata::default()
            };
            builder.push(folder, &format!("part-{size}"), file).unwrap();
        }
        builder.finish()
    }

    fn names_of_its_own(listing: &Listing) -> usize {
        let pages = listing.pages.iter();
        let own = pages.filter(|page| Arc::strong_count(&page.names) == 1);
        own.map(|page| page.records.len()).sum()
    }

    fn assert_holds(listing: &Listing, numbers: impl Iterator<Item = u64>) {
        let folder = listing.find_folder("/data").unwrap();
        let describe = |id| format!("{} {}", listing.absolute_path(id), listing.size(id));
        let expected = numbers.map(|number| format!("/data/part-{number} {number}"));
        assert!(listing.children(folder).map(describe).eq(expected));
    }

    #[test]
    fn a_listing_with_one_more_file_shares_nearly_all() {
        let earlier = listing_of((0..20_000).filter(|&number| number != 77), None);
        let later = listing_of(0..20_000, Some(&earlier));
        assert_holds(&later, 0..20_000);
        assert!((1..1_000).contains(&names_of_its_own(&later)));
    }

    #[test]
    fn reusing_pages_gives_the_listing_that_pushing_gives() {
        let earlier = listing_of(0..5_000, None);
        let mut builder = Builder::new(ListingInfo::default(), Arc::default());
        let folder = builder.push_path("/data").unwrap();
        let all = &earlier.folder(folder).children;
        let removed = all.start + 777;
        for mut ids in [all.start..removed, removed + 1..all.end] {
            while !ids.is_empty() {
                let end = builder.reuse_page(folder, &earlier, &ids).unwrap();
                if end.is_none() {
                    let file = earlier.metadata(ids.start);
                    builder.push(folder, earlier.name(ids.start), file).unwrap();
                }
                ids.start = end.unwrap_or(ids.start + 1);
            }
        }
        let later = builder.finish();
        let numbers = (0..5_000).filter(|&number| number != 777);
        assert_holds(&later, numbers.clone());
        assert!(names_of_its_own(&later) < 1_000);
        assert_eq!(later.files_without_blocks(), 4_998);
        let pushed = listing_of(numbers, None);
        let outline = |page: &Page| (page.ids.clone(), page.hash);
        let pages = later.pages.iter().map(outline);
        assert!(pages.eq(pushed.pages.iter().map(outline)));
    }

    #[test]
    fn an_imagined_listing_copies_no_name() {
        let real = listing_of(0..5_000, None);
        let if_even = |id| Some(real.metadata(id)).filter(|file| file.size % 2 == 0);
        let imagined = rewrite_files(&real, Arc::default(), if_even).unwrap();
        assert_holds(&imagined, (0..5_000).step_by(2));
        // Only `/` is its own.
        assert_eq!(names_of_its_own(&imagined), 1);
    }

    #[test]
    fn the_longest_names_get_pages_of_their_own() {
        let mut builder = Builder::new(ListingInfo::default(), Arc::default());
        let names = ["a".repeat(65_535), "b".to_owned(), "c".repeat(65_535)];
        for name in &names {
            builder.push(TOP, name, Metadata::default()).unwrap();
        }
        let listing = builder.finish();
        assert!(listing.children(TOP).map(|id| listing.name(id)).eq(&names));
    }
}
