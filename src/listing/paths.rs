//! From a name or a path to an entry, and back.

use std::ops::Range;

use super::{EntryId, FolderId, Listing, TOP};

impl Listing {
    pub fn child(&self, id: FolderId, name: &str) -> Option<EntryId> {
        self.children(id).find(|&child| self.name(child) == name)
    }

    /// [`Self::child`] for many look-ups: the first in a large folder sorts the listing.
    pub fn child_by_search(&self, id: FolderId, name: &str) -> Option<EntryId> {
        let Range { start, end } = self.children(id);
        if end - start < 256 {
            return self.child(id, name);
        }
        let sorted = &self.by_name()[start as usize..end as usize];
        sorted
            .binary_search_by(|&child| self.name(child).cmp(name))
            .ok()
            .map(|place| sorted[place])
    }

    /// The entry at a path such as `/data/a.txt`.
    pub fn find(&self, path: &str) -> Option<EntryId> {
        self.descend(path, Self::child)
    }

    /// [`Self::find`] for many look-ups.
    pub fn find_by_search(&self, path: &str) -> Option<EntryId> {
        self.descend(path, Self::child_by_search)
    }

    fn descend(
        &self,
        path: &str,
        child: fn(&Self, FolderId, &str) -> Option<EntryId>,
    ) -> Option<EntryId> {
        let mut names = path.split('/').filter(|name| !name.is_empty());
        names.try_fold(self.folder(TOP).entry, |entry, name| {
            child(self, self.as_folder(entry)?, name)
        })
    }

    /// The path from `base`, which is at or above the entry. It has no leading slash.
    pub fn path_from(&self, base: FolderId, id: EntryId) -> String {
        let mut path = String::new();
        if self.as_folder(id) != Some(base) {
            self.push_path(base, id, &mut path);
        }
        path
    }

    fn push_path(&self, base: FolderId, id: EntryId, path: &mut String) {
        let parent = self.parent(id);
        if parent != base && parent != TOP {
            self.push_path(base, self.folder(parent).entry, path);
            path.push('/');
        }
        path.push_str(self.name(id));
    }

    pub fn absolute_path(&self, id: EntryId) -> String {
        format!("/{}", self.path_from(TOP, id))
    }
}
