//! The files that a dataset's readers get, without those that its log has dropped or never took in.

use std::collections::HashSet;

use super::rewrite::visible_files;
use crate::spark::files::{EntryId, InputTree};

/// It leaves out all the files of a table whose log was not read, since any of them may be dead.
pub fn live_files(tree: &InputTree) -> Vec<EntryId> {
    if tree.table.is_some() {
        return tree.data_files().collect();
    }
    let listing = &tree.listing;
    if let Some(Ok(log)) = listing.info.commit_log.as_deref() {
        let committed: HashSet<&str> = log.iter().map(|file| file.path.as_str()).collect();
        let is_committed = |&id: &EntryId| committed.contains(listing.absolute_path(id).as_str());
        return visible_files(tree).filter(is_committed).collect();
    }
    let is_in_no_table = |&id: &EntryId| tree.tables.table_of(listing, id).is_none();
    visible_files(tree).filter(is_in_no_table).collect()
}
