//! Asks the system what a name is.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};

use crate::listing::EntryKind;
use crate::platform::{self, FileKind, FileMark, FileStatus, OpenFolder};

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
pub fn in_folder(folder: &OpenFolder, name: &str) -> io::Result<Option<Examined>> {
    let name = OsStr::new(name);
    through_link(folder.link_status(name), || folder.status(name))
}

/// `None` if nothing is there.
pub fn at_path(path: &str) -> io::Result<Option<Examined>> {
    let path = platform::native_path(path);
    through_link(platform::link_status(&path), || platform::status(&path))
}

/// A name that is not UTF-8.
pub fn unnameable(folder: &OpenFolder, name: &OsStr) -> Examined {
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
