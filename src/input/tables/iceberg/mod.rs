//! Iceberg's metadata: a metadata file names a snapshot, whose manifest list names manifests, which name the files.
//!
//! A snapshot's `model` is what `select` chooses files from. `format` is all that the rest of splitscope sees.

mod avro;
mod compaction;
mod current;
mod entry;
mod export;
mod format;
mod history;
mod locations;
mod logged_scan;
mod manifest_list;
mod manifests;
mod metadata;
mod model;
mod reader;
mod select;
mod statistics;
mod stored_value;
#[cfg(test)]
mod tests;
mod travel;
mod unread;
