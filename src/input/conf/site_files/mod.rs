//! The site files in `HADOOP_CONF_DIR`, as Spark's driver reads them. Their values can be secrets, so no error quotes one.

mod values;
mod xml;

pub use values::apply;
