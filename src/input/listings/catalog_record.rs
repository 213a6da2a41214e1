//! The shapes in which an export holds what a catalog said of a table, from version 4 on.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::spark::files::Location;
use crate::spark::files::catalog_table::{
    Buckets, CatalogColumn, CatalogPartition, CatalogTable, CatalogTableKind, Partitions, Storage,
    TrackedPartitions,
};

/// Its name, its partitions and its forgotten folders are fields of their own.
#[derive(Serialize, Deserialize)]
pub struct CatalogTableRecord {
    kind: KindRecord,
    #[serde(skip_serializing_if = "Option::is_none")]
    provider: Option<String>,
    location: String,
    storage: StorageRecord,
    #[serde(default)]
    properties: BTreeMap<String, String>,
    /// Each name with its type.
    columns: Vec<(String, String)>,
    #[serde(default)]
    keys: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    buckets: Option<BucketsRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum KindRecord {
    Managed,
    External,
    View,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StorageRecord {
    input_format: String,
    serde: String,
    options: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct BucketsRecord {
    count: NonZeroU32,
    columns: Vec<String>,
    #[serde(default)]
    sorted_by: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct PartitionRecord {
    values: Vec<String>,
    location: String,
    /// Only where it is not the table's.
    #[serde(skip_serializing_if = "Option::is_none")]
    storage: Option<StorageRecord>,
}

/// The fields of an export that tell of a table by name.
#[derive(Default)]
pub struct CatalogFields {
    pub name: Option<Vec<String>>,
    pub table: Option<CatalogTableRecord>,
    /// `None` where the catalog tracks none.
    pub partitions: Option<Vec<PartitionRecord>>,
    pub forgotten_folders: Option<Vec<String>>,
}

impl CatalogTableRecord {
    pub fn of(table: &CatalogTable) -> Self {
        let pairs = |columns: &[CatalogColumn]| {
            let pair = |column: &CatalogColumn| (column.name.clone(), column.type_name.clone());
            columns.iter().map(pair).collect()
        };
        Self {
            kind: match table.kind {
                CatalogTableKind::Managed => KindRecord::Managed,
                CatalogTableKind::External => KindRecord::External,
                CatalogTableKind::View => KindRecord::View,
            },
            provider: table.provider.clone(),
            location: table.location.to_string(),
            storage: StorageRecord::of(&table.storage),
            properties: table.properties.clone(),
            columns: pairs(&table.data_columns),
            keys: pairs(&table.keys),
            buckets: table.buckets.as_ref().and_then(|buckets| {
                Some(BucketsRecord {
                    count: buckets.count.try_into().ok()?,
                    columns: buckets.columns.clone(),
                    sorted_by: buckets.sorted_by.clone(),
                })
            }),
        }
    }

    fn into_model(self, name: Vec<String>) -> CatalogTable {
        let columns = |pairs: Vec<(String, String)>| {
            let column = |(name, type_name)| CatalogColumn { name, type_name };
            pairs.into_iter().map(column).collect()
        };
        CatalogTable {
            name,
            kind: match self.kind {
                KindRecord::Managed => CatalogTableKind::Managed,
                KindRecord::External => CatalogTableKind::External,
                KindRecord::View => CatalogTableKind::View,
            },
            provider: self.provider,
            storage: self.storage.into_model(),
            properties: self.properties,
            location: Location::parse(&self.location),
            data_columns: columns(self.columns),
            keys: columns(self.keys),
            buckets: self.buckets.map(|buckets| Buckets {
                count: buckets.count.get(),
                columns: buckets.columns,
                sorted_by: buckets.sorted_by,
            }),
            partitions: Partitions::InFolder,
        }
    }
}

impl StorageRecord {
    fn of(storage: &Storage) -> Self {
        Self {
            input_format: storage.input_format.clone(),
            serde: storage.serde.clone(),
            options: storage.options.clone(),
        }
    }

    fn into_model(self) -> Arc<Storage> {
        Arc::new(Storage {
            input_format: self.input_format,
            serde: self.serde,
            options: self.options,
        })
    }
}

impl PartitionRecord {
    pub fn of(partition: &CatalogPartition, table: &CatalogTable) -> Self {
        let has_own_storage = partition.storage != table.storage;
        Self {
            values: partition.values.clone(),
            location: partition.location.to_string(),
            storage: has_own_storage.then(|| StorageRecord::of(&partition.storage)),
        }
    }

    fn into_model(self, table: &CatalogTable) -> Result<CatalogPartition> {
        ensure!(
            self.values.len() == table.keys.len(),
            "each of \"partitions\" must have one value for each key"
        );
        let own_storage = self.storage.map(StorageRecord::into_model);
        Ok(CatalogPartition {
            values: self.values,
            location: Location::parse(&self.location),
            storage: own_storage.unwrap_or_else(|| table.storage.clone()),
        })
    }
}

impl CatalogFields {
    /// `None` for an export of anything else.
    pub fn into_table(self) -> Result<Option<CatalogTable>> {
        let Some(record) = self.table else {
            return Ok(None);
        };
        let name = self.name.unwrap_or_default();
        ensure!(
            !name.is_empty(),
            "\"catalog_table\" must come with a \"table_name\""
        );
        let mut table = record.into_model(name);
        if let Some(records) = self.partitions {
            let list = records.into_iter().map(|record| record.into_model(&table));
            let locations =
                |paths: Vec<String>| paths.iter().map(|path| Location::parse(path)).collect();
            table.partitions = Partitions::Tracked(TrackedPartitions {
                list: list.collect::<Result<_>>()?,
                narrowed: None,
                forgotten_folders: self.forgotten_folders.map(locations),
            });
        }
        Ok(Some(table))
    }
}
