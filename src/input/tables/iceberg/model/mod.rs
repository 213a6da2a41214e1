//! What only Iceberg's rules need.

mod delete_totals;
mod deletes;
mod details;
mod equality_deletes;
mod manifest;

pub use deletes::DeleteIndex;
pub use details::{IcebergColumn, IcebergDetails, PartitionField};
pub use manifest::{
    ColumnRange, ColumnStatistics, DeleteFile, DeleteKind, Entry, Manifest, PartitionRange, Share,
    ValueKind,
};
