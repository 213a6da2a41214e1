//! Lists folders and asks what their names are.

use std::cell::Cell;
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::os::unix::fs::FileExt;
use std::path::Path;

use rustix::fs::{AtFlags, FileType, Stat};
use walkdir::cursor::{Dir, ReadDirBuffer};

use crate::support::platform::types::{FileKind, FileMark, FileStatus, FileTime, Identity, Stamp};

thread_local! {
    /// It serves one folder after another, since a tree has thousands of small ones.
    static BUFFER: Cell<Option<ReadDirBuffer>> = const { Cell::new(None) };
}

pub struct OpenFolder(Dir);

impl OpenFolder {
    pub fn open(path: &str) -> io::Result<Self> {
        Dir::open(path).map(Self)
    }

    pub fn identity(&self) -> io::Result<Identity> {
        Ok(identity_of(&rustix::fs::fstat(&self.0)?))
    }

    /// Visits the names in the system's order, which is the order that Java gets. Call it once.
    pub fn read_names(&self, mut visit: impl FnMut(&OsStr) -> ControlFlow<()>) -> io::Result<()> {
        let mut buffer = BUFFER.take().unwrap_or_default();
        let mut entries = self.0.try_clone()?.read_dir(&mut buffer)?;
        while let Some(entry) = entries.next() {
            if visit(entry?.file_name()).is_break() {
                break;
            }
        }
        drop(entries);
        BUFFER.set(Some(buffer));
        Ok(())
    }

    /// Of the name itself, even if it is a link.
    ///
    /// This one call is most of a scan's time. It is relative to the open folder, and allocates nothing.
    pub fn link_status(&self, name: &OsStr) -> io::Result<FileStatus> {
        let stat = rustix::fs::statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW)?;
        Ok(status_of(&stat))
    }

    /// Of what the name leads to.
    pub fn status(&self, name: &OsStr) -> io::Result<FileStatus> {
        let stat = rustix::fs::statat(&self.0, name, AtFlags::empty())?;
        Ok(status_of(&stat))
    }
}

/// Of the path itself, even if it is a link.
pub fn link_status(path: &Path) -> io::Result<FileStatus> {
    Ok(status_of(&rustix::fs::lstat(path)?))
}

/// Of what the path leads to.
pub fn status(path: &Path) -> io::Result<FileStatus> {
    Ok(status_of(&rustix::fs::stat(path)?))
}

/// `None` if the path leads nowhere.
pub fn stamp(path: &str) -> Option<Stamp> {
    let stat = rustix::fs::stat(path).ok()?;
    Some(Stamp {
        identity: identity_of(&stat),
        mode: stat.st_mode.into(),
        size: status_of(&stat).size,
    })
}

/// Several threads may read one file at once.
pub fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

fn identity_of(stat: &Stat) -> Identity {
    // The fields' types differ between systems.
    let device = i128::from(stat.st_dev);
    let inode = i128::from(stat.st_ino);
    Identity(((device << 64) | inode) as u128)
}

fn status_of(stat: &Stat) -> FileStatus {
    let kind = match FileType::from_raw_mode(stat.st_mode) {
        FileType::Directory => FileKind::Folder,
        FileType::Symlink => FileKind::Link,
        _ => FileKind::File,
    };
    let size = if kind == FileKind::Folder {
        0
    } else {
        stat.st_size as u64
    };
    let modified = FileTime {
        seconds: stat.st_mtime.clamp(0, u32::MAX.into()) as u32,
        nanoseconds: stat.st_mtime_nsec as u32,
    };
    let mark = FileMark {
        number: stat.st_ino as u32,
        modified,
    };
    FileStatus { kind, size, mark }
}
