//! Rows from the footers of Parquet and ORC files, and from the blocks of Avro files.

mod columns;
mod damage;
mod leniency;
mod reading;
mod samples;
