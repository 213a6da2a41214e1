//! Azure's blobs and paths, in which a folder can look like an empty file, and the table that `az` prints of them.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;

use super::objects::{Objects, seconds_of};
use crate::input::listings::import::draft::Draft;
use crate::input::listings::import::lines::Line;
use crate::input::listings::import::text_format::{LineUse, TextFormat};
use crate::input::listings::import::words::whole_number;
use crate::spark::files::{Listing, ListingFormat, MAX_ENTRIES, WhyUnlisted};

/// Where `az` stops unless told otherwise. It says so only on its error output, which a file or a pipe does not get.
const PAGE: u64 = 5_000;
pub const LIST_ALL: &str =
    "list again with: az storage blob list --num-results '*' --include m --show-next-marker";
const HEADINGS: &str = "Name Blob Type Blob Tier Length Content Type Last Modified Snapshot";

struct EmptyBlob {
    name: String,
    modified: u32,
}

pub struct AzureNames {
    objects: Objects,
    count: u64,
    /// With a hierarchical namespace, each folder is listed as one of these.
    empty_blobs: Vec<EmptyBlob>,
    /// From `az storage fs file list`.
    directories: Vec<String>,
    most_levels: usize,
    /// The listing itself says that no page follows.
    pub is_known_whole: bool,
}

impl AzureNames {
    pub fn new() -> Self {
        Self {
            objects: Objects::new(ListingFormat::Azure),
            count: 0,
            empty_blobs: vec![],
            directories: vec![],
            most_levels: 0,
            is_known_whole: false,
        }
    }

    pub fn add(&mut self, name: &str, size: u64, modified: u32, draft: &mut Draft) -> Result<()> {
        self.count_entry(name);
        if size > 0 || name.ends_with('/') {
            return self.objects.add(name, size, modified, draft);
        }
        ensure!(
            self.empty_blobs.len() < MAX_ENTRIES,
            "more than 20,000,000 files and folders, which is the limit"
        );
        self.empty_blobs.push(EmptyBlob {
            name: name.to_owned(),
            modified,
        });
        match name.rsplit_once('/') {
            Some((parent, _)) => draft.add_folder(parent, None),
            None => Ok(()),
        }
    }

    pub fn add_directory(&mut self, name: &str, draft: &mut Draft) -> Result<()> {
        self.count_entry(name);
        self.directories.push(name.to_owned());
        self.objects.add_subfolder(name, None, draft)
    }

    /// What `--delimiter` gives in place of a folder's blobs.
    pub fn add_prefix(&mut self, name: &str, draft: &mut Draft) -> Result<()> {
        self.count_entry(name);
        self.objects
            .add_subfolder(name, Some(WhyUnlisted::NotListed), draft)
    }

    fn count_entry(&mut self, name: &str) {
        self.count += 1;
        self.most_levels = self.most_levels.max(levels(name));
    }

    pub fn finish(mut self, mut draft: Draft) -> Result<Listing> {
        ensure!(
            self.count != PAGE || self.is_known_whole,
            "it has exactly 5,000 entries, which is where az stops although it has more pages; {LIST_ALL}"
        );
        for EmptyBlob { mut name, modified } in self.empty_blobs {
            if draft.has_folder(&name) {
                name.push('/');
            }
            self.objects.add(&name, 0, modified, &mut draft)?;
        }
        // With `--recursive false` a directory looks empty. Only an entry inside one shows that they were entered.
        if self.most_levels == levels(self.objects.root()) + 1 {
            for name in &self.directories {
                draft.add_folder(name, Some(WhyUnlisted::NotListed))?;
            }
        }
        self.objects.finish(draft)
    }
}

fn levels(path: &str) -> usize {
    path.split_terminator('/').count()
}

/// The tier, the content type and the snapshot can be empty, and so is a length of 0.
static ROW: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?<name>.+?)\s+(Block|Append|Page)Blob\s+([A-Za-z]\w*\s+)?((?<size>\d+)\s+)?(.*?\s)?(?<time>\d{4}-\d\d-\d\dT[\d:]{8}\+00:00)(?<snapshot>\s+\S+)?$";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The output of `az storage blob list --output table`.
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
