//! The output of `az storage blob list --output table`.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;

use super::azure::AzureNames;
use super::objects::seconds_of;
use crate::listing::Listing;
use crate::source::import::draft::Draft;
use crate::source::import::lines::Line;
use crate::source::import::text_format::{LineUse, TextFormat};
use crate::source::import::words::whole_number;

const HEADINGS: &str = "Name Blob Type Blob Tier Length Content Type Last Modified Snapshot";

/// The tier, the content type and the snapshot can be empty, and so is a length of 0.
static ROW: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?<name>.+?)\s+(Block|Append|Page)Blob\s+([A-Za-z]\w*\s+)?((?<size>\d+)\s+)?(.*?\s)?(?<time>\d{4}-\d\d-\d\dT[\d:]{8}\+00:00)(?<snapshot>\s+\S+)?$";
    Regex::new(pattern).expect("the pattern is valid")
});

pub struct AzTable(AzureNames);

impl AzTable {
    pub fn starting_at(line: &str) -> Option<Self> {
        is_heading(line).then(|| Self(AzureNames::new()))
    }
}

fn is_heading(line: &str) -> bool {
    line.split_whitespace().eq(HEADINGS.split(' '))
}

impl TextFormat for AzTable {
    fn command(&self) -> &'static str {
        "az storage blob list"
    }

    fn read_line(&mut self, line: &Line, draft: &mut Draft) -> Result<LineUse> {
        let text = &*line.text;
        if is_heading(text) || text.chars().all(|c| c == '-' || c.is_whitespace()) {
            return Ok(LineUse::Read);
        }
        let Some(row) = ROW.captures(text) else {
            // With `--delimiter`, a folder has only its name.
            if text.ends_with('/') && !text.contains(' ') {
                line.check_encoding()?;
                self.0.add_prefix(text, draft)?;
                return Ok(LineUse::Read);
            }
            ensure!(!text.contains("Blob "), "this entry is cut off or damaged");
            return Ok(LineUse::Foreign);
        };
        line.check_encoding()?;
        if row.name("snapshot").is_none() {
            let size = row.name("size").map_or("0", |size| size.as_str());
            let size = whole_number(size).context("this entry's size is too large")?;
            self.0
                .add(&row["name"], size, seconds_of(&row["time"]), draft)?;
        }
        Ok(LineUse::Read)
    }

    fn finish(self: Box<Self>, draft: Draft) -> Result<Listing> {
        self.0.finish(draft)
    }
}
