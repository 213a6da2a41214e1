//! Small Iceberg tables that Spark and PyIceberg wrote. `tests/conformance/iceberg_recorded.py` makes them.
//! `writer` makes those of other writers.

mod compaction;
mod cost;
mod damage;
mod metadata;
mod other_writers;
mod replay;
pub mod tables;
mod writer;
