//! The folders whose files are in no count, since their contents are unknown.

use std::collections::HashSet;

use crate::listing::{FolderId, InputTree, WhyUnlisted};
use crate::text::counted;

pub(super) struct UnreadFolders(Vec<FolderId>);

impl UnreadFolders {
    pub fn of(tree: &InputTree) -> Self {
        let listing = &tree.listing;
        let roots: HashSet<FolderId> = tree
            .roots()
            .iter()
            .filter_map(|&id| listing.as_folder(id))
            .collect();
        let is_asked_for = |folder| listing.ancestors(folder).any(|own| roots.contains(&own));
        let is_unread = |&folder: &FolderId| match listing.folder(folder).why_unlisted {
            // A link that leads back up hides no files: they are counted in the folder that it points to.
            None | Some(WhyUnlisted::LinkCycle) => false,
            // A local walk opens only folders that could hold a match, so this one matters.
            Some(WhyUnlisted::Unreadable(_)) if listing.info.is_scanned() => true,
            Some(_) => is_asked_for(folder),
        };
        Self(listing.folder_ids().filter(is_unread).collect())
    }

    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }

    /// `cannot read /data/a (permission denied) and 2 more folders`.
    pub fn clause(&self, tree: &InputTree) -> Option<String> {
        let folders = self.0.iter().map(|&id| tree.listing.folder(id));
        let first = folders.min_by_key(|folder| tree.full_path(folder.entry))?;
        let reason = match first.why_unlisted.as_ref()? {
            WhyUnlisted::Unreadable(reason) => reason,
            WhyUnlisted::NotListed => "the listing does not show its contents",
            WhyUnlisted::LinkCycle | WhyUnlisted::TooManyLinks => "too many links lead to it",
        };
        let clause = format!("cannot read {} ({reason})", tree.full_path(first.entry));
        Some(match self.count() - 1 {
            0 => clause,
            others => format!("{clause} and {}", counted(others, "more folder")),
        })
    }
}
