//! HDFS through its REST interface, which needs no JVM.

mod addresses;
mod answers;
mod file;
mod name_node;
mod web_hdfs;

pub use web_hdfs::WebHdfs;
