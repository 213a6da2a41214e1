//! The output of `hdfs fsck PATH -files -blocks`, with any other flags, as Hadoop's `NamenodeFsck` prints it.

mod file;
mod report;
mod summary;
mod syntax;

pub use report::Report;
pub use syntax::starts_at;
