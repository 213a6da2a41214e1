//! The live entries of one manifest, column by column. A list that is too short says nothing of the later entries.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::values::{ValueKind, Values};

#[derive(Debug, Default, PartialEq)]
pub struct Manifest {
    /// As the manifest list gives it, also in a copied table. Its hash decides when Iceberg reads the manifest.
    pub path: String,
    pub spec_id: i64,
    /// One for each field of the spec, if the manifest list has them. They span deleted entries too.
    pub partition_ranges: Vec<PartitionRange>,
    /// One for each entry. A delete file applies only to data that is no newer by this number.
    pub sequence_numbers: Vec<i64>,
    /// One for each field of the spec.
    pub partition_values: Vec<Values>,
    /// By column id.
    pub statistics: BTreeMap<i64, ColumnStatistics>,
    /// One for each entry of a manifest of deletes.
    pub delete_files: Vec<DeleteFile>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PartitionRange {
    pub has_null: bool,
    pub has_nan: Option<bool>,
    pub lower: Option<String>,
    pub upper: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ColumnStatistics {
    pub kind: ValueKind,
    pub nulls: Vec<Share>,
    pub nans: Vec<Share>,
    pub lower: Values,
    pub upper: Values,
}

/// How many of a file's values are null, or NaN. No rule needs the number itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Share {
    #[default]
    Unknown,
    None,
    Some,
    All,
}

/// What is known of one column in one file.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ColumnRange<'a> {
    pub nulls: Share,
    pub nans: Share,
    pub lower: Option<&'a str>,
    pub upper: Option<&'a str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DeleteFile {
    pub kind: DeleteKind,
    /// For a vector, only its own part of the file that holds it.
    pub bytes: u64,
    pub rows: u64,
    /// The path of the only data file to which it applies, if it names one.
    pub data_file: Option<Arc<str>>,
    /// The ids of the columns by which an equality delete finds its rows.
    pub key_columns: Vec<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DeleteKind {
    Positions,
    Vector,
    Equality,
}

/// One data file or delete file in its manifest.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub manifest: &'a Manifest,
    pub index: usize,
}

/// Equal for the files of one partition of one spec.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct PartitionKey<'a> {
    spec_id: i64,
    values: Vec<Option<&'a str>>,
}

impl Manifest {
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        (0..self.sequence_numbers.len()).map(|index| Entry {
            manifest: self,
            index,
        })
    }
}

impl<'a> Entry<'a> {
    pub fn sequence_number(self) -> i64 {
        self.manifest.sequence_numbers[self.index]
    }

    /// By the field's place in the spec.
    pub fn partition_value(self, field: usize) -> Option<&'a str> {
        self.manifest.partition_values.get(field)?.get(self.index)
    }

    pub fn range(self, column_id: i64) -> ColumnRange<'a> {
        let Some(column) = self.manifest.statistics.get(&column_id) else {
            return ColumnRange::default();
        };
        ColumnRange {
            nulls: column.nulls.get(self.index).copied().unwrap_or_default(),
            nans: column.nans.get(self.index).copied().unwrap_or_default(),
            lower: column.lower.get(self.index),
            upper: column.upper.get(self.index),
        }
    }
}

impl<'a> PartitionKey<'a> {
    /// One key serves for file after file, so that none allocates.
    pub fn set_to(&mut self, entry: Entry<'a>) {
        self.spec_id = entry.manifest.spec_id;
        self.values.clear();
        let fields = entry.manifest.partition_values.iter();
        self.values
            .extend(fields.map(|values| values.get(entry.index)));
    }
}
