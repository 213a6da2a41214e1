//! What S3, GCS and Azure have in common.

mod given;
mod object_store;
mod xml;

pub use given::{hadoop_key, variable};
pub use object_store::{ObjectStore, Service};
pub use xml::{error_code, parse_xml};
