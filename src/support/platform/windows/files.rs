//! Lists folders and asks what their names are.
//!
//! `std` does not give a file's index, which is Windows' inode number. The time of creation stands in for it.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::ops::ControlFlow;
use std::os::windows::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use super::paths::native_path;
use crate::support::platform::types::{FileKind, FileMark, FileStatus, Identity, Stamp};

pub struct OpenFolder(PathBuf);

impl OpenFolder {
    pub fn open(path: &str) -> io::Result<Self> {
        let path = native_path(path);
        if !path.metadata()?.is_dir() {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        Ok(Self(path))
    }

    pub fn identity(&self) -> io::Result<Identity> {
        identity_of(&self.0, &self.0.metadata()?)
    }

    /// Visits the names in the system's order, which is the order that Java gets.
    pub fn read_names(&self, mut visit: impl FnMut(&OsStr) -> ControlFlow<()>) -> io::Result<()> {
        for entry in fs::read_dir(&self.0)? {
            if visit(&entry?.file_name()).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Of the name itself, even if it is a link. The folder's own record of a size lags while the file is written, so
    /// the file is asked.
    pub fn link_status(&self, name: &OsStr) -> io::Result<FileStatus> {
        link_status(&self.0.join(name))
    }

    /// Of what the name leads to.
    pub fn status(&self, name: &OsStr) -> io::Result<FileStatus> {
        status(&self.0.join(name))
    }
}

/// Of the path itself, even if it is a link.
pub fn link_status(path: &Path) -> io::Result<FileStatus> {
    status_of(&path.symlink_metadata()?)
}

/// Of what the path leads to.
pub fn status(path: &Path) -> io::Result<FileStatus> {
    status_of(&path.metadata()?)
}

/// `None` if the path leads nowhere.
pub fn stamp(path: &str) -> Option<Stamp> {
    let path = native_path(path);
    let metadata = path.metadata().ok()?;
    Some(Stamp {
        identity: identity_of(&path, &metadata).ok()?,
        mode: metadata.file_attributes().into(),
        size: status_of(&metadata).ok()?.size,
    })
}

/// Several threads may read one file at once.
pub fn read_exact_at(file: &File, mut bytes: &mut [u8], mut offset: u64) -> io::Result<()> {
    while !bytes.is_empty() {
        let length = file.seek_read(bytes, offset)?;
        if length == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        bytes = &mut bytes[length..];
        offset += length as u64;
    }
    Ok(())
}

fn identity_of(path: &Path, metadata: &Metadata) -> io::Result<Identity> {
    let mut hasher = DefaultHasher::new();
    path.canonicalize()?.hash(&mut hasher);
    let place = u128::from(hasher.finish());
    let created = u128::from(metadata.creation_time());
    Ok(Identity((place << 64) | created))
}

fn status_of(metadata: &Metadata) -> io::Result<FileStatus> {
    let kind = if metadata.is_symlink() {
        FileKind::Link
    } else if metadata.is_dir() {
        FileKind::Folder
    } else {
        FileKind::File
    };
    let size = if kind == FileKind::Folder {
        0
    } else {
        metadata.len()
    };
    let mark = FileMark {
        number: metadata.creation_time() as u32,
        modified: metadata.modified()?.into(),
    };
    Ok(FileStatus { kind, size, mark })
}
