//! Delta's log.

use anyhow::{Result, bail};

use super::folder::TableFolder;
use super::log_reader::{LogReader, TableRequest};

pub fn open(_folder: TableFolder, _request: TableRequest) -> Result<Box<dyn LogReader>> {
    bail!("Delta tables cannot be read yet")
}
