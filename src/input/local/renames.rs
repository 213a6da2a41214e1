//! Tells a renamed file from a new one, by pairing what has gone since the earlier walk with what has come.
//!
//! It rests on the two walks alone, so it works when polling, and on systems whose events do not pair the two names.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use index_vec::{IndexVec, index_vec};

use crate::spark::files::{EntryId, FolderId, Listing};
use crate::support::platform::{self, FileTime};

/// A file or folder that has another absolute path now.
#[derive(Clone, Debug, PartialEq)]
pub struct Rename {
    pub from: String,
    pub to: String,
}

impl Rename {
    /// The new path of what was at `path`, if that is the renamed entry or lies below it.
    pub fn apply(&self, path: &str) -> Option<String> {
        let rest = path.strip_prefix(&self.from)?;
        (rest.is_empty() || rest.starts_with('/')).then(|| format!("{}{rest}", self.to))
    }
}

/// One file or folder in two listings.
pub struct Move {
    /// In the earlier listing.
    pub from: EntryId,
    pub to: EntryId,
}

pub struct MoveFinder {
    /// For each earlier entry, whether it is still at its path.
    has_stayed: IndexVec<EntryId, bool>,
    /// The new listing's entries that were not at their path before.
    newcomers: Vec<EntryId>,
}

impl MoveFinder {
    pub fn new(earlier_entries: usize) -> Self {
        Self {
            has_stayed: index_vec![false; earlier_entries],
            newcomers: vec![],
        }
    }

    pub fn note_stayed(&mut self, earlier: Range<EntryId>) {
        self.has_stayed[earlier].raw.fill(true);
    }

    pub fn note_came(&mut self, id: EntryId) {
        self.newcomers.push(id);
    }

    /// In the order of [`Move::to`].
    pub fn find(&self, earlier: &Listing, listing: &Listing) -> Vec<Move> {
        let mut moves = vec![];
        if self.newcomers.is_empty() {
            return moves;
        }
        let missing = MissingEntries::new(earlier, &self.has_stayed);
        for &to in &self.newcomers {
            let Some(from) = missing.find(listing.mark(to).number, listing.name(to)) else {
                continue;
            };
            let last_modified = earlier.mark(from).modified;
            // A new file often gets the number of one that was just deleted.
            let is_same = listing.mark(to).modified == last_modified
                || was_created_by(&listing.absolute_path(to), last_modified);
            if is_same && earlier.kind(from) == listing.kind(to) {
                moves.push(Move { from, to });
            }
        }
        moves
    }
}

/// The earlier entries that are no longer at their path.
struct MissingEntries<'a> {
    listing: &'a Listing,
    /// Sorted by number, and then by name.
    ids: Vec<EntryId>,
}

impl<'a> MissingEntries<'a> {
    fn new(listing: &'a Listing, has_stayed: &IndexVec<EntryId, bool>) -> Self {
        // The number is 0 where there is none, as for a broken link.
        let is_missing = |&id: &EntryId| !has_stayed[id] && listing.mark(id).number != 0;
        let mut ids: Vec<EntryId> = listing.entry_ids().filter(is_missing).collect();
        ids.sort_unstable_by_key(|&id| (listing.mark(id).number, listing.name(id)));
        Self { listing, ids }
    }

    /// Links to one file share a number. The one of the same name is then the best guess.
    fn find(&self, number: u32, name: &str) -> Option<EntryId> {
        let listing = self.listing;
        let start = self
            .ids
            .partition_point(|&id| listing.mark(id).number < number);
        let end = self
            .ids
            .partition_point(|&id| listing.mark(id).number <= number);
        let links = &self.ids[start..end];
        let same_name = links.binary_search_by_key(&name, |&id| listing.name(id));
        links.get(same_name.unwrap_or(0)).copied()
    }
}

/// False if the file system does not record when a file was created.
fn was_created_by(path: &str, time: FileTime) -> bool {
    let metadata = platform::native_path(path).metadata();
    let created = metadata.and_then(|metadata| metadata.created());
    created.is_ok_and(|created| FileTime::from(created) <= time)
}

/// Leaves out what only went along with its folder. An entry comes before any folder that it was in.
pub fn of_moves(moves: &[Move], earlier: &Listing, listing: &Listing) -> Vec<Rename> {
    let mut moved_folders: HashMap<FolderId, FolderId> = HashMap::new();
    let mut renames = vec![];
    for &Move { from, to } in moves {
        if let (Some(from), Some(to)) = (earlier.as_folder(from), listing.as_folder(to)) {
            moved_folders.insert(from, to);
        }
        let went_along = moved_folders.get(&earlier.parent(from)) == Some(&listing.parent(to));
        if went_along && earlier.name(from) == listing.name(to) {
            continue;
        }
        let rename = Rename {
            from: earlier.absolute_path(from),
            to: listing.absolute_path(to),
        };
        if rename.from != rename.to {
            renames.push(rename);
        }
    }
    renames.sort_by_key(|rename| Reverse(rename.from.len()));
    renames
}
