//! Reads a checkpoint and a run of commits, several files at once, and makes a state of them.

use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use rayon::prelude::*;
use serde::Deserialize;

use super::actions::{Actions, Change, Metadata, Sidecar, damaged};
use super::checkpoint::CheckpointFile;
use super::json_statistics::Wanted;
use super::log_files::{Basis, Checkpoint, LogFiles, bytes_of, is_json, log_path};
use super::protocol::Protocol;
use super::schema::Schema;
use super::state::{Files, State};
use crate::input::progress::Progress;
use crate::input::stores::StoreEntry;
use crate::input::tables::folder::TableFolder;
use crate::input::tables::log_reader::TableRequest;
use crate::support::cancel::Cancel;

/// Of all the commits after a checkpoint.
const MAX_COMMIT_BYTES: u64 = 4 << 30;
const MAX_CHECKSUM_BYTES: u64 = 16 << 20;

pub struct Replay<'a> {
    pub folder: &'a TableFolder,
    pub request: &'a TableRequest,
    pub progress: &'a Progress,
    pub cancel: &'a Cancel,
}

/// A version, and the file of its commit.
type ListedCommit<'a> = (i64, &'a StoreEntry);

struct ReadCommit<'a> {
    version: i64,
    entry: &'a StoreEntry,
    actions: Actions,
}

/// A file of a checkpoint, with all of its actions if it is JSON.
struct OpenPart {
    path: String,
    actions: Actions,
    parquet: Option<CheckpointFile>,
}

/// A version before the files of its checkpoint are read, which takes most of the time.
struct Head<'a> {
    parts: Vec<OpenPart>,
    run: Vec<ListedCommit<'a>>,
    commits: Vec<ReadCommit<'a>>,
    /// The statistics that were kept of the commits.
    expected: Wanted,
    protocol: Protocol,
    metadata: Metadata,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Checksum {
    num_files: u64,
    table_size_bytes: u64,
}

impl Replay<'_> {
    /// With no checkpoint, it starts at version 0.
    pub fn state_at(
        &self,
        log: &LogFiles,
        checkpoint: Option<&Checkpoint>,
        version: i64,
    ) -> Result<State> {
        let Head {
            parts,
            run,
            mut commits,
            expected,
            protocol,
            metadata,
        } = self.head_at(log, checkpoint, version)?;
        let schema = Schema::new(&metadata, self.request).with_context(|| self.cannot_plan())?;

        let wanted = Wanted::of(&schema);
        // Holding all statistics until the schema is known would take far more memory than this rare case takes time.
        if wanted != expected {
            commits.clear();
            commits = self.read_commits(&run, &wanted)?;
        }
        let files = self.checkpointed_files(parts, &wanted)?;
        let state = State {
            version,
            version_file: StoreEntry::default(),
            basis: Basis::default(),
            newest: version,
            metadata,
            protocol,
            schema,
            files,
        };
        self.finish(state, log, commits)
    }

    /// As [`Self::state_at`], but it reads none of the checkpoint's files.
    pub fn metadata_at(
        &self,
        log: &LogFiles,
        checkpoint: Option<&Checkpoint>,
        version: i64,
    ) -> Result<Metadata> {
        Ok(self.head_at(log, checkpoint, version)?.metadata)
    }

    fn head_at<'a>(
        &self,
        log: &'a LogFiles,
        checkpoint: Option<&Checkpoint>,
        version: i64,
    ) -> Result<Head<'a>> {
        let first = checkpoint.map_or(0, |checkpoint| checkpoint.version + 1);
        let run = self.run(log, first, version)?;
        let entries = checkpoint.map_or(&[][..], |checkpoint| &checkpoint.parts);
        let parts = self.in_parallel(entries.iter().collect(), |entry| self.open_part(entry))?;

        let heads = || parts.iter().map(|part| &part.actions);
        let (commits, expected) = match newest_metadata(heads()) {
            Some(metadata) => {
                let expected = self.wanted_under(Some(&metadata));
                (self.read_commits(&run, &expected)?, expected)
            }
            None => self.read_first_commits(&run)?,
        };
        let first_name = entries
            .first()
            .or(log.commits.get(&0))
            .map_or("", |entry| &entry.name);
        let lacks = |action| {
            format!(
                "{}: it has no {action}",
                damaged(self.folder, &log_path(self.folder, first_name))
            )
        };
        let all = || heads().chain(commits.iter().map(|commit| &commit.actions));
        let protocol = newest_protocol(all()).with_context(|| lacks("protocol"))?;
        protocol.check().with_context(|| self.cannot_plan())?;
        let metadata = newest_metadata(all()).with_context(|| lacks("metaData"))?;
        if checkpoint.is_some() {
            ensure!(
                heads().any(|head| head.protocol.is_some()),
                lacks("protocol")
            );
            ensure!(
                heads().any(|head| head.metadata.is_some()),
                lacks("metaData")
            );
        }
        Ok(Head {
            parts,
            run,
            commits,
            expected,
            protocol,
            metadata,
        })
    }

    /// `None` if the new commits change which statistics are needed, so that all must be read again.
    pub fn advance(&self, mut state: State, log: &LogFiles, version: i64) -> Result<Option<State>> {
        let run = self.run(log, state.version + 1, version)?;
        let commits = self.read_commits(&run, &Wanted::of(&state.schema))?;
        let all = || commits.iter().map(|commit| &commit.actions);
        state.protocol = newest_protocol(all()).unwrap_or(state.protocol);
        state.protocol.check().with_context(|| self.cannot_plan())?;
        if let Some(metadata) = newest_metadata(all()) {
            let schema =
                Schema::new(&metadata, self.request).with_context(|| self.cannot_plan())?;
            if schema.statistics_paths_and_types() != state.schema.statistics_paths_and_types() {
                return Ok(None);
            }
            state.metadata = metadata;
            state.schema = schema;
        }
        state.version = version;
        self.finish(state, log, commits).map(Some)
    }

    fn cannot_plan(&self) -> String {
        format!("cannot plan the Delta table {}", self.folder.root)
    }

    /// A schema that cannot be read is no error yet, since a later commit may replace it.
    fn wanted_under(&self, metadata: Option<&Metadata>) -> Wanted {
        let schema = metadata.and_then(|metadata| Schema::new(metadata, self.request).ok());
        schema.as_ref().map(Wanted::of).unwrap_or_default()
    }

    fn run<'a>(&self, log: &'a LogFiles, first: i64, last: i64) -> Result<Vec<ListedCommit<'a>>> {
        let run = log.run(self.folder, first, last)?;
        let bytes = bytes_of(run.iter().map(|&(_, entry)| entry));
        ensure!(
            bytes <= MAX_COMMIT_BYTES,
            "the commits of {} from version {first} on are larger than 4 GiB, which is the limit",
            self.folder.root
        );
        Ok(run)
    }

    /// The first commit's schema says which statistics to keep, and those are returned too.
    fn read_first_commits<'a>(
        &self,
        run: &[ListedCommit<'a>],
    ) -> Result<(Vec<ReadCommit<'a>>, Wanted)> {
        let Some((&first, later)) = run.split_first() else {
            return Ok((vec![], Wanted::default()));
        };
        let mut first = self.read_commit(first)?;
        let wanted = self.wanted_under(first.actions.metadata.as_ref());
        pick_statistics(&mut first.actions.changes, &wanted);
        let mut commits = vec![first];
        commits.extend(self.read_commits(later, &wanted)?);
        Ok((commits, wanted))
    }

    /// The text of the statistics is most of a commit, so it goes as soon as each is read.
    fn read_commits<'a>(
        &self,
        run: &[ListedCommit<'a>],
        wanted: &Wanted,
    ) -> Result<Vec<ReadCommit<'a>>> {
        self.in_parallel(run.to_vec(), |listed| {
            let mut commit = self.read_commit(listed)?;
            pick_statistics(&mut commit.actions.changes, wanted);
            Ok(commit)
        })
    }

    fn read_commit<'a>(&self, (version, entry): ListedCommit<'a>) -> Result<ReadCommit<'a>> {
        let path = log_path(self.folder, &entry.name);
        // Every writer logs at least one action, so this commit is not whole.
        ensure!(
            entry.size > 0,
            "{}: it is empty",
            damaged(self.folder, &path)
        );
        let actions = Actions::read(self.folder, &path, entry.size)?;
        self.progress.add(actions.changes.len() as u64);
        Ok(ReadCommit {
            version,
            entry,
            actions,
        })
    }

    fn open_part(&self, entry: &StoreEntry) -> Result<OpenPart> {
        let path = log_path(self.folder, &entry.name);
        if is_json(entry) {
            let actions = Actions::read(self.folder, &path, entry.size)?;
            return Ok(OpenPart {
                path,
                actions,
                parquet: None,
            });
        }
        let file = CheckpointFile::open(self.folder, &path, entry.size)?;
        Ok(OpenPart {
            path,
            actions: file.head()?,
            parquet: Some(file),
        })
    }

    fn open_sidecar(&self, sidecar: &Sidecar) -> Result<CheckpointFile> {
        let name = percent_decode_str(&sidecar.path).decode_utf8_lossy();
        // Sidecars must lie in the table's own folder for them, so any other folder in the path is of an earlier place.
        let name = name.rsplit('/').next().unwrap_or_default();
        let path = log_path(self.folder, &format!("_sidecars/{name}"));
        CheckpointFile::open(self.folder, &path, sidecar.size_in_bytes)
    }

    fn checkpointed_files(&self, mut parts: Vec<OpenPart>, wanted: &Wanted) -> Result<Files> {
        let files = Mutex::new(Files::new(&self.folder.root, parts.is_empty()));
        let apply = |changes: Vec<Change>| {
            self.progress.add(changes.len() as u64);
            files
                .lock()
                .expect("no holder panics")
                .apply_checkpoint(changes)
        };
        let mut sidecars = vec![];
        for part in &mut parts {
            sidecars.append(&mut part.actions.sidecars);
        }
        self.in_parallel(parts, |mut part| {
            if let Some(file) = part.parquet {
                return file.changes(wanted, self.cancel, &apply);
            }
            pick_statistics(&mut part.actions.changes, wanted);
            apply(part.actions.changes).with_context(|| damaged(self.folder, &part.path))
        })?;
        self.in_parallel(sidecars, |sidecar| {
            self.open_sidecar(&sidecar)?
                .changes(wanted, self.cancel, &apply)
        })?;
        Ok(files.into_inner().expect("no holder panics"))
    }

    fn finish(&self, mut state: State, log: &LogFiles, commits: Vec<ReadCommit>) -> Result<State> {
        for commit in commits {
            let applied =
                state
                    .files
                    .apply_commit(commit.version, commit.entry.modified, commit.actions);
            applied.with_context(|| {
                damaged(self.folder, &log_path(self.folder, &commit.entry.name))
            })?;
        }
        state.version_file = log.version_file(state.version).cloned().unwrap_or_default();
        state.basis = log.basis(state.version);
        state.newest = log.newest().unwrap_or(state.version);
        self.hold_against_checksum(&state, log)?;
        Ok(state)
    }

    /// A JSON file that ends early between two lines looks whole. The version's `.crc` file, if it has one, tells.
    fn hold_against_checksum(&self, state: &State, log: &LogFiles) -> Result<()> {
        let Some(entry) = log.checksums.get(&state.version) else {
            return Ok(());
        };
        let path = log_path(self.folder, &entry.name);
        // Delta too does without one that it cannot read.
        let bytes = self
            .folder
            .read(&path, entry.size, MAX_CHECKSUM_BYTES)
            .unwrap_or_default();
        let Ok(checksum) = serde_json::from_slice::<Checksum>(&bytes) else {
            return Ok(());
        };
        let totals = state.files.totals();
        ensure!(
            totals.files == checksum.num_files && totals.bytes == checksum.table_size_bytes,
            "the table's log up to {} is damaged or half written: it gives {} files of {} bytes, and {} counts {} of {}",
            self.folder
                .shown(&log_path(self.folder, &state.version_file.name)),
            totals.files,
            totals.bytes,
            entry.name,
            checksum.num_files,
            checksum.table_size_bytes
        );
        Ok(())
    }

    /// The results are in the order of the items, and so is the error.
    pub fn in_parallel<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        work: impl Fn(T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let work = |item| {
            ensure!(!self.cancel.is_requested(), "reading was cancelled");
            work(item)
        };
        if items.len() < 2 {
            return items.into_iter().map(work).collect();
        }
        let threads = self.folder.store.parallel_reads().min(items.len());
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()?;
        let results: Vec<Result<R>> =
            pool.install(|| items.into_par_iter().with_max_len(1).map(work).collect());
        results.into_iter().collect()
    }
}

fn newest_protocol<'a>(files: impl Iterator<Item = &'a Actions>) -> Option<Protocol> {
    files
        .filter_map(|actions| actions.protocol.as_ref())
        .last()
        .cloned()
}

fn newest_metadata<'a>(files: impl Iterator<Item = &'a Actions>) -> Option<Metadata> {
    files
        .filter_map(|actions| actions.metadata.as_ref())
        .last()
        .cloned()
}

fn pick_statistics(changes: &mut [Change], wanted: &Wanted) {
    let mut adds = vec![];
    for change in changes {
        if let Change::Add(add) = change {
            adds.push(add);
        }
    }
    let texts: Vec<Option<&str>> = adds.iter().map(|add| add.stats.as_deref()).collect();
    let statistics = wanted.read(&texts);
    for (add, statistics) in adds.into_iter().zip(statistics) {
        add.stats = None;
        add.statistics = statistics;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::tables::delta::tests::memory::{add, new_table, request};

    #[test]
    fn no_commit_that_waits_to_be_applied_holds_the_text_of_its_statistics() {
        let table = new_table();
        table.commit(1, &[add("b")]);
        let replay = Replay {
            folder: &table.folder(),
            request: &request(&[]),
            progress: &Progress::default(),
            cancel: &Cancel::default(),
        };
        let log = LogFiles::list(replay.folder, 0).unwrap();
        let run = replay.run(&log, 0, 1).unwrap();
        let (commits, _) = replay.read_first_commits(&run).unwrap();
        let mut changes = commits.iter().map(|commit| &commit.actions.changes[..]);
        assert_eq!(commits.len(), 2);
        assert!(changes.all(|changes| {
            matches!(changes, [Change::Add(add)] if add.stats.is_none() && add.statistics.rows == Some(10))
        }));
    }
}
