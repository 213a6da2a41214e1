//! A number of files and their bytes.

use std::fmt;

use crate::support::text::{counted, size};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FileTotals {
    pub files: u64,
    pub bytes: u64,
}

impl FileTotals {
    /// Counts one more file.
    pub fn add(&mut self, size: u64) {
        self.files += 1;
        self.bytes = self.bytes.saturating_add(size);
    }
}

/// `2 files (1 KiB)`.
impl fmt::Display for FileTotals {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let files = counted(self.files, "file");
        write!(formatter, "{files} ({})", size(self.bytes))
    }
}
