//! Rows from the footers of Parquet and ORC files, and from the blocks of Avro files.

mod damage;
mod reading;
mod samples;
