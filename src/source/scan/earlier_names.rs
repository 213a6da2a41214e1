//! Finds a folder's names in the earlier listing. They mostly come in the same order, so a moving pointer finds them.

use std::collections::HashMap;

use crate::ids;
use crate::listing::{EntryId, FolderId, Listing};

/// How many deleted entries in a row the pointer can step over.
const LOOKAHEAD: usize = 8;

/// After this many searches through the folder, a hash map pays for itself.
const SEARCHES_WITHOUT_MAP: u32 = 16;

/// A folder as the earlier listing has it.
#[derive(Clone, Copy)]
pub struct EarlierFolder<'a> {
    pub listing: &'a Listing,
    pub id: FolderId,
}

pub struct EarlierNames<'a> {
    folder: EarlierFolder<'a>,
    next: EntryId,
    end: EntryId,
    searches: u32,
    by_name: Option<HashMap<&'a str, EntryId>>,
}

impl<'a> EarlierNames<'a> {
    pub fn new(folder: EarlierFolder<'a>) -> Self {
        let children = &folder.listing.folder(folder.id).children;
        Self {
            folder,
            next: children.start,
            end: children.end,
            searches: 0,
            by_name: None,
        }
    }

    /// A name that an event announced is most likely new, and not worth a search.
    pub fn find(&mut self, name: &str, is_announced: bool) -> Option<EntryId> {
        let mut nearby = ids::each(self.next..self.end).take(LOOKAHEAD);
        let found = match nearby.find(|&id| self.folder.listing.name(id) == name) {
            Some(found) => found,
            None if is_announced => return None,
            None => self.search(name)?,
        };
        self.next = found + 1;
        Some(found)
    }

    fn search(&mut self, name: &str) -> Option<EntryId> {
        let EarlierFolder { listing, id } = self.folder;
        self.searches += 1;
        if self.searches <= SEARCHES_WITHOUT_MAP {
            return listing.child(id, name);
        }
        let by_name = self.by_name.get_or_insert_with(|| {
            let children = listing.children(id);
            children.map(|child| (listing.name(child), child)).collect()
        });
        by_name.get(name).copied()
    }
}
