//! The files that a dataset's readers get, without those that its log has dropped or never took in.

use std::collections::HashSet;

use anyhow::{Result, anyhow, ensure};

use super::rewrite::visible_files;
use crate::spark::files::{EntryId, InputTree};

/// It leaves out all the files of a table whose log was not read, since any of them may be dead. It fails for a
/// streaming job's output whose log is damaged or out of place.
pub fn live_files(tree: &InputTree) -> Result<Vec<EntryId>> {
    if tree.table.is_some() {
        return Ok(tree.data_files().collect());
    }
    let listing = &tree.listing;
    let Some(log) = listing.info.commit_log.as_deref() else {
        let is_in_no_table = |&id: &EntryId| tree.tables.table_of(listing, id).is_none();
        return Ok(visible_files(tree).filter(is_in_no_table).collect());
    };
    let log = log
        .as_ref()
        .map_err(|why| anyhow!("cannot read the streaming job's log: {why}"))?;
    let committed: HashSet<&str> = log.iter().map(|file| file.path.as_str()).collect();
    let is_committed = |&id: &EntryId| committed.contains(listing.absolute_path(id).as_str());
    let files: Vec<EntryId> = visible_files(tree).filter(is_committed).collect();
    ensure!(
        log.is_empty() || !files.is_empty(),
        "none of the files that the streaming job's log names is in its folder"
    );
    Ok(files)
}
