//! Files of settings: Spark's `spark-defaults.conf`, and Hadoop's site files.

pub mod piped;
pub mod properties;
pub mod site_files;
