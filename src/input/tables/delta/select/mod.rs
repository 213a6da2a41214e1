//! The files that Delta gives Spark, and their order.
//!
//! A clause first prunes partitions, by itself and through `generated` columns. Statistics then skip more files.

mod choice;
mod generated;
mod order;
mod pruning;
mod skipping;

pub use choice::select;
pub use pruning::partition_value;
