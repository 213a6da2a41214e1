//! The files that Iceberg gives Spark, and their order.
//!
//! A clause becomes the `Predicate` that Spark hands down. Each partition spec projects that onto its own fields, which
//! prunes manifests and files, and the files' statistics then skip more.

mod bounds;
mod choice;
mod effect;
mod file_filter;
mod pushdown;
mod transform;

pub use choice::select;
pub use file_filter::FileFilter;
pub use pushdown::push_down;
