//! Puts a table's snapshot together, and keeps its manifests so that the next commit costs only its new ones.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use anyhow::{Context, Result, ensure};
use index_vec::IndexVec;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::current::{Candidates, Current};
use super::history::History;
use super::locations::Locations;
use super::manifest_list::{ListedManifest, manifests_of};
use super::manifests::{ManifestReader, ReadManifest};
use super::metadata::Snapshot;
use super::model::{DeleteIndex, IcebergDetails};
use super::statistics::WantedColumn;
use super::travel::Travel;
use super::unread;
use crate::input::progress::Progress;
use crate::input::tables::folder::TableFolder;
use crate::input::tables::log_reader::{LogReader, TableRequest};
use crate::spark::files::table_log::{
    DeletedRows, Details, TableFile, TableFileId, TableSnapshot, TableVersion,
};
use crate::spark::settings::Settings;
use crate::support::cancel::Cancel;
use crate::support::text::{counted, grouped};

type Files = IndexVec<TableFileId, TableFile>;

pub fn open(folder: TableFolder, request: TableRequest) -> Result<Box<dyn LogReader>> {
    Ok(Box::new(IcebergReader {
        travel: Travel::of(&request.settings)?,
        folder,
        request,
        last_read: None,
        for_past_reads: None,
        data: KeptManifests::default(),
        deletes: KeptManifests::default(),
    }))
}

struct IcebergReader {
    folder: TableFolder,
    request: TableRequest,
    travel: Travel,
    last_read: Option<Candidates>,
    for_past_reads: Option<Arc<Current>>,
    data: KeptManifests,
    deletes: KeptManifests,
}

impl LogReader for IcebergReader {
    fn move_to(&mut self, log_file: &str) {
        self.request.log_file = Some(log_file.to_owned());
    }

    fn read(&mut self, progress: &Progress, cancel: &Cancel) -> Result<Option<TableSnapshot>> {
        let candidates = self.candidates()?;
        if self.last_read.as_ref() == Some(&candidates) {
            return Ok(None);
        }
        let snapshot = self.snapshot(&candidates.read(&self.folder)?, progress, cancel)?;
        self.last_read = Some(candidates);
        Ok(Some(snapshot))
    }

    fn read_past(&mut self, settings: &Settings, progress: &Progress) -> Result<TableSnapshot> {
        self.travel = Travel::of(settings)?;
        let current = match self.for_past_reads.clone() {
            Some(current) => current,
            None => Arc::new(self.candidates()?.read(&self.folder)?),
        };
        self.for_past_reads = Some(current.clone());
        self.snapshot(&current, progress, &Cancel::default())
    }
}

impl IcebergReader {
    fn candidates(&self) -> Result<Candidates> {
        match &self.request.log_file {
            Some(path) => Candidates::named(&self.folder, path),
            None => Candidates::find(&self.folder),
        }
    }

    fn snapshot(
        &mut self,
        current: &Current,
        progress: &Progress,
        cancel: &Cancel,
    ) -> Result<TableSnapshot> {
        let metadata = &current.metadata;
        let in_file = || format!("cannot read {}", self.folder.shown(&current.path));
        let chosen = self.travel.choose(metadata).with_context(in_file)?;
        let mut details = IcebergDetails {
            columns: metadata.columns(chosen.schema_id).with_context(in_file)?,
            specs: metadata.specs(),
            ..IcebergDetails::default()
        };
        let mut files = Files::new();
        let mut warnings = vec![];
        if let Some(snapshot) = chosen.snapshot {
            files = self.read_files(current, snapshot, &mut details, progress, cancel)?;
            warnings = missing_files(snapshot, &details);
        }
        // A manifest that was kept can name a spec that this metadata lacks.
        details.check(files.len())?;
        note_deleted_rows(&details, &mut files);
        let history = History::of(chosen.snapshot, metadata);
        Ok(TableSnapshot {
            version: TableVersion {
                id: chosen.snapshot.map(|snapshot| snapshot.id),
                committed: chosen.snapshot.map(|snapshot| snapshot.timestamp_ms),
                guess: current.guess.clone(),
            },
            files,
            properties: metadata.properties(),
            history: history.commits,
            dead: history.dead,
            warnings,
            details: Details::new(details),
        })
    }

    /// Also gives `details` its manifests.
    fn read_files(
        &mut self,
        current: &Current,
        snapshot: &Snapshot,
        details: &mut IcebergDetails,
        progress: &Progress,
        cancel: &Cancel,
    ) -> Result<Files> {
        let metadata = &current.metadata;
        let mut named = snapshot
            .manifest_list
            .iter()
            .chain(snapshot.manifests.iter().flatten());
        let first_file = named.next().map_or("", String::as_str);
        let locations = Locations::new(&self.folder, &current.path, &metadata.location, first_file);
        let all_columns = metadata.all_columns();
        let specs = metadata.stored_specs(&all_columns);
        let mut listed = manifests_of(snapshot, &locations)?;
        unread::set_aside(&mut listed, &specs, &self.request, details);
        let listed = listed.into_iter();
        let (deletes, data): (Vec<_>, Vec<_>) = listed.partition(|manifest| manifest.holds_deletes);
        let wanted = |ids: &BTreeSet<i64>| -> Vec<WantedColumn> {
            let columns = ids.iter().filter_map(|id| all_columns.get(id));
            columns.map(WantedColumn::of).collect()
        };
        let snapshots = metadata.snapshots.iter();

        // Which columns are keys shows only in the delete files themselves, so these keep all their statistics.
        let mut reader = ManifestReader {
            locations: &locations,
            specs: &specs,
            columns: &wanted(&all_columns.keys().copied().collect()),
            commit_times: &snapshots.map(|one| (one.id, one.timestamp_ms)).collect(),
            entries: AtomicUsize::default(),
        };
        for read in self.deletes.update(&deletes, &reader, progress, cancel)? {
            details.delete_manifests.push(read.manifest.clone());
        }

        let columns = wanted(&columns_with_statistics(details, &self.request));
        reader.columns = &columns;
        let manifests = self.data.update(&data, &reader, progress, cancel)?;
        let mut files = Files::with_capacity(manifests.iter().map(|read| read.files.len()).sum());
        for read in manifests {
            details.data_manifests.push(read.manifest.clone());
            files.raw.extend_from_slice(&read.files);
        }
        Ok(files)
    }
}

/// A manifest list that ends after any whole block is good Avro, and only the summary's totals show the loss. But some
/// writers get those wrong, and Spark ignores them, so this is no error.
fn missing_files(snapshot: &Snapshot, details: &IcebergDetails) -> Vec<String> {
    let mut warnings = vec![];
    let summary = &snapshot.summary;
    for (noun, total, manifests, unread) in [
        (
            "data file",
            &summary.total_data_files,
            &details.data_manifests,
            &details.unread_data,
        ),
        (
            "delete file",
            &summary.total_delete_files,
            &details.delete_manifests,
            &details.unread_deletes,
        ),
    ] {
        let total: u64 = total
            .as_ref()
            .and_then(|total| total.parse().ok())
            .unwrap_or(0);
        let entries = manifests
            .iter()
            .map(|manifest| manifest.sequence_numbers.len() as u64);
        let found = entries.sum::<u64>() + unread.files;
        if found < total {
            warnings.push(format!(
                "The snapshot's manifests hold {}, and its summary counts {}. Its manifest list may be cut short, \
                 or its writer miscounted. Spark reads only what the manifests hold, and so does this plan.",
                counted(found, noun),
                grouped(total)
            ));
        }
    }
    warnings
}

/// Those that the request can ask about, and the keys of equality deletes.
fn columns_with_statistics(details: &IcebergDetails, request: &TableRequest) -> BTreeSet<i64> {
    let mut ids = BTreeSet::new();
    for column in &details.columns {
        if request.wants_statistics_of(&column.name) {
            ids.insert(column.id);
        }
    }
    for manifest in &details.delete_manifests {
        for file in &manifest.delete_files {
            ids.extend(&file.key_columns);
        }
    }
    ids
}

fn note_deleted_rows(details: &IcebergDetails, files: &mut Files) {
    let manifests = details.delete_manifests.iter();
    let mut index = DeleteIndex::new(details, manifests.flat_map(|manifest| manifest.entries()));
    for (file, entry) in files.iter_mut().zip(details.data_entries()) {
        let deletes = index.for_file(entry, &file.path);
        let rows = file.rows.unwrap_or(u64::MAX);
        file.deleted = DeletedRows {
            least: deletes.least_rows.min(rows),
            most: deletes.most_rows.min(rows),
        };
    }
}

#[derive(Default)]
struct KeptManifests {
    /// Those whose statistics the manifests hold.
    columns: Vec<WantedColumn>,
    by_path: HashMap<String, ReadManifest>,
}

impl KeptManifests {
    /// Forgets those that are no longer listed, reads the new ones, and gives all in the list's order.
    fn update(
        &mut self,
        listed: &[ListedManifest],
        reader: &ManifestReader,
        progress: &Progress,
        cancel: &Cancel,
    ) -> Result<Vec<&ReadManifest>> {
        let paths: HashSet<&String> = listed.iter().map(|manifest| &manifest.path).collect();
        self.by_path.retain(|path, _| paths.contains(path));
        if !reader
            .columns
            .iter()
            .all(|column| self.columns.contains(column))
        {
            self.by_path.clear();
        }
        self.columns = reader.columns.to_vec();

        let is_new = |manifest: &&ListedManifest| !self.by_path.contains_key(&manifest.path);
        let new: Vec<&ListedManifest> = listed.iter().filter(is_new).collect();
        let read_one = |manifest: &&ListedManifest| {
            ensure!(!cancel.is_requested(), "reading the table was cancelled");
            let read = reader.read(manifest)?;
            progress.add(read.files.len() as u64);
            Ok((manifest.path.clone(), read))
        };
        let threads = reader.locations.folder.store.parallel_reads();
        let pool = ThreadPoolBuilder::new().num_threads(threads.min(new.len()).max(1));
        let read: Result<Vec<_>> = pool
            .build()?
            .install(|| new.par_iter().map(read_one).collect());
        self.by_path.extend(read?);
        Ok(listed
            .iter()
            .map(|manifest| &self.by_path[&manifest.path])
            .collect())
    }
}
