//! Opens a file of a listing, and tells a fault of its contents from a change since it was listed.

use std::io;

use crate::input::stores::{Store, StoreFile};
use crate::spark::files::{EntryId, Listing, Obstacle};

pub struct ListedFile<'a> {
    store: &'a dyn Store,
    listing: &'a Listing,
    file: EntryId,
    path: String,
}

impl<'a> ListedFile<'a> {
    pub fn new(store: &'a dyn Store, listing: &'a Listing, file: EntryId) -> Self {
        Self {
            store,
            listing,
            file,
            path: listing.absolute_path(file),
        }
    }

    /// Spark lists a folder afresh, but goes by a table's log. So a file that is not as the log says is a fault.
    fn may_change(&self) -> bool {
        self.listing.info.table.is_none()
    }

    pub fn open(&self) -> io::Result<Box<dyn StoreFile>> {
        if !self.may_change() {
            return self.store.open(&self.path);
        }
        let size = self.listing.size(self.file);
        self.store.open_listed(&self.path, size)
    }

    /// It can cost a request, so it is for a file that did not read well.
    pub fn change_since_listing(&self) -> Option<Obstacle> {
        if !self.may_change() {
            return None;
        }
        let listed = self.listing.metadata(self.file);
        // Once a watcher has seen a file change, its times are the watcher's own.
        let modified = Some(listed.arrived).filter(|&time| time != 0 && listed.changed == 0);
        self.store
            .change_since_listing(&self.path, listed.size, modified)
    }
}
