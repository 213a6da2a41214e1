//! Tells the formats apart by how they start.

use std::io::Read;

use anyhow::{Context, Result};

use super::draft::Draft;
use super::host_names::HostNames;
use super::{cloud, json};
use crate::listing::Listing;
use crate::source::decode;
use crate::source::progress::Progress;

use super::lines::Lines;
use super::text::TextListing;

pub fn read(bytes: impl Read, host_names: &HostNames, progress: &Progress) -> Result<Listing> {
    let mut lines = Lines::new(decode::utf8(decode::gunzipped(bytes)?));
    let mut draft = Draft::new(host_names, progress);
    let mut text = TextListing::default();
    loop {
        if !text.has_entries() {
            let ahead = without_indent(lines.ahead()?);
            if cloud::is_at_records(ahead) {
                return cloud::read_records(lines, draft);
            }
            if cloud::is_at_file_info(ahead) {
                return cloud::read_file_info(lines, draft);
            }
            if ahead.starts_with(b"{") {
                return json::read(lines.into_rest(), draft);
            }
        }
        let Some(line) = lines.read_line()? else {
            return text.finish(draft);
        };
        draft.line = line.number;
        text.read_line(&line, &mut draft)
            .with_context(|| format!("line {}", line.number))?;
    }
}

fn without_indent(text: &[u8]) -> &[u8] {
    let indent = text.iter().take_while(|byte| matches!(byte, b' ' | b'\t'));
    &text[indent.count()..]
}
