//! Reads a listing in any of its formats, which it tells apart by content.

mod draft;
mod fsck;
mod hdfs_ls;
mod host_names;
mod json;
mod lines;
mod noise;
mod s3;
mod words;

use std::io::Read;

use anyhow::{Context, Result, bail};

pub use host_names::HostNames;

use super::{Progress, decode};
use crate::listing::Listing;
use draft::Draft;
use lines::{Line, Lines};
use noise::Noise;

/// A format of one entry a line, with noise around.
trait TextFormat {
    /// False for a line that is no part of the listing. One that starts like an entry must be read or refused.
    fn read_line(&mut self, line: &Line, draft: &mut Draft) -> Result<bool>;

    fn finish(&mut self, draft: Draft) -> Result<Listing>;

    fn command(&self) -> &'static str;

    /// Whether an entry that has lost its end would still be read.
    fn ends_in_name(&self) -> bool {
        true
    }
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
    let mut text = Text::new(Draft::new(host_names, progress));
    loop {
        if text.format.is_none() && lines.is_at_json()? {
            return json::read(lines.into_rest(), text.draft);
        }
        let Some(line) = lines.next()? else { break };
        text.read_line(&line)
            .with_context(|| format!("line {}", line.number))?;
    }
    match text.format {
        Some(mut format) => format.finish(text.draft),
        None => bail!(text.noise.why_no_listing()),
    }
}

/// A text listing, as far as it has been read.
struct Text<'a> {
    draft: Draft<'a>,
    format: Option<Box<dyn TextFormat>>,
    /// Whether some line cannot have been a log line that only resembles the format.
    is_certain: bool,
    noise: Noise,
}

impl<'a> Text<'a> {
    fn new(draft: Draft<'a>) -> Self {
        Self {
            draft,
            format: None,
            is_certain: false,
            noise: Noise::default(),
        }
    }

    fn read_line(&mut self, line: &Line) -> Result<()> {
        self.draft.line = line.number;
        if let Some(format) = &mut self.format
            && format.read_line(line, &mut self.draft)?
        {
            self.is_certain = self.is_certain || !s3::may_be_log_line(&line.text);
            return self.noise.note_entry(line, format.ends_in_name());
        }
        match (&self.format, format_of(&line.text)) {
            (Some(own), Some(other)) if self.is_certain && !s3::may_be_log_line(&line.text) => {
                bail!(
                    "this is from {}, and the lines above from {}; give one listing",
                    other.command(),
                    own.command()
                )
            }
            (_, Some(format)) if !self.is_certain => {
                *self = Self {
                    format: Some(format),
                    ..Self::new(self.draft.emptied())
                };
                self.read_line(line)
            }
            _ => self.noise.check(line),
        }
    }
}
