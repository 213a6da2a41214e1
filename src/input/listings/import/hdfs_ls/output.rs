//! Makes a listing of the lines of `hdfs dfs -ls`. It does not print the paths that it was given, so they are inferred.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use indexmap::IndexMap;

use super::syntax::{self, Entry, FROM_LOCAL_LS};
use crate::input::listings::import::draft::Draft;
use crate::input::listings::import::lines::Line;
use crate::input::listings::import::text_format::{LineUse, TextFormat};
use crate::input::listings::import::words::CommonFolder;
use crate::spark::files::{
    EntryId, EntryKind, FileSystem, FolderId, Listing, ListingFormat, ListingInfo, Location,
    Metadata, SavedPaths, TOP, WhyUnlisted,
};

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
        let info = ListingInfo::imported(ListingFormat::HdfsLs, Location::parse(self.root.path()));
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

#[derive(Default)]
pub struct Arguments {
    /// The scheme and authority, which every entry must share.
    store: Option<String>,
    /// As the last entry spells it.
    last_parent: Option<String>,
    /// By absolute path, each folder that holds an entry, and whether `Found N items` announced its entries.
    parents: IndexMap<String, bool>,
    folders_with_a_line: HashSet<String>,
    files: u64,
}

impl Arguments {
    pub fn note(&mut self, entry: &Entry, is_announced: bool) -> Result<()> {
        if entry.is_folder {
            let path = Location::parse(entry.path).absolute_path();
            self.folders_with_a_line.insert(path);
        } else {
            self.files += 1;
        }
        let name_start = entry.path.rfind('/').map_or(0, |slash| slash + 1);
        let parent = &entry.path[..name_start];
        if self.last_parent.as_deref() == Some(parent) {
            return Ok(());
        }
        self.last_parent = Some(parent.to_owned());
        let location = Location::parse(parent);
        ensure!(
            *self.store.get_or_insert_with(|| location.prefix()) == location.prefix(),
            "it lists more than one file system; give one listing"
        );
        *self.parents.entry(location.absolute_path()).or_default() |= is_announced;
        Ok(())
    }

    /// Selects what was listed, where that is not the whole root, and says what the lines leave open.
    pub fn describe_in(&self, listing: &mut Listing) {
        let is_flat = self.parents.values().any(|&is_announced| is_announced);
        let has_folder_lines = !self.folders_with_a_line.is_empty();
        let mut selected = vec![];
        let mut assumed = vec![];
        if is_flat || has_folder_lines {
            selected = self.listed_paths(listing, is_flat);
        } else if self.files == 1 {
            let is_file = |&id: &EntryId| listing.kind(id) == EntryKind::File;
            selected.extend(listing.entry_ids().find(is_file));
        } else if self.parents.len() > 1 {
            // A glob's matches look like a whole tree from which the folders' lines were removed.
            assumed.push("the whole root was listed (else give PATH)");
        }
        if !is_flat && has_folder_lines && self.parents.len() == 1 {
            // So looks a listing without -R that has lost its first line.
            assumed.push("empty subfolders (as listed with -R)");
        }
        if is_flat && *listing.info.file_system() == FileSystem::LOCAL {
            assumed.push("files in the order of their names (list with -R for Spark's)");
        }

        // Spark passes over a hidden name that a glob matches, but fails on one that is given.
        selected.retain(|&id| !listing.traits(id).is_hidden());
        if !selected.is_empty() {
            let paths = selected.iter().map(|&id| listing.absolute_path(id));
            listing.info.select = Some(SavedPaths::exactly(paths));
        }
        listing.info.assumed = assumed.into_iter().map(str::to_owned).collect();
    }

    /// None if only the root was listed.
    fn listed_paths(&self, listing: &Listing, is_flat: bool) -> Vec<EntryId> {
        let mut without_a_line: IndexMap<FolderId, bool> = IndexMap::new();
        for (path, &is_announced) in &self.parents {
            if !self.folders_with_a_line.contains(path)
                && let Some(folder) = find_folder(listing, path)
            {
                without_a_line.insert(folder, is_announced);
            }
        }
        if without_a_line.len() < 2 {
            return vec![];
        }
        let mut above_another = HashSet::new();
        for &folder in without_a_line.keys() {
            above_another.extend(listing.ancestors(folder).skip(1));
        }

        let mut listed = vec![];
        for (&folder, &is_announced) in &without_a_line {
            let was_listed_whole = if is_flat {
                is_announced
            } else {
                !above_another.contains(&folder)
            };
            if was_listed_whole {
                listed.push(listing.folder(folder).entry);
            } else {
                let children = listing.children(folder);
                listed.extend(children.filter(|&id| self.has_a_line(listing, id)));
            }
        }
        if !is_flat {
            // -R prints all that is below a folder, so what lies in one that was listed has only lost a line above it.
            let all: HashSet<EntryId> = listed.iter().copied().collect();
            let is_listed = |folder| all.contains(&listing.folder(folder).entry);
            listed.retain(|&id| !listing.ancestors(listing.parent(id)).any(is_listed));
        }
        listed
    }

    fn has_a_line(&self, listing: &Listing, id: EntryId) -> bool {
        let lines = &self.folders_with_a_line;
        listing.kind(id) == EntryKind::File || lines.contains(&listing.absolute_path(id))
    }
}

/// As [`Listing::find_folder`], but quick for each of many folders that have one parent.
fn find_folder(listing: &Listing, path: &str) -> Option<FolderId> {
    let mut folder = TOP;
    for name in path.split('/').filter(|name| !name.is_empty()) {
        let mut named = listing.children_named(folder, name).into_iter();
        folder = named.find_map(|id| listing.as_folder(id))?;
    }
    Some(folder)
}
