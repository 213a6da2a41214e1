//! Asks the system what a name is.

use std::io::{self, ErrorKind};
use std::os::fd::BorrowedFd;

use rustix::fs::{AtFlags, FileType, Stat, statat};

use crate::listing::{EntryKind, Metadata};

/// Device and inode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity(i128, i128);

impl Identity {
    /// The fields' types differ between systems.
    pub fn of(stat: &Stat) -> Self {
        Self(stat.st_dev.into(), stat.st_ino.into())
    }
}

/// Enough to tell that a path now leads to something else, or that its file has another size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    pub identity: Identity,
    mode: u64,
    size: u64,
}

impl Stamp {
    pub fn at(path: &str) -> Option<Self> {
        let stat = rustix::fs::stat(path).ok()?;
        Some(Self {
            identity: Identity::of(&stat),
            mode: stat.st_mode.into(),
            size: item_of(&stat).size,
        })
    }
}

pub fn item_of(stat: &Stat) -> Metadata {
    let arrived = stat.st_mtime.clamp(0, u32::MAX.into()) as u32;
    match FileType::from_raw_mode(stat.st_mode) {
        FileType::Directory => Metadata {
            kind: EntryKind::Folder,
            arrived,
            ..Metadata::default()
        },
        _ => Metadata {
            size: stat.st_size as u64,
            arrived,
            ..Metadata::default()
        },
    }
}

/// What the name leads to, and whether through a link. `None` if it is gone.
///
/// This one call is most of a scan's time. It is relative to the open folder, and allocates nothing.
pub fn examine(folder: BorrowedFd, name: &str) -> io::Result<Option<(Metadata, bool)>> {
    let own = match statat(folder, name, AtFlags::SYMLINK_NOFOLLOW).map_err(io::Error::from) {
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
            ) =>
        {
            return Ok(None);
        }
        own => own?,
    };
    if FileType::from_raw_mode(own.st_mode) != FileType::Symlink {
        return Ok(Some((item_of(&own), false)));
    }
    let broken = Metadata {
        kind: EntryKind::BrokenLink,
        ..Metadata::default()
    };
    Ok(Some((
        statat(folder, name, AtFlags::empty()).map_or(broken, |target| item_of(&target)),
        true,
    )))
}
