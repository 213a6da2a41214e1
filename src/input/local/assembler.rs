//! Puts the entries that a walk finds into a listing, and gives each its time of arrival.

use std::sync::Arc;

use anyhow::Result;

use super::batch::{Examined, FoundEntries};
use super::renames::{self, Move, MoveFinder, Rename};
use super::walk::{FolderWalk, Walked};
use crate::spark::files::{
    Builder, EntryId, EntryKind, FolderId, Listing, ListingInfo, Metadata, WhyUnlisted,
    rewrite_files,
};
use crate::support::platform::FileMark;

pub struct Assembler<'a> {
    builder: Builder,
    /// Whether another walk will follow.
    keeps_marks: bool,
    earlier: Option<&'a Walked>,
    moves: MoveFinder,
    /// In rising order, the files that were written over, and did not simply grow.
    rewritten: Vec<EntryId>,
    now: u32,
}

pub struct Assembled {
    pub listing: Listing,
    pub renames: Vec<Rename>,
    pub has_rewrites: bool,
}

/// How a folder was found in the folder that holds it.
#[derive(Clone, Copy, PartialEq)]
pub enum Discovery {
    /// Only such a folder's earlier entries hold, and then only those that no event named.
    Trusted,
    Examined,
    ThroughLink,
}

/// A folder that is in the listing, and whose own entries are still to come.
pub struct Subfolder {
    pub id: FolderId,
    pub name: String,
    pub earlier: Option<EntryId>,
    pub discovery: Discovery,
}

impl<'a> Assembler<'a> {
    pub fn new(walk: &FolderWalk<'a>) -> Self {
        let earlier = walk.earlier.map(|earlier| earlier.walked);
        let mut builder = Builder::new(ListingInfo::default(), Arc::default());
        if let Some(earlier) = earlier {
            builder.share_with(&earlier.listing);
        }
        Self {
            builder,
            keeps_marks: walk.watch_folder.is_some(),
            earlier,
            moves: MoveFinder::new(earlier.map_or(0, |earlier| earlier.listing.entry_count())),
            rewritten: vec![],
            now: crate::support::clock::now(),
        }
    }

    pub fn set_unlisted(&mut self, folder: FolderId, why: WhyUnlisted) {
        self.builder.set_why_unlisted(folder, Some(why));
    }

    /// A folder's entries must be added in one run.
    pub fn add(
        &mut self,
        parent: FolderId,
        found: FoundEntries,
        subfolders: &mut Vec<Subfolder>,
    ) -> Result<()> {
        match found {
            FoundEntries::Trusted(mut run) => {
                let earlier = self.earlier.expect("only an earlier entry can be trusted");
                self.moves.note_stayed(run.clone());
                while !run.is_empty() {
                    if let Some(end) = self.builder.reuse_page(parent, &earlier.listing, &run)? {
                        run.start = end;
                    } else {
                        subfolders.extend(self.add_trusted(parent, earlier, run.start)?);
                        run.start += 1;
                    }
                }
            }
            FoundEntries::Examined {
                name,
                examined,
                earlier,
            } => subfolders.extend(self.add_examined(parent, name, examined, earlier)?),
        }
        Ok(())
    }

    fn add_trusted(
        &mut self,
        parent: FolderId,
        earlier: &Walked,
        id: EntryId,
    ) -> Result<Option<Subfolder>> {
        let name = earlier.listing.name(id);
        let metadata = earlier.listing.metadata(id);
        let mark = Some(earlier.listing.mark(id));
        let folder = self.builder.push_marked(parent, name, metadata, mark)?;
        Ok(folder.map(|folder| Subfolder {
            id: folder,
            name: name.to_owned(),
            earlier: Some(id),
            discovery: Discovery::Trusted,
        }))
    }

    fn add_examined(
        &mut self,
        parent: FolderId,
        name: &str,
        examined: Examined,
        earlier: Option<EntryId>,
    ) -> Result<Option<Subfolder>> {
        let mut metadata = self.metadata(examined, earlier);
        if let Some(before) = self.before_rewrite(examined, earlier) {
            // Footers are kept by size and time, so two versions within one second must differ in their time.
            metadata.changed = self.now.max(before.changed + 1);
            self.rewritten.push(self.builder.next_entry());
        }
        self.note_whether_it_stayed(examined.mark, earlier);
        let mark = self.keeps_marks.then_some(examined.mark);
        let folder = self.builder.push_marked(parent, name, metadata, mark)?;
        let discovery = if examined.is_link {
            Discovery::ThroughLink
        } else {
            Discovery::Examined
        };
        Ok(folder.map(|id| Subfolder {
            id,
            name: name.to_owned(),
            earlier,
            discovery,
        }))
    }

    /// What a file was, if it has been written over. One that grew is told from its earlier self by its size.
    fn before_rewrite(&self, examined: Examined, earlier: Option<EntryId>) -> Option<Metadata> {
        let walked = self.earlier?;
        let id = earlier?;
        let before = walked.listing.metadata(id);
        let is_rewritten = examined.kind == EntryKind::File
            && examined.size <= before.size
            && examined.mark != walked.listing.mark(id);
        is_rewritten.then_some(before)
    }

    fn note_whether_it_stayed(&mut self, mark: FileMark, earlier: Option<EntryId>) {
        let Some(walked) = self.earlier else { return };
        match earlier {
            Some(earlier) if walked.listing.mark(earlier).number == mark.number => {
                self.moves.note_stayed(earlier..earlier + 1);
            }
            _ => self.moves.note_came(self.builder.next_entry()),
        }
    }

    fn metadata(&self, examined: Examined, earlier: Option<EntryId>) -> Metadata {
        let at_first_walk = Metadata {
            kind: examined.kind,
            size: examined.size,
            arrived: examined.mark.modified.seconds,
            ..Metadata::default()
        };
        let Some(walked) = self.earlier else {
            return at_first_walk;
        };
        match earlier {
            Some(id) => carry_times(walked.listing.metadata(id), at_first_walk, self.now),
            // Such a name is never looked for in the earlier listing, and would arrive with every walk.
            None if examined.kind == EntryKind::NotUtf8 => at_first_walk,
            None => Metadata {
                arrived: self.now,
                changed: self.now,
                ..at_first_walk
            },
        }
    }

    pub fn finish(self) -> Result<Assembled> {
        let mut listing = self.builder.finish();
        let mut renames = vec![];
        if let Some(earlier) = self.earlier {
            let moves = self.moves.find(&earlier.listing, &listing);
            if !moves.is_empty() {
                listing = with_times_kept(
                    &listing,
                    &earlier.listing,
                    &moves,
                    &self.rewritten,
                    self.now,
                )?;
                renames = renames::of_moves(&moves, &earlier.listing, &listing);
            }
        }
        Ok(Assembled {
            listing,
            renames,
            has_rewrites: !self.rewritten.is_empty(),
        })
    }
}

/// A file that was only moved has not arrived. Every entry keeps its id.
fn with_times_kept(
    listing: &Listing,
    earlier: &Listing,
    moves: &[Move],
    rewritten: &[EntryId],
    now: u32,
) -> Result<Listing> {
    rewrite_files(listing, Arc::default(), |id| {
        let current = listing.metadata(id);
        let Ok(at) = moves.binary_search_by_key(&id, |moved| moved.to) else {
            return Some(current);
        };
        let mut metadata = carry_times(earlier.metadata(moves[at].from), current, now);
        // It was moved over another file, for which it must not be taken.
        if rewritten.binary_search(&id).is_ok() {
            metadata.changed = current.changed;
        }
        Some(metadata)
    })
}

fn carry_times(earlier: Metadata, current: Metadata, now: u32) -> Metadata {
    let changed = if current.size == earlier.size {
        earlier.changed
    } else {
        now.max(earlier.changed)
    };
    Metadata {
        arrived: earlier.arrived,
        changed,
        ..current
    }
}
