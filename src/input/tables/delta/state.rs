//! A table at one version, and how actions change it. Mirrors `InMemoryLogReplay`.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::Arc;

use anyhow::{Result, ensure};
use foldhash::fast::RandomState;
use index_vec::IndexVec;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::actions::{Actions, Add, Change, CommitInfo, Metadata, Remove, Statistics};
use super::log_files::Basis;
use super::model::{DeltaDetails, DeltaFile, PartitionValues};
use super::paths::{canonical, locate};
use super::protocol::Protocol;
use super::schema::Schema;
use crate::input::stores::StoreEntry;
use crate::input::tables::folder::TableFolder;
use crate::spark::files::table_log::{
    Commit, DeadFiles, DeletedRows, Details, TableFile, TableFileId, TableSnapshot, TableVersion,
};
use crate::spark::files::{FileTotals, Location, MAX_ENTRIES};

const MAX_HISTORY: usize = 1_000;

#[derive(Clone)]
pub struct State {
    pub version: i64,
    /// Its commit, or else its checkpoint.
    pub version_file: StoreEntry,
    pub basis: Basis,
    /// The newest version that the log had when this one was read.
    pub newest: i64,
    pub metadata: Metadata,
    pub protocol: Protocol,
    pub schema: Schema,
    pub files: Files,
}

#[derive(Clone)]
pub struct Files {
    /// What Delta puts before an absolute path that has no scheme.
    default_store: String,
    live: IndexMap<FileKey, LiveFile, RandomState>,
    /// By logged path.
    removed: HashMap<Arc<str>, Tombstone>,
    /// A checkpoint drops old tombstones though their files remain.
    has_every_commit: bool,
    history: VecDeque<Commit>,
    /// A `VACUUM` that has started deletes what was removed before this time.
    vacuums_before: Option<i64>,
}

/// A delete by vector adds and removes one path in one commit, so the path alone is no key.
#[derive(Clone, PartialEq, Eq, Hash)]
struct FileKey {
    path: Arc<str>,
    vector: Option<Box<str>>,
}

#[derive(Clone)]
struct LiveFile {
    partition: Option<Arc<PartitionValues>>,
    size: u64,
    added: u32,
    deleted_rows: u64,
    statistics: Statistics,
}

#[derive(Clone)]
struct Tombstone {
    size: Option<u64>,
    removed_at: Option<i64>,
}

impl Files {
    pub fn new(root: &Location, has_every_commit: bool) -> Self {
        let prefix = root.prefix();
        Self {
            default_store: if root.host().is_some() {
                prefix
            } else {
                "file://".to_owned()
            },
            live: IndexMap::default(),
            removed: HashMap::new(),
            has_every_commit,
            history: VecDeque::new(),
            vacuums_before: None,
        }
    }

    pub fn totals(&self) -> FileTotals {
        let mut totals = FileTotals::default();
        for file in self.live.values() {
            totals.add(file.size);
        }
        totals
    }

    /// A checkpoint's tombstones only tell of dead files, and take no live one away.
    pub fn apply_checkpoint(&mut self, changes: Vec<Change>) -> Result<()> {
        for change in changes {
            match change {
                Change::Add(add) => self.add(add)?,
                Change::Remove(remove) => self.bury(&remove, remove.size)?,
            }
        }
        Ok(())
    }

    /// `written` is the time of the commit's file.
    pub fn apply_commit(&mut self, version: i64, written: i64, actions: Actions) -> Result<()> {
        let info = actions.info;
        let mut commit = Commit {
            id: version,
            time: info
                .in_commit_timestamp
                .or(info.timestamp)
                .unwrap_or(written),
            operation: info.operation.clone(),
            engine: info.engine.clone(),
            job: info.job.clone(),
            is_streaming: info.operation == "STREAMING UPDATE",
            ..Commit::default()
        };
        for change in actions.changes {
            match change {
                Change::Add(add) => {
                    commit.added.add(add.size);
                    self.add(add)?;
                }
                Change::Remove(remove) => {
                    let key = FileKey {
                        path: self.canonical(&remove.path)?,
                        vector: remove.deletion_vector.as_ref().map(|vector| vector.id()),
                    };
                    let size = self
                        .live
                        .swap_remove(&key)
                        .map(|file| file.size)
                        .or(remove.size);
                    commit.removed.add(size.unwrap_or(0));
                    self.bury(&remove, size)?;
                }
            }
        }
        self.follow_vacuum(&info, commit.time);
        if self.history.len() == MAX_HISTORY {
            self.history.pop_front();
        }
        self.history.push_back(commit);
        Ok(())
    }

    fn add(&mut self, add: Add) -> Result<()> {
        ensure!(
            self.live.len() < MAX_ENTRIES,
            "the table has more than 20 million files, which is the limit"
        );
        ensure!(
            i64::try_from(add.size).is_ok(),
            "the size of {} is out of range",
            add.path
        );
        let key = FileKey {
            path: self.canonical(&add.path)?,
            vector: add.deletion_vector.as_ref().map(|vector| vector.id()),
        };
        let file = LiveFile {
            partition: add.partition_values,
            size: add.size,
            added: (add.modification_time.unwrap_or(0) / 1_000)
                .try_into()
                .unwrap_or(0),
            deleted_rows: add.deletion_vector.map_or(0, |vector| vector.cardinality),
            statistics: add.statistics,
        };
        self.live.insert(key, file);
        Ok(())
    }

    fn bury(&mut self, remove: &Remove, size: Option<u64>) -> Result<()> {
        let path = self.canonical(&remove.path)?;
        // What a shallow clone removes of its source still belongs to the source.
        if !path.contains(":/") {
            let removed_at = remove.deletion_timestamp;
            self.removed.insert(path, Tombstone { size, removed_at });
        }
        Ok(())
    }

    fn follow_vacuum(&mut self, info: &CommitInfo, time: i64) {
        if info.operation == "VACUUM START" {
            self.vacuums_before = info
                .retention
                .map(|retention| time.saturating_sub(retention));
        } else if info.operation == "VACUUM END"
            && let Some(before) = self.vacuums_before.take()
        {
            self.removed
                .retain(|_, tombstone| tombstone.removed_at >= Some(before));
        }
    }

    fn canonical(&self, path: &Arc<str>) -> Result<Arc<str>> {
        canonical(path, &self.default_store)
    }

    /// The paths of the live files, as the log has them. One that has several vectors comes several times.
    pub fn live_paths(&self) -> impl Iterator<Item = &str> {
        self.live.keys().map(|key| &*key.path)
    }

    /// `None` if the file's tombstone has gone, as the oldest do first.
    pub fn removed_at(&self, path: &str) -> Option<i64> {
        self.removed.get(path)?.removed_at
    }

    fn table_files(&self, folder: &TableFolder) -> Result<IndexVec<TableFileId, TableFile>> {
        let live: Vec<_> = self.live.iter().collect();
        let located = live.par_iter();
        let located = located.map(|(key, file)| table_file(folder, &key.path, file));
        // Only a collection of a known length is filled in place.
        let files: Vec<Result<TableFile>> = located.collect();
        files.into_iter().collect()
    }

    pub fn logs_vacuum_after(&self, version: i64) -> bool {
        let mut commits = self.history.iter();
        commits.any(|commit| commit.id > version && commit.operation == "VACUUM END")
    }

    fn dead(&self) -> Option<DeadFiles> {
        let mut is_exact = self.has_every_commit;
        let keys = self.live.keys().filter(|key| key.vector.is_some());
        let with_vectors: HashSet<&str> = keys.map(|key| &*key.path).collect();
        let mut totals = FileTotals::default();
        for (path, tombstone) in &self.removed {
            let plain = FileKey {
                path: path.clone(),
                vector: None,
            };
            if !with_vectors.contains(&**path) && !self.live.contains_key(&plain) {
                totals.add(tombstone.size.unwrap_or(0));
                is_exact &= tombstone.size.is_some();
            }
        }
        if is_exact {
            Some(DeadFiles::exactly(totals))
        } else {
            DeadFiles::at_least(totals)
        }
    }
}

impl State {
    pub fn snapshot(&self, folder: &TableFolder, is_newest: bool) -> Result<TableSnapshot> {
        let live = &self.files.live;
        let no_values = Arc::default();
        let mut partitions: IndexSet<&Arc<PartitionValues>, RandomState> = IndexSet::default();
        let delta_files = live.iter().map(|(key, file)| DeltaFile {
            logged_path: key.path.clone(),
            partition: partitions
                .insert_full(file.partition.as_ref().unwrap_or(&no_values))
                .0,
            statistics: file.statistics.columns.clone(),
            statistics_are_parsed: file.statistics.are_parsed,
        });
        let (files, delta_files) =
            rayon::join(|| self.files.table_files(folder), || delta_files.collect());
        let files = files?;
        let details = DeltaDetails {
            columns: self.schema.columns.clone(),
            partition_columns: self.schema.partition_columns.clone(),
            statistics_columns: self.schema.statistics_columns.clone(),
            partitions: partitions.into_iter().cloned().collect(),
            has_deletion_vectors: live.keys().any(|key| key.vector.is_some()),
            files: delta_files,
        };
        let mut properties = BTreeMap::new();
        for key in [
            "delta.dataSkippingNumIndexedCols",
            "delta.dataSkippingStatsColumns",
        ] {
            if let Some(value) = self.metadata.property(key) {
                properties.insert(key.to_owned(), value.to_owned());
            }
        }
        Ok(TableSnapshot {
            version: self.table_version(is_newest),
            files,
            properties,
            history: self.files.history.iter().cloned().collect(),
            dead: self.files.dead(),
            warnings: vec![],
            details: Details::new(details),
        })
    }

    fn table_version(&self, is_newest: bool) -> TableVersion {
        let mut guess = None;
        if is_newest && let Some(feature) = self.protocol.catalog_feature() {
            guess = Some(format!(
                "no commit after version {} (with the feature {feature}, the catalog can hold some that _delta_log lacks)",
                self.version
            ));
        }
        TableVersion {
            id: Some(self.version),
            committed: Some(self.committed()),
            guess,
        }
    }

    /// The time that `timestampAsOf` goes by: the file's, unless the table logs its own.
    pub fn committed(&self) -> i64 {
        match self.files.history.back() {
            Some(commit) if self.metadata.logs_times() => commit.time,
            _ => self.version_file.modified,
        }
    }
}

fn table_file(folder: &TableFolder, logged_path: &str, file: &LiveFile) -> Result<TableFile> {
    let located = locate(folder, logged_path);
    ensure!(
        located.path.starts_with('/') && !located.path.ends_with('/'),
        "the table's log names \"{logged_path}\", which is not the URI of a file"
    );
    let rows = file.statistics.rows;
    ensure!(
        rows.is_none_or(|rows| file.deleted_rows <= rows),
        "the table's log deletes more rows of {logged_path} than it has"
    );
    Ok(TableFile {
        path: located.path.into(),
        other_store: located.other_store.map(Arc::from),
        size: file.size,
        rows,
        deleted: DeletedRows {
            least: file.deleted_rows,
            most: file.deleted_rows,
        },
        added: file.added,
        ..TableFile::default()
    })
}
