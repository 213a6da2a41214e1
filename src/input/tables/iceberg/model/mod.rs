//! What only Iceberg's rules need.

mod deletes;
mod details;
mod manifest;

pub use deletes::DeleteIndex;
pub use details::{IcebergColumn, IcebergDetails, PartitionField};
pub use manifest::{
    ColumnRange, ColumnStatistics, DeleteFile, DeleteKind, Entry, Manifest, PartitionRange, Share,
    ValueKind,
};
