//! The output of `aws s3 ls [--recursive] [--summarize]`.

use anyhow::{Context, Result, bail, ensure};

use super::words::{CommonFolder, DATE, has_shape, seconds, split_word, starts_like, whole_number};
use super::{Draft, Line, TextFormat};
use crate::listing::{Facts, Fault, Item, Listing, Origin};

const TIME: &str = "99:99:99";
const ROUNDED: &str =
    "the sizes are rounded; list again without --human-readable: aws s3 ls --recursive s3://BUCKET/PREFIX/";

#[derive(Default)]
pub struct S3 {
    common: CommonFolder,
    objects: u64,
    bytes: u64,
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
    let is_size = size.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    (has_shape(date, DATE) && has_shape(time, TIME) && is_size).then_some([date, time, size, key])
}

/// Whether a line that is no entry has an entry's columns: the size is right-aligned in ten places.
fn is_damaged_entry(line: &str) -> bool {
    let stamp = "9999-99-99 99:99:99";
    let is_cut = line.len() >= 4 && starts_like(line, stamp);
    let has_columns =
        line.get(..stamp.len()).is_some_and(|start| has_shape(start, stamp)) && line[stamp.len()..].starts_with("   ");
    is_cut || has_columns || line == "PRE" || line.starts_with("PRE ")
}

impl TextFormat for S3 {
    fn read_line(&mut self, line: &Line, draft: &mut Draft) -> Result<()> {
        if let Some(folder) = prefix(&line.text) {
            line.check_encoding()?;
            self.common.include(folder);
            return draft.add_folder(folder, Some(Fault::NotListed));
        }
        for (label, counted) in [("Total Objects:", self.objects), ("Total Size:", self.bytes)] {
            if let Some(total) = line.text.strip_prefix(label).map(str::trim) {
                ensure!(!total.contains(' '), ROUNDED);
                ensure!(
                    whole_number(total) == Some(counted),
                    "{label} {total}, but the entries give {counted}: the listing is cut off"
                );
            }
        }
        ensure!(
            !line.text.starts_with("An error occurred"),
            "the listing is incomplete, since the command failed: {}",
            line.text
        );
        let Some([date, time, size, key]) = entry(&line.text) else {
            ensure!(!is_damaged_entry(&line.text), "this entry is cut off or damaged");
            return Ok(());
        };
        line.check_encoding()?;
        let (unit, after_unit) = split_word(key);
        let is_small_unit = matches!(unit, "Byte" | "Bytes") && (!after_unit.is_empty() || size == "0");
        if is_small_unit || (size.contains('.') && unit.ends_with("iB")) {
            bail!(ROUNDED);
        }
        let size = whole_number(size).with_context(|| format!("\"{size}\" is not a size in bytes"))?;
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
                draft.add(key, Item { size, arrived: seconds(date, time), ..Item::default() }).map(drop)
            }
        }
    }

    fn finish(&mut self, draft: Draft) -> Result<Listing> {
        let root = self.common.root();
        draft.finish(root, Facts { origin: Origin::S3, root: Some(root.to_owned()), ..Facts::default() })
    }
}
