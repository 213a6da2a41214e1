//! A table's metadata file. Mirrors `TableMetadataParser`.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;

use anyhow::{Context, Result, ensure};
use flate2::bufread::MultiGzDecoder;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use super::model::{IcebergColumn, PartitionField};
use super::stored_value::Encoding;
use crate::input::decode::utf8;

/// Both as it is stored and once it is unpacked.
pub const MAX_METADATA_BYTES: u64 = 256 << 20;
/// In format version 1, partition fields can lack ids, and then count up from this.
const FIRST_PARTITION_FIELD_ID: i64 = 1000;
const KEPT_PROPERTIES: [&str; 2] = [
    "write.target-file-size-bytes",
    "write.parquet.row-group-size-bytes",
];

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Versioned {
    format_version: i64,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Metadata {
    pub table_uuid: Option<String>,
    pub location: String,
    pub last_updated_ms: i64,
    current_schema_id: Option<i64>,
    #[serde(default)]
    schemas: Vec<TableSchema>,
    #[serde(default)]
    partition_specs: Vec<Spec>,
    /// Format version 1 can have this in place of `schemas`, and the next in place of `partition_specs`.
    schema: Option<TableSchema>,
    partition_spec: Option<Vec<SpecField>>,
    #[serde(default)]
    properties: HashMap<String, String>,
    /// Some writers give -1 for none.
    current_snapshot_id: Option<i64>,
    #[serde(default)]
    pub snapshots: Vec<Snapshot>,
    /// When each snapshot became the current one.
    #[serde(default, deserialize_with = "null_as_empty")]
    pub snapshot_log: Vec<LoggedSnapshot>,
    #[serde(default)]
    pub refs: HashMap<String, Reference>,
    /// No plan needs these, but Iceberg fails on anything but a list.
    #[serde(default, rename = "statistics")]
    _statistics: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct TableSchema {
    #[serde(default)]
    schema_id: i64,
    fields: Vec<SchemaField>,
}

#[derive(Deserialize)]
struct SchemaField {
    id: i64,
    name: String,
    required: bool,
    #[serde(rename = "type")]
    field_type: FieldType,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a column's type is damaged")]
enum FieldType {
    Plain(String),
    Nested {
        #[serde(rename = "type")]
        name: String,
        #[serde(default)]
        fields: Vec<SchemaField>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Spec {
    spec_id: i64,
    fields: Vec<SpecField>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct SpecField {
    field_id: Option<i64>,
    name: String,
    source_id: Option<i64>,
    transform: String,
}

/// How a manifest holds the values of one field of a partition spec.
pub struct StoredField {
    pub id: i64,
    pub name: String,
    pub encoding: Encoding,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Snapshot {
    #[serde(rename = "snapshot-id")]
    pub id: i64,
    #[serde(rename = "parent-snapshot-id", default, deserialize_with = "not_null")]
    pub parent_id: Option<i64>,
    pub timestamp_ms: i64,
    pub schema_id: Option<i64>,
    pub manifest_list: Option<String>,
    /// Format version 1 can have these in place of a manifest list.
    pub manifests: Option<Vec<String>>,
    /// Set if its manifest list is encrypted.
    pub key_id: Option<String>,
    #[serde(default)]
    pub summary: Summary,
}

/// A writer leaves out a count that is 0.
#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Summary {
    pub operation: Option<String>,
    pub engine_name: Option<String>,
    pub engine_version: Option<String>,
    pub app_name: Option<String>,
    #[serde(rename = "spark.app.id")]
    pub spark_application: Option<String>,
    #[serde(rename = "spark.sql.streaming.queryId")]
    pub spark_stream: Option<String>,
    #[serde(rename = "flink.job-id")]
    pub flink_job: Option<String>,
    #[serde(rename = "trino_query_id")]
    pub trino_query: Option<String>,
    pub added_data_files: Option<String>,
    pub added_files_size: Option<String>,
    pub deleted_data_files: Option<String>,
    pub removed_files_size: Option<String>,
    #[serde(default, deserialize_with = "not_null")]
    pub total_data_files: Option<String>,
    #[serde(default, deserialize_with = "not_null")]
    pub total_delete_files: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct LoggedSnapshot {
    pub snapshot_id: i64,
    pub timestamp_ms: i64,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Reference {
    pub snapshot_id: i64,
    /// `branch` or `tag`.
    #[serde(rename = "type")]
    pub kind: String,
}

fn null_as_empty<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<LoggedSnapshot>, D::Error> {
    Option::deserialize(json).map(Option::unwrap_or_default)
}

/// For a field that Iceberg lets a writer leave out, but not set to null.
fn not_null<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    json: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(json).map(Some)
}

impl Metadata {
    /// Iceberg goes by the file's `name` to tell whether it is compressed.
    pub fn parse(name: &str, stored: &[u8]) -> Result<Self> {
        const DAMAGED: &str = "it is damaged, or still being written";
        let mut json = vec![];
        let is_gzip = name.ends_with(".gz.metadata.json") || name.ends_with(".metadata.json.gz");
        let unpacked: Box<dyn Read> = if is_gzip {
            Box::new(MultiGzDecoder::new(stored))
        } else {
            Box::new(stored)
        };
        let mut text = utf8(unpacked).take(MAX_METADATA_BYTES + 1);
        text.read_to_end(&mut json).context(DAMAGED)?;
        ensure!(
            json.len() as u64 <= MAX_METADATA_BYTES,
            "it unpacks to more than 256 MiB, which is the limit"
        );
        // The version comes first, since a later one may have other fields.
        let Versioned { format_version } = serde_json::from_slice(&json).context(DAMAGED)?;
        ensure!(
            (1..=3).contains(&format_version),
            "it has Iceberg's format version {format_version}, and splitscope knows only 1 to 3"
        );
        let mut metadata: Self = serde_json::from_slice(&json).context(DAMAGED)?;
        ensure!(
            format_version == 1 || metadata.table_uuid.is_some(),
            "it has no table-uuid, which Iceberg needs from format version 2 on"
        );
        if metadata.schemas.is_empty() {
            let schema = metadata.schema.take().context("it has no schema")?;
            metadata.current_schema_id = Some(schema.schema_id);
            metadata.schemas.push(schema);
        }
        if metadata.partition_specs.is_empty() {
            let fields = metadata.partition_spec.take();
            let fields = fields.context("it has no partition spec")?;
            metadata.partition_specs.push(Spec { spec_id: 0, fields });
        }
        Ok(metadata)
    }

    pub fn current_snapshot_id(&self) -> Option<i64> {
        self.current_snapshot_id.filter(|&id| id != -1)
    }

    /// Those of the current schema, unless another is named.
    pub fn columns(&self, schema_id: Option<i64>) -> Result<Vec<IcebergColumn>> {
        let id = schema_id.or(self.current_schema_id);
        let id = id.context("it names no current schema")?;
        let schema = self.schemas.iter().find(|schema| schema.schema_id == id);
        let schema = schema.with_context(|| format!("it lacks schema {id}"))?;
        let mut columns = vec![];
        push_columns(&schema.fields, None, &mut columns);
        Ok(columns)
    }

    /// By id, as each was last defined. Old specs and delete files can name one that was dropped.
    pub fn all_columns(&self) -> HashMap<i64, IcebergColumn> {
        let mut columns = vec![];
        for schema in &self.schemas {
            push_columns(&schema.fields, None, &mut columns);
        }
        let by_id = columns.into_iter().map(|column| (column.id, column));
        by_id.collect()
    }

    pub fn specs(&self) -> BTreeMap<i64, Vec<PartitionField>> {
        let mut specs = BTreeMap::new();
        for spec in &self.partition_specs {
            let fields = spec.fields.iter().map(|field| PartitionField {
                column_id: field.source_id,
                transform: field.transform.to_ascii_lowercase(),
            });
            specs.insert(spec.spec_id, fields.collect());
        }
        specs
    }

    /// `columns` are [`Self::all_columns`].
    pub fn stored_specs(
        &self,
        columns: &HashMap<i64, IcebergColumn>,
    ) -> BTreeMap<i64, Vec<StoredField>> {
        let stored = |(field, default_id): (&SpecField, i64)| {
            let column = field.source_id.and_then(|id| columns.get(&id));
            let type_name = column.map_or("", |column| &column.type_name);
            StoredField {
                id: field.field_id.unwrap_or(default_id),
                name: field.name.clone(),
                encoding: Encoding::of_type(type_name).after(&field.transform.to_ascii_lowercase()),
            }
        };
        let mut specs = BTreeMap::new();
        for spec in &self.partition_specs {
            let fields = spec.fields.iter().zip(FIRST_PARTITION_FIELD_ID..);
            specs.insert(spec.spec_id, fields.map(stored).collect());
        }
        specs
    }

    /// Only those that change a plan or its advice.
    pub fn properties(&self) -> BTreeMap<String, String> {
        let mut kept = BTreeMap::new();
        for (name, value) in &self.properties {
            if name.starts_with("read.split.") || KEPT_PROPERTIES.contains(&name.as_str()) {
                kept.insert(name.clone(), value.clone());
            }
        }
        kept
    }
}

fn push_columns(
    fields: &[SchemaField],
    parent: Option<&IcebergColumn>,
    columns: &mut Vec<IcebergColumn>,
) {
    for field in fields {
        let (FieldType::Plain(type_name)
        | FieldType::Nested {
            name: type_name, ..
        }) = &field.field_type;
        let mut column = IcebergColumn {
            id: field.id,
            name: field.name.clone(),
            type_name: type_name.to_ascii_lowercase(),
            is_required: field.required,
        };
        if let Some(parent) = parent {
            column.name = format!("{}.{}", parent.name, field.name);
            column.is_required &= parent.is_required;
        }
        columns.push(column.clone());
        if let FieldType::Nested { fields, .. } = &field.field_type {
            push_columns(fields, Some(&column), columns);
        }
    }
}
