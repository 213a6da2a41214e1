//! What the tools of the object stores and of Databricks print.

mod aws_ls;
mod azure;
mod file_info;
mod file_table;
mod gsutil;
mod objects;
mod records;

pub use aws_ls::AwsLs;
pub use azure::AzTable;
pub use file_info::{is_at_file_info, read_file_info};
pub use file_table::FileTable;
pub use gsutil::GsutilLs;
pub use records::{is_at_records, read_records};
