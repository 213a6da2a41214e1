//! The output of `aws s3 ls [--recursive] [--summarize]`.

use anyhow::{Context, Result, bail, ensure};

use super::objects::Objects;
use crate::input::listings::import::draft::Draft;
use crate::input::listings::import::lines::Line;
use crate::input::listings::import::text_format::{LineUse, TextFormat};
use crate::input::listings::import::words::{
    DATE, first_word, has_shape, is_start_of_shape, seconds_since_1970, split_word, whole_number,
};
use crate::spark::files::{Listing, ListingFormat, WhyUnlisted};

const TIME: &str = "99:99:99";
const DATE_AND_TIME: &str = "9999-99-99 99:99:99";
const LONGEST_PROCESS_ID: usize = 7;
const LOG_LEVELS: [&str; 6] = ["TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL"];
const ROUNDED: &str = "the sizes are rounded; list again without --human-readable: aws s3 ls --recursive s3://BUCKET/PREFIX/";

/// What a listing without `--recursive` prints for a subfolder.
fn subfolder(line: &str) -> Option<&str> {
    line.strip_prefix("PRE ")?.strip_suffix('/')
}

struct KeyLine<'a> {
    date: &'a str,
    time: &'a str,
    size: &'a str,
    key: &'a str,
    /// The tool aligns sizes to the right, but a paste can lose those spaces.
    is_padded: bool,
}

impl<'a> KeyLine<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (date, rest) = split_word(line);
        let (time, after_time) = split_word(rest);
        let (size, key) = split_word(after_time);
        let digits = size.trim_start_matches('-');
        let is_size = digits.starts_with(|c: char| c.is_ascii_digit()) && !has_shape(size, DATE);
        if !has_shape(date, DATE) || !has_shape(time, TIME) || !is_size {
            return None;
        }
        let object = Self {
            date,
            time,
            size,
            key,
            is_padded: after_time.starts_with(' '),
        };
        let is_log_line = object.may_be_log_line() && LOG_LEVELS.contains(&first_word(key));
        (!is_log_line).then_some(object)
    }

    /// A log line can start with a date, a time and a process id.
    fn may_be_log_line(&self) -> bool {
        !self.is_padded && self.size.len() <= LONGEST_PROCESS_ID
    }

    /// With `--human-readable`, the size's unit stands where the key should start.
    fn has_rounded_size(&self) -> bool {
        let (unit, after_unit) = split_word(self.key);
        match unit {
            "Byte" | "Bytes" => !after_unit.is_empty() || self.size == "0",
            _ => self.size.contains('.') && unit.ends_with("iB"),
        }
    }
}

/// Whether a line that is no entry starts like one.
fn is_damaged_entry(line: &str) -> bool {
    let is_cut_off = line.len() >= "9999".len() && is_start_of_shape(line, DATE_AND_TIME);
    is_cut_off || first_word(line) == "PRE"
}

pub struct AwsLs {
    objects: Objects,
    count: u64,
    bytes: u64,
    has_padded_size: bool,
    /// The first entry that may be a log line.
    doubtful_line: Option<u64>,
}

impl TextFormat for AwsLs {
    fn command(&self) -> &'static str {
        "aws s3 ls"
    }

    fn read_line(&mut self, line: &Line, draft: &mut Draft) -> Result<LineUse> {
        let text = &*line.text;
        if let Some(object) = KeyLine::parse(text) {
            line.check_encoding()?;
            self.has_padded_size |= object.is_padded;
            if object.may_be_log_line() {
                self.doubtful_line.get_or_insert(line.number);
            }
            self.add_object(&object, draft)?;
        } else if let Some(folder) = subfolder(text) {
            line.check_encoding()?;
            self.objects
                .add_subfolder(folder, Some(WhyUnlisted::NotListed), draft)?;
        } else if let Some(total) = text.strip_prefix("Total Objects:") {
            check_total("Total Objects", total, self.count)?;
        } else if let Some(total) = text.strip_prefix("Total Size:") {
            check_total("Total Size", total, self.bytes)?;
        } else {
            ensure!(!is_damaged_entry(text), "this entry is cut off or damaged");
            return Ok(LineUse::Foreign);
        }
        Ok(LineUse::Read)
    }

    fn finish(self: Box<Self>, draft: Draft) -> Result<Listing> {
        if let Some(line) = self.doubtful_line
            && self.has_padded_size
        {
            bail!(
                "line {line}: this is either a log line or an entry that has lost its alignment; remove or align it"
            );
        }
        self.objects.finish(draft)
    }
}

impl AwsLs {
    pub fn starting_at(line: &str) -> Option<Self> {
        let is_start = subfolder(line).is_some()
            || KeyLine::parse(line).is_some()
            || line == "Total Objects: 0";
        is_start.then(|| Self {
            objects: Objects::new(ListingFormat::S3),
            count: 0,
            bytes: 0,
            has_padded_size: false,
            doubtful_line: None,
        })
    }

    fn add_object(&mut self, object: &KeyLine, draft: &mut Draft) -> Result<()> {
        ensure!(!object.has_rounded_size(), ROUNDED);
        let size = whole_number(object.size)
            .with_context(|| format!("\"{}\" is not a size in bytes", object.size))?;
        self.count += 1;
        self.bytes = self.bytes.saturating_add(size);

        // Without `--recursive`, the listed folder's own marker has no name.
        ensure!(
            !object.key.is_empty() || size == 0,
            "this entry is cut off: it has no name"
        );
        let modified = seconds_since_1970(object.date, object.time).unwrap_or(0);
        self.objects.add(object.key, size, modified, draft)
    }
}

fn check_total(label: &str, total: &str, counted: u64) -> Result<()> {
    let total = total.trim();
    ensure!(!total.contains(' '), ROUNDED);
    ensure!(
        whole_number(total) == Some(counted),
        "{label}: {total}, but the entries give {counted}: the listing is cut off"
    );
    Ok(())
}
