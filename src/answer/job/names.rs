//! The names by which a job's reads, listings and writes are shown, and are known to be of the same data.

use super::paths::LoggedPaths;
use crate::input::event_log::LoggedConf;

/// A table's name as people write it.
pub fn short_name(table: &str) -> &str {
    table.strip_prefix("spark_catalog.").unwrap_or(table)
}

/// With no password, and no scheme for a local file.
pub fn shown_path(logged: &str, conf: &LoggedConf) -> String {
    LoggedPaths::of_table(logged, conf).title()
}

/// The folder above a path's `key=value` folders, and what lies below it. With no such folder, the path and nothing.
pub fn split_at_keys(path: &str) -> (&str, &str) {
    let key_start = path.find('=').and_then(|sign| path[..sign].rfind('/'));
    key_start.map_or((path, ""), |slash| (&path[..slash], &path[slash + 1..]))
}
