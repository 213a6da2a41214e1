//! Puts a listing together, one folder's children at a time.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};

use super::{
    BlockMap, Entry, EntryId, Facts, Fault, Folder, FolderId, Item, Kind, Listing, NameTraits, TOP,
};
use crate::text::grouped;

pub const MAX_ENTRIES: usize = 20_000_000;

pub struct Builder {
    listing: Listing,
    bytes: u64,
}

impl Builder {
    pub fn new(facts: Facts, blocks: Arc<BlockMap>) -> Self {
        let top = Entry {
            size: 0,
            name_start: 0,
            parent: TOP,
            arrived: 0,
            changed: 0,
            detail: TOP,
            name_len: 0,
            traits: NameTraits::of(""),
            kind: Kind::Folder,
        };
        let folders = vec![Folder {
            entry: 0,
            children: 0..0,
            fault: None,
        }];
        let listing = Listing {
            entries: vec![top],
            names: String::new(),
            folders,
            by_name: OnceLock::new(),
            unlocated_files: 0,
            blocks,
            facts,
        };
        Self { listing, bytes: 0 }
    }

    /// Adds an entry, and returns its id as a folder if it is one. A folder's children must be added in one run.
    pub fn push(&mut self, parent: FolderId, name: &str, item: Item) -> Result<Option<FolderId>> {
        let Listing {
            entries,
            names,
            folders,
            unlocated_files,
            blocks,
            ..
        } = &mut self.listing;
        ensure!(
            entries.len() < MAX_ENTRIES,
            "more than {} files and folders, which is the limit",
            grouped(MAX_ENTRIES as u64)
        );
        // Hadoop sums sizes in a signed 64-bit number.
        self.bytes = self.bytes.saturating_add(item.size);
        ensure!(
            i64::try_from(self.bytes).is_ok(),
            "the files add up to 8 EiB or more, which Spark cannot count"
        );

        *unlocated_files += u64::from(item.size > 0 && blocks.located(item.layout).is_none());

        let id = entries.len() as EntryId;
        let children = &mut folders[parent as usize].children;
        if children.start == children.end {
            *children = id..id;
        }
        assert_eq!(children.end, id, "a folder's children are adjacent");
        children.end += 1;

        let folder = (item.kind == Kind::Folder).then_some(folders.len() as FolderId);
        if folder.is_some() {
            folders.push(Folder {
                entry: id,
                children: 0..0,
                fault: None,
            });
        }
        entries.push(Entry {
            size: item.size,
            name_start: names
                .len()
                .try_into()
                .context("the names take more than 4 GiB, which is the limit")?,
            parent,
            arrived: item.arrived,
            changed: item.changed,
            detail: folder.unwrap_or(item.layout),
            name_len: name
                .len()
                .try_into()
                .context("a name is longer than 65,535 bytes, which is the limit")?,
            traits: NameTraits::of(name),
            kind: item.kind,
        });
        names.push_str(name);
        Ok(folder)
    }

    /// Adds the folders of an absolute path below the top, and returns the last.
    pub fn push_path(&mut self, path: &str) -> Result<FolderId> {
        let item = Item {
            kind: Kind::Folder,
            ..Item::default()
        };
        path.split('/')
            .filter(|name| !name.is_empty())
            .try_fold(TOP, |parent, name| {
                Ok(self.push(parent, name, item)?.unwrap_or(parent))
            })
    }

    pub fn set_fault(&mut self, folder: FolderId, fault: Option<Fault>) {
        self.listing.folders[folder as usize].fault = fault;
    }

    pub fn finish(self) -> Listing {
        self.listing
    }
}

impl Listing {
    /// An imagined listing, in which `rewrite` changes each file or leaves it out.
    pub fn rewritten(
        &self,
        blocks: Arc<BlockMap>,
        mut rewrite: impl FnMut(EntryId) -> Option<Item>,
    ) -> Result<Listing> {
        let mut builder = Builder::new(
            Facts {
                commit_log: None,
                ..self.facts.clone()
            },
            blocks,
        );
        let mut new_ids = vec![TOP; self.folders.len()];
        for id in 1..self.entries.len() as EntryId {
            let item = if self.kind(id) == Kind::File {
                rewrite(id)
            } else {
                Some(self.item(id))
            };
            let Some(item) = item else { continue };
            let pushed = builder.push(new_ids[self.parent(id) as usize], self.name(id), item)?;
            if let (Some(old), Some(new)) = (self.as_folder(id), pushed) {
                new_ids[old as usize] = new;
                builder.set_fault(new, self.folder(old).fault.clone());
            }
        }
        Ok(builder.finish())
    }
}
