//! HDFS through its REST interface, which needs no JVM.
//!
//! The `hdfs-native` crate is not used, since it gives no block locations.

mod addresses;
mod answers;
mod data_nodes;
mod login;
mod name_node;
mod tokens;
mod web_hdfs;

pub use web_hdfs::WebHdfs;
