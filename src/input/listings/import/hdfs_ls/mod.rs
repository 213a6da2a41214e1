//! The output of `hdfs dfs -ls [-R]`, on any file system that Hadoop can list.

mod output;
mod syntax;

pub use output::HdfsLs;
pub use syntax::starts_at;
