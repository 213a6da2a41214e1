//! The actions in one Parquet file of a checkpoint: all of it, one of its parts, or a sidecar.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::actions::{Actions, Add, Change, DeletionVector, Metadata, Remove, Sidecar, damaged};
use super::json_statistics::Wanted;
use super::model::PartitionValues;
use super::parquet_column::{Cell, Column};
use super::parquet_file::ParquetFile;
use super::parsed_statistics::{self, Role};
use super::protocol::Protocol;
use crate::cancel::Cancel;
use crate::source::table::folder::TableFolder;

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
        let read = self.file.for_each_batch(&is_wanted, &mut |columns, rows| {
            take_head(columns, rows, &mut actions)
        });
        read.with_context(|| self.damaged.clone())?;
        Ok(actions)
    }

    /// Gives `apply` the live files and the tombstones, a batch at a time.
    pub fn changes(
        &self,
        wanted: &Wanted,
        cancel: &Cancel,
        apply: &dyn Fn(Vec<Change>) -> Result<()>,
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
        let read = self.file.for_each_batch(&is_wanted, &mut |columns, rows| {
            ensure!(!cancel.is_requested(), "reading was cancelled");
            apply(take_changes(columns, rows, wanted, &mut partitions)?)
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

/// The columns below one field of an action: one for a value or a list, two for a map, and none if the file lacks it.
struct Field<'a>(Vec<&'a Column>);

impl<'a> Field<'a> {
    fn among(columns: &'a [Column], dotted_path: &str) -> Self {
        let is_below = |column: &&Column| {
            let mut names = column.descriptor.path().parts().iter();
            dotted_path
                .split('.')
                .all(|wanted| names.next().is_some_and(|name| name == wanted))
        };
        Self(columns.iter().filter(is_below).collect())
    }

    fn is_all_null(&self) -> bool {
        self.0.iter().all(|column| column.is_all_null())
    }

    fn cell(&self, row: usize) -> &'a Cell {
        self.0
            .first()
            .map_or(&Cell::Null, |column| column.cell(row))
    }

    fn text(&self, row: usize) -> Result<Option<&'a str>> {
        self.cell(row).text()
    }

    fn list(&self, row: usize) -> Result<Vec<String>> {
        let mut texts = vec![];
        for cell in self.0.iter().flat_map(|column| column.entries(row)) {
            texts.extend(cell.text()?.map(str::to_owned));
        }
        Ok(texts)
    }

    fn pairs(&self, row: usize) -> impl Iterator<Item = (&'a Cell, &'a Cell)> {
        let entries = |index: usize| {
            self.0
                .get(index)
                .map_or(&[][..], |column| column.entries(row))
        };
        entries(0).iter().zip(entries(1))
    }

    fn map(&self, row: usize) -> Result<PartitionValues> {
        let mut map = PartitionValues::new();
        for (key, value) in self.pairs(row) {
            let key = key.text()?.context("a map has a null key")?;
            map.insert(key.to_owned(), value.text()?.map(str::to_owned));
        }
        Ok(map)
    }
}

fn take_head(columns: &[Column], rows: usize, actions: &mut Actions) -> Result<()> {
    let field = |path| Field::among(columns, path);
    let schema = field("metaData.schemaString");
    let reader_version = field("protocol.minReaderVersion");
    let sidecar = field("sidecar.path");
    if schema.is_all_null() && reader_version.is_all_null() && sidecar.is_all_null() {
        return Ok(());
    }
    for row in 0..rows {
        if let Some(text) = schema.text(row)? {
            actions.metadata = Some(Metadata {
                schema_string: Some(text.to_owned()),
                partition_columns: field("metaData.partitionColumns").list(row)?,
                configuration: Some(field("metaData.configuration").map(row)?),
            });
        }
        if let Some(min_reader_version) = reader_version.cell(row).integer() {
            actions.protocol = Some(Protocol {
                min_reader_version,
                reader_features: Some(field("protocol.readerFeatures").list(row)?),
                writer_features: Some(field("protocol.writerFeatures").list(row)?),
            });
        }
        if let Some(path) = sidecar.text(row)? {
            let size = field("sidecar.sizeInBytes").cell(row).count();
            actions.sidecars.push(Sidecar {
                path: path.to_owned(),
                size_in_bytes: size.context("a sidecar has no size")?,
            });
        }
    }
    Ok(())
}

fn take_changes(
    columns: &[Column],
    rows: usize,
    wanted: &Wanted,
    partitions: &mut Partitions,
) -> Result<Vec<Change>> {
    let field = |path| Field::among(columns, path);
    let json = field("add.stats");
    let statistics = if json.is_all_null() {
        parsed_statistics::read(columns, rows, wanted)
    } else {
        let texts = (0..rows).map(|row| json.text(row).unwrap_or_default());
        wanted.read(&texts.collect::<Vec<_>>())
    };

    let path = field("add.path");
    let values = field("add.partitionValues");
    let size = field("add.size");
    let modified = field("add.modificationTime");
    let storage = field("add.deletionVector.storageType");
    let vector = field("add.deletionVector.pathOrInlineDv");
    let offset = field("add.deletionVector.offset");
    let cardinality = field("add.deletionVector.cardinality");
    let removed_path = field("remove.path");
    let removed_size = field("remove.size");
    let removed_at = field("remove.deletionTimestamp");
    let mut changes = Vec::with_capacity(rows);
    for (row, statistics) in statistics.into_iter().enumerate() {
        if let Some(path) = path.text(row)? {
            let mut deletion_vector = None;
            if let Some(storage_type) = storage.text(row)? {
                deletion_vector = Some(Box::new(DeletionVector {
                    storage_type: storage_type.to_owned(),
                    path_or_inline_dv: vector.text(row)?.unwrap_or_default().to_owned(),
                    offset: offset.cell(row).integer(),
                    cardinality: cardinality
                        .cell(row)
                        .count()
                        .context("a deletion vector has no cardinality")?,
                }));
            }
            changes.push(Change::Add(Add {
                path: path.into(),
                partition_values: Some(partitions.shared(&values, row)?),
                size: size.cell(row).count().context("a file has no size")?,
                modification_time: modified.cell(row).integer(),
                deletion_vector,
                stats: None,
                statistics,
            }));
        } else if let Some(path) = removed_path.text(row)? {
            changes.push(Change::Remove(Remove {
                path: path.into(),
                size: removed_size.cell(row).count(),
                deletion_timestamp: removed_at.cell(row).integer(),
                deletion_vector: None,
            }));
        } else {
            ensure!(size.cell(row).integer().is_none(), "a file has no path");
        }
    }
    Ok(changes)
}

/// Lets the files of one partition share their values, with no allocation for each.
#[derive(Default)]
struct Partitions {
    known: HashMap<Vec<u8>, Arc<PartitionValues>>,
    key: Vec<u8>,
}

impl Partitions {
    fn shared(&mut self, values: &Field, row: usize) -> Result<Arc<PartitionValues>> {
        // No text has these bytes.
        const END: u8 = 0xff;
        const NULL: &[u8] = &[0xfe];
        self.key.clear();
        for (key, value) in values.pairs(row) {
            for cell in [key, value] {
                self.key.extend(cell.text()?.map_or(NULL, str::as_bytes));
                self.key.push(END);
            }
        }
        if let Some(known) = self.known.get(&self.key) {
            return Ok(known.clone());
        }
        let new = Arc::new(values.map(row)?);
        self.known.insert(self.key.clone(), new.clone());
        Ok(new)
    }
}
