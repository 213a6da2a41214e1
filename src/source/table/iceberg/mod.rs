//! Iceberg's metadata.

use anyhow::{Result, bail};

use super::folder::TableFolder;
use super::log_reader::{LogReader, TableRequest};

/// `metadata_file` is the absolute path of the one that the user named, if they named one.
pub fn open(
    _folder: TableFolder,
    _metadata_file: Option<String>,
    _request: TableRequest,
) -> Result<Box<dyn LogReader>> {
    bail!("Iceberg tables cannot be read yet")
}
