//! Puts a listing together, one folder's children at a time.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use index_vec::{IndexVec, index_vec};

use super::blocks::{BlockMap, LayoutId};
use super::entry::{EntryId, EntryKind, Folder, FolderId, Metadata, TOP, WhyUnlisted};
use super::info::ListingInfo;
use super::location::names_in;
use super::names::NameTraits;
use super::snapshot::{Listing, PackedEntry};
use crate::text::grouped;

pub const MAX_ENTRIES: usize = 20_000_000;

pub struct Builder {
    listing: Listing,
    total_bytes: u64,
}

impl Builder {
    pub fn new(info: ListingInfo, blocks: Arc<BlockMap>) -> Self {
        let top = PackedEntry {
            size: 0,
            name_start: 0,
            parent: TOP,
            arrived: 0,
            changed: 0,
            folder_or_layout: TOP.raw(),
            name_length: 0,
            traits: NameTraits::empty(),
            kind: EntryKind::Folder,
        };
        let listing = Listing {
            entries: index_vec![top],
            names: String::new(),
            folders: index_vec![Folder::empty(EntryId::new(0))],
            sorted: Default::default(),
            files_without_blocks: 0,
            blocks,
            info,
        };
        Self {
            listing,
            total_bytes: 0,
        }
    }

    /// Adds an entry, and returns its id as a folder if it is one. A folder's children must be added in one run.
    pub fn push(
        &mut self,
        parent: FolderId,
        name: &str,
        metadata: Metadata,
    ) -> Result<Option<FolderId>> {
        let listing = &mut self.listing;
        ensure!(
            listing.entries.len() < MAX_ENTRIES,
            "more than {} files and folders, which is the limit",
            grouped(MAX_ENTRIES as u64)
        );
        // Hadoop sums sizes in a signed 64-bit number.
        self.total_bytes = self.total_bytes.saturating_add(metadata.size);
        ensure!(
            i64::try_from(self.total_bytes).is_ok(),
            "the files add up to 8 EiB or more, which Spark cannot count"
        );
        let name_start = u32::try_from(listing.names.len())
            .context("the names take more than 4 GiB, which is the limit")?;
        let name_length = u16::try_from(name.len())
            .context("a name is longer than 65,535 bytes, which is the limit")?;

        let has_blocks = metadata
            .layout
            .is_some_and(|layout| !listing.blocks.layout(layout).blocks.is_empty());
        if metadata.size > 0 && !has_blocks {
            listing.files_without_blocks += 1;
        }

        let id = listing.entries.next_idx();
        let siblings = &mut listing.folders[parent].children;
        if siblings.is_empty() {
            *siblings = id..id;
        }
        assert_eq!(siblings.end, id, "a folder's children are adjacent");
        siblings.end += 1;

        let mut folder = None;
        let mut folder_or_layout = metadata
            .layout
            .map_or(PackedEntry::NO_LAYOUT, LayoutId::raw);
        if metadata.kind == EntryKind::Folder {
            let new = listing.folders.push(Folder::empty(id));
            folder = Some(new);
            folder_or_layout = new.raw();
        }
        listing.names.push_str(name);
        listing.entries.push(PackedEntry {
            size: metadata.size,
            name_start,
            parent,
            arrived: metadata.arrived,
            changed: metadata.changed,
            folder_or_layout,
            name_length,
            traits: NameTraits::of(name),
            kind: metadata.kind,
        });
        Ok(folder)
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
        self.listing.entries.next_idx()
    }

    pub fn set_why_unlisted(&mut self, folder: FolderId, why: Option<WhyUnlisted>) {
        self.listing.folders[folder].why_unlisted = why;
    }

    pub fn finish(self) -> Listing {
        self.listing
    }
}

/// An imagined listing, in which `rewrite` changes each file or leaves it out.
pub fn rewrite_files(
    listing: &Listing,
    blocks: Arc<BlockMap>,
    mut rewrite: impl FnMut(EntryId) -> Option<Metadata>,
) -> Result<Listing> {
    let info = ListingInfo {
        commit_log: None,
        table: None,
        ..listing.info.clone()
    };
    let mut builder = Builder::new(info, blocks);
    let mut new_folders: IndexVec<FolderId, FolderId> = index_vec![TOP; listing.folder_count()];
    for id in listing.entry_ids() {
        let metadata = if listing.kind(id) == EntryKind::File {
            rewrite(id)
        } else {
            Some(listing.metadata(id))
        };
        let Some(metadata) = metadata else { continue };
        let parent = new_folders[listing.parent(id)];
        let pushed = builder.push(parent, listing.name(id), metadata)?;
        if let (Some(old), Some(new)) = (listing.as_folder(id), pushed) {
            new_folders[old] = new;
            builder.set_why_unlisted(new, listing.folder(old).why_unlisted.clone());
        }
    }
    Ok(builder.finish())
}
