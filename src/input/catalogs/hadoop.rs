//! Iceberg's Hadoop catalog, which is only folders: a table lies at `WAREHOUSE/NAMESPACE/NAME`.

use std::io::ErrorKind;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::catalog::IcebergCatalog;
use super::entry::LoggedTable;
use super::file_io;
use super::properties::{CatalogProperties, qualified};
use crate::input::stores::{Access, Store};
use crate::spark::files::{Location, child_path};

pub struct HadoopCatalog {
    warehouse: Location,
    store: Arc<dyn Store>,
}

impl HadoopCatalog {
    pub fn new(properties: &CatalogProperties, access: &Access) -> Result<Self> {
        let given = properties.get("warehouse");
        let given = given.with_context(|| format!("{}.warehouse is not set", properties.key))?;
        let is_relative = Location::parse(given).scheme.is_none() && !given.starts_with('/');
        let warehouse = if is_relative {
            qualified(
                &std::path::absolute(given)?.to_string_lossy(),
                &access.settings,
            )?
        } else {
            qualified(given, &access.settings)?
        };
        Ok(Self {
            store: file_io::connect(&warehouse, properties, &file_io::Granted::new(), access)?,
            warehouse,
        })
    }

    fn folder(&self, names: &[String]) -> Result<Location> {
        let mut folder = self.warehouse.clone();
        for name in names {
            ensure!(
                !name.contains('/') && name != "." && name != "..",
                "\"{name}\" cannot name a folder of the warehouse"
            );
            folder.path = child_path(&folder.path, name);
        }
        Ok(folder)
    }

    fn table_at(&self, folder: Location) -> Result<Option<LoggedTable>> {
        let table = LoggedTable::new("iceberg", folder, None);
        let log = child_path(&table.location.path, table.format.marker_folder());
        let has_log = self.store.has_folder(&log);
        let has_log = has_log.with_context(|| format!("cannot list {}", table.location))?;
        Ok(has_log.then_some(table))
    }
}

impl IcebergCatalog for HadoopCatalog {
    fn title(&self) -> String {
        format!("the warehouse {}", self.warehouse)
    }

    fn table(&self, namespace: &[String], name: &str) -> Result<Option<LoggedTable>> {
        self.table_at(self.folder(&[namespace, &[name.to_owned()]].concat())?)
    }

    fn table_names(&self, namespace: &[String]) -> Result<Vec<String>> {
        let folder = self.folder(namespace)?;
        let entries = self.store.list(&folder.path, "");
        ensure!(
            !matches!(&entries, Err(error) if error.kind() == ErrorKind::NotFound),
            "there is no namespace {} in {}",
            namespace.join("."),
            self.title()
        );
        let mut names = vec![];
        for entry in entries.with_context(|| format!("cannot list {folder}"))? {
            if entry.is_folder && self.table(namespace, &entry.name)?.is_some() {
                names.push(entry.name);
            }
        }
        Ok(names)
    }

    fn requests(&self) -> u64 {
        self.store.requests().unwrap_or(0)
    }
}
