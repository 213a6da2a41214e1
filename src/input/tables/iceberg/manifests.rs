//! Reads one manifest's live entries. Mirrors `ManifestReader.liveEntries` and `InheritableMetadataFactory`.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, bail, ensure};

use super::avro::each_record;
use super::entry::{ContentFile, Entry, Metrics, name_of_id};
use super::locations::Locations;
use super::manifest_list::{ListedManifest, StoredRange};
use super::metadata::StoredField;
use super::model::{DeleteFile, DeleteKind, Manifest, PartitionRange};
use super::statistics::{Statistics, WantedColumn};
use super::stored_value::Encoding;
use crate::spark::files::table_log::TableFile;
use crate::spark::files::{Location, MAX_ENTRIES};
use crate::spark::sql::{Value, ValueArray};
use crate::support::text::grouped;

/// The column of a position delete file that holds the paths of data files.
const DELETED_PATH_COLUMN: i64 = 2_147_483_546;

/// A manifest never changes, so this is kept from one commit to the next.
pub struct ReadManifest {
    pub manifest: Arc<Manifest>,
    /// One for each entry of a manifest of data files.
    pub files: Vec<TableFile>,
}

pub struct ManifestReader<'a> {
    pub locations: &'a Locations<'a>,
    /// By their ids.
    pub specs: &'a BTreeMap<i64, Vec<StoredField>>,
    /// In the order of their ids.
    pub columns: &'a [WantedColumn],
    /// Milliseconds since 1970, by snapshot id.
    pub commit_times: &'a HashMap<i64, i64>,
    /// How many entries were read so far, from all manifests.
    pub entries: AtomicUsize,
}

/// What is gathered of one manifest.
#[derive(Default)]
struct Gathered {
    manifest: Manifest,
    statistics: Statistics,
    files: Vec<TableFile>,
}

impl ManifestReader<'_> {
    pub fn read(&self, listed: &ListedManifest) -> Result<ReadManifest> {
        let parse = |bytes: &[u8]| self.parse(listed, bytes);
        self.locations.read(&listed.path, listed.length, parse)
    }

    fn parse(&self, listed: &ListedManifest, bytes: &[u8]) -> Result<ReadManifest> {
        let spec_id = listed.spec_id;
        let spec = self.specs.get(&spec_id);
        let spec =
            spec.with_context(|| format!("the table lacks its partition spec, {spec_id}"))?;
        let mut wanted: Vec<i64> = self.columns.iter().map(|column| column.id).collect();
        if listed.holds_deletes {
            wanted.push(DELETED_PATH_COLUMN);
        }
        let mut gathered = Gathered::default();
        gathered.manifest.partition_values = vec![ValueArray::default(); spec.len()];
        let name_of_id = |parent: &str, id| name_of_id(parent, id, spec, !wanted.is_empty());
        each_record(bytes, &name_of_id, |records| {
            let entry: Entry = records.take()?;
            match entry.status {
                Some(0 | 1) => self.add(&entry, listed, spec, &wanted, &mut gathered),
                Some(2) => Ok(()),
                _ => bail!("it has an entry that is neither existing, added nor deleted"),
            }
        })?;
        // A file that ends after any whole block is still good Avro. Either sign alone can be a writer's mistake.
        let found = gathered.manifest.sequence_numbers.len() as i64;
        let is_shorter = listed
            .length
            .is_some_and(|length| (bytes.len() as u64) < length);
        let lacks_files = listed.live_entries.is_some_and(|listed| found < listed);
        ensure!(
            !(is_shorter && lacks_files),
            "it is cut short: it has fewer bytes and files than the manifest list says"
        );
        let manifest = Manifest {
            // This takes out any keys that the URL holds.
            path: Location::parse(&listed.path).to_string(),
            spec_id,
            partition_ranges: partition_ranges(listed, spec)?,
            statistics: gathered.statistics.finish(),
            ..gathered.manifest
        };
        gathered.files.shrink_to_fit();
        Ok(ReadManifest {
            manifest: Arc::new(manifest),
            files: gathered.files,
        })
    }

    fn add(
        &self,
        entry: &Entry,
        listed: &ListedManifest,
        spec: &[StoredField],
        wanted: &[i64],
        gathered: &mut Gathered,
    ) -> Result<()> {
        ensure!(
            self.entries.fetch_add(1, Ordering::Relaxed) < MAX_ENTRIES,
            "the table has more than {} files, which is the limit",
            grouped(MAX_ENTRIES as u64)
        );
        let manifest = &mut gathered.manifest;
        let index = manifest.sequence_numbers.len();
        let sequence_number = entry.sequence_number.unwrap_or(listed.sequence_number);
        manifest.sequence_numbers.push(sequence_number);
        for (field, values) in spec.iter().zip(&mut manifest.partition_values) {
            let stored = entry.data_file.partition_value(field);
            values.set(
                index,
                field.encoding.decode_partition_value(stored)?.borrowed(),
            );
        }
        let metrics = entry.data_file.metrics(wanted);
        for (&column, &metrics) in self.columns.iter().zip(&metrics) {
            gathered.statistics.add(index, column, metrics)?;
        }
        if listed.holds_deletes {
            let deleted_paths = metrics[self.columns.len()];
            manifest
                .delete_files
                .push(self.delete_file(&entry.data_file, deleted_paths)?);
        } else {
            gathered.files.push(self.data_file(entry, listed)?);
        }
        Ok(())
    }

    fn data_file(&self, entry: &Entry, listed: &ListedManifest) -> Result<TableFile> {
        let file = &entry.data_file;
        let logged = file.file_path.context("it has a file with no path")?;
        let located = self.locations.of_data_file(logged);
        ensure!(
            located.path.starts_with('/') && !located.path.ends_with('/'),
            "\"{}\" is not the path of a file",
            located.path
        );
        let snapshot_id = entry.snapshot_id.or(listed.snapshot_id);
        let time = snapshot_id.and_then(|id| self.commit_times.get(&id));
        let offsets = file.split_offsets.iter().flatten();
        let offsets = offsets.map(|&offset| unsigned(Some(offset), "split offset"));
        Ok(TableFile {
            path: located.path.into(),
            other_store: located.other_store.map(Arc::from),
            size: unsigned(file.file_size_in_bytes, "size")?,
            // An imported Avro file can have -1.
            rows: file.record_count.and_then(|rows| rows.try_into().ok()),
            added: time.map_or(0, |time| u32::try_from(time / 1000).unwrap_or(0)),
            split_offsets: offsets.collect::<Result<_>>()?,
            ..TableFile::default()
        })
    }

    fn delete_file(&self, file: &ContentFile, deleted_paths: Metrics) -> Result<DeleteFile> {
        let is_puffin = |format: &str| format.eq_ignore_ascii_case("puffin");
        let kind = match file.content {
            Some(1) if file.file_format.is_some_and(is_puffin) => DeleteKind::Vector,
            Some(1) => DeleteKind::Positions,
            Some(2) => DeleteKind::Equality,
            _ => bail!("it has a delete file of an unknown kind"),
        };
        // Mirrors `ScanTaskUtil.contentSizeInBytes`.
        let bytes = if kind == DeleteKind::Vector {
            file.content_size_in_bytes
        } else {
            file.file_size_in_bytes
        };
        let logged = file.referenced_data_file.or(only_path(deleted_paths));
        Ok(DeleteFile {
            kind,
            bytes: unsigned(bytes, "size")?,
            rows: unsigned(file.record_count, "count of rows")?,
            data_file: logged.map(|path| self.locations.of_data_file(path).path.into()),
            key_columns: file.equality_ids.clone().unwrap_or_default(),
        })
    }
}

/// Mirrors `ContentFileUtil.referencedDataFile`.
fn only_path(paths: Metrics<'_>) -> Option<&str> {
    if paths.lower != paths.upper {
        return None;
    }
    str::from_utf8(paths.lower?).ok()
}

fn unsigned(number: Option<i64>, what: &str) -> Result<u64> {
    let number = number.and_then(|number| number.try_into().ok());
    number.with_context(|| format!("it has a file whose {what} is missing or negative"))
}

pub fn partition_ranges(
    listed: &ListedManifest,
    spec: &[StoredField],
) -> Result<Vec<PartitionRange>> {
    let ranges = listed.partitions.iter().zip(spec);
    ranges
        .map(|(range, field)| partition_range(range, field.encoding))
        .collect()
}

fn partition_range(stored: &StoredRange, encoding: Encoding) -> Result<PartitionRange> {
    let bound = |bytes: Option<&[u8]>| -> Result<Value> {
        match bytes {
            Some(bytes) => Ok(encoding.decode(bytes)?.owned()),
            None => Ok(Value::Null),
        }
    };
    Ok(PartitionRange {
        has_null: stored.has_null,
        has_nan: stored.has_nan,
        lower: bound(stored.lower.as_deref())?,
        upper: bound(stored.upper.as_deref())?,
    })
}
