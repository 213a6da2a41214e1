//! Reads a listing in any of its formats, which it tells apart by content.

mod draft;
mod fsck;
mod hdfs_ls;
mod host_names;
mod json;
mod lines;
mod s3;
mod words;

use std::io::Read;

use anyhow::{Context, Result, bail};

pub use host_names::HostNames;

use super::{Progress, decode};
use crate::listing::Listing;
use draft::Draft;
use lines::{Line, Lines};

/// A format of one entry a line, with noise around.
trait TextFormat {
    /// Lines that are no part of the listing are passed over. One that looks like an entry must be read or refused.
    fn read_line(&mut self, line: &Line, draft: &mut Draft) -> Result<()>;

    fn finish(&mut self, draft: Draft) -> Result<Listing>;
}

fn format_of(line: &str) -> Option<Box<dyn TextFormat>> {
    match line {
        _ if fsck::starts_at(line) => Some(Box::<fsck::Fsck>::default()),
        _ if hdfs_ls::starts_at(line) => Some(Box::<hdfs_ls::HdfsLs>::default()),
        _ if s3::starts_at(line) => Some(Box::<s3::S3>::default()),
        _ => None,
    }
}

pub fn read(bytes: impl Read, host_names: &HostNames, progress: &Progress) -> Result<Listing> {
    let mut lines = Lines::new(decode::utf8(bytes));
    let mut draft = Draft::new(host_names, progress);
    let mut format = None;
    loop {
        if format.is_none() && lines.is_at_json()? {
            return json::read(lines.into_rest(), draft);
        }
        let Some(line) = lines.next()? else { break };
        if format.is_none() {
            format = format_of(&line.text);
        }
        if let Some(format) = &mut format {
            draft.line = line.number;
            format.read_line(&line, &mut draft).with_context(|| format!("line {}", line.number))?;
        }
    }
    match format {
        Some(mut format) => format.finish(draft),
        None => bail!(
            "this is not a listing: no line is an entry from hdfs fsck -files -blocks, hdfs dfs -ls or aws s3 ls, and it is not splitscope's JSON"
        ),
    }
}
