//! The log that Structured Streaming's file sink keeps in `_spark_metadata`.

use std::fs::File;
use std::io::{BufRead, BufReader};

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use serde::Deserialize;

use crate::listing::names::COMMIT_LOG;
use crate::listing::{CommitLog, EntryKind, Listing, PathSpec};

#[derive(Deserialize)]
struct Commit {
    path: String,
    size: u64,
    #[serde(default, rename = "isDir")]
    is_folder: bool,
}

/// The log of the folder that the path names, if it has one.
pub fn read(listing: &Listing, spec: &PathSpec) -> Option<CommitLog> {
    let folder = listing.find_folder(spec.single_plain_path()?)?;
    let log = listing.as_folder(listing.child(folder, COMMIT_LOG)?)?;
    let mut batches: Vec<(u64, bool, String)> = listing
        .children(log)
        .filter(|&id| listing.kind(id) == EntryKind::File && listing.size(id) > 0)
        .filter_map(|id| {
            let name = listing.name(id);
            Some((
                name.trim_end_matches(".compact").parse().ok()?,
                name.ends_with(".compact"),
                listing.absolute_path(id),
            ))
        })
        .collect();
    batches.sort_unstable();
    // A compact batch repeats every batch before it.
    let first = batches
        .iter()
        .rposition(|&(_, is_compact, _)| is_compact)
        .unwrap_or(0);
    let mut commits = vec![];
    let read_all = batches[first..]
        .iter()
        .try_for_each(|(.., path)| read_batch(path, &mut commits).with_context(|| path.clone()));
    Some(
        read_all
            .map(|()| commits)
            .map_err(|error| format!("{error:#}")),
    )
}

fn read_batch(path: &str, commits: &mut Vec<crate::listing::CommittedFile>) -> Result<()> {
    let (mut reader, mut version) = (BufReader::new(File::open(path)?), String::new());
    reader.read_line(&mut version)?;
    ensure!(version.trim() == "v1", "it does not start with v1");
    for commit in serde_json::Deserializer::from_reader(reader).into_iter::<Commit>() {
        let commit = commit?;
        if !commit.is_folder {
            let path = commit
                .path
                .strip_prefix("file://")
                .or(commit.path.strip_prefix("file:"))
                .unwrap_or(&commit.path);
            commits.push(crate::listing::CommittedFile {
                path: percent_decode_str(path).decode_utf8_lossy().into_owned(),
                size: commit.size,
            });
        }
    }
    Ok(())
}
