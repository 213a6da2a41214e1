//! This machine's own files.

use std::fs::File;
use std::io;

use super::interface::{Store, StoreFile};
use crate::platform;

pub struct LocalStore;

impl Store for LocalStore {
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
