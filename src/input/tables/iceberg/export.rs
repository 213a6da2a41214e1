//! Iceberg's part of an export. These records are the stored format: the model may change, and they may not.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::model::{
    ColumnStatistics, DeleteFile, DeleteKind, IcebergColumn, IcebergDetails, Manifest,
    PartitionField, PartitionRange, Share, ValueKind,
};
use super::stored_value::Encoding;
use crate::input::tables::record::{DetailsExport, StoredForm, StoredList};
use crate::spark::files::table_log::Details;
use crate::spark::sql::{Value, ValueArray, ValueRef};

pub struct IcebergExport;

impl DetailsExport for IcebergExport {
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
        let details = details.of_type::<IcebergDetails>();
        details
            .context("the details are not Iceberg's")?
            .check(file_count)
    }
}

#[derive(Serialize, Deserialize)]
struct DetailsRecord<'a> {
    columns: StoredList<'a, ColumnRecord>,
    specs: BTreeMap<i64, StoredList<'a, FieldRecord>>,
    data_manifests: StoredList<'a, ManifestRecord>,
    delete_manifests: StoredList<'a, ManifestRecord>,
}

impl<'a> DetailsRecord<'a> {
    fn of(details: &'a IcebergDetails) -> Self {
        let specs = details.specs.iter();
        Self {
            columns: StoredList::of(&details.columns),
            specs: specs
                .map(|(&id, fields)| (id, StoredList::of(fields)))
                .collect(),
            data_manifests: StoredList::of(&details.data_manifests),
            delete_manifests: StoredList::of(&details.delete_manifests),
        }
    }

    fn into_model(self) -> IcebergDetails {
        let specs = self.specs.into_iter();
        let mut details = IcebergDetails {
            columns: self.columns.into_models(),
            specs: specs
                .map(|(id, fields)| (id, fields.into_models()))
                .collect(),
            data_manifests: self.data_manifests.into_models(),
            delete_manifests: self.delete_manifests.into_models(),
            ..IcebergDetails::default()
        };
        let manifests = details.data_manifests.iter_mut();
        for manifest in manifests.chain(&mut details.delete_manifests) {
            if let Some(spec) = details.specs.get(&manifest.spec_id)
                && let Some(manifest) = Arc::get_mut(manifest)
            {
                type_partitions(manifest, spec, &details.columns);
            }
        }
        details
    }
}

/// Partition values are stored as text, and only the spec and the schema say of which kind they are.
fn type_partitions(manifest: &mut Manifest, spec: &[PartitionField], columns: &[IcebergColumn]) {
    for (place, field) in spec.iter().enumerate() {
        let column = columns
            .iter()
            .find(|column| field.column_id == Some(column.id));
        let type_name = column.map_or("", |column| &column.type_name);
        let kind = Encoding::of_type(type_name).after(&field.transform).kind();
        if let Some(values) = manifest.partition_values.get_mut(place) {
            *values = all_typed(values, kind);
        }
        if let Some(range) = manifest.partition_ranges.get_mut(place) {
            range.lower = typed(range.lower.borrowed(), kind).owned();
            range.upper = typed(range.upper.borrowed(), kind).owned();
        }
    }
}

fn all_typed(texts: &ValueArray, kind: ValueKind) -> ValueArray {
    texts.values().map(|text| typed(text, kind)).collect()
}

/// Text that is not of that kind stays text.
fn typed(stored: ValueRef, kind: ValueKind) -> ValueRef {
    match (stored, kind) {
        (Value::String(text), ValueKind::Integer) => {
            text.parse().map_or(stored, Value::wide_integer)
        }
        (Value::String(text), ValueKind::Float) => text.parse().map_or(stored, Value::Double),
        _ => stored,
    }
}

fn text_of(value: ValueRef) -> Option<String> {
    match value {
        Value::Exact(number) => Some(number.to_string()),
        // This form has an exponent where the digits would be many.
        Value::Double(number) => Some(format!("{number:?}")),
        Value::String(text) => Some(text.to_owned()),
        // No `ValueKind` is held as one of the last four.
        Value::Null | Value::Boolean(_) | Value::Date(_) | Value::Timestamp(_) | Value::Time(_) => {
            None
        }
    }
}

fn untyped(text: Option<String>) -> Value {
    text.map_or(Value::Null, Value::String)
}

fn records<R: StoredForm>(models: &[R::Model]) -> Vec<R> {
    models.iter().map(R::of).collect()
}

fn models<R: StoredForm>(records: Vec<R>) -> Vec<R::Model> {
    records.into_iter().map(R::into_model).collect()
}

#[derive(Serialize, Deserialize)]
struct ColumnRecord {
    id: i64,
    name: String,
    #[serde(rename = "type")]
    type_name: String,
    is_required: bool,
}

impl StoredForm for ColumnRecord {
    type Model = IcebergColumn;

    fn of(column: &IcebergColumn) -> Self {
        Self {
            id: column.id,
            name: column.name.clone(),
            type_name: column.type_name.clone(),
            is_required: column.is_required,
        }
    }

    fn into_model(self) -> IcebergColumn {
        IcebergColumn {
            id: self.id,
            name: self.name,
            type_name: self.type_name,
            is_required: self.is_required,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct FieldRecord {
    column_id: Option<i64>,
    transform: String,
}

impl StoredForm for FieldRecord {
    type Model = PartitionField;

    fn of(field: &PartitionField) -> Self {
        Self {
            column_id: field.column_id,
            transform: field.transform.clone(),
        }
    }

    fn into_model(self) -> PartitionField {
        PartitionField {
            column_id: self.column_id,
            transform: self.transform,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct ManifestRecord {
    path: String,
    spec_id: i64,
    partition_ranges: Vec<RangeRecord>,
    sequence_numbers: Vec<i64>,
    partition_values: Vec<ValuesRecord>,
    statistics: BTreeMap<i64, StatisticsRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    delete_files: Vec<DeleteFileRecord>,
}

impl StoredForm for ManifestRecord {
    type Model = Arc<Manifest>;

    fn of(manifest: &Arc<Manifest>) -> Self {
        let statistics = manifest.statistics.iter();
        Self {
            path: manifest.path.clone(),
            spec_id: manifest.spec_id,
            partition_ranges: records(&manifest.partition_ranges),
            sequence_numbers: manifest.sequence_numbers.clone(),
            partition_values: records(&manifest.partition_values),
            statistics: statistics
                .map(|(&id, column)| (id, StatisticsRecord::of(column)))
                .collect(),
            delete_files: records(&manifest.delete_files),
        }
    }

    fn into_model(self) -> Arc<Manifest> {
        let statistics = self.statistics.into_iter();
        Arc::new(Manifest {
            path: self.path,
            spec_id: self.spec_id,
            partition_ranges: models(self.partition_ranges),
            sequence_numbers: self.sequence_numbers,
            partition_values: models(self.partition_values),
            statistics: statistics
                .map(|(id, column)| (id, column.into_model()))
                .collect(),
            delete_files: models(self.delete_files),
        })
    }
}

#[derive(Serialize, Deserialize)]
struct RangeRecord {
    has_null: bool,
    has_nan: Option<bool>,
    lower: Option<String>,
    upper: Option<String>,
}

impl StoredForm for RangeRecord {
    type Model = PartitionRange;

    fn of(range: &PartitionRange) -> Self {
        Self {
            has_null: range.has_null,
            has_nan: range.has_nan,
            lower: text_of(range.lower.borrowed()),
            upper: text_of(range.upper.borrowed()),
        }
    }

    fn into_model(self) -> PartitionRange {
        PartitionRange {
            has_null: self.has_null,
            has_nan: self.has_nan,
            lower: untyped(self.lower),
            upper: untyped(self.upper),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StatisticsRecord {
    kind: KindRecord,
    nulls: Vec<ShareRecord>,
    nans: Vec<ShareRecord>,
    lower: ValuesRecord,
    upper: ValuesRecord,
}

impl StoredForm for StatisticsRecord {
    type Model = ColumnStatistics;

    fn of(column: &ColumnStatistics) -> Self {
        Self {
            kind: KindRecord::of(&column.kind),
            nulls: records(&column.nulls),
            nans: records(&column.nans),
            lower: ValuesRecord::of(&column.lower),
            upper: ValuesRecord::of(&column.upper),
        }
    }

    fn into_model(self) -> ColumnStatistics {
        let kind = self.kind.into_model();
        ColumnStatistics {
            kind,
            nulls: models(self.nulls),
            nans: models(self.nans),
            lower: all_typed(&self.lower.into_model(), kind),
            upper: all_typed(&self.upper.into_model(), kind),
        }
    }
}

/// A value or null for each entry of a manifest, up to the last that has one.
#[derive(Serialize, Deserialize)]
struct ValuesRecord(Vec<Option<String>>);

impl StoredForm for ValuesRecord {
    type Model = ValueArray;

    fn of(array: &ValueArray) -> Self {
        Self(array.values().map(text_of).collect())
    }

    fn into_model(self) -> ValueArray {
        self.0.into_iter().map(untyped).collect()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum KindRecord {
    Integer,
    Float,
    Text,
}

impl StoredForm for KindRecord {
    type Model = ValueKind;

    fn of(kind: &ValueKind) -> Self {
        match kind {
            ValueKind::Integer => Self::Integer,
            ValueKind::Float => Self::Float,
            ValueKind::Text => Self::Text,
        }
    }

    fn into_model(self) -> ValueKind {
        match self {
            Self::Integer => ValueKind::Integer,
            Self::Float => ValueKind::Float,
            Self::Text => ValueKind::Text,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ShareRecord {
    Unknown,
    None,
    Some,
    All,
}

impl StoredForm for ShareRecord {
    type Model = Share;

    fn of(share: &Share) -> Self {
        match share {
            Share::Unknown => Self::Unknown,
            Share::None => Self::None,
            Share::Some => Self::Some,
            Share::All => Self::All,
        }
    }

    fn into_model(self) -> Share {
        match self {
            Self::Unknown => Share::Unknown,
            Self::None => Share::None,
            Self::Some => Share::Some,
            Self::All => Share::All,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct DeleteFileRecord {
    kind: DeleteKindRecord,
    bytes: u64,
    rows: u64,
    data_file: Option<Arc<str>>,
    key_columns: Vec<i64>,
}

impl StoredForm for DeleteFileRecord {
    type Model = DeleteFile;

    fn of(file: &DeleteFile) -> Self {
        Self {
            kind: DeleteKindRecord::of(&file.kind),
            bytes: file.bytes,
            rows: file.rows,
            data_file: file.data_file.clone(),
            key_columns: file.key_columns.clone(),
        }
    }

    fn into_model(self) -> DeleteFile {
        DeleteFile {
            kind: self.kind.into_model(),
            bytes: self.bytes,
            rows: self.rows,
            data_file: self.data_file,
            key_columns: self.key_columns,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum DeleteKindRecord {
    Positions,
    Vector,
    Equality,
}

impl StoredForm for DeleteKindRecord {
    type Model = DeleteKind;

    fn of(kind: &DeleteKind) -> Self {
        match kind {
            DeleteKind::Positions => Self::Positions,
            DeleteKind::Vector => Self::Vector,
            DeleteKind::Equality => Self::Equality,
        }
    }

    fn into_model(self) -> DeleteKind {
        match self {
            Self::Positions => DeleteKind::Positions,
            Self::Vector => DeleteKind::Vector,
            Self::Equality => DeleteKind::Equality,
        }
    }
}
