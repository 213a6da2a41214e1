//! What only Iceberg's rules need.

mod deletes;
mod details;
mod manifest;
mod values;

pub use deletes::{DeleteIndex, Deletes};
pub use details::{IcebergColumn, IcebergDetails, PartitionField};
pub use manifest::{
    ColumnRange, ColumnStatistics, DeleteFile, DeleteKind, Entry, Manifest, PartitionRange, Share,
};
pub use values::{Datum, ValueKind, Values};
