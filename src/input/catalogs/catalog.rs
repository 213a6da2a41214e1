//! What a catalog can be asked.

use anyhow::{Context, Result, bail};

use super::entry::{Entry, LoggedTable};
use super::hive_table::{HivePartition, HiveTable};
use super::name::joined;
use super::properties::CatalogProperties;
use crate::spark::files::catalog_table::CatalogTable;
use crate::spark::settings::Settings;
use crate::support::cancel::Cancel;

/// Hive's metastore, or Glue in its place.
pub trait Metastore: Send + Sync {
    /// Its kind and address, as in "Glue at https://…".
    fn title(&self) -> String;

    fn table(&self, database: &str, name: &str) -> Result<Option<HiveTable>>;

    fn table_names(&self, database: &str) -> Result<Vec<String>>;

    /// With a `filter`, those that the clause of these settings can keep, and perhaps others.
    fn partitions(
        &self,
        table: &CatalogTable,
        filter: Option<&Settings>,
        cancel: &Cancel,
    ) -> Result<FetchedPartitions>;

    fn requests(&self) -> u64;
}

pub struct FetchedPartitions {
    pub list: Vec<HivePartition>,
    pub has_all: bool,
    /// How many the table has, where that is known.
    pub total: Option<u64>,
}

/// `is_kept` has an answer for each partition.
pub fn only_kept<T>(partitions: Vec<T>, is_kept: Vec<bool>) -> Vec<T> {
    let pairs = partitions.into_iter().zip(is_kept);
    pairs
        .filter_map(|(partition, is_kept)| is_kept.then_some(partition))
        .collect()
}

/// A catalog that holds only Iceberg tables, in namespaces of any depth.
pub trait IcebergCatalog: Send + Sync {
    fn title(&self) -> String;

    fn table(&self, namespace: &[String], name: &str) -> Result<Option<LoggedTable>>;

    fn table_names(&self, namespace: &[String]) -> Result<Vec<String>>;

    fn requests(&self) -> u64;
}

/// One of Spark's catalogs. Iceberg's `SparkSessionCatalog` has both parts, and asks its own first.
pub struct Catalog {
    pub iceberg: Option<Box<dyn IcebergCatalog>>,
    pub session: Option<Box<dyn Metastore>>,
    pub properties: CatalogProperties,
}

impl Catalog {
    /// `parts` are the namespace and then the table.
    pub fn entry(&self, parts: &[String], settings: &Settings) -> Result<Entry> {
        let (name, namespace) = parts.split_last().context("the name is empty")?;
        let mut asked = vec![];
        if let Some(iceberg) = &self.iceberg {
            if let Some(table) = iceberg.table(namespace, name)? {
                return Ok(Entry::Logged(table));
            }
            asked.push(iceberg.title());
        }
        if let Some(session) = &self.session {
            let database = database_of(namespace)?;
            if let Some(table) = session.table(&database, &name.to_lowercase())? {
                return table.into_entry(&database, settings);
            }
            asked.push(session.title());
        }
        bail!(
            "there is no table {} in {}",
            joined(parts),
            asked.join(" or in ")
        )
    }

    /// As in Spark, the session's metastore is the one that lists.
    pub fn table_names(&self, namespace: &[String]) -> Result<Vec<String>> {
        match (&self.session, &self.iceberg) {
            (Some(session), _) => session.table_names(&database_of(namespace)?),
            (None, Some(iceberg)) => iceberg.table_names(namespace),
            (None, None) => Ok(vec![]),
        }
    }

    /// How many were sent to it so far.
    pub fn requests(&self) -> u64 {
        let of_iceberg = self.iceberg.as_ref().map_or(0, |part| part.requests());
        of_iceberg + self.session.as_ref().map_or(0, |part| part.requests())
    }
}

/// A metastore has one level of databases, whose names are in lower case.
fn database_of(namespace: &[String]) -> Result<String> {
    match namespace {
        [database] => Ok(database.to_lowercase()),
        [] => bail!("the name lacks its database"),
        [first, ..] => bail!(
            "{} is no database, and no catalog is named {first}: the settings have no spark.sql.catalog.{first}",
            joined(namespace)
        ),
    }
}

/// Iceberg's `HiveCatalog` and `GlueCatalog`.
pub struct IcebergInMetastore {
    pub metastore: Box<dyn Metastore>,
    pub settings: Settings,
    /// Whether another catalog is asked for what is not an Iceberg table.
    pub has_fallback: bool,
}

impl IcebergCatalog for IcebergInMetastore {
    fn title(&self) -> String {
        self.metastore.title()
    }

    fn table(&self, namespace: &[String], name: &str) -> Result<Option<LoggedTable>> {
        let [database] = namespace else {
            return Ok(None);
        };
        let database = database.to_lowercase();
        let Some(table) = self.metastore.table(&database, &name.to_lowercase())? else {
            return Ok(None);
        };
        match table.as_iceberg(&self.settings)? {
            None if !self.has_fallback => bail!(
                "{database}.{name} is {}, and this catalog reads only Iceberg's tables",
                table.what_it_is()
            ),
            found => Ok(found),
        }
    }

    fn table_names(&self, namespace: &[String]) -> Result<Vec<String>> {
        self.metastore.table_names(&database_of(namespace)?)
    }

    fn requests(&self) -> u64 {
        self.metastore.requests()
    }
}
