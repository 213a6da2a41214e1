//! The output of `hdfs dfs -ls [-R]`.

use anyhow::{Context, Result, bail, ensure};

use super::words::{CommonFolder, DATE, has_shape, seconds, split_word, whole_number};
use super::{Draft, Line, TextFormat};
use crate::listing::{Listing, ListingFormat, ListingInfo, Metadata, WhyUnlisted};

#[derive(Default)]
pub struct HdfsLs {
    common: CommonFolder,
    /// Only a listing without `-R` has `Found N items`.
    is_flat: bool,
    /// The line of the last `Found N items`, and how many of its entries are still to come.
    promised: (u64, u64),
    has_folders: bool,
    /// The length of the longest path of a folder that holds an entry.
    deepest: usize,
}

pub fn starts_at(line: &str) -> bool {
    found_count(line).is_some() || starts_with_permissions(line, 10)
}

fn found_count(line: &str) -> Option<u64> {
    whole_number(line.strip_prefix("Found ")?.strip_suffix(" items")?)
}

/// Whether the first word is a mode such as `drwxr-xr-x+`, or the line is at least `shortest` letters of one.
fn starts_with_permissions(line: &str, shortest: usize) -> bool {
    const LETTERS: [&str; 11] = [
        "d-", "r-", "w-", "x-sS", "r-", "w-", "x-sS", "r-", "w-", "x-tT", "+",
    ];
    let (word, rest) = split_word(line);
    let is_rule =
        word.bytes().all(|byte| byte == b'-') && whole_number(split_word(rest).0).is_none();
    (if rest.is_empty() { shortest } else { 10 }..=11).contains(&word.len())
        && !is_rule
        && word
            .chars()
            .zip(LETTERS)
            .all(|(c, allowed)| allowed.contains(c))
}

impl TextFormat for HdfsLs {
    fn read_line(&mut self, line: &Line, draft: &mut Draft) -> Result<bool> {
        if let Some(count) = found_count(&line.text) {
            self.check_promise()?;
            (self.is_flat, self.promised) = (true, (line.number, count));
            return Ok(true);
        }
        if !starts_with_permissions(&line.text, 2) {
            return Ok(false);
        }
        let (permissions, rest) = split_word(&line.text);
        line.check_encoding()?;
        let (size, arrived, path) = columns(rest)?;
        self.promised.1 = self.promised.1.saturating_sub(1);
        self.common.include(path);
        if permissions.starts_with('d') {
            draft.add_folder(path, self.is_flat.then_some(WhyUnlisted::NotListed))?;
            self.has_folders = true;
        } else {
            draft.add(
                path,
                Metadata {
                    size,
                    arrived,
                    ..Metadata::default()
                },
            )?;
        }
        self.deepest = self
            .deepest
            .max(path.rfind('/').map_or(0, |slash| slash + 1));
        Ok(true)
    }

    fn command(&self) -> &'static str {
        "hdfs dfs -ls"
    }

    fn finish(&mut self, draft: Draft) -> Result<Listing> {
        self.check_promise()?;
        let root = self.common.root();
        ensure!(
            !root.ends_with(":/"),
            "it lists more than one file system; give one listing"
        );
        let format = match root.split_once(':').map(|(scheme, _)| scheme) {
            Some("s3" | "s3a" | "s3n") => ListingFormat::S3,
            // Without -R the entries are sorted, so the folder's own order is not known.
            Some("file") if !self.is_flat => ListingFormat::Local,
            _ => ListingFormat::HdfsLs,
        };
        // A flat listing that has lost its count looks like a recursive one whose subfolders are all empty.
        let may_be_flat = !self.is_flat && self.has_folders && self.deepest <= root.len() + 1;
        let assumed =
            Vec::from_iter(may_be_flat.then(|| "empty subfolders (as listed with -R)".to_owned()));
        draft.finish(
            root,
            ListingInfo {
                format,
                root: Some(crate::listing::Location::parse(root)),
                assumed,
                ..ListingInfo::default()
            },
        )
    }
}

impl HdfsLs {
    fn check_promise(&self) -> Result<()> {
        let (line, missing) = self.promised;
        ensure!(
            missing == 0,
            "line {line} announces {missing} more items than follow it: the listing is cut off"
        );
        Ok(())
    }
}

/// The size, the time and the path. Owner and group may be absent or hold spaces, so the date is the landmark.
fn columns(after_permissions: &str) -> Result<(u64, u32, &str)> {
    let (replication, mut rest) = split_word(after_permissions);
    let mut before = "";
    while !rest.is_empty() {
        let (word, after) = split_word(rest);
        let (time, path) = split_word(after);
        if has_shape(word, DATE) && has_shape(time, "99:99") && !path.is_empty() {
            if matches!(before, "K" | "M" | "G" | "T" | "P" | "E") {
                bail!("the sizes are rounded; list again without -h: hdfs dfs -ls -R PATH");
            }
            ensure!(
                replication == "-" || whole_number(replication).is_some(),
                "\"{replication}\" is not a replication factor"
            );
            let size = whole_number(before)
                .with_context(|| format!("\"{before}\" is not a size in bytes"))?;
            return Ok((size, seconds(word, time), path));
        }
        (before, rest) = (word, after);
    }
    bail!("this entry is cut off, or not from hdfs dfs -ls: it has no date, time and path")
}
