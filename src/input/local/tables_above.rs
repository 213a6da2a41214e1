//! Looks for a table's log in a folder that the paths only lead through, where the listing would not show it.

use std::fs;

use super::earlier_names::EarlierFolder;
use crate::spark::files::child_path;
use crate::spark::files::{TableKind, TableRoot};
use crate::support::platform;

/// The tables whose root is this folder. The system is asked only about subfolders that `may_hold` allows.
pub fn find(folder: &str, may_hold: impl Fn(&str) -> bool) -> Vec<TableRoot> {
    let mut tables = vec![];
    for format in TableKind::all() {
        if may_hold(format.marker_folder()) && has_log(folder, format) {
            let root = folder.to_owned();
            tables.push(TableRoot { format, root });
        }
    }
    tables
}

/// What [`find`] gave in the earlier walk.
pub fn found_earlier(folder: &str, earlier: EarlierFolder) -> Vec<TableRoot> {
    let tables = &earlier.listing.info.tables_above;
    let start = tables.partition_point(|table| table.root.as_str() < folder);
    let end = tables.partition_point(|table| table.root.as_str() <= folder);
    tables[start..end].to_vec()
}

/// Into an order that does not depend on the threads' timing, and that [`found_earlier`] can search.
pub fn sort(tables: &mut [TableRoot]) {
    tables.sort_by(|one, other| one.root.cmp(&other.root));
}

fn has_log(folder: &str, format: TableKind) -> bool {
    let log = platform::native_path(&child_path(folder, format.marker_folder()));
    if !log.is_dir() {
        return false;
    }
    // A log that cannot be listed shows no names, which is enough for some formats.
    let entries = fs::read_dir(log).into_iter().flatten();
    let names = entries.map_while(Result::ok).map(|entry| entry.file_name());
    format.is_marker(names.filter_map(|name| name.into_string().ok()))
}
