//! What only Delta's rules need.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use index_vec::Idx;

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

/// What the log says of one column in one file. Bounds are text, as in a SQL string.
#[derive(Debug, Default, PartialEq)]
pub struct ColumnStatistics<'a> {
    pub min: Option<Cow<'a, str>>,
    pub max: Option<Cow<'a, str>>,
    pub nulls: Option<u64>,
}

/// One column's statistics as JSON values, each empty where the log has none.
#[derive(Clone, Default)]
pub struct JsonStatistics<'a> {
    pub min: Cow<'a, str>,
    pub max: Cow<'a, str>,
    pub nulls: Cow<'a, str>,
}

/// The statistics of a file's columns, in one allocation, since they are most of a table's memory.
///
/// It has a line for each column, with tabs between the JSON values, none of which can hold either character.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileStatistics(Option<Arc<str>>);

impl FileStatistics {
    pub fn new(columns: &[JsonStatistics]) -> Self {
        let length =
            |column: &JsonStatistics| column.min.len() + column.max.len() + column.nulls.len();
        let values_length: usize = columns.iter().map(length).sum();
        if values_length == 0 {
            return Self(None);
        }
        let mut text = String::with_capacity(values_length + 3 * columns.len());
        for column in columns {
            text.extend([&*column.min, "\t", &column.max, "\t", &column.nulls, "\n"]);
        }
        Self(Some(text.into()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// By its place in [`DeltaDetails::statistics_columns`].
    pub fn column(&self, place: usize) -> ColumnStatistics<'_> {
        self.lines().nth(place).map(unpack).unwrap_or_default()
    }

    pub fn columns(&self) -> impl Iterator<Item = ColumnStatistics<'_>> {
        self.lines().map(unpack)
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        self.0.as_deref().unwrap_or_default().lines()
    }
}

fn unpack(line: &str) -> ColumnStatistics<'_> {
    let mut values = line.split('\t');
    ColumnStatistics {
        min: values.next().and_then(json_text),
        max: values.next().and_then(json_text),
        nulls: values.next().and_then(|count| count.parse().ok()),
    }
}

/// The text of a JSON string or number. A number stays text, since a decimal can have more digits than a double.
pub fn json_text(value: &str) -> Option<Cow<'_, str>> {
    match value.strip_prefix('"') {
        Some(_) if value.contains('\\') => serde_json::from_str(value).ok().map(Cow::Owned),
        Some(rest) => rest.strip_suffix('"').map(Cow::Borrowed),
        None if matches!(value, "" | "null") => None,
        None => Some(value.into()),
    }
}

impl From<Vec<ColumnStatistics<'_>>> for FileStatistics {
    fn from(columns: Vec<ColumnStatistics>) -> Self {
        let as_json = |column: ColumnStatistics| JsonStatistics {
            min: serde_json::Value::from(column.min).to_string().into(),
            max: serde_json::Value::from(column.max).to_string().into(),
            nulls: serde_json::Value::from(column.nulls).to_string().into(),
        };
        Self::new(&columns.into_iter().map(as_json).collect::<Vec<_>>())
    }
}
