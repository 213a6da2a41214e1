//! Asks the system what a name is.

use std::io::{self, ErrorKind};
use std::path::Path;

use walkdir::Metadata;
use walkdir::cursor::Dir;
use walkdir::os::unix::MetadataExt;

use crate::listing::{EntryId, Item, Kind};

/// Device and inode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity(u64, u64);

impl Identity {
    pub fn of(metadata: &Metadata) -> Self {
        Self(metadata.dev(), metadata.ino())
    }
}

/// Enough to tell that a path now leads to something else, or that its file has another size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    pub identity: Identity,
    mode: u32,
    size: u64,
}

impl Stamp {
    pub fn at(path: &str) -> Option<Self> {
        let metadata = walkdir::metadata(Path::new(path)).ok()?;
        Some(Self {
            identity: Identity::of(&metadata),
            mode: metadata.mode(),
            size: if metadata.is_dir() { 0 } else { metadata.len() },
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Pending,
    /// Taken from the earlier listing.
    Trusted,
    Examined,
    ExaminedLink,
    Gone,
}

pub struct Found {
    name_end: u32,
    pub state: State,
    pub item: Item,
    pub earlier: Option<EntryId>,
}

/// Some of a folder's entries: the unit of work for a thread.
#[derive(Default)]
pub struct Batch {
    names: String,
    found: Vec<Found>,
    /// An error that leaves the folder's contents unknown.
    pub error: Option<io::Error>,
}

impl Batch {
    pub fn len(&self) -> usize {
        self.found.len()
    }

    pub fn push(&mut self, name: &str, state: State, earlier: Option<(EntryId, Item)>) {
        self.names.push_str(name);
        let item = earlier.map(|(_, item)| item).unwrap_or_default();
        self.found.push(Found { name_end: self.names.len() as u32, state, item, earlier: earlier.map(|(id, _)| id) });
    }

    pub fn push_not_utf8(&mut self, lossy_name: &str, metadata: Option<Metadata>) {
        let size = metadata.filter(Metadata::is_file).map_or(0, |metadata| metadata.len());
        self.push(lossy_name, State::Examined, Some((0, Item { kind: Kind::NotUtf8, size, ..Item::default() })));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Found)> {
        let mut start = 0;
        let named = self
            .found
            .iter()
            .map(move |found| (&self.names[std::mem::replace(&mut start, found.name_end as usize)..start], found));
        named.filter(|(_, found)| found.state != State::Gone)
    }

    /// Examines the pending names. `now` is given when what is new should be stamped as such.
    pub fn examine(&mut self, folder: &Place, now: Option<u32>) {
        let mut start = 0;
        for found in &mut self.found {
            let name = &self.names[std::mem::replace(&mut start, found.name_end as usize)..start];
            if found.state == State::Pending
                && let Err(error) = found.examine(folder, name, now)
            {
                found.state = State::Gone;
                if !is_absence(&error) {
                    self.error = Some(error);
                }
            }
        }
    }
}

pub fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename)
}

/// An open folder is much the quicker, but one above the data may not allow opening.
pub enum Place<'a> {
    Open(&'a Dir),
    Path(&'a Path),
}

impl Place<'_> {
    fn metadata(&self, name: &str, follows_link: bool) -> io::Result<Metadata> {
        match (self, follows_link) {
            (Self::Open(folder), true) => folder.metadata(name),
            (Self::Open(folder), false) => folder.symlink_metadata(name),
            (Self::Path(folder), true) => walkdir::metadata(&folder.join(name)),
            (Self::Path(folder), false) => walkdir::symlink_metadata(&folder.join(name)),
        }
    }
}

impl Found {
    fn examine(&mut self, folder: &Place, name: &str, now: Option<u32>) -> io::Result<()> {
        let own = folder.metadata(name, false)?;
        self.state = if own.is_symlink() { State::ExaminedLink } else { State::Examined };
        let target = if own.is_symlink() { folder.metadata(name, true).ok() } else { Some(own) };
        let (kind, size) = match &target {
            None => (Kind::BrokenLink, 0),
            Some(target) if target.is_dir() => (Kind::Folder, 0),
            Some(target) => (Kind::File, target.len()),
        };
        let modified = || target.and_then(|target| target.modified().ok()).map_or(0, crate::clock::seconds);
        let (arrived, changed) = match (now, self.earlier) {
            (None, _) => (modified(), 0),
            (Some(now), None) => (now, now),
            (Some(now), Some(_)) => (self.item.arrived, if size == self.item.size { self.item.changed } else { now }),
        };
        self.item = Item { kind, size, arrived, changed, layout: 0 };
        Ok(())
    }
}
