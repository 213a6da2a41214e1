//! Reads a listing in any of its formats, which it tells apart by content.

mod draft;
mod fsck;
mod harmless;
mod hdfs_ls;
mod host_names;
mod json;
mod lines;
mod s3;
mod select;
mod text;
mod text_format;
mod words;

use std::io::Read;

use anyhow::{Context, Result};

pub(super) use draft::Draft;
pub use host_names::HostNames;
pub use select::select_in;

use super::decode;
use super::progress::Progress;
use crate::listing::Listing;

use lines::Lines;
use text::TextListing;

pub fn read(bytes: impl Read, host_names: &HostNames, progress: &Progress) -> Result<Listing> {
    let mut lines = Lines::new(decode::utf8(decode::gunzipped(bytes)?));
    let mut draft = Draft::new(host_names, progress);
    let mut text = TextListing::default();
    loop {
        if !text.has_entries() && lines.is_at_json()? {
            return json::read(lines.into_rest(), draft);
        }
        let Some(line) = lines.read_line()? else {
            return text.finish(draft);
        };
        draft.line = line.number;
        text.read_line(&line, &mut draft)
            .with_context(|| format!("line {}", line.number))?;
    }
}
