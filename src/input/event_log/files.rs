//! The files of a log: one, or those of a rolling folder. Mirrors `EventLogFileReader`.

use anyhow::{Context, Result, bail, ensure};

use crate::input::stores::{Store, StoreEntry};

pub const ROLLING_PREFIX: &str = "eventlog_v2_";
const COMPACTED_SUFFIX: &str = ".compact";
/// Databricks writes to this file, and renames it `eventlog-DATE--HOUR` when it starts the next.
const DATABRICKS_NAME: &str = "eventlog";

pub struct LogFile {
    pub path: String,
    pub size: u64,
}

impl LogFile {
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub fn is_compacted(&self) -> bool {
        self.name().ends_with(COMPACTED_SUFFIX)
    }
}

/// In the order in which they were written. `path` is absolute in the store.
pub fn find(store: &dyn Store, path: &str) -> Result<Vec<LogFile>> {
    let entry = store
        .entry(path)?
        .context("there is no such file or folder")?;
    if !entry.is_folder {
        let path = path.to_owned();
        let size = entry.size;
        return Ok(vec![LogFile { path, size }]);
    }
    let entries = store.list(path, "")?;
    let in_folder = |entry: &StoreEntry| LogFile {
        path: format!("{}/{}", path.trim_end_matches('/'), entry.name),
        size: entry.size,
    };
    let parts = databricks_parts(&entries);
    if !parts.is_empty() {
        return Ok(parts.into_iter().map(in_folder).collect());
    }
    let mut rolled: Vec<RolledFile> = entries.iter().filter_map(RolledFile::of).collect();
    if rolled.is_empty() {
        let visible = entries.iter().filter(|entry| !entry.name.starts_with('.'));
        match visible.max_by_key(|entry| entry.modified) {
            Some(newest) => bail!(
                "this folder holds no events_N files; if it holds logs, name one, such as the newest, {}",
                newest.name
            ),
            None => bail!("this folder is empty"),
        }
    }
    rolled.sort_by_key(|file| (file.number, file.is_compacted));
    // Compaction leaves one file in place of all up to its number.
    let first = rolled.iter().rposition(|file| file.is_compacted);
    let rolled = &rolled[first.unwrap_or(0)..];
    for pair in rolled.windows(2) {
        let number = pair[0].number;
        ensure!(
            pair[1].number != number,
            "{} and {} have the same number; keep one of them",
            pair[0].entry.name,
            pair[1].entry.name
        );
        ensure!(
            pair[1].number == number + 1,
            "its file number {} is missing",
            number + 1
        );
    }
    Ok(rolled.iter().map(|file| in_folder(file.entry)).collect())
}

/// The oldest first.
fn databricks_parts(entries: &[StoreEntry]) -> Vec<&StoreEntry> {
    let is_part = |entry: &&StoreEntry| {
        let rest = entry.name.strip_prefix(DATABRICKS_NAME);
        !entry.is_folder && rest.is_some_and(|rest| rest.is_empty() || rest.contains("--"))
    };
    let mut parts: Vec<&StoreEntry> = entries.iter().filter(is_part).collect();
    parts.sort_by_key(|part| (part.name == DATABRICKS_NAME, &part.name));
    parts
}

/// `events_12_APP.zstd`, or `events_12_APP.zstd.compact`.
struct RolledFile<'a> {
    number: u64,
    is_compacted: bool,
    entry: &'a StoreEntry,
}

impl<'a> RolledFile<'a> {
    fn of(entry: &'a StoreEntry) -> Option<Self> {
        let (number, rest) = entry.name.strip_prefix("events_")?.split_once('_')?;
        Some(Self {
            number: number.parse::<u32>().ok()?.into(),
            is_compacted: rest.ends_with(COMPACTED_SUFFIX),
            entry,
        })
    }
}
