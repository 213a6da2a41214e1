//! The sum of some delete files.

use super::manifest::{DeleteFile, DeleteKind};

#[derive(Clone, Copy, Default)]
pub struct Deletes {
    pub count: u32,
    pub bytes: u64,
    /// Bounds on the rows that they take from one data file. `most_rows` can be more than it has.
    pub least_rows: u64,
    pub most_rows: u64,
}

impl Deletes {
    pub(super) fn of(file: &DeleteFile) -> Self {
        // One row of an equality delete can match any number of rows.
        let is_equality = file.kind == DeleteKind::Equality;
        let is_certain = !is_equality && file.data_file.is_some();
        Self {
            count: 1,
            bytes: file.bytes,
            least_rows: if is_certain { file.rows } else { 0 },
            most_rows: if is_equality { u64::MAX } else { file.rows },
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        self.count += other.count;
        self.bytes = self.bytes.saturating_add(other.bytes);
        // Two files can delete the same rows.
        self.least_rows = self.least_rows.max(other.least_rows);
        self.most_rows = self.most_rows.saturating_add(other.most_rows);
    }
}
