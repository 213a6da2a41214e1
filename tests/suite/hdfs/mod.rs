//! Hadoop's site files, and HDFS through WebHDFS.

#[cfg(feature = "network")]
mod logins;
#[cfg(feature = "network")]
pub mod mock;
mod site_files;
#[cfg(feature = "network")]
mod webhdfs;
