//! The files that Iceberg gives Spark, and their order.
//!
//! A clause becomes the `Condition` that Spark hands down. Each partition spec projects that onto its own fields, which
//! prunes manifests and files, and the files' statistics then skip more.

mod choice;
mod column_type;
mod effect;
mod evaluation;
mod file_filter;
mod pushdown;
mod transform;

pub use choice::select;
