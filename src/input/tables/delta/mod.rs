//! Delta's log: a checkpoint and the commits after it, replayed as `PROTOCOL.md` lays down.
//!
//! `log_files` tells from the names which files give a version, and `travel` which version is wanted. `actions` reads
//! the JSON files and `checkpoint` the Parquet ones. `replay` makes a `state` of what they hold, and `reader` keeps
//! that current. `retention` and `vacuum` refuse an earlier version that can no longer be read.
//!
//! A snapshot's `model` is what `select` chooses files from. `format` is all that the rest of splitscope sees.

mod actions;
mod batch;
mod checked_pages;
mod checkpoint;
mod compaction;
mod export;
mod format;
mod json_statistics;
mod log_files;
mod model;
mod parquet_file;
mod parsed_statistics;
mod paths;
mod protocol;
mod reader;
mod replay;
mod retention;
mod schema;
mod select;
mod state;
#[cfg(test)]
mod tests;
mod travel;
mod vacuum;
