//! This machine's own files.

use std::fs::{self, File};
use std::io;
use std::time::UNIX_EPOCH;

use super::interface::{Glance, Store, StoreEntry, StoreFile};
use crate::support::platform;

/// As many as a store gives on one page.
const NAMES_IN_A_GLANCE: usize = 1000;

pub struct LocalStore;

impl Store for LocalStore {
    fn list(&self, folder: &str, after: &str) -> io::Result<Vec<StoreEntry>> {
        let mut entries = vec![];
        for child in fs::read_dir(platform::native_path(folder))? {
            let name = child?.file_name();
            if let Some(name) = name.to_str()
                && name > after
            {
                entries.extend(self.entry(&format!("{folder}/{name}"))?);
            }
        }
        Ok(entries)
    }

    fn glance(&self, folder: &str) -> io::Result<Glance> {
        let mut children = fs::read_dir(platform::native_path(folder))?;
        let mut entries = vec![];
        for child in children.by_ref().take(NAMES_IN_A_GLANCE) {
            let child = child?;
            let kind = child.file_type()?;
            if let Ok(name) = child.file_name().into_string() {
                entries.push(StoreEntry {
                    name,
                    is_folder: kind.is_dir() || (kind.is_symlink() && child.path().is_dir()),
                    ..StoreEntry::default()
                });
            }
        }
        let is_whole = children.next().is_none();
        Ok(Glance { entries, is_whole })
    }

    fn entry(&self, path: &str) -> io::Result<Option<StoreEntry>> {
        let status = match fs::metadata(platform::native_path(path)) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                return Ok(None);
            }
            status => status?,
        };
        let modified = status
            .modified()?
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default();
        Ok(Some(StoreEntry {
            name: path.rsplit('/').next().unwrap_or_default().to_owned(),
            is_folder: status.is_dir(),
            size: if status.is_dir() { 0 } else { status.len() },
            modified: modified.as_millis() as i64,
            ..StoreEntry::default()
        }))
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn StoreFile>> {
        Ok(Box::new(File::open(platform::native_path(path))?))
    }

    fn parallel_reads(&self) -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    fn cheap_read_size(&self) -> u64 {
        8 << 10
    }
}

impl StoreFile for File {
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        platform::read_exact_at(self, buffer, offset)
    }
}
