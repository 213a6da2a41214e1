//! What the log of a Delta or Iceberg table says at one version.

pub mod delta;
pub mod iceberg;
mod snapshot;

pub use snapshot::{
    Commit, DeadFiles, DeletedRows, ListedTable, TableDetails, TableFile, TableFileId,
    TableSnapshot, TableVersion,
};
