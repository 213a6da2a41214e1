//! Reads the log of a Delta or Iceberg table, and never lists its data.

mod delta;
pub mod export;
mod folder;
mod iceberg;
pub mod live_files;
mod log_reader;
mod table_source;

pub use log_reader::StatisticsWanted;
pub use table_source::TableSource;
