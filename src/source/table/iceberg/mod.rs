//! Iceberg's metadata: a metadata file names a snapshot, whose manifest list names manifests, which name the files.

mod avro;
mod avro_schema;
mod current;
mod entry;
mod export;
mod history;
mod locations;
mod manifest_list;
mod manifests;
mod metadata;
mod reader;
mod statistics;
mod stored_value;
#[cfg(test)]
mod tests;
mod travel;

pub use export::DetailsRecord;
pub use reader::open;
