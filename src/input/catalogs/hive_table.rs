//! A table as Hive's metastore and Glue hold it, and what Spark makes of that.
//!
//! Mirrors `HiveExternalCatalog.restoreTableMetadata`. The fields have the names of Glue's JSON.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::entry::{Entry, LoggedTable};
use super::properties::{qualified, spark_key};
use crate::input::stores::given::is_true;
use crate::spark::files::Location;
use crate::spark::files::catalog_table::{
    Buckets, CatalogColumn, CatalogPartition, CatalogTable, CatalogTableKind, Partitions, Storage,
    TrackedPartitions,
};
use crate::spark::settings::Settings;
use crate::support::output::{is_secret_name, without_secrets};

const OF_SPARK: &str = "spark.sql.sources.";
const SCHEMA: &str = "spark.sql.sources.schema";

pub type Parameters = BTreeMap<String, String>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct HiveTable {
    pub name: String,
    pub table_type: String,
    pub storage_descriptor: StorageDescriptor,
    pub partition_keys: Vec<HiveColumn>,
    pub parameters: Parameters,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct HivePartition {
    pub values: Vec<String>,
    pub storage_descriptor: StorageDescriptor,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct StorageDescriptor {
    pub columns: Vec<HiveColumn>,
    pub location: String,
    pub input_format: String,
    pub number_of_buckets: i64,
    pub serde_info: SerdeInfo,
    pub bucket_columns: Vec<String>,
    pub sort_columns: Vec<SortColumn>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct SerdeInfo {
    pub serialization_library: String,
    pub parameters: Parameters,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct HiveColumn {
    pub name: String,
    pub r#type: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct SortColumn {
    pub column: String,
    /// 1 is ascending.
    pub sort_order: i64,
}

#[derive(Deserialize)]
struct SparkSchema {
    fields: Vec<SparkField>,
}

#[derive(Deserialize)]
struct SparkField {
    name: String,
    /// A name, or for a nested type an object that has a `type` itself.
    r#type: Value,
}

impl HiveTable {
    pub fn into_entry(self, database: &str, settings: &Settings) -> Result<Entry> {
        if let Some(iceberg) = self.as_iceberg(settings)? {
            return Ok(Entry::Logged(iceberg));
        }
        let table = self.restored(database, settings);
        let table = table.with_context(|| format!("the table {database}.{}", self.name))?;
        let is_delta = |provider: &str| provider.eq_ignore_ascii_case("delta");
        if self.provider().is_some_and(is_delta) {
            let delta = LoggedTable::new("delta", table.location, None);
            return Ok(Entry::Logged(delta));
        }
        Ok(Entry::Folders(Box::new(table)))
    }

    pub fn as_iceberg(&self, settings: &Settings) -> Result<Option<LoggedTable>> {
        let kind = self.parameter("table_type");
        if !kind.is_some_and(|kind| kind.eq_ignore_ascii_case("iceberg")) {
            return Ok(None);
        }
        let file = self
            .parameter("metadata_location")
            .with_context(|| format!("the Iceberg table {} has no metadata_location", self.name))?;
        let location = &self.storage_descriptor.location;
        LoggedTable::of_iceberg(location, file, settings).map(Some)
    }

    pub fn what_it_is(&self) -> &'static str {
        match self.kind() {
            CatalogTableKind::View => "a view",
            CatalogTableKind::Managed | CatalogTableKind::External => "a table of another format",
        }
    }

    fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.get(name).map(String::as_str)
    }

    fn provider(&self) -> Option<&str> {
        let provider = self.parameter("spark.sql.sources.provider");
        provider.filter(|provider| !provider.eq_ignore_ascii_case("hive"))
    }

    fn kind(&self) -> CatalogTableKind {
        match self.table_type.as_str() {
            "MANAGED_TABLE" => CatalogTableKind::Managed,
            "VIRTUAL_VIEW" | "MATERIALIZED_VIEW" => CatalogTableKind::View,
            _ => CatalogTableKind::External,
        }
    }

    fn restored(&self, database: &str, settings: &Settings) -> Result<CatalogTable> {
        let descriptor = &self.storage_descriptor;
        let (data_columns, keys) = self.columns()?;
        // Where Hive could not read a table of Spark's, its own location is only a placeholder.
        let mut options = descriptor.serde_info.parameters.iter();
        let path = options.find(|(name, _)| name.eq_ignore_ascii_case("path"));
        let location = match path {
            Some((_, path)) if self.provider().is_some() => path,
            _ => &descriptor.location,
        };
        let is_tracked = !keys.is_empty() && self.tracks_partitions(settings);
        Ok(CatalogTable {
            name: vec![database.to_owned(), self.name.clone()],
            kind: self.kind(),
            provider: self.provider().map(str::to_owned),
            storage: Arc::new(descriptor.storage()),
            properties: harmless(&self.parameters, |name| !name.starts_with(OF_SPARK)),
            // A view has none.
            location: match location.as_str() {
                "" => Location::default(),
                location => qualified(location, settings)?,
            },
            data_columns,
            keys,
            buckets: self.buckets(),
            partitions: if is_tracked {
                Partitions::Tracked(TrackedPartitions::default())
            } else {
                Partitions::InFolder
            },
        })
    }

    /// Mirrors `DataSource.resolveRelation`.
    fn tracks_partitions(&self, settings: &Settings) -> bool {
        let is_allowed = spark_key(settings, "spark.sql.hive.manageFilesourcePartitions");
        self.provider().is_none()
            || (self.parameter("spark.sql.partitionProvider") == Some("catalog")
                && is_true(is_allowed) != Some(false))
    }

    /// The data columns and the keys.
    fn columns(&self) -> Result<(Vec<CatalogColumn>, Vec<CatalogColumn>)> {
        let mut of_spark = self.spark_columns()?;
        if self.provider().is_some() {
            let mut keys = vec![];
            for name in self.numbered("partCol") {
                let place = of_spark.iter().position(|column| column.name == name);
                let place = place.with_context(|| format!("its schema lacks the key {name}"))?;
                keys.push(of_spark.remove(place));
            }
            return Ok((of_spark, keys));
        }
        // Hive keeps names in lower case, and Spark remembers how it spelled them.
        let restore = |column: &HiveColumn| {
            let mut names = of_spark.iter().map(|known| &known.name);
            let name = names.find(|name| name.eq_ignore_ascii_case(&column.name));
            CatalogColumn {
                name: name.unwrap_or(&column.name).clone(),
                type_name: column.r#type.clone(),
            }
        };
        let data_columns = self.storage_descriptor.columns.iter().map(restore);
        let keys = self.partition_keys.iter().map(restore);
        Ok((data_columns.collect(), keys.collect()))
    }

    /// None for a table that Spark did not make. A long schema is kept in parts.
    fn spark_columns(&self) -> Result<Vec<CatalogColumn>> {
        let json = match self.parameter(SCHEMA) {
            Some(whole) => whole.to_owned(),
            None => self.numbered("part").concat(),
        };
        if json.is_empty() {
            return Ok(vec![]);
        }
        let schema: SparkSchema =
            serde_json::from_str(&json).with_context(|| format!("its {SCHEMA} is damaged"))?;
        let column = |SparkField { name, r#type }| {
            let type_name = r#type.get("type").unwrap_or(&r#type).as_str();
            CatalogColumn {
                name,
                type_name: type_name.unwrap_or_default().to_owned(),
            }
        };
        Ok(schema.fields.into_iter().map(column).collect())
    }

    /// The values of `spark.sql.sources.schema.NAME.0`, `.1` and so on.
    fn numbered(&self, name: &str) -> Vec<String> {
        let value = |number: usize| self.parameter(&format!("{SCHEMA}.{name}.{number}"));
        (0..usize::MAX)
            .map_while(value)
            .map(str::to_owned)
            .collect()
    }

    fn buckets(&self) -> Option<Buckets> {
        let descriptor = &self.storage_descriptor;
        let buckets = if let Some(count) = self.parameter(&format!("{SCHEMA}.numBuckets")) {
            Buckets {
                count: count.parse().ok()?,
                columns: self.numbered("bucketCol"),
                sorted_by: self.numbered("sortCol"),
            }
        } else {
            let sorted = &descriptor.sort_columns;
            // Spark has no descending order in a bucket.
            let is_ascending = sorted.iter().all(|column| column.sort_order == 1);
            let sorted = sorted.iter().filter(|_| is_ascending);
            Buckets {
                count: descriptor.number_of_buckets.try_into().ok()?,
                columns: descriptor.bucket_columns.clone(),
                sorted_by: sorted.map(|column| column.column.clone()).collect(),
            }
        };
        (buckets.count > 0).then_some(buckets)
    }
}

impl HivePartition {
    pub fn restored(self, table: &CatalogTable, settings: &Settings) -> Result<CatalogPartition> {
        let in_partition = || format!("the partition ({})", self.values.join(", "));
        ensure!(
            self.values.len() == table.keys.len(),
            "{} does not have a value for each of the table's keys",
            in_partition()
        );
        let location = qualified(&self.storage_descriptor.location, settings);
        let storage = self.storage_descriptor.storage();
        Ok(CatalogPartition {
            location: location.with_context(in_partition)?,
            values: self.values,
            storage: if storage == *table.storage {
                table.storage.clone()
            } else {
                Arc::new(storage)
            },
        })
    }
}

impl StorageDescriptor {
    fn storage(&self) -> Storage {
        let is_option = |name: &str| !name.eq_ignore_ascii_case("path");
        Storage {
            input_format: self.input_format.clone(),
            serde: self.serde_info.serialization_library.clone(),
            options: harmless(&self.serde_info.parameters, is_option),
        }
    }
}

/// The wanted ones, without any secret, since they can be shown and exported.
fn harmless(parameters: &Parameters, is_wanted: impl Fn(&str) -> bool) -> Parameters {
    let entries = parameters.iter();
    let kept = entries.filter(|(name, _)| is_wanted(name) && !is_secret_name(name));
    kept.map(|(name, value)| (name.clone(), without_secrets(value).into_owned()))
        .collect()
}

/// What a metastore knows a table by. Spark's name for it can have a catalog before these.
#[cfg(feature = "network")]
pub fn database_and_name(table: &CatalogTable) -> [&str; 2] {
    let [database, name] = table.name.last_chunk().expect("a table is in a database");
    [database, name]
}
