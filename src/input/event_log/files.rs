//! The files of a log: one, or those of a rolling folder, either of which can lie in a zip. Mirrors `EventLogFileReader`.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use super::zipped;
use crate::input::stores::{Store, StoreEntry};

pub const ROLLING_PREFIX: &str = "eventlog_v2_";
/// An empty file in a rolling folder.
const STATUS_PREFIX: &str = "appstatus_";
const COMPACTED_SUFFIX: &str = ".compact";
/// Databricks writes to this file, and renames it `eventlog-DATE--HOUR` when it starts the next.
const DATABRICKS_NAME: &str = "eventlog";

pub struct LogFile {
    pub path: String,
    pub size: u64,
    /// If that file is a zip, the name in it.
    pub member: Option<String>,
}

impl LogFile {
    pub fn name(&self) -> &str {
        let path = self.member.as_deref().unwrap_or(&self.path);
        path.rsplit('/').next().unwrap_or_default()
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
    let file = |member| LogFile {
        path: path.to_owned(),
        size: entry.size,
        member,
    };
    if !entry.is_folder {
        return match zipped::members(store, path, entry.size)? {
            Some(members) => in_zip(members.into_iter().map(Some).map(file).collect()),
            None => Ok(vec![file(None)]),
        };
    }
    let entries = store.list(path, "")?;
    let in_folder = |entry: &StoreEntry| LogFile {
        path: format!("{}/{}", path.trim_end_matches('/'), entry.name),
        size: entry.size,
        member: None,
    };
    let files = entries.iter().filter(|entry| !entry.is_folder);
    let parts = parts_among(files.map(in_folder).collect())?;
    if parts.is_empty() {
        let visible = entries.iter().filter(|entry| !entry.name.starts_with('.'));
        let visible: Vec<&StoreEntry> = visible.collect();
        if let [only] = visible[..]
            && can_be_a_log(only)
        {
            return find(store, &in_folder(only).path);
        }
        match visible.iter().max_by_key(|entry| entry.modified) {
            Some(newest) => bail!(
                "this folder holds no events_N files; if it holds logs, name one, such as the newest, {}",
                newest.name
            ),
            None => bail!("this folder is empty"),
        }
    }
    Ok(parts)
}

fn can_be_a_log(entry: &StoreEntry) -> bool {
    if entry.is_folder {
        entry.name.starts_with(ROLLING_PREFIX)
    } else {
        !entry.name.starts_with(STATUS_PREFIX)
    }
}

/// The History Server's zip has a file or a folder for each attempt of the application.
fn in_zip(mut files: Vec<LogFile>) -> Result<Vec<LogFile>> {
    files.retain(|file| !file.name().starts_with('.'));
    let logs: BTreeSet<_> = files
        .iter()
        .filter_map(|file| {
            let member = file.member.as_deref()?;
            let folder = member.rsplit_once('/').map_or(".", |(folder, _)| folder);
            let name = file.name();
            let is_part = is_databricks_part(name) || rolled_number(name).is_some();
            (!name.starts_with(STATUS_PREFIX)).then_some(if is_part { folder } else { member })
        })
        .collect();
    let first = logs.first().context("this zip file holds no log")?;
    ensure!(
        logs.len() == 1,
        "this zip file holds {} logs, such as {first}; unzip it and name one, or download one attempt",
        logs.len()
    );
    if files.len() == 1 {
        return Ok(files);
    }
    parts_among(files)
}

/// Those that are parts of a rolled log, the oldest first.
fn parts_among(mut files: Vec<LogFile>) -> Result<Vec<LogFile>> {
    if files.iter().any(|file| is_databricks_part(file.name())) {
        files.retain(|file| is_databricks_part(file.name()));
        files.sort_by_cached_key(|file| (file.name() == DATABRICKS_NAME, file.name().to_owned()));
        return Ok(files);
    }
    let numbered = |file: LogFile| Some((rolled_number(file.name())?, file));
    let mut rolled: Vec<_> = files.into_iter().filter_map(numbered).collect();
    rolled.sort_by_key(|(number, file)| (*number, file.is_compacted()));
    // Compaction leaves one file in place of all up to its number.
    let first = rolled.iter().rposition(|(_, file)| file.is_compacted());
    rolled.drain(..first.unwrap_or(0));
    for ((number, file), (next_number, next)) in rolled.iter().zip(rolled.iter().skip(1)) {
        ensure!(
            next_number != number,
            "{} and {} have the same number; keep one of them",
            file.name(),
            next.name()
        );
        ensure!(
            *next_number == number + 1,
            "its file number {} is missing",
            number + 1
        );
    }
    Ok(rolled.into_iter().map(|(_, file)| file).collect())
}

fn is_databricks_part(name: &str) -> bool {
    let rest = name.strip_prefix(DATABRICKS_NAME);
    rest.is_some_and(|rest| rest.is_empty() || rest.contains("--"))
}

/// Of `events_12_APP.zstd`, or `events_12_APP.zstd.compact`.
fn rolled_number(name: &str) -> Option<u64> {
    let (number, _) = name.strip_prefix("events_")?.split_once('_')?;
    Some(number.parse::<u32>().ok()?.into())
}
