//! Reads part of a stored file from start to end, as `std::io::Read`.

use std::io::{self, Read, Seek, SeekFrom};

use super::interface::StoreFile;

/// Each read is a request to the store, so it belongs behind a `BufReader`.
pub struct SequentialReader<'a> {
    file: &'a dyn StoreFile,
    position: u64,
    size: u64,
}

impl<'a> SequentialReader<'a> {
    /// `size` is the file's, as it was listed.
    pub fn new(file: &'a dyn StoreFile, size: u64) -> Self {
        Self {
            file,
            position: 0,
            size,
        }
    }
}

impl Read for SequentialReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.size.saturating_sub(self.position);
        let length = left.min(buffer.len() as u64) as usize;
        if length > 0 {
            self.file
                .read_exact_at(self.position, &mut buffer[..length])?;
            self.position += length as u64;
        }
        Ok(length)
    }
}

impl Seek for SequentialReader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.size.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
