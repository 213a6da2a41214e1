//! The output of `hdfs fsck PATH -files -blocks [-locations | -racks]`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use super::words::{CommonFolder, split_word, whole_number};
use super::{Draft, Line, TextFormat};
use crate::cluster::{DEFAULT_RACK, NodeId};
use crate::listing::{Layout, Listing, ListingFormat, ListingInfo, Metadata};

const COMMAND: &str = "hdfs fsck PATH -files -blocks -racks";

#[derive(Default)]
pub struct Fsck {
    /// From `for path`.
    asked_path: Option<String>,
    /// The folder that holds every entry: the asked path, or its parent if that is a file.
    common: CommonFolder,
    current: Option<OpenEntry>,
    /// For each block size, how many files of several blocks have it.
    block_sizes: BTreeMap<u64, u64>,
    largest_block: u64,
    has_replicas: bool,
    is_in_summary: bool,
    files: u64,
    summary_files: u64,
    open_files: u64,
}

/// A file whose block lines are being read.
struct OpenEntry {
    line: u64,
    path: String,
    size: u64,
    is_erasure_coded: bool,
    promised_blocks: u64,
    /// The end and the replicas of each block; `None` where the line lists none and is not of a missing block.
    blocks: Vec<(u64, Option<Vec<NodeId>>)>,
}

pub fn starts_at(line: &str) -> bool {
    line.starts_with("FSCK started by ")
        || (line.starts_with('/') && (line.ends_with(" <dir>") || file_line(line).is_some()))
}

/// The path, the size, the block count, and whether the file is erasure-coded.
fn file_line(line: &str) -> Option<(&str, u64, u64, bool)> {
    let (before, _) = line
        .rsplit_once(" block(s)")
        .filter(|(_, after)| after.starts_with(':') || after.starts_with(", OPENFORWRITE:"))?;
    let (before, details) = before.rsplit_once(" bytes, ")?;
    let (path, size) = before.rsplit_once(' ')?;
    Some((
        path,
        whole_number(size)?,
        whole_number(details.rsplit(' ').next()?)?,
        details.starts_with("erasure-coded"),
    ))
}

impl TextFormat for Fsck {
    fn read_line(&mut self, line: &Line, draft: &mut Draft) -> Result<bool> {
        let text = &*line.text;
        self.is_in_summary = self.is_in_summary && !starts_at(text);
        let (first_word, rest) = split_word(text);
        if let Some(rest) = text.strip_prefix("FSCK started by ") {
            let path = rest
                .split_once(" for path ")
                .and_then(|(_, after)| after.rsplit_once(" at "));
            let path = crate::listing::Location::parse(path.context("this line is cut off")?.0)
                .absolute_path();
            self.close(draft)?;
            self.asked_path = Some(path);
        } else if text.starts_with("Status: ") {
            self.is_in_summary = true;
        } else if self.is_in_summary {
            let number_after = |label: &str| {
                text.split_once(label)
                    .and_then(|(_, after)| whole_number(split_word(after).0.trim_end_matches(')')))
            };
            self.summary_files = self
                .summary_files
                .saturating_add(number_after("Total files:").unwrap_or(0));
            self.open_files = self
                .open_files
                .saturating_add(number_after("Files currently being written:").unwrap_or(0));
            return Ok(false);
        } else if text.starts_with('/') {
            self.read_entry(line, draft)?;
        } else if let Some(index) = whole_number(first_word.trim_end_matches('.'))
            .filter(|_| first_word.ends_with('.') || rest.is_empty())
        {
            self.read_block(index, rest, draft)?;
        } else {
            ensure!(
                !text.starts_with("Fsck on path") || !text.ends_with("FAILED"),
                "the listing is incomplete: {text}"
            );
            return Ok(false);
        }
        Ok(true)
    }

    fn command(&self) -> &'static str {
        "hdfs fsck"
    }

    fn ends_in_name(&self) -> bool {
        false
    }

    fn finish(&mut self, mut draft: Draft) -> Result<Listing> {
        self.close(&mut draft)?;
        ensure!(
            self.files > 0 || self.summary_files == 0,
            "this fsck report lists no files; run {COMMAND}"
        );
        let (listed, counted) = (self.files, self.summary_files);
        ensure!(
            listed >= counted,
            "line {}: the summary counts {counted} files and the listing has {listed}: part of it is cut off",
            draft.line
        );
        ensure!(
            self.is_in_summary || !self.common.is_empty(),
            "line {}: the listing is cut off before its first entry",
            draft.line
        );
        if self.common.is_empty() {
            self.common.include(&format!(
                "{}/",
                self.asked_path
                    .as_deref()
                    .unwrap_or_default()
                    .trim_end_matches('/')
            ));
        }
        let commonest = self
            .block_sizes
            .iter()
            .max_by_key(|&(_, files)| files)
            .map(|(&size, _)| size);
        // A file of one block gives only a lower bound.
        let at_least = (self.largest_block > crate::listing::FileSystem::HDFS.block_size)
            .then(|| self.largest_block.checked_next_power_of_two())
            .flatten();
        let (root, block_size) = (
            Some(crate::listing::Location::parse(self.common.root())),
            commonest.or(at_least),
        );
        let assumed =
            Vec::from_iter((!self.is_in_summary).then(|| "no more files (no summary)".to_owned()));
        let info = ListingInfo {
            format: ListingFormat::Fsck,
            root,
            block_size,
            open_files: self.open_files,
            assumed,
            ..ListingInfo::default()
        };
        draft.finish(self.common.root(), info)
    }
}

impl Fsck {
    fn read_entry(&mut self, line: &Line, draft: &mut Draft) -> Result<()> {
        let text = &*line.text;
        if let Some((path, size, promised_blocks, is_erasure_coded)) = file_line(text) {
            line.check_encoding()?;
            self.close(draft)?;
            self.common.include(path);
            self.files += 1;
            self.current = Some(OpenEntry {
                line: line.number,
                path: path.to_owned(),
                size,
                is_erasure_coded,
                promised_blocks,
                blocks: vec![],
            });
        } else if let Some(path) = text.strip_suffix(" <dir>") {
            line.check_encoding()?;
            self.close(draft)?;
            self.common
                .include(&format!("{}/", path.trim_end_matches('/')));
            draft.add_folder(path, None)?;
        } else if text.ends_with(" <symlink>") {
            bail!(
                "the listing does not say where this link leads, so what Spark reads there is unknown"
            );
        } else {
            let is_remark = [
                ": CORRUPT ",
                ": MISSING ",
                ":  Under replicated ",
                ":  Replica placement ",
            ]
            .iter()
            .any(|remark| text.contains(remark));
            let may_be_inside = self
                .asked_path
                .as_deref()
                .is_none_or(|asked| text.starts_with(asked) || asked.starts_with(text));
            ensure!(
                is_remark || !may_be_inside,
                "this entry is cut off or damaged"
            );
        }
        Ok(())
    }

    fn read_block(&mut self, index: u64, text: &str, draft: &mut Draft) -> Result<()> {
        const DAMAGED: &str = "this block's line is cut off or damaged";
        let file = self
            .current
            .as_mut()
            .context("a block stands before any file")?;
        ensure!(
            index == file.blocks.len() as u64,
            "block {index} of {} stands where block {} should",
            file.path,
            file.blocks.len()
        );
        let (length, rest) = split_word(text.split_once(" len=").context(DAMAGED)?.1);
        let start = file.blocks.last().map_or(0, |&(end, _)| end);
        let end = whole_number(length)
            .and_then(|length| start.checked_add(length))
            .context(DAMAGED)?;
        let (state, list) = split_word(rest);
        let list = list.trim_ascii_start();
        let is_missing = state == "MISSING!";
        ensure!(
            is_missing
                || state
                    .split_once("repl=")
                    .is_some_and(|(_, count)| whole_number(count).is_some()),
            DAMAGED
        );
        ensure!(
            is_missing || !list.is_empty() || !self.has_replicas,
            DAMAGED
        );
        ensure!(
            list.is_empty()
                || (list.ends_with(']') && list.matches('[').count() == list.matches(']').count()),
            DAMAGED
        );

        let replicas = if is_missing || file.is_erasure_coded {
            is_missing.then(Vec::new)
        } else if let Some(list) = list
            .strip_prefix('[')
            .and_then(|list| list.strip_suffix(']'))
        {
            self.has_replicas = true;
            let sites = list
                .split(", ")
                .filter(|replica| !replica.is_empty())
                .map(|replica| site(replica, draft));
            Some(sites.collect::<Result<_>>()?)
        } else {
            ensure!(list.is_empty(), DAMAGED);
            None
        };
        file.blocks.push((end, replicas));
        Ok(())
    }

    fn close(&mut self, draft: &mut Draft) -> Result<()> {
        let Some(OpenEntry {
            line,
            path,
            size,
            is_erasure_coded,
            promised_blocks,
            blocks,
        }) = self.current.take()
        else {
            return Ok(());
        };
        let (count, bytes) = (
            blocks.len() as u64,
            blocks.last().map_or(0, |&(end, _)| end),
        );
        ensure!(
            count > 0 || promised_blocks == 0,
            "{path} on line {line} has no block lines: the listing is cut off, or was not made by {COMMAND}"
        );
        ensure!(
            count == promised_blocks,
            "{path} on line {line} has {promised_blocks} blocks, and the listing shows {count}"
        );
        ensure!(
            bytes == size,
            "the blocks of {path} on line {line} add up to {bytes} bytes, not {size}"
        );

        let mut item = Metadata {
            size,
            ..Metadata::default()
        };
        // An erasure-coded file's lines are groups of stripes, which say nothing of block size or replicas.
        if size > 0 && !is_erasure_coded {
            let first = blocks[0].0;
            let block_size = (count > 1 && first > 0).then_some(first);
            block_size
                .into_iter()
                .for_each(|size| *self.block_sizes.entry(size).or_default() += 1);
            self.largest_block = self.largest_block.max(first);
            let start = draft.blocks.next_block();
            if blocks.iter().all(|(_, replicas)| replicas.is_some()) {
                blocks.iter().for_each(|(end, replicas)| {
                    draft
                        .blocks
                        .push_block(*end, replicas.as_deref().unwrap_or_default());
                });
            }
            item.layout = Some(draft.blocks.push_layout(Layout {
                block_size,
                blocks: start..draft.blocks.next_block(),
                lists_replicas: start < draft.blocks.next_block(),
            }));
        }
        let reading = std::mem::replace(&mut draft.line, line);
        draft.add(&path, item)?;
        draft.line = reading;
        Ok(())
    }
}

/// From `/rack/IP:PORT`, `IP:PORT` or `DatanodeInfoWithStorage[IP:PORT,…]`.
fn site(replica: &str, draft: &mut Draft) -> Result<NodeId> {
    let inner = replica
        .strip_prefix("DatanodeInfoWithStorage[")
        .map_or(replica, |inner| inner.split(',').next().unwrap_or(inner));
    let node = inner
        .rsplit_once(':')
        .filter(|(_, port)| whole_number(port).is_some())
        .map(|(node, _)| node);
    let node = node.with_context(|| format!("\"{replica}\" is not a replica's address"))?;
    if node.starts_with('/') {
        draft.site(node)
    } else {
        draft.site(&format!("{DEFAULT_RACK}/{node}"))
    }
}
