//! The live entries of one manifest, column by column. A list that is too short says nothing of the later entries.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::spark::sql::{Value, ValueArray, ValueRef};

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
    pub partition_values: Vec<ValueArray>,
    /// By column id.
    pub statistics: BTreeMap<i64, ColumnStatistics>,
    /// One for each entry of a manifest of deletes.
    pub delete_files: Vec<DeleteFile>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PartitionRange {
    pub has_null: bool,
    pub has_nan: Option<bool>,
    pub lower: Value,
    pub upper: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ColumnStatistics {
    pub kind: ValueKind,
    pub nulls: Vec<Share>,
    pub nans: Vec<Share>,
    pub lower: ValueArray,
    pub upper: ValueArray,
}

/// How Iceberg holds the values of a type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueKind {
    /// Also a boolean as 0 or 1, a date in days, a timestamp in microseconds, and a decimal without its point.
    Integer,
    Float,
    /// Also bytes, in hexadecimal.
    Text,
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

/// What is known of one column in one file. A bound is null where there is none.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ColumnRange<'a> {
    pub nulls: Share,
    pub nans: Share,
    pub lower: ValueRef<'a>,
    pub upper: ValueRef<'a>,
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
#[derive(Clone, Default)]
pub(super) struct PartitionKey<'a> {
    spec_id: i64,
    values: Vec<ValueRef<'a>>,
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
    pub fn partition_value(self, field: usize) -> ValueRef<'a> {
        let values = self.manifest.partition_values.get(field);
        values.map_or(Value::Null, |values| values.get(self.index))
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

impl PartialEq for PartitionKey<'_> {
    fn eq(&self, other: &Self) -> bool {
        let mut pairs = self.values.iter().zip(&other.values);
        self.spec_id == other.spec_id
            && self.values.len() == other.values.len()
            && pairs.all(|(own, other)| own.is_identical_to(other))
    }
}

impl Eq for PartitionKey<'_> {}

impl Hash for PartitionKey<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.spec_id.hash(state);
        for value in &self.values {
            match value {
                Value::Exact(number) => number.digits.hash(state),
                Value::Double(number) => number.to_bits().hash(state),
                Value::String(text) => text.hash(state),
                // No `ValueKind` is held as one of the last four.
                Value::Null
                | Value::Boolean(_)
                | Value::Date(_)
                | Value::Timestamp(_)
                | Value::Time(_) => {}
            }
        }
    }
}
