//! What a catalog says of one table.

use std::fmt;

use anyhow::Result;

use super::file_io::Granted;
use super::properties::qualified;
use crate::spark::files::catalog_table::CatalogTable;
use crate::spark::files::{Location, TableKind};
use crate::spark::settings::Settings;

pub enum Entry {
    /// Its files are found by listing folders. Its partitions have not been asked for yet.
    Folders(Box<CatalogTable>),
    Logged(LoggedTable),
}

/// The error for what is in the catalog and cannot be planned, such as a view.
#[derive(Debug)]
pub struct RefusedTable {
    pub table: Box<CatalogTable>,
    pub why: String,
}

impl fmt::Display for RefusedTable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.why)
    }
}

/// A table whose files are in its own log.
pub struct LoggedTable {
    pub format: TableKind,
    pub location: Location,
    /// The file of the log that is current, where the catalog keeps track of that.
    pub log_file: Option<Location>,
    /// What the catalog says about reaching the store, credentials included.
    pub granted: Granted,
}

impl LoggedTable {
    pub fn new(format: &str, location: Location, log_file: Option<Location>) -> Self {
        Self {
            format: TableKind::with_id(format).expect("catalogs name only registered formats"),
            location,
            log_file,
            granted: Granted::new(),
        }
    }

    /// Without a `location` on the same store, the table is taken to lie where Iceberg puts it: above `metadata/`.
    pub fn of_iceberg(location: &str, metadata_file: &str, settings: &Settings) -> Result<Self> {
        let file = qualified(metadata_file, settings)?;
        let path = match qualified(location, settings) {
            Ok(location) if location.is_on_store_of(&file) => location.path,
            _ => format!("/{}", file.path[1..].rsplitn(3, '/').nth(2).unwrap_or("")),
        };
        let location = Location {
            path,
            ..file.clone()
        };
        Ok(Self::new("iceberg", location, Some(file)))
    }
}
