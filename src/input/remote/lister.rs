//! Makes a listing of each look at a store, and remembers the blocks of the files that stay the same.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::assemble::{self, KnownBlocks};
use super::found::Found;
use super::in_flight::InFlight;
use super::walk::Target;
use crate::input::commit_log;
use crate::input::listings::import::fsck_blocks;
use crate::spark::files::{InputTree, Listing, Location};
use crate::support::cancel::Cancel;

pub struct Lister<'a> {
    target: &'a Target,
    cancel: &'a Cancel,
    /// `None` until they are first wanted.
    blocks: Option<KnownBlocks>,
    /// The store does not tell where blocks lie, so the replicas are simulated.
    hides_blocks: bool,
}

impl<'a> Lister<'a> {
    pub fn new(target: &'a Target, cancel: &'a Cancel) -> Self {
        Self {
            target,
            cancel,
            blocks: None,
            hides_blocks: false,
        }
    }

    pub fn has_located(&self) -> bool {
        self.blocks.is_some()
    }

    /// Asks where the blocks of each new or changed file lie. A file that has gone since is dropped.
    pub fn locate(&mut self, found: &mut Found) -> Result<()> {
        if self.hides_blocks {
            return Ok(());
        }
        if self.target.uses_fsck && self.blocks.is_none() {
            self.blocks = Some(self.blocks_by_fsck(found)?);
        }
        let store = &self.target.store;
        let known = self.blocks.get_or_insert_default();
        known.retain(|file, _| found.files.binary_search(file).is_ok());
        let mut in_flight = InFlight::new(store.parallel_reads(), self.cancel);
        for file in &found.files {
            if file.size > 0 && !known.contains_key(file) {
                let store = store.clone();
                let file = file.clone();
                in_flight.add(move || (store.blocks(&file.path), file));
            }
        }
        while let Some((answer, file)) = in_flight.next_answer()? {
            if answer
                .as_ref()
                .is_err_and(|error| error.kind() == ErrorKind::NotFound)
            {
                continue;
            }
            let blocks = answer.with_context(|| {
                format!("cannot find the blocks of {}", self.target.url(&file.path))
            })?;
            let Some(blocks) = blocks else {
                self.hides_blocks = true;
                return Ok(());
            };
            known.insert(file, blocks);
        }
        found
            .files
            .retain(|file| file.size == 0 || known.contains_key(file));
        Ok(())
    }

    /// One page for each folder that a path names, and never for one above, which may hold the whole cluster.
    fn blocks_by_fsck(&self, found: &Found) -> Result<KnownBlocks> {
        let mut by_path = HashMap::new();
        for folder in &found.named_folders {
            ensure!(!self.cancel.is_requested(), "the listing was cancelled");
            let blocks = fsck_blocks(&*self.target.store, folder)
                .with_context(|| format!("cannot run fsck on {}", self.target.url(folder)))?;
            by_path.extend(blocks);
        }
        let mut known = KnownBlocks::new();
        for file in &found.files {
            // A file that has changed since it was listed is asked about alone.
            if let Some(blocks) = by_path.remove(&file.path)
                && blocks.iter().map(|block| block.length).sum::<u64>() == file.size
            {
                known.insert(file.clone(), blocks);
            }
        }
        Ok(known)
    }

    pub fn listing_of(&self, found: &Found) -> Result<Listing> {
        let Target {
            store, top, spec, ..
        } = self.target;
        let blocks = self.blocks.as_ref().filter(|_| !self.hides_blocks);
        let mut listing = assemble::listing(found, blocks, top)?;
        let root = Location {
            path: listing.folder_path(InputTree::start_of_paths(&listing, spec)),
            ..top.clone()
        };
        listing.info.origin.set_root(root);
        listing.info.commit_log = commit_log::read_from(&**store, &listing, spec).map(Arc::new);
        Ok(listing)
    }
}
