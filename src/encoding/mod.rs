//! Binary encodings that both data files and a table's log use.

pub mod avro_container;
pub mod varint;
