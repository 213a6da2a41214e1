//! The actions in one Parquet file of a checkpoint: all of it, one of its parts, or a sidecar.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::sync_channel;

use anyhow::{Context, Result, ensure};
use foldhash::fast::RandomState;

use super::actions::{Actions, Add, Change, DeletionVector, Metadata, Remove, Sidecar, damaged};
use super::batch::{Batch, Maps};
use super::json_statistics::Wanted;
use super::model::PartitionValues;
use super::parquet_file::ParquetFile;
use super::parsed_statistics::{self, Role};
use super::protocol::Protocol;
use crate::input::tables::folder::TableFolder;
use crate::support::cancel::Cancel;

const BATCHES_AHEAD: usize = 4;

pub struct CheckpointFile {
    file: ParquetFile,
    /// What an error opens with.
    damaged: String,
}

impl CheckpointFile {
    pub fn open(folder: &TableFolder, path: &str, size: u64) -> Result<Self> {
        let damaged = damaged(folder, path);
        match ParquetFile::open(&*folder.store, path, size) {
            Ok(file) => Ok(Self { file, damaged }),
            Err(error) if error.is::<std::io::Error>() => {
                Err(error.context(format!("cannot read {}", folder.shown(path))))
            }
            Err(error) => Err(error.context(damaged)),
        }
    }

    /// All but the files, which can be read only once the schema is known.
    pub fn head(&self) -> Result<Actions> {
        let is_wanted = |path: &[String]| {
            matches!(
                action_and_field(path),
                (
                    "metaData",
                    "schemaString" | "partitionColumns" | "configuration"
                ) | (
                    "protocol",
                    "minReaderVersion" | "readerFeatures" | "writerFeatures"
                ) | ("sidecar", "path" | "sizeInBytes")
            )
        };
        let mut actions = Actions::default();
        let read = self
            .file
            .for_each_batch(is_wanted, |batch| take_head(batch, &mut actions));
        read.with_context(|| self.damaged.clone())?;
        Ok(actions)
    }

    /// Gives `apply` the live files and the tombstones, a batch at a time.
    pub fn changes(
        &self,
        wanted: &Wanted,
        cancel: &Cancel,
        apply: &(dyn Fn(Vec<Change>) -> Result<()> + Sync),
    ) -> Result<()> {
        // Where a checkpoint has statistics in both forms, Delta reads the JSON.
        let has_json = self.file.has_column(&["add", "stats"]);
        let is_wanted = |path: &[String]| match action_and_field(path) {
            ("add", "stats_parsed") => !has_json && Role::of(path, wanted).is_some(),
            (
                "add",
                "path" | "partitionValues" | "size" | "modificationTime" | "stats"
                | "deletionVector",
            )
            | ("remove", "path" | "size" | "deletionTimestamp") => true,
            _ => false,
        };
        let mut partitions = Partitions::default();
        // Another thread applies the changes, so that this one can decode the next.
        let read = std::thread::scope(|scope| {
            let (sender, batches) = sync_channel(BATCHES_AHEAD);
            let applier = scope.spawn(move || batches.into_iter().try_for_each(apply));
            let decoded = self.file.for_each_batch(is_wanted, move |batch| {
                ensure!(!cancel.is_requested(), "reading was cancelled");
                Ok(sender.send(take_changes(batch, wanted, &mut partitions)?)?)
            });
            // Its error comes first, since sending fails once it has stopped.
            applier.join().expect("applying does not panic")?;
            decoded
        });
        read.with_context(|| self.damaged.clone())
    }
}

fn action_and_field(path: &[String]) -> (&str, &str) {
    match path {
        [action, field, ..] => (action, field),
        _ => ("", ""),
    }
}

fn take_head(batch: &Batch, actions: &mut Actions) -> Result<()> {
    let schema = batch.texts("metaData.schemaString")?;
    let partition_columns = batch.lists("metaData.partitionColumns")?;
    let configuration = batch.maps("metaData.configuration")?;
    let reader_version = batch.integers("protocol.minReaderVersion")?;
    let reader_features = batch.lists("protocol.readerFeatures")?;
    let writer_features = batch.lists("protocol.writerFeatures")?;
    let sidecar = batch.texts("sidecar.path")?;
    let sidecar_size = batch.integers("sidecar.sizeInBytes")?;
    for row in 0..batch.rows {
        if let Some(text) = schema.get(row) {
            actions.metadata = Some(Metadata {
                schema_string: Some(text.to_owned()),
                partition_columns: partition_columns.get(row),
                configuration: Some(configuration.get(row)?),
            });
        }
        if let Some(min_reader_version) = reader_version.get(row) {
            actions.protocol = Some(Protocol {
                min_reader_version,
                reader_features: Some(reader_features.get(row)),
                writer_features: Some(writer_features.get(row)),
            });
        }
        if let Some(path) = sidecar.get(row) {
            actions.sidecars.push(Sidecar {
                path: path.to_owned(),
                size_in_bytes: sidecar_size.count(row).context("a sidecar has no size")?,
            });
        }
    }
    Ok(())
}

fn take_changes(
    batch: &Batch,
    wanted: &Wanted,
    partitions: &mut Partitions,
) -> Result<Vec<Change>> {
    let json = batch.texts("add.stats")?;
    let texts: Vec<Option<&str>> = (0..batch.rows).map(|row| json.get(row)).collect();
    let statistics = if texts.iter().any(Option::is_some) {
        wanted.read(&texts)
    } else {
        parsed_statistics::read(batch, wanted)?
    };

    let path = batch.texts("add.path")?;
    let values = batch.maps("add.partitionValues")?;
    let size = batch.integers("add.size")?;
    let modified = batch.integers("add.modificationTime")?;
    let storage = batch.texts("add.deletionVector.storageType")?;
    let vector = batch.texts("add.deletionVector.pathOrInlineDv")?;
    let offset = batch.integers("add.deletionVector.offset")?;
    let cardinality = batch.integers("add.deletionVector.cardinality")?;
    let removed_path = batch.texts("remove.path")?;
    let removed_size = batch.integers("remove.size")?;
    let removed_at = batch.integers("remove.deletionTimestamp")?;
    let mut changes = Vec::with_capacity(batch.rows);
    for (row, statistics) in statistics.into_iter().enumerate() {
        if let Some(path) = path.get(row) {
            let mut deletion_vector = None;
            if let Some(storage_type) = storage.get(row) {
                deletion_vector = Some(Box::new(DeletionVector {
                    storage_type: storage_type.to_owned(),
                    path_or_inline_dv: vector.get(row).unwrap_or_default().to_owned(),
                    offset: offset.get(row),
                    cardinality: cardinality
                        .count(row)
                        .context("a deletion vector has no cardinality")?,
                }));
            }
            changes.push(Change::Add(Add {
                path: path.into(),
                partition_values: Some(partitions.shared(&values, row)?),
                size: size.count(row).context("a file has no size")?,
                modification_time: modified.get(row),
                deletion_vector,
                stats: None,
                statistics,
            }));
        } else if let Some(path) = removed_path.get(row) {
            changes.push(Change::Remove(Remove {
                path: path.into(),
                size: removed_size.count(row),
                deletion_timestamp: removed_at.get(row),
                deletion_vector: None,
            }));
        } else {
            ensure!(size.get(row).is_none(), "a file has no path");
        }
    }
    Ok(changes)
}

/// Lets the files of one partition share their values, with no allocation for each.
#[derive(Default)]
struct Partitions {
    known: HashMap<Vec<u8>, Arc<PartitionValues>, RandomState>,
    key: Vec<u8>,
}

impl Partitions {
    fn shared(&mut self, values: &Maps, row: usize) -> Result<Arc<PartitionValues>> {
        // No text has these bytes.
        const END: u8 = 0xff;
        const NULL: &[u8] = &[0xfe];
        self.key.clear();
        for (key, value) in values.pairs(row) {
            for text in [key, value] {
                self.key.extend(text.map_or(NULL, str::as_bytes));
                self.key.push(END);
            }
        }
        if let Some(known) = self.known.get(&self.key) {
            return Ok(known.clone());
        }
        let new = Arc::new(values.get(row)?);
        self.known.insert(self.key.clone(), new.clone());
        Ok(new)
    }
}
