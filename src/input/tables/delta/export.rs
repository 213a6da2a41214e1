//! Delta's part of an export. These records are the stored format: the model may change, and they may not.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::json_statistics::FILES_IN_BATCH;
use super::model::{
    DeltaColumn, DeltaDetails, DeltaFile, FileStatistics, Statistic, StatisticsBatch, bound_text,
};
use crate::input::tables::record::{DetailsExport, StoredForm, StoredList};
use crate::spark::files::table_log::Details;
use crate::spark::sql::{DataType, Value};

pub struct DeltaExport;

impl DetailsExport for DeltaExport {
    fn store<'a>(&self, details: &'a Details) -> Option<Box<dyn erased_serde::Serialize + 'a>> {
        Some(Box::new(DetailsRecord::of(details.of_type()?)))
    }

    fn restore(
        &self,
        stored: &mut dyn erased_serde::Deserializer,
    ) -> Result<Details, erased_serde::Error> {
        Ok(Details::new(
            DetailsRecord::deserialize(stored)?.into_model(),
        ))
    }

    fn check(&self, details: &Details, file_count: usize) -> Result<()> {
        let details = details.of_type::<DeltaDetails>();
        details
            .context("the details are not Delta's")?
            .check(file_count)
    }
}

#[derive(Serialize, Deserialize)]
struct DetailsRecord<'a> {
    columns: StoredList<'a, ColumnRecord>,
    partition_columns: Vec<usize>,
    statistics_columns: Vec<usize>,
    partitions: Vec<Arc<BTreeMap<String, Option<String>>>>,
    has_deletion_vectors: bool,
    files: StoredList<'a, FileRecord>,
}

impl<'a> DetailsRecord<'a> {
    fn of(details: &'a DeltaDetails) -> Self {
        Self {
            columns: StoredList::of(&details.columns),
            partition_columns: details.partition_columns.clone(),
            statistics_columns: details.statistics_columns.clone(),
            partitions: details.partitions.clone(),
            has_deletion_vectors: details.has_deletion_vectors,
            files: StoredList::of(&details.files),
        }
    }

    fn into_model(self) -> DeltaDetails {
        let mut details = DeltaDetails {
            columns: self.columns.into_models(),
            partition_columns: self.partition_columns,
            statistics_columns: self.statistics_columns,
            partitions: self.partitions,
            has_deletion_vectors: self.has_deletion_vectors,
            files: self.files.into_models(),
        };
        type_statistics(&mut details);
        details
    }
}

/// Bounds are stored as text, and only the schema says of which type they are.
fn type_statistics(details: &mut DeltaDetails) {
    let columns = details.statistics_columns.iter();
    let columns = columns.filter_map(|&column| details.columns.get(column));
    let types: Arc<[DataType]> = columns.map(DeltaColumn::data_type).collect();
    for files in details.files.chunks_mut(FILES_IN_BATCH) {
        let mut batch = StatisticsBatch::new(types.clone(), files.len());
        for (index, file) in files.iter().enumerate() {
            for place in 0..file.statistics.types().len().min(types.len()) {
                for statistic in Statistic::ALL {
                    batch.set(
                        index,
                        place,
                        statistic,
                        file.statistics.get(place, statistic),
                    );
                }
            }
        }
        for (file, statistics) in files.iter_mut().zip(batch.finish()) {
            file.statistics = statistics;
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

impl StoredForm for ColumnRecord {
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
            is_required: false,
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

impl StoredForm for FileRecord {
    type Model = DeltaFile;

    fn of(file: &DeltaFile) -> Self {
        Self {
            logged_path: file.logged_path.clone(),
            partition: file.partition,
            statistics: StatisticsRecord::of_each_column(&file.statistics),
            statistics_are_parsed: file.statistics_are_parsed,
        }
    }

    fn into_model(self) -> DeltaFile {
        DeltaFile {
            logged_path: self.logged_path,
            partition: self.partition,
            statistics: StatisticsRecord::untyped(&self.statistics),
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

impl StatisticsRecord {
    fn of_each_column(statistics: &FileStatistics) -> Vec<Self> {
        if statistics.is_empty() {
            return vec![];
        }
        let record = |(place, &data_type)| {
            let column = statistics.column(place);
            Self {
                min: bound_text(column.min, data_type),
                max: bound_text(column.max, data_type),
                nulls: column.nulls,
            }
        };
        statistics.types().iter().enumerate().map(record).collect()
    }

    /// As a batch of one file, whose columns are all strings.
    fn untyped(records: &[Self]) -> FileStatistics {
        let mut batch = StatisticsBatch::new(vec![DataType::String; records.len()].into(), 1);
        for (place, record) in records.iter().enumerate() {
            let min = record.min.as_deref().map(Value::String);
            let max = record.max.as_deref().map(Value::String);
            let nulls = record.nulls.map(|nulls| Value::wide_integer(nulls.into()));
            for (statistic, value) in Statistic::ALL.into_iter().zip([min, max, nulls]) {
                batch.set(0, place, statistic, value.unwrap_or_default());
            }
        }
        batch.finish().next().unwrap_or_default()
    }
}
