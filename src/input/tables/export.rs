//! A table's snapshot as exports store it. These records are the stored format: the model may change, and they may not.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::format::format_of;
use super::record::{DetailsExport, StoredForm, StoredList};
use crate::spark::files::table_log::{
    Commit, DeadFiles, DeletedRows, Details, TableFile, TableSnapshot, TableVersion,
};
use crate::spark::files::{FileTotals, TableKind};

#[derive(Serialize, Deserialize)]
struct SnapshotRecord<'a, D> {
    version: VersionRecord,
    files: StoredList<'a, FileRecord>,
    properties: BTreeMap<String, String>,
    history: StoredList<'a, CommitRecord>,
    dead: Option<DeadRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    /// An object with one field, which the format's id names.
    details: D,
}

fn export_of(kind: TableKind) -> Result<&'static dyn DetailsExport> {
    let export = format_of(kind).export();
    export.with_context(|| format!("splitscope cannot export {}; --api read.parquet exports its folder, dead files included", kind.a_table()))
}

pub fn record_of(snapshot: &TableSnapshot) -> Result<impl Serialize> {
    let kind = snapshot.format();
    let details = export_of(kind)?.store(&snapshot.details);
    let details = details.context("the table's details are of another format")?;
    Ok(SnapshotRecord {
        version: VersionRecord::of(&snapshot.version),
        files: StoredList::of(&snapshot.files.raw),
        properties: snapshot.properties.clone(),
        history: StoredList::of(&snapshot.history),
        dead: snapshot.dead.as_ref().map(DeadRecord::of),
        warnings: snapshot.warnings.clone(),
        details: BTreeMap::from([(kind.id(), details)]),
    })
}

/// What [`record_of`] stored, not yet checked.
#[derive(Deserialize)]
pub struct StoredSnapshot(SnapshotRecord<'static, RestoredDetails>);

impl StoredSnapshot {
    pub fn checked(self) -> Result<TableSnapshot> {
        let Self(record) = self;
        let snapshot = TableSnapshot {
            version: record.version.into_model(),
            files: record.files.into_models().into(),
            properties: record.properties,
            history: record.history.into_models(),
            dead: record.dead.map(DeadRecord::into_model),
            warnings: record.warnings,
            details: record.details.0,
        };
        check(&snapshot)?;
        Ok(snapshot)
    }
}

pub(super) fn check(snapshot: &TableSnapshot) -> Result<()> {
    for file in &snapshot.files {
        ensure!(
            file.path.starts_with('/') && !file.path.ends_with('/'),
            "\"{}\" is not the absolute path of a file",
            file.path
        );
    }
    export_of(snapshot.format())?.check(&snapshot.details, snapshot.files.len())
}

struct RestoredDetails(Details);

impl<'de> Deserialize<'de> for RestoredDetails {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(DetailsVisitor).map(Self)
    }
}

struct DetailsVisitor;

impl<'de> Visitor<'de> for DetailsVisitor {
    type Value = Details;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the details of a table format")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Details, A::Error> {
        let id: String = map.next_key()?.unwrap_or_default();
        let kind =
            TableKind::with_id(&id).with_context(|| format!("unknown table format \"{id}\""));
        map.next_value_seed(kind.and_then(export_of).map_err(de::Error::custom)?)
    }
}

impl<'de> DeserializeSeed<'de> for &dyn DetailsExport {
    type Value = Details;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Details, D::Error> {
        let mut erased = <dyn erased_serde::Deserializer>::erase(deserializer);
        self.restore(&mut erased).map_err(de::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
struct VersionRecord {
    id: Option<i64>,
    committed: Option<i64>,
    guess: Option<String>,
}

impl StoredForm for VersionRecord {
    type Model = TableVersion;

    fn of(version: &TableVersion) -> Self {
        Self {
            id: version.id,
            committed: version.committed,
            guess: version.guess.clone(),
        }
    }

    fn into_model(self) -> TableVersion {
        TableVersion {
            id: self.id,
            committed: self.committed,
            guess: self.guess,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct FileRecord {
    path: Arc<str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    other_store: Option<Arc<str>>,
    size: u64,
    rows: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    deleted: Option<DeletedRecord>,
    added: u32,
    #[serde(default, skip_serializing_if = "<[u64]>::is_empty")]
    split_offsets: Box<[u64]>,
}

impl StoredForm for FileRecord {
    type Model = TableFile;

    fn of(file: &TableFile) -> Self {
        Self {
            path: file.path.clone(),
            other_store: file.other_store.clone(),
            size: file.size,
            rows: file.rows,
            deleted: (!file.deleted.is_none()).then(|| DeletedRecord::of(&file.deleted)),
            added: file.added,
            split_offsets: file.split_offsets.clone(),
        }
    }

    fn into_model(self) -> TableFile {
        TableFile {
            path: self.path,
            other_store: self.other_store,
            size: self.size,
            rows: self.rows,
            deleted: self
                .deleted
                .map(DeletedRecord::into_model)
                .unwrap_or_default(),
            added: self.added,
            split_offsets: self.split_offsets,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct DeletedRecord {
    least: u64,
    most: u64,
}

impl StoredForm for DeletedRecord {
    type Model = DeletedRows;

    fn of(rows: &DeletedRows) -> Self {
        Self {
            least: rows.least,
            most: rows.most,
        }
    }

    fn into_model(self) -> DeletedRows {
        DeletedRows {
            least: self.least,
            most: self.most,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct CommitRecord {
    id: i64,
    time: i64,
    operation: String,
    added: TotalsRecord,
    removed: TotalsRecord,
}

impl StoredForm for CommitRecord {
    type Model = Commit;

    fn of(commit: &Commit) -> Self {
        Self {
            id: commit.id,
            time: commit.time,
            operation: commit.operation.clone(),
            added: TotalsRecord::of(&commit.added),
            removed: TotalsRecord::of(&commit.removed),
        }
    }

    fn into_model(self) -> Commit {
        Commit {
            id: self.id,
            time: self.time,
            operation: self.operation,
            added: self.added.into_model(),
            removed: self.removed.into_model(),
            ..Commit::default()
        }
    }
}

#[derive(Serialize, Deserialize)]
struct TotalsRecord {
    files: u64,
    bytes: u64,
}

impl StoredForm for TotalsRecord {
    type Model = FileTotals;

    fn of(totals: &FileTotals) -> Self {
        Self {
            files: totals.files,
            bytes: totals.bytes,
        }
    }

    fn into_model(self) -> FileTotals {
        FileTotals {
            files: self.files,
            bytes: self.bytes,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct DeadRecord {
    files: u64,
    bytes: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    at_least: bool,
}

impl StoredForm for DeadRecord {
    type Model = DeadFiles;

    fn of(dead: &DeadFiles) -> Self {
        Self {
            files: dead.totals.files,
            bytes: dead.totals.bytes,
            at_least: dead.at_least,
        }
    }

    fn into_model(self) -> DeadFiles {
        DeadFiles {
            totals: FileTotals {
                files: self.files,
                bytes: self.bytes,
            },
            at_least: self.at_least,
        }
    }
}
