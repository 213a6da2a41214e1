//! Tells the formats apart by how they start.
//!
//! In a listing that a command printed, the first entry shows the format. Every line must then be of that format, or
//! known to be harmless.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};

use super::cloud::{self, AwsLs, AzTable, FileTable, GsutilLs};
use super::draft::Draft;
use super::host_names::HostNames;
use super::lines::{Line, Lines};
use super::text_format::{LineUse, TextFormat};
use super::{fsck, harmless, hdfs_ls, json};
use crate::input::decode;
use crate::input::progress::Progress;
use crate::spark::files::Listing;

const MAX_LINES_WITHOUT_ENTRY: u64 = 1_000_000;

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

#[derive(Default)]
pub struct TextListing {
    format: Option<Box<dyn TextFormat>>,
    has_text: bool,
    line_of_last_entry: u64,
}

impl TextListing {
    pub fn has_entries(&self) -> bool {
        self.format.is_some()
    }

    pub fn read_line(&mut self, line: &Line, draft: &mut Draft) -> Result<()> {
        ensure!(
            line.number - self.line_of_last_entry <= MAX_LINES_WITHOUT_ENTRY,
            "more than 1,000,000 lines in a row hold no entry, which is the limit"
        );
        if line.text.is_empty() {
            return Ok(());
        }
        self.has_text = true;
        if self.format.is_none() {
            self.format = format_that_starts_at(&line.text);
        }
        if let Some(format) = &mut self.format {
            if format.read_line(line, draft)? == LineUse::Read {
                self.line_of_last_entry = line.number;
                return Ok(());
            }
            if let Some(other) = format_that_starts_at(&line.text) {
                bail!(
                    "this is from {}, and the lines above from {}; give one listing",
                    other.command(),
                    format.command()
                );
            }
        }
        harmless::check(&line.text)
    }

    pub fn finish(self, draft: Draft) -> Result<Listing> {
        match self.format {
            Some(format) => format.finish(draft),
            None if self.has_text => bail!(
                "this is not a listing: no line is an entry from hdfs fsck -files -blocks, hdfs dfs -ls, \
                 aws, gsutil, gcloud, az or dbutils.fs.ls, and it is not splitscope's JSON"
            ),
            None => {
                bail!("it is empty: the folder has no files, or the command that lists it failed")
            }
        }
    }
}

fn format_that_starts_at(line: &str) -> Option<Box<dyn TextFormat>> {
    if fsck::starts_at(line) {
        Some(Box::<fsck::Report>::default())
    } else if hdfs_ls::starts_at(line) {
        Some(Box::<hdfs_ls::HdfsLs>::default())
    } else if let Some(format) = GsutilLs::starting_at(line) {
        Some(Box::new(format))
    } else if let Some(format) = AwsLs::starting_at(line) {
        Some(Box::new(format))
    } else if let Some(format) = AzTable::starting_at(line) {
        Some(Box::new(format))
    } else {
        Some(Box::new(FileTable::starting_at(line)?))
    }
}
