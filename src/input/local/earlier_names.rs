//! Finds a folder's names in the earlier listing. They mostly come in the same order, so a moving pointer finds them.

use crate::spark::files::{EntryId, FolderId, Listing, hash_of_name};
use crate::support::ids;

/// How many deleted entries in a row the pointer can step over.
const LOOKAHEAD: usize = 8;

/// After this many searches through the folder, an index pays for itself.
const SEARCHES_WITHOUT_INDEX: u32 = 16;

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
    /// Sorted. A hash map would take six times the room.
    index: Option<Vec<Hashed>>,
}

#[derive(Clone, Copy)]
struct Hashed {
    hash: u32,
    id: EntryId,
}

impl<'a> EarlierNames<'a> {
    pub fn new(folder: EarlierFolder<'a>) -> Self {
        let children = &folder.listing.folder(folder.id).children;
        Self {
            folder,
            next: children.start,
            end: children.end,
            searches: 0,
            index: None,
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
        if self.searches <= SEARCHES_WITHOUT_INDEX {
            return listing.child(id, name);
        }
        let index = self.index.get_or_insert_with(|| {
            let hashed = |id| Hashed {
                hash: hash_of(listing.name(id)),
                id,
            };
            let mut index: Vec<Hashed> = listing.children(id).map(hashed).collect();
            index.sort_unstable_by_key(|entry| entry.hash);
            index
        });
        let hash = hash_of(name);
        let from_first = &index[index.partition_point(|entry| entry.hash < hash)..];
        let alike = from_first.iter().take_while(|entry| entry.hash == hash);
        alike
            .map(|entry| entry.id)
            .find(|&child| listing.name(child) == name)
    }
}

fn hash_of(name: &str) -> u32 {
    hash_of_name(name) as u32
}
