//! Finds a folder's names in the earlier listing. They mostly come in the same order, so a moving pointer finds them.

use std::collections::HashMap;
use std::ops::Range;

use crate::listing::{EntryId, FolderId, Listing};

const LOOKAHEAD: usize = 8;
/// After this many searches through the folder, a hash map pays for itself.
const SEARCHES_WITHOUT_MAP: u32 = 16;

pub struct Known<'a> {
    listing: &'a Listing,
    children: Range<EntryId>,
    next: EntryId,
    searches: u32,
    by_name: Option<HashMap<&'a str, EntryId>>,
}

impl<'a> Known<'a> {
    pub fn new(listing: &'a Listing, folder: FolderId) -> Self {
        let children = listing.folder(folder).children.clone();
        Self {
            listing,
            next: children.start,
            children,
            searches: 0,
            by_name: None,
        }
    }

    /// A name that an event announced is most likely new, and not worth a search.
    pub fn find(&mut self, name: &str, is_announced: bool) -> Option<EntryId> {
        let nearby = crate::ids::each(self.next..self.children.end)
            .take(LOOKAHEAD)
            .find(|&id| self.listing.name(id) == name);
        let found = nearby.or_else(|| {
            if is_announced {
                None
            } else {
                self.search(name)
            }
        })?;
        self.next = found + 1;
        Some(found)
    }

    fn search(&mut self, name: &str) -> Option<EntryId> {
        let (listing, mut children) = (self.listing, crate::ids::each(self.children.clone()));
        self.searches += 1;
        if self.searches <= SEARCHES_WITHOUT_MAP {
            return children.find(|&id| listing.name(id) == name);
        }
        self.by_name
            .get_or_insert_with(|| children.map(|id| (listing.name(id), id)).collect())
            .get(name)
            .copied()
    }
}
