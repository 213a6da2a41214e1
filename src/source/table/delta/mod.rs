//! Delta's log: a checkpoint and the commits after it, replayed as `PROTOCOL.md` lays down.
//!
//! `log_files` tells from the names which files give a version, and `travel` which version is wanted. `actions` reads
//! the JSON files and `checkpoint` the Parquet ones. `replay` makes a `state` of what they hold, and `reader` keeps
//! that current. `retention` and `vacuum` refuse an earlier version that can no longer be read.

mod actions;
mod checkpoint;
mod export;
mod json_statistics;
mod log_files;
mod parquet_column;
mod parquet_file;
mod parsed_statistics;
mod paths;
mod protocol;
mod reader;
mod replay;
mod retention;
mod schema;
mod state;
#[cfg(test)]
mod tests;
mod travel;
mod vacuum;

use anyhow::Result;
pub use export::DetailsRecord;

use super::folder::TableFolder;
use super::log_reader::{LogReader, TableRequest};

pub fn open(folder: TableFolder, request: TableRequest) -> Result<Box<dyn LogReader>> {
    Ok(Box::new(reader::DeltaReader::new(folder, request)?))
}
