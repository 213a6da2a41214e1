//! What a table's log adds to the files that a reader reads.

use std::sync::Arc;

use index_vec::IndexVec;

use super::input_id::InputId;
use crate::spark::files::table_log::{TableFile, TableFileId, TableSnapshot};

pub struct TableInputs {
    pub snapshot: Arc<TableSnapshot>,
    pub files: IndexVec<InputId, ScannedFile>,
}

impl TableInputs {
    pub fn file(&self, input: InputId) -> &TableFile {
        &self.snapshot.files[self.files[input].id]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ScannedFile {
    pub id: TableFileId,
    /// Iceberg's delete files that apply to it, which weigh on each of its chunks.
    pub delete_count: u32,
    pub delete_bytes: u64,
    /// The place of its manifest in the order of reading. Iceberg reads several at once, so their files can mix.
    pub manifest: u32,
}

impl ScannedFile {
    pub fn plain(id: TableFileId) -> Self {
        Self {
            id,
            delete_count: 0,
            delete_bytes: 0,
            manifest: 0,
        }
    }
}
