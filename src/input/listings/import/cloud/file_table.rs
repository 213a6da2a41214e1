//! The table that `display(dbutils.fs.ls(…))` and `%fs ls` show, copied or downloaded as CSV.

use anyhow::{Context, Result, ensure};

use super::objects::Objects;
use crate::input::listings::import::draft::Draft;
use crate::input::listings::import::lines::Line;
use crate::input::listings::import::text_format::{LineUse, TextFormat};
use crate::input::listings::import::words::whole_number;
use crate::spark::files::{Listing, ListingFormat, Location, WhyUnlisted};

/// Where a notebook stops showing rows, in older and in newer releases.
const ROW_LIMITS: [u64; 2] = [1_000, 10_000];
const DAMAGED: &str = "this entry is cut off or damaged";

pub struct FileTable {
    objects: Objects,
    heading: String,
    separator: &'static str,
    has_times: bool,
    rows: u64,
}

impl FileTable {
    pub fn starting_at(line: &str) -> Option<Self> {
        // A spreadsheet may have saved it.
        let separator = ["\t", ";", ","]
            .into_iter()
            .find(|one| line.contains(one))?;
        let heading = line.to_ascii_lowercase();
        let names = heading
            .split(separator)
            .map(|name| name.trim_matches(['"', ' ']));
        let has_times = match names.collect::<Vec<&str>>()[..] {
            ["path", "name", "size"] => false,
            ["path", "name", "size", "modificationtime"] => true,
            _ => return None,
        };
        Some(Self {
            objects: Objects::new(ListingFormat::Dbutils),
            heading: line.to_owned(),
            separator,
            has_times,
            rows: 0,
        })
    }

    /// The row without its last column, and that column.
    fn split_last<'a>(&self, row: &'a str) -> Result<(&'a str, &'a str)> {
        let (rest, last) = row.rsplit_once(self.separator).context(DAMAGED)?;
        Ok((rest, last.trim_matches(['"', ' '])))
    }
}

impl TextFormat for FileTable {
    fn command(&self) -> &'static str {
        "dbutils.fs.ls"
    }

    fn read_line(&mut self, line: &Line, draft: &mut Draft) -> Result<LineUse> {
        let mut row = &*line.text;
        if row == self.heading {
            return Ok(LineUse::Read);
        }
        if Location::parse(row.trim_start_matches('"'))
            .scheme
            .is_none()
        {
            return Ok(LineUse::Foreign);
        }
        line.check_encoding()?;
        let mut time = "";
        if self.has_times {
            (row, time) = self.split_last(row)?;
        }
        let (path_and_name, size) = self.split_last(row)?;
        let url = path_before_name(path_and_name, self.separator).context(DAMAGED)?;
        self.rows += 1;
        add_entry(&url, size, time, &mut self.objects, draft)?;
        Ok(LineUse::Read)
    }

    fn finish(self: Box<Self>, draft: Draft) -> Result<Listing> {
        ensure!(self.rows > 0, "it is empty: the folder has no files");
        ensure!(
            !ROW_LIMITS.contains(&self.rows),
            "it has exactly {} rows, which is where a notebook cuts a table off; write str(dbutils.fs.ls(PATH)) to a \
             file instead",
            self.rows
        );
        self.objects.finish(draft)
    }
}

/// The path, which ends in a slash for a folder. It can hold the separator, but then so does the name that it ends in.
pub(super) fn path_before_name(path_and_name: &str, separator: &str) -> Option<String> {
    for (position, _) in path_and_name.match_indices(separator) {
        let path = unquoted(&path_and_name[..position]);
        let name = unquoted(&path_and_name[position + separator.len()..]);
        let without_name = path
            .trim_end_matches('/')
            .strip_suffix(name.trim_end_matches('/'));
        if let Some(folder) = without_name
            && folder.ends_with('/')
        {
            return Some(format!("{folder}{name}"));
        }
    }
    None
}

/// The text of a field of CSV.
fn unquoted(field: &str) -> String {
    let field = field.trim_ascii();
    let inside = field
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    inside.map_or_else(|| field.to_owned(), |text| text.replace("\"\"", "\""))
}

/// `dbutils.fs.ls` never enters a folder.
pub(super) fn add_entry(
    url: &str,
    size: &str,
    milliseconds: &str,
    objects: &mut Objects,
    draft: &mut Draft,
) -> Result<()> {
    let key = objects.key_in(url)?;
    if key.ends_with('/') {
        return objects.add_subfolder(&key, Some(WhyUnlisted::NotListed), draft);
    }
    let size = whole_number(size).context("this entry's size is not a number of bytes")?;
    let seconds = whole_number(milliseconds).unwrap_or(0) / 1000;
    objects.add(&key, size, seconds.try_into().unwrap_or(0), draft)
}
