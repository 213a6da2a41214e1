//! Delta's part of an export. These records are the stored format: the model may change, and they may not.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::listing::table_log::delta::{ColumnStatistics, DeltaColumn, DeltaDetails, DeltaFile};
use crate::source::table::export::{Record, Records};

#[derive(Serialize, Deserialize)]
pub struct DetailsRecord<'a> {
    columns: Records<'a, ColumnRecord>,
    partition_columns: Vec<usize>,
    statistics_columns: Vec<usize>,
    partitions: Vec<Arc<BTreeMap<String, Option<String>>>>,
    has_deletion_vectors: bool,
    files: Records<'a, FileRecord>,
}

impl<'a> DetailsRecord<'a> {
    pub fn of(details: &'a DeltaDetails) -> Self {
        Self {
            columns: Records::of(&details.columns),
            partition_columns: details.partition_columns.clone(),
            statistics_columns: details.statistics_columns.clone(),
            partitions: details.partitions.clone(),
            has_deletion_vectors: details.has_deletion_vectors,
            files: Records::of(&details.files),
        }
    }

    pub fn into_model(self) -> DeltaDetails {
        DeltaDetails {
            columns: self.columns.into_models(),
            partition_columns: self.partition_columns,
            statistics_columns: self.statistics_columns,
            partitions: self.partitions,
            has_deletion_vectors: self.has_deletion_vectors,
            files: self.files.into_models(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct ColumnRecord {
    name: String,
    physical_path: Vec<String>,
    #[serde(rename = "type")]
    type_name: String,
    is_indexed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    generated_as: Option<String>,
}

impl Record for ColumnRecord {
    type Model = DeltaColumn;

    fn of(column: &DeltaColumn) -> Self {
        Self {
            name: column.name.clone(),
            physical_path: column.physical_path.clone(),
            type_name: column.type_name.clone(),
            is_indexed: column.is_indexed,
            generated_as: column.generated_as.clone(),
        }
    }

    fn into_model(self) -> DeltaColumn {
        DeltaColumn {
            name: self.name,
            physical_path: self.physical_path,
            type_name: self.type_name,
            is_indexed: self.is_indexed,
            generated_as: self.generated_as,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct FileRecord {
    logged_path: Arc<str>,
    partition: usize,
    /// One for each of `statistics_columns`, or none at all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    statistics: Vec<StatisticsRecord>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    statistics_are_parsed: bool,
}

impl Record for FileRecord {
    type Model = DeltaFile;

    fn of(file: &DeltaFile) -> Self {
        let record = |column: ColumnStatistics| StatisticsRecord {
            min: column.min.map(Cow::into_owned),
            max: column.max.map(Cow::into_owned),
            nulls: column.nulls,
        };
        Self {
            logged_path: file.logged_path.clone(),
            partition: file.partition,
            statistics: file.statistics.columns().map(record).collect(),
            statistics_are_parsed: file.statistics_are_parsed,
        }
    }

    fn into_model(self) -> DeltaFile {
        let model = |record: StatisticsRecord| ColumnStatistics {
            min: record.min.map(Cow::Owned),
            max: record.max.map(Cow::Owned),
            nulls: record.nulls,
        };
        let columns: Vec<ColumnStatistics> = self.statistics.into_iter().map(model).collect();
        DeltaFile {
            logged_path: self.logged_path,
            partition: self.partition,
            statistics: columns.into(),
            statistics_are_parsed: self.statistics_are_parsed,
        }
    }
}

/// Bounds are text, as in a SQL string.
#[derive(Serialize, Deserialize)]
struct StatisticsRecord {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    min: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    max: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    nulls: Option<u64>,
}
