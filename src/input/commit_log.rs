//! The log that Structured Streaming's file sink keeps in `_spark_metadata`.

use std::io::{BufRead, BufReader};

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use serde::Deserialize;

use crate::input::stores::{LocalStore, SequentialReader, Store};
use crate::spark::files::names::COMMIT_LOG;
use crate::spark::files::{
    CommitLog, CommittedFile, EntryId, EntryKind, FolderId, Listing, Location, PathSpec,
};

/// On a store, each read is a request.
const LARGEST_READ: u64 = 8 << 20;

/// One file of the log, named after the micro-batch that wrote it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LogFile {
    batch: u64,
    /// A compact file repeats every batch before it.
    is_compact: bool,
    id: EntryId,
}

/// One line of such a file. Mirrors `SinkFileStatus`.
#[derive(Deserialize)]
struct LogLine {
    path: String,
    size: u64,
    #[serde(default, rename = "isDir")]
    is_folder: bool,
}

/// The log of the folder on this machine that the path names, if it has one.
pub fn read(listing: &Listing, spec: &PathSpec) -> Option<CommitLog> {
    read_from(&LocalStore, listing, spec)
}

pub fn read_from(store: &dyn Store, listing: &Listing, spec: &PathSpec) -> Option<CommitLog> {
    let folder = listing.find_folder(spec.single_plain_path()?)?;
    let log = listing.child_folder(folder, COMMIT_LOG)?;
    Some(committed_files(store, listing, log).map_err(|error| format!("{error:#}")))
}

/// Mirrors `CompactibleFileStreamLog.allFiles`.
fn committed_files(
    store: &dyn Store,
    listing: &Listing,
    log: FolderId,
) -> Result<Vec<CommittedFile>> {
    let children = listing.children(log);
    let mut log_files: Vec<LogFile> = children.filter_map(|id| log_file(listing, id)).collect();
    log_files.sort_unstable();
    let last_compact = log_files.iter().rposition(|file| file.is_compact);
    let mut committed = vec![];
    for file in &log_files[last_compact.unwrap_or(0)..] {
        let path = listing.absolute_path(file.id);
        read_log_file(store, &path, listing.size(file.id), &mut committed).context(path)?;
    }
    Ok(committed)
}

fn log_file(listing: &Listing, id: EntryId) -> Option<LogFile> {
    if listing.kind(id) != EntryKind::File || listing.size(id) == 0 {
        return None;
    }
    let name = listing.name(id);
    let compact_batch = name.strip_suffix(".compact");
    Some(LogFile {
        batch: compact_batch.unwrap_or(name).parse().ok()?,
        is_compact: compact_batch.is_some(),
        id,
    })
}

fn read_log_file(
    store: &dyn Store,
    path: &str,
    size: u64,
    committed: &mut Vec<CommittedFile>,
) -> Result<()> {
    let file = store.open(path)?;
    let buffer_size = size.min(LARGEST_READ) as usize;
    let mut reader = BufReader::with_capacity(buffer_size, SequentialReader::new(&*file, size));
    let mut version = String::new();
    reader.read_line(&mut version)?;
    ensure!(version.trim() == "v1", "it does not start with v1");
    for line in serde_json::Deserializer::from_reader(reader).into_iter() {
        let line: LogLine = line?;
        if !line.is_folder {
            committed.push(CommittedFile {
                path: path_of_uri(&line.path),
                size: line.size,
            });
        }
    }
    Ok(())
}

fn path_of_uri(uri: &str) -> String {
    let path = Location::parse(uri).path;
    percent_decode_str(&path).decode_utf8_lossy().into_owned()
}
