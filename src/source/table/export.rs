//! A table's snapshot as exports store it. These records are the stored format: the model may change, and they may not.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{delta, iceberg};
use crate::listing::FileTotals;
use crate::listing::table_log::{
    Commit, DeadFiles, DeletedRows, TableDetails, TableFile, TableSnapshot, TableVersion,
};

/// The stored form of one part of the model.
pub trait Record: Serialize + DeserializeOwned {
    type Model: Clone;

    fn of(model: &Self::Model) -> Self;
    fn into_model(self) -> Self::Model;
}

/// A list that is converted an element at a time, so that a table's files are never held twice.
pub struct Records<'a, R: Record>(Cow<'a, [R::Model]>);

impl<'a, R: Record> Records<'a, R> {
    pub fn of(models: &'a [R::Model]) -> Self {
        Self(models.into())
    }

    pub fn into_models(self) -> Vec<R::Model> {
        self.0.into_owned()
    }
}

impl<R: Record> Serialize for Records<'_, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(R::of))
    }
}

impl<'de, R: Record> Deserialize<'de> for Records<'_, R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let elements = Vec::<Converted<R>>::deserialize(deserializer)?;
        Ok(Self(
            elements.into_iter().map(|element| element.0).collect(),
        ))
    }
}

struct Converted<R: Record>(R::Model);

impl<'de, R: Record> Deserialize<'de> for Converted<R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(R::deserialize(deserializer)?.into_model()))
    }
}

#[derive(Serialize, Deserialize)]
pub struct SnapshotRecord<'a> {
    version: VersionRecord,
    files: Records<'a, FileRecord>,
    properties: BTreeMap<String, String>,
    history: Records<'a, CommitRecord>,
    dead: Option<DeadRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    details: DetailsRecord<'a>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum DetailsRecord<'a> {
    Delta(delta::DetailsRecord<'a>),
    Iceberg(iceberg::DetailsRecord<'a>),
}

impl<'a> SnapshotRecord<'a> {
    pub fn of(snapshot: &'a TableSnapshot) -> Self {
        Self {
            version: VersionRecord::of(&snapshot.version),
            files: Records::of(&snapshot.files.raw),
            properties: snapshot.properties.clone(),
            history: Records::of(&snapshot.history),
            dead: snapshot.dead.as_ref().map(DeadRecord::of),
            warnings: snapshot.warnings.clone(),
            details: match &snapshot.details {
                TableDetails::Delta(details) => {
                    DetailsRecord::Delta(delta::DetailsRecord::of(details))
                }
                TableDetails::Iceberg(details) => {
                    DetailsRecord::Iceberg(iceberg::DetailsRecord::of(details))
                }
            },
        }
    }

    pub fn into_model(self) -> TableSnapshot {
        TableSnapshot {
            version: self.version.into_model(),
            files: self.files.into_models().into(),
            properties: self.properties,
            history: self.history.into_models(),
            dead: self.dead.map(DeadRecord::into_model),
            warnings: self.warnings,
            details: match self.details {
                DetailsRecord::Delta(record) => TableDetails::Delta(record.into_model()),
                DetailsRecord::Iceberg(record) => TableDetails::Iceberg(record.into_model()),
            },
        }
    }
}

#[derive(Serialize, Deserialize)]
struct VersionRecord {
    id: Option<i64>,
    committed: Option<i64>,
    guess: Option<String>,
}

impl Record for VersionRecord {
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

impl Record for FileRecord {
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

impl Record for DeletedRecord {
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

impl Record for CommitRecord {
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
        }
    }
}

#[derive(Serialize, Deserialize)]
struct TotalsRecord {
    files: u64,
    bytes: u64,
}

impl Record for TotalsRecord {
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

impl Record for DeadRecord {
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
