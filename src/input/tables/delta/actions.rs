//! The actions of a commit or of a JSON checkpoint, as far as a plan needs them.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::model::{FileStatistics, PartitionValues};
use super::protocol::Protocol;
use crate::input::tables::folder::TableFolder;

pub const MAX_JSON_BYTES: u64 = 1 << 30;

#[derive(Default)]
pub struct Actions {
    /// In the file's order.
    pub changes: Vec<Change>,
    pub metadata: Option<Metadata>,
    pub protocol: Option<Protocol>,
    pub info: CommitInfo,
    pub sidecars: Vec<Sidecar>,
}

pub enum Change {
    Add(Add),
    Remove(Remove),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Add {
    pub path: Arc<str>,
    #[serde(default, deserialize_with = "texts")]
    pub partition_values: Option<Arc<PartitionValues>>,
    #[serde(deserialize_with = "null_as_zero")]
    pub size: u64,
    pub modification_time: Option<i64>,
    pub deletion_vector: Option<Box<DeletionVector>>,
    /// JSON, until the schema is known and `statistics` can be taken from it.
    #[serde(default, deserialize_with = "text")]
    pub stats: Option<Box<str>>,
    #[serde(skip)]
    pub statistics: Statistics,
}

#[derive(Clone, Default)]
pub struct Statistics {
    pub rows: Option<u64>,
    pub columns: FileStatistics,
    /// They come from a checkpoint's `stats_parsed`.
    pub are_parsed: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Remove {
    pub path: Arc<str>,
    #[serde(default, deserialize_with = "known_size")]
    pub size: Option<u64>,
    pub deletion_timestamp: Option<i64>,
    pub deletion_vector: Option<Box<DeletionVector>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeletionVector {
    pub storage_type: String,
    pub path_or_inline_dv: String,
    pub offset: Option<i64>,
    pub cardinality: u64,
}

impl DeletionVector {
    /// Mirrors `DeletionVectorDescriptor.uniqueId`.
    pub fn id(&self) -> Box<str> {
        let offset = self
            .offset
            .map(|offset| format!("@{offset}"))
            .unwrap_or_default();
        format!("{}{}{offset}", self.storage_type, self.path_or_inline_dv).into()
    }
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Metadata {
    /// The first commits of some old tables have none.
    #[serde(default, deserialize_with = "text")]
    pub schema_string: Option<String>,
    #[serde(default)]
    pub partition_columns: Vec<String>,
    #[serde(default, deserialize_with = "texts")]
    pub configuration: Option<BTreeMap<String, Option<String>>>,
}

impl Metadata {
    pub fn property(&self, key: &str) -> Option<&str> {
        self.configuration.as_ref()?.get(key)?.as_deref()
    }

    /// Whether a commit's time is in the commit, and not that of its file.
    pub fn logs_times(&self) -> bool {
        self.property("delta.enableInCommitTimestamps")
            .is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sidecar {
    pub path: String,
    pub size_in_bytes: u64,
}

/// A writer may put any JSON here, so a field of another type counts as missing.
#[derive(Default, Deserialize)]
#[serde(from = "Value")]
pub struct CommitInfo {
    pub operation: String,
    pub engine: Option<String>,
    /// Databricks logs its name.
    pub job: Option<String>,
    pub timestamp: Option<i64>,
    pub in_commit_timestamp: Option<i64>,
    /// For how many milliseconds a `VACUUM` that starts here leaves removed files.
    pub retention: Option<i64>,
}

impl From<Value> for CommitInfo {
    fn from(info: Value) -> Self {
        let parameter = |name: &str| {
            let value = &info["operationParameters"][name];
            value.as_i64().or_else(|| value.as_str()?.parse().ok())
        };
        Self {
            operation: info["operation"].as_str().unwrap_or_default().to_owned(),
            engine: info["engineInfo"].as_str().map(engine_name),
            job: info["job"]["jobName"].as_str().map(str::to_owned),
            timestamp: info["timestamp"].as_i64(),
            in_commit_timestamp: info["inCommitTimestamp"].as_i64(),
            retention: parameter("specifiedRetentionMillis")
                .or(parameter("defaultRetentionMillis")),
        }
    }
}

/// `Apache-Spark/3.5.1 Delta-Lake/3.2.0` is `Spark 3.5.1`.
fn engine_name(engine_info: &str) -> String {
    let (engine, _) = engine_info
        .split_once(" Delta-")
        .unwrap_or((engine_info, ""));
    engine
        .trim_start_matches("Apache-")
        .replace(['/', ':'], " ")
}

/// Where Spark expects a string, it takes any JSON as its text. Where it expects a number, it takes only a number.
///
/// Mirrors `JacksonParser.makeConverter`.
fn text_of(value: Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    }
}

fn null_as_zero<'de, D: Deserializer<'de>>(json: D) -> Result<u64, D::Error> {
    Option::deserialize(json).map(Option::unwrap_or_default)
}

/// A negative size is one that the writer did not know.
fn known_size<'de, D: Deserializer<'de>>(json: D) -> Result<Option<u64>, D::Error> {
    let size = Option::<i64>::deserialize(json)?;
    Ok(size.and_then(|size| size.try_into().ok()))
}

fn text<'de, D: Deserializer<'de>, T: From<String>>(json: D) -> Result<Option<T>, D::Error> {
    Ok(text_of(Value::deserialize(json)?).map(T::from))
}

fn texts<'de, D, T>(json: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: From<BTreeMap<String, Option<String>>>,
{
    let Some(values) = Option::<BTreeMap<String, Value>>::deserialize(json)? else {
        return Ok(None);
    };
    let texts = values.into_iter().map(|(key, value)| (key, text_of(value)));
    Ok(Some(T::from(texts.collect())))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an action")]
struct Line {
    add: Option<Add>,
    remove: Option<Remove>,
    meta_data: Option<Metadata>,
    protocol: Option<Protocol>,
    commit_info: Option<CommitInfo>,
    sidecar: Option<Sidecar>,
}

impl Actions {
    pub fn read(folder: &TableFolder, path: &str, size: u64) -> Result<Self> {
        let bytes = folder.read(path, size, MAX_JSON_BYTES)?;
        Self::parse(&bytes).with_context(|| damaged(folder, path))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let text = str::from_utf8(bytes)?.trim_start_matches('\u{feff}');
        let mut actions = Self::default();
        let mut partitions = HashSet::new();
        for line in serde_json::Deserializer::from_str(text).into_iter::<Line>() {
            let line = line?;
            if let Some(mut add) = line.add {
                // The files of one partition share their values.
                if let Some(values) = &mut add.partition_values {
                    match partitions.get(values) {
                        Some(shared) => *values = Arc::clone(shared),
                        None => _ = partitions.insert(Arc::clone(values)),
                    }
                }
                actions.changes.push(Change::Add(add));
            }
            actions.changes.extend(line.remove.map(Change::Remove));
            actions.metadata = line.meta_data.or(actions.metadata);
            actions.protocol = line.protocol.or(actions.protocol);
            actions.info = line.commit_info.unwrap_or(actions.info);
            actions.sidecars.extend(line.sidecar);
        }
        Ok(actions)
    }
}

pub fn damaged(folder: &TableFolder, path: &str) -> String {
    format!("{} is damaged or half written", folder.shown(path))
}
