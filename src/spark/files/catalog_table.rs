//! What a catalog says of a table that has no log of its own. Mirrors Spark's `CatalogTable`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::location::Location;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CatalogTable {
    /// The parts of the name that Spark knows it by, unquoted: `["sales", "orders"]`.
    pub name: Vec<String>,
    pub kind: CatalogTableKind,
    /// The `USING` of a table that Spark made, in any case. `None` for a Hive table.
    pub provider: Option<String>,
    pub storage: Arc<Storage>,
    /// The `TBLPROPERTIES`, without those in which Spark keeps what the other fields hold, and without secrets.
    pub properties: BTreeMap<String, String>,
    pub location: Location,
    pub data_columns: Vec<CatalogColumn>,
    /// The `PARTITIONED BY` columns, in order.
    pub keys: Vec<CatalogColumn>,
    pub buckets: Option<Buckets>,
    pub partitions: Partitions,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CatalogTableKind {
    Managed,
    #[default]
    External,
    /// Also a materialized one.
    View,
}

/// How the files of a table or of a partition are read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Storage {
    /// A class name, or empty where the catalog has none.
    pub input_format: String,
    /// A class name, or empty where the catalog has none.
    pub serde: String,
    /// The `SERDEPROPERTIES`, which are the `OPTIONS` of a table that Spark made. Without `path`, and without secrets.
    pub options: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CatalogColumn {
    pub name: String,
    /// As Hive or Spark's JSON spells it: `bigint` or `long`, `decimal(9,2)`, `struct<a:int>`.
    pub type_name: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Buckets {
    /// At least 1.
    pub count: u32,
    pub columns: Vec<String>,
    pub sorted_by: Vec<String>,
}

/// Where the files of a table are.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Partitions {
    /// In the table's folder: it has no keys, or Spark finds its partitions there, as the catalog does not track them.
    #[default]
    InFolder,
    Tracked(TrackedPartitions),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrackedPartitions {
    /// In the catalog's order.
    pub list: Vec<CatalogPartition>,
    /// Where only the partitions that a filter can keep were asked for.
    pub narrowed: Option<Narrowed>,
    /// The `key=value` folders below the table's location that are no partition's. `None` if nobody looked.
    pub forgotten_folders: Option<Vec<Location>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Narrowed {
    /// The `where` clause, as the user gave it. No other can be planned from these partitions.
    pub clause: String,
    /// How many partitions the table has, if the catalog said.
    pub total: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CatalogPartition {
    /// One for each key, as the catalog holds it: unescaped, and `__HIVE_DEFAULT_PARTITION__` for null.
    pub values: Vec<String>,
    /// Its folder. If the listing does not have that, it is gone.
    pub location: Location,
    /// Most partitions share the table's.
    pub storage: Arc<Storage>,
}

impl CatalogTable {
    /// The name as people are shown it.
    pub fn dotted_name(&self) -> String {
        self.name.join(".")
    }

    pub fn tracked_partitions(&self) -> Option<&TrackedPartitions> {
        match &self.partitions {
            Partitions::InFolder => None,
            Partitions::Tracked(tracked) => Some(tracked),
        }
    }

    /// A table of the same kind that has only this folder, and no keys.
    #[must_use]
    pub fn in_folder(&self, location: Location) -> Self {
        Self {
            name: self.name.clone(),
            kind: self.kind,
            provider: self.provider.clone(),
            storage: self.storage.clone(),
            properties: self.properties.clone(),
            location,
            buckets: self.buckets.clone(),
            ..Self::default()
        }
    }

    /// The folders that a listing must hold, each with all that is below it.
    pub fn folders(&self) -> Vec<&Location> {
        match self.tracked_partitions() {
            Some(tracked) => tracked.list.iter().map(|one| &one.location).collect(),
            None => vec![&self.location],
        }
    }
}
