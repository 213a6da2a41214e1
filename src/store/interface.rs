//! What every store can do. A path is absolute within its store, such as `/lake/a.parquet`, and is not escaped.

use std::io;

pub trait Store: Send + Sync {
    /// A file that does not exist gives `ErrorKind::NotFound`, here or on its first read.
    fn open(&self, path: &str) -> io::Result<Box<dyn StoreFile>>;

    /// How many reads are worth having under way at once.
    fn parallel_reads(&self) -> usize;

    /// How many bytes cost about as much as one, and so are worth asking for in case they are needed.
    fn cheap_read_size(&self) -> u64;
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
