//! The output of `aws s3 ls [--recursive] [--summarize]`.

use anyhow::{Context, Result, bail, ensure};

use super::words::{CommonFolder, DATE, has_shape, seconds, split_word, starts_like, whole_number};
use super::{Draft, Line, TextFormat};
use crate::listing::{Listing, ListingFormat, ListingInfo, Metadata, WhyUnlisted};

const TIME: &str = "99:99:99";
const STAMP: &str = "9999-99-99 99:99:99";
const ROUNDED: &str = "the sizes are rounded; list again without --human-readable: aws s3 ls --recursive s3://BUCKET/PREFIX/";

#[derive(Default)]
pub struct S3 {
    common: CommonFolder,
    objects: u64,
    bytes: u64,
    has_padded_size: bool,
    /// The first entry that may be a log line.
    doubtful_line: Option<u64>,
}

pub fn starts_at(line: &str) -> bool {
    prefix(line).is_some() || entry(line).is_some() || line == "Total Objects: 0"
}

fn prefix(line: &str) -> Option<&str> {
    line.strip_prefix("PRE ")?.strip_suffix('/')
}

/// The date, time, size and the rest. A log line has a date and a time too, but then no number.
fn entry(line: &str) -> Option<[&str; 4]> {
    let (date, rest) = split_word(line);
    let (time, rest) = split_word(rest);
    let (size, key) = split_word(rest);
    let is_size = size
        .trim_start_matches('-')
        .starts_with(|c: char| c.is_ascii_digit())
        && !has_shape(size, DATE);
    (has_shape(date, DATE) && has_shape(time, TIME) && is_size).then_some([date, time, size, key])
}

/// Whether an entry could as well be a log line with a process id. The tool pads a size, but a paste can lose that.
pub fn may_be_log_line(line: &str) -> bool {
    entry(line).is_some_and(|[.., size, _]| size.len() <= 7 && !is_padded(line))
}

fn is_padded(line: &str) -> bool {
    line.get(STAMP.len()..)
        .is_some_and(|rest| rest.starts_with("  "))
}

/// Whether a line that is no entry has an entry's columns: the size is right-aligned in ten places.
fn is_damaged_entry(line: &str) -> bool {
    let is_cut = line.len() >= 4 && starts_like(line, STAMP);
    let has_columns = line
        .get(..STAMP.len())
        .is_some_and(|start| has_shape(start, STAMP))
        && line[STAMP.len()..].starts_with("   ");
    is_cut || has_columns || line == "PRE" || line.starts_with("PRE ")
}

impl TextFormat for S3 {
    fn read_line(&mut self, line: &Line, draft: &mut Draft) -> Result<bool> {
        if let Some(folder) = prefix(&line.text) {
            line.check_encoding()?;
            self.common.include(folder);
            return draft
                .add_folder(folder, Some(WhyUnlisted::NotListed))
                .map(|()| true);
        }
        for (label, counted) in [
            ("Total Objects:", self.objects),
            ("Total Size:", self.bytes),
        ] {
            if let Some(total) = line.text.strip_prefix(label).map(str::trim) {
                ensure!(!total.contains(' '), ROUNDED);
                ensure!(
                    whole_number(total) == Some(counted),
                    "{label} {total}, but the entries give {counted}: the listing is cut off"
                );
                return Ok(true);
            }
        }
        let Some([date, time, size, key]) = entry(&line.text) else {
            ensure!(
                !is_damaged_entry(&line.text),
                "this entry is cut off or damaged"
            );
            return Ok(false);
        };
        self.has_padded_size |= is_padded(&line.text);
        self.doubtful_line = self
            .doubtful_line
            .or(may_be_log_line(&line.text).then_some(line.number));
        line.check_encoding()?;
        let (unit, after_unit) = split_word(key);
        let is_small_unit =
            matches!(unit, "Byte" | "Bytes") && (!after_unit.is_empty() || size == "0");
        if is_small_unit || (size.contains('.') && unit.ends_with("iB")) {
            bail!(ROUNDED);
        }
        let size =
            whole_number(size).with_context(|| format!("\"{size}\" is not a size in bytes"))?;
        (self.objects, self.bytes) = (self.objects + 1, self.bytes.saturating_add(size));
        match key {
            // S3A passes over the old form of marker, and the listed folder's own has no name.
            _ if size == 0 && (key.is_empty() || key.ends_with("_$folder$")) => Ok(()),
            "" => bail!("this entry is cut off: it has no name"),
            _ if key.ends_with('/') => draft.add_folder(key, None),
            _ => {
                ensure!(
                    !key.starts_with('/') && !key.contains("//"),
                    "the key {key} has an empty name in it, so Spark cannot reach it"
                );
                self.common.include(key);
                draft
                    .add(
                        key,
                        Metadata {
                            size,
                            arrived: seconds(date, time),
                            ..Metadata::default()
                        },
                    )
                    .map(drop)
            }
        }?;
        Ok(true)
    }

    fn command(&self) -> &'static str {
        "aws s3 ls"
    }

    fn finish(&mut self, draft: Draft) -> Result<Listing> {
        if let Some(line) = self.doubtful_line.filter(|_| self.has_padded_size) {
            bail!(
                "line {line}: this is either a log line or an entry that has lost its alignment; remove or align it"
            );
        }
        let root = self.common.root();
        draft.finish(
            root,
            ListingInfo {
                format: ListingFormat::S3,
                root: Some(crate::listing::Location::parse(root)),
                ..ListingInfo::default()
            },
        )
    }
}
