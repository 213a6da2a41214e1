//! This machine's own files.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::UNIX_EPOCH;

use super::interface::{Store, StoreEntry, StoreFile};
use crate::platform;

pub struct LocalStore;

impl Store for LocalStore {
    fn list(&self, folder: &str) -> io::Result<Vec<StoreEntry>> {
        let mut entries = vec![];
        for child in fs::read_dir(folder)? {
            entries.extend(entry_at(&child?.path())?);
        }
        Ok(entries)
    }

    fn entry(&self, path: &str) -> io::Result<Option<StoreEntry>> {
        entry_at(Path::new(path))
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn StoreFile>> {
        Ok(Box::new(File::open(path)?))
    }

    fn parallel_reads(&self) -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    fn cheap_read_size(&self) -> u64 {
        4 << 10
    }
}

/// `None` also for a broken link, and for a file that went while its folder was listed.
fn entry_at(path: &Path) -> io::Result<Option<StoreEntry>> {
    let metadata = match fs::metadata(path) {
        Ok(metadata) => metadata,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        Err(error) => return Err(error),
    };
    let since_1970 = metadata.modified()?.duration_since(UNIX_EPOCH);
    Ok(Some(StoreEntry {
        name: path.file_name().unwrap_or_default().display().to_string(),
        is_folder: metadata.is_dir(),
        size: if metadata.is_dir() { 0 } else { metadata.len() },
        modified: since_1970.unwrap_or_default().as_millis() as i64,
    }))
}

impl StoreFile for File {
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        platform::read_exact_at(self, buffer, offset)
    }
}
