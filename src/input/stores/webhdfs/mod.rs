//! HDFS through its REST interface, which needs no JVM.

mod addresses;
mod answers;
mod data_nodes;
mod login;
mod name_node;
mod tokens;
mod web_hdfs;

pub use web_hdfs::WebHdfs;
