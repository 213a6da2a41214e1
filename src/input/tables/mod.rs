//! The table formats, and what they share. A table is read from its log, and its data is never listed.
//!
//! `format` has the trait, and says how to add one.

// The formats. Each registers itself.
mod delta;
mod hudi;
mod iceberg;
mod paimon;
mod streaming_sink;

mod compaction;
pub mod export;
mod folder;
mod format;
pub mod live_files;
mod log_reader;
mod logged_scan;
mod record;
mod table_source;

pub use compaction::{Compaction, CompactionSizes};
pub use format::{TableFormat, format_of, formats};
pub use log_reader::{StatisticsWanted, TableRequest};
pub use logged_scan::{BatchScanText, DescribedScan, LoggedAs};
pub use table_source::{KeptReader, TableSource};
