//! A Delta snapshot's schema, partitions and files.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use index_vec::Idx;

use super::statistics::FileStatistics;
use crate::spark::sql::DataType;

/// By each partition column's physical name, as the log spells them.
pub type PartitionValues = BTreeMap<String, Option<String>>;

#[derive(Debug, Default, PartialEq)]
pub struct DeltaDetails {
    /// The schema. Each struct is followed by its fields.
    pub columns: Vec<DeltaColumn>,
    /// Indexes of `columns`, outermost first.
    pub partition_columns: Vec<usize>,
    /// Indexes of `columns`: those whose statistics were kept, in the order in which each file has them.
    pub statistics_columns: Vec<usize>,
    /// Each has a live file.
    pub partitions: Vec<Arc<PartitionValues>>,
    pub has_deletion_vectors: bool,
    /// In the order of the snapshot's files.
    pub files: Vec<DeltaFile>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DeltaColumn {
    /// A field of a struct is joined to it by a dot.
    pub name: String,
    /// Its name in the log, with those of the structs around it. Column mapping makes them differ from `name`.
    pub physical_path: Vec<String>,
    /// As in the schema, such as `long` or `decimal(10,2)`, or else `struct`, `array` or `map`.
    pub type_name: String,
    /// Whether the table's properties let Delta use its statistics.
    pub is_indexed: bool,
    /// It is declared `NOT NULL`. An export does not keep this.
    pub is_required: bool,
    /// The SQL expression of a generated partition column.
    pub generated_as: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DeltaFile {
    /// Still escaped. It decides the order of the files.
    pub logged_path: Arc<str>,
    /// An index of `partitions`.
    pub partition: usize,
    pub statistics: FileStatistics,
    /// Its statistics are only in a checkpoint's `stats_parsed`.
    pub statistics_are_parsed: bool,
}

impl DeltaColumn {
    pub fn data_type(&self) -> DataType {
        DataType::named(&self.type_name)
    }

    /// A partition column's value, as the log spells it.
    pub fn text_in<'a>(&self, values: &'a PartitionValues) -> Option<&'a str> {
        values.get(self.physical_path.first()?)?.as_deref()
    }
}

impl DeltaDetails {
    /// After this, no index is out of range.
    pub fn check(&self, file_count: usize) -> Result<()> {
        ensure!(
            self.files.len() == file_count,
            "the table has {file_count} files, and Delta's details of {}",
            self.files.len()
        );
        for &column in self
            .partition_columns
            .iter()
            .chain(&self.statistics_columns)
        {
            ensure!(
                column < self.columns.len(),
                "the table has no column {column}"
            );
        }
        for DeltaFile { partition, .. } in &self.files {
            ensure!(
                *partition < self.partitions.len(),
                "the table has no partition {partition}"
            );
        }
        Ok(())
    }

    /// Equal for the files of one partition.
    pub fn partition_of(&self, file: impl Idx) -> usize {
        self.files[file.index()].partition
    }
}
