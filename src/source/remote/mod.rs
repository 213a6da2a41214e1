//! Lists what URLs name on S3, GCS, Azure or HDFS.

mod remote_source;

pub use remote_source::{RemoteSource, StoreOptions};
