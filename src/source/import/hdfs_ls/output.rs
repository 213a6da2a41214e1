//! Makes a listing of the lines of `hdfs dfs -ls`.

use anyhow::{Result, ensure};

use super::arguments::Arguments;
use super::syntax::{self, Entry, FROM_LOCAL_LS};
use crate::listing::{Listing, ListingFormat, ListingInfo, Location, Metadata, WhyUnlisted};
use crate::source::import::draft::Draft;
use crate::source::import::lines::Line;
use crate::source::import::text_format::{LineUse, TextFormat};
use crate::source::import::words::CommonFolder;

/// A line such as `Found 3 items`.
struct Announcement {
    line: u64,
    entries_to_come: u64,
}

#[derive(Default)]
pub struct HdfsLs {
    root: CommonFolder,
    /// The last one. A listing with `-R` has none.
    announcement: Option<Announcement>,
    arguments: Arguments,
}

impl TextFormat for HdfsLs {
    fn command(&self) -> &'static str {
        "hdfs dfs -ls"
    }

    fn read_line(&mut self, line: &Line, draft: &mut Draft) -> Result<LineUse> {
        if syntax::starts_with_mode(&line.text) {
            line.check_encoding()?;
            self.add_entry(&Entry::parse(&line.text)?, draft)?;
        } else if let Some(count) = syntax::announced_count(&line.text) {
            self.check_announced_entries_came()?;
            self.announcement = Some(Announcement {
                line: line.number,
                entries_to_come: count,
            });
        } else {
            ensure!(!syntax::is_total_of_local_ls(&line.text), FROM_LOCAL_LS);
            return Ok(LineUse::Foreign);
        }
        Ok(LineUse::Read)
    }

    fn finish(self: Box<Self>, draft: Draft) -> Result<Listing> {
        self.check_announced_entries_came()?;
        let info = ListingInfo {
            format: ListingFormat::HdfsLs,
            root: Some(Location::parse(self.root.path())),
            ..ListingInfo::default()
        };
        let mut listing = draft.finish(self.root.path(), info)?;
        self.arguments.describe_in(&mut listing);
        Ok(listing)
    }
}

impl HdfsLs {
    fn add_entry(&mut self, entry: &Entry, draft: &mut Draft) -> Result<()> {
        let mut is_announced = false;
        match &mut self.announcement {
            Some(announcement) if announcement.entries_to_come > 0 => {
                announcement.entries_to_come -= 1;
                is_announced = true;
            }
            Some(_) => {}
            None => ensure!(!entry.looks_local, FROM_LOCAL_LS),
        }
        ensure!(
            !Location::parse(entry.path).path.contains("//"),
            "this entry is damaged: Hadoop prints no path with // in it"
        );
        self.root.include(entry.path);
        self.arguments.note(entry, is_announced)?;
        if entry.is_folder {
            let why_unlisted = is_announced.then_some(WhyUnlisted::NotListed);
            return draft.add_folder(entry.path, why_unlisted);
        }
        let metadata = Metadata {
            size: entry.size,
            arrived: entry.modified,
            ..Metadata::default()
        };
        draft.add_file(entry.path, metadata)?;
        Ok(())
    }

    fn check_announced_entries_came(&self) -> Result<()> {
        if let Some(announcement) = &self.announcement {
            ensure!(
                announcement.entries_to_come == 0,
                "line {} announces {} more items than follow it: the listing is cut off",
                announcement.line,
                announcement.entries_to_come
            );
        }
        Ok(())
    }
}
