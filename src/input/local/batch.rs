//! Some of a folder's entries, in order: the unit of work for a thread.
//!
//! To *examine* a name is to ask the system for its kind and size. A later walk *trusts* an entry of the earlier
//! listing, and so skips that call, if no event has pointed at its name.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::ops::Range;

use crate::spark::files::{EntryId, EntryKind, Listing};
use crate::support::platform::{self, FileKind, FileMark, FileStatus, OpenFolder};

/// One entry of a folder, or several in a row.
pub enum FoundEntries<'a> {
    /// They are as the earlier listing has them.
    Trusted(Range<EntryId>),
    Examined {
        name: &'a str,
        examined: Examined,
        /// The entry of this name in the earlier listing.
        earlier: Option<EntryId>,
    },
}

enum Part {
    /// Entries of the earlier listing, which are not copied until the new one is put together.
    Trusted(Range<EntryId>),
    Named(Named),
}

struct Named {
    name_length: u32,
    earlier: Option<EntryId>,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    Pending,
    Present(Examined),
    /// It was removed after its folder was listed.
    Removed,
}

#[derive(Default)]
pub struct Batch {
    /// The names of the named parts, end to end.
    names: String,
    parts: Vec<Part>,
    /// Whether a name turned out to be a link to a file, or to nothing.
    pub has_file_links: bool,
}

impl Batch {
    /// A run of trusted entries counts as one.
    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    pub fn push_trusted(&mut self, ids: Range<EntryId>) {
        match self.parts.last_mut() {
            Some(Part::Trusted(run)) if run.end == ids.start => run.end = ids.end,
            _ => self.parts.push(Part::Trusted(ids)),
        }
    }

    /// Adds a name for [`Self::examine`].
    pub fn push_pending(&mut self, name: &str, earlier: Option<EntryId>) {
        self.push_named(name, earlier, State::Pending);
    }

    pub fn push_examined(&mut self, name: &str, examined: Examined) {
        self.push_named(name, None, State::Present(examined));
    }

    fn push_named(&mut self, name: &str, earlier: Option<EntryId>, state: State) {
        self.names.push_str(name);
        self.parts.push(Part::Named(Named {
            name_length: name.len() as u32,
            earlier,
            state,
        }));
    }

    /// Moves the entries to a batch of just their size, and keeps the room for the next folder.
    pub fn take(&mut self) -> Self {
        let names = self.names.clone();
        self.names.clear();
        Self {
            names,
            parts: self.parts.drain(..).collect(),
            has_file_links: false,
        }
    }

    /// Examines the pending names. An error leaves the folder's contents unknown.
    pub fn examine(
        &mut self,
        examine: impl Fn(&str) -> io::Result<Option<Examined>>,
    ) -> io::Result<()> {
        let mut names = self.names.as_str();
        for part in &mut self.parts {
            let Part::Named(entry) = part else { continue };
            let name = take_name(&mut names, entry);
            if matches!(entry.state, State::Pending) {
                let examined = examine(name)?;
                self.has_file_links |=
                    examined.is_some_and(|found| found.is_link && found.kind != EntryKind::Folder);
                entry.state = examined.map_or(State::Removed, State::Present);
            }
        }
        Ok(())
    }

    /// Trusts the files that turned out to be as they were, so that a sweep does not hold every name a second time.
    pub fn without_unchanged(&self, listing: &Listing) -> Self {
        let mut shorter = Self {
            has_file_links: self.has_file_links,
            ..Self::default()
        };
        let mut names = self.names.as_str();
        for part in &self.parts {
            let entry = match part {
                Part::Trusted(run) => {
                    shorter.push_trusted(run.clone());
                    continue;
                }
                Part::Named(entry) => entry,
            };
            let name = take_name(&mut names, entry);
            match (entry.earlier, entry.state) {
                (Some(id), State::Present(now)) if is_unchanged_file(listing, id, now) => {
                    shorter.push_trusted(id..id + 1);
                }
                _ => shorter.push_named(name, entry.earlier, entry.state),
            }
        }
        shorter
    }

    /// Visits the entries that still exist.
    pub fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(FoundEntries) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut names = self.names.as_str();
        for part in &self.parts {
            match part {
                Part::Trusted(run) => visit(FoundEntries::Trusted(run.clone()))?,
                Part::Named(entry) => {
                    let name = take_name(&mut names, entry);
                    if let State::Present(examined) = entry.state {
                        visit(FoundEntries::Examined {
                            name,
                            examined,
                            earlier: entry.earlier,
                        })?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn is_unchanged_file(listing: &Listing, id: EntryId, now: Examined) -> bool {
    now.kind == EntryKind::File
        && listing.kind(id) == EntryKind::File
        && listing.size(id) == now.size
        && listing.mark(id) == now.mark
}

fn take_name<'a>(names: &mut &'a str, entry: &Named) -> &'a str {
    let (name, rest) = names.split_at(entry.name_length as usize);
    *names = rest;
    name
}

/// What a name leads to.
#[derive(Clone, Copy, Default)]
pub struct Examined {
    pub kind: EntryKind,
    pub size: u64,
    pub mark: FileMark,
    /// Whether it leads there through a link.
    pub is_link: bool,
}

impl Examined {
    fn of(status: FileStatus) -> Self {
        let kind = match status.kind {
            FileKind::Folder => EntryKind::Folder,
            FileKind::File | FileKind::Link => EntryKind::File,
        };
        Self {
            kind,
            size: status.size,
            mark: status.mark,
            is_link: false,
        }
    }
}

/// `None` if the name is gone.
pub fn examine_in_folder(folder: &OpenFolder, name: &str) -> io::Result<Option<Examined>> {
    let name = OsStr::new(name);
    through_link(folder.link_status(name), || folder.status(name))
}

/// `None` if nothing is there.
pub fn examine_at_path(path: &str) -> io::Result<Option<Examined>> {
    let path = platform::native_path(path);
    through_link(platform::link_status(&path), || platform::status(&path))
}

/// A name that is not UTF-8.
pub fn examine_unnameable(folder: &OpenFolder, name: &OsStr) -> Examined {
    Examined {
        kind: EntryKind::NotUtf8,
        size: folder.status(name).map_or(0, |status| status.size),
        ..Examined::default()
    }
}

pub fn means_gone(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

fn through_link(
    own: io::Result<FileStatus>,
    target: impl FnOnce() -> io::Result<FileStatus>,
) -> io::Result<Option<Examined>> {
    let own = match own {
        Ok(own) => own,
        Err(error) if means_gone(&error) || error.kind() == ErrorKind::InvalidFilename => {
            return Ok(None);
        }
        Err(error) => return Err(error),
    };
    if own.kind != FileKind::Link {
        return Ok(Some(Examined::of(own)));
    }
    let broken = Examined {
        kind: EntryKind::BrokenLink,
        ..Examined::default()
    };
    Ok(Some(Examined {
        is_link: true,
        ..target().map_or(broken, Examined::of)
    }))
}
