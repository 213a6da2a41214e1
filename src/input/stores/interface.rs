//! What every store can do. A path is absolute within its store, such as `/lake/a.parquet`, and is not escaped.

use std::collections::HashMap;
use std::io;

use super::keys::KeyPages;
use crate::spark::files::{Obstacle, TableKind};

pub trait Store: Send + Sync {
    /// What lies directly in a folder and has a name that sorts after `after`, in any order. Which side of
    /// `after` a letter outside ASCII falls on is the store's own matter. A folder that does not
    /// exist gives `ErrorKind::NotFound` or, on a store that knows only keys, nothing.
    fn list(&self, folder: &str, after: &str) -> io::Result<Vec<StoreEntry>>;

    /// The first names in a folder, for one request however many it has.
    fn glance(&self, folder: &str) -> io::Result<Glance> {
        Ok(Glance {
            entries: self.list(folder, "")?,
            is_whole: true,
        })
    }

    /// As [`Self::list`], but it may leave out the names that have none of these starts. No start begins with another.
    fn list_starting_with(&self, folder: &str, _starts: &[&str]) -> io::Result<Vec<StoreEntry>> {
        self.list(folder, "")
    }

    /// Whether a format's marker folder holds its log. The first names nearly always tell.
    fn holds_log(&self, folder: &str, format: TableKind) -> io::Result<bool> {
        if format.0.marker_file.is_none() {
            return Ok(true);
        }
        let is_log =
            |entries: &[StoreEntry]| format.is_marker(entries.iter().map(|entry| &entry.name));
        let first = self.glance(folder)?;
        Ok(is_log(&first.entries) || (!first.is_whole && is_log(&self.list(folder, "")?)))
    }

    /// The file or folder at a path. Where a key is both, the file.
    fn entry(&self, path: &str) -> io::Result<Option<StoreEntry>>;

    /// As [`Self::entry`], but it may miss a folder, which can save a request.
    fn quick_entry(&self, path: &str) -> io::Result<Option<StoreEntry>> {
        self.entry(path)
    }

    /// It needs only the right to list inside the folder.
    fn has_folder(&self, path: &str) -> io::Result<bool> {
        Ok(self.entry(path)?.is_some_and(|entry| entry.is_folder))
    }

    /// A file that does not exist gives `ErrorKind::NotFound`, here or on its first read.
    fn open(&self, path: &str) -> io::Result<Box<dyn StoreFile>>;

    /// Opens a file that was listed with this size. On a store whose answers show that it has changed or gone since,
    /// its reads fail with that [`Obstacle`].
    fn open_listed(&self, path: &str, _size: u64) -> io::Result<Box<dyn StoreFile>> {
        self.open(path)
    }

    /// Whether a listed file has changed or gone, where its reads do not show that. `modified` is in seconds.
    fn change_since_listing(
        &self,
        path: &str,
        size: u64,
        modified: Option<u32>,
    ) -> Option<Obstacle> {
        let Some(now) = self.entry(path).ok()? else {
            return Some(Obstacle::Deleted);
        };
        let has_other_time =
            modified.is_some_and(|seconds| i64::from(seconds) != now.modified / 1000);
        (now.size != size || has_other_time).then_some(Obstacle::Changed)
    }

    /// How many reads are worth having under way at once.
    fn parallel_reads(&self) -> usize;

    /// How many bytes cost about as much as one, and so are worth asking for in case they are needed.
    fn cheap_read_size(&self) -> u64;

    /// How many requests were sent so far, retries included. `None` for this machine's own files.
    fn requests(&self) -> Option<u64> {
        None
    }

    /// A sentence on why requests are being tried again, while they are.
    fn waiting(&self) -> Option<String> {
        None
    }

    /// Whether each call waits for a server.
    fn is_remote(&self) -> bool {
        self.requests().is_some()
    }

    /// An object store's own way to list.
    fn keys(&self) -> Option<&dyn KeyPages> {
        None
    }

    /// Where a file's blocks lie. `None` on a store that keeps no replicas on nodes, or does not tell them.
    fn blocks(&self, _path: &str) -> io::Result<Option<Vec<Block>>> {
        Ok(None)
    }

    /// The blocks of every file below a folder at once. `None` on any store but HDFS.
    fn fsck_page(&self, _folder: &str) -> io::Result<Option<FsckPage>> {
        Ok(None)
    }
}

pub struct Glance {
    /// Only their names and kinds are sure to be given.
    pub entries: Vec<StoreEntry>,
    /// Whether the folder has no others.
    pub is_whole: bool,
}

pub struct FsckPage {
    /// What `hdfs fsck` would print.
    pub text: Vec<u8>,
    /// Each DataNode's name, by the address and port that the text has for it.
    pub host_names: HashMap<String, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub length: u64,
    pub replicas: Vec<Replica>,
    /// It cannot be read, although it may list replicas.
    pub is_damaged: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Replica {
    /// The name by which Spark knows the node.
    pub host: String,
    pub rack: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StoreEntry {
    /// The last name of its path.
    pub name: String,
    pub is_folder: bool,
    pub size: u64,
    /// Milliseconds since 1970, and 0 where unknown.
    pub modified: i64,
    /// On HDFS, each file has its own.
    pub block_size: Option<u64>,
    pub obstacle: Option<Obstacle>,
}

pub trait StoreFile: Send + Sync {
    /// Fills the buffer, or fails with `ErrorKind::UnexpectedEof` if the file is too short.
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;

    /// The caller must have bounded `length`, since this takes that much memory.
    fn read_range(&self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        self.read_exact_at(offset, &mut bytes)?;
        Ok(bytes)
    }
}

/// Bytes that are in memory already.
impl StoreFile for Vec<u8> {
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let rest = self.get(offset as usize..).unwrap_or_default();
        let bytes = rest
            .get(..buffer.len())
            .ok_or(io::ErrorKind::UnexpectedEof)?;
        buffer.copy_from_slice(bytes);
        Ok(())
    }
}
