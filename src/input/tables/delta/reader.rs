//! Chooses what to read of a log: only the new commits if it can, or else a checkpoint and those after it.

use std::cell::OnceCell;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::actions::Metadata;
use super::log_files::{Checkpoint, LogFiles, is_json, log_path};
use super::replay::Replay;
use super::state::State;
use super::travel::{Travel, check_version, may_log_times, version_at};
use super::{retention, vacuum};
use crate::input::progress::Progress;
use crate::input::tables::folder::TableFolder;
use crate::input::tables::log_reader::{LogReader, TableRequest};
use crate::spark::files::table_log::TableSnapshot;
use crate::spark::settings::Settings;
use crate::support::cancel::Cancel;

const MAX_HINT_BYTES: u64 = 16 << 20;
/// How many checkpoints are tried, each after the last proved damaged.
const MAX_TRIES: usize = 3;

pub struct DeltaReader {
    folder: TableFolder,
    request: TableRequest,
    travel: Travel,
    state: Option<State>,
    past: Option<PastVersions>,
}

/// What is kept between the reads of a past job's versions.
struct PastVersions {
    hint: Option<i64>,
    log: LogFiles,
    /// Set once a version has been chosen by its time. It stays empty for a table that logs no times.
    newest_metadata: OnceCell<Option<Metadata>>,
    last_state: Option<State>,
}

/// `_last_checkpoint`, which is written once its checkpoint is whole.
#[derive(Deserialize)]
struct Hint {
    version: i64,
}

impl DeltaReader {
    pub fn new(folder: TableFolder, request: TableRequest) -> Result<Self> {
        Ok(Self {
            travel: Travel::of(&request.settings)?,
            folder,
            request,
            state: None,
            past: None,
        })
    }
}

impl LogReader for DeltaReader {
    fn read(&mut self, progress: &Progress, cancel: &Cancel) -> Result<Option<TableSnapshot>> {
        let replay = Replay {
            folder: &self.folder,
            request: &self.request,
            progress,
            cancel,
        };
        let mut advanced = None;
        let mut unchanged_version = None;
        if let Some(state) = self.state.take() {
            let log = LogFiles::list(&self.folder, state.basis.first)?;
            let newest = log.newest().unwrap_or(state.version);
            // Otherwise a commit has grown or gone, or the table was made anew.
            if log.still_has(&state.basis, state.version) {
                if newest == state.newest {
                    self.state = Some(state);
                    return Ok(None);
                }
                if self.travel == Travel::Newest {
                    // If the commits fail, a checkpoint may do without them. If not, their error comes again.
                    advanced = replay.advance(state, &log, newest).ok().flatten();
                } else {
                    // A later commit can put the chosen version out of reach.
                    unchanged_version = Some(state.version);
                }
            }
        }
        let state = match advanced {
            Some(state) => state,
            None => read_afresh(&replay, self.travel)?,
        };
        if unchanged_version == Some(state.version) {
            self.state = Some(state);
            return Ok(None);
        }
        let snapshot = state.snapshot(&self.folder, self.travel == Travel::Newest)?;
        self.state = Some(state);
        Ok(Some(snapshot))
    }

    fn read_past(&mut self, settings: &Settings, progress: &Progress) -> Result<TableSnapshot> {
        let past = match &mut self.past {
            Some(past) => past,
            None => self.past.insert(PastVersions {
                hint: hinted_version(&self.folder),
                log: LogFiles::list(&self.folder, 0)?,
                newest_metadata: OnceCell::new(),
                last_state: None,
            }),
        };
        let replay = Replay {
            folder: &self.folder,
            request: &self.request,
            progress,
            cancel: &Cancel::default(),
        };
        let version = past.version(&replay, Travel::of(settings)?)?;
        past.state_at(&replay, version)?
            .snapshot(&self.folder, false)
    }
}

impl PastVersions {
    fn version(&self, replay: &Replay, travel: Travel) -> Result<i64> {
        let log = &self.log;
        let newest = newest_in(log, replay.folder)?;
        match travel {
            Travel::Newest => Ok(newest),
            Travel::Version(version) => check_version(log, version, newest).map(|()| version),
            Travel::Time(time) => {
                let metadata = if let Some(known) = self.newest_metadata.get() {
                    known
                } else {
                    let metadata = metadata_for_times(replay, log, self.hint, newest)?;
                    self.newest_metadata.get_or_init(|| metadata)
                };
                version_at(replay.folder, log, metadata.as_ref(), time)
            }
        }
    }

    fn state_at(&mut self, replay: &Replay, version: i64) -> Result<&State> {
        let earlier = self
            .last_state
            .take()
            .filter(|state| state.version <= version);
        let advanced = earlier.and_then(|state| replay.advance(state, &self.log, version).ok()?);
        let state = match advanced {
            Some(state) => state,
            None => read_version(replay, &self.log, self.hint, version)?,
        };
        Ok(self.last_state.insert(state))
    }
}

fn newest_in(log: &LogFiles, folder: &TableFolder) -> Result<i64> {
    let lacking = || format!("{} has no commit", folder.shown(&log_path(folder, "")));
    log.newest().with_context(lacking)
}

fn read_afresh(replay: &Replay, travel: Travel) -> Result<State> {
    let hint = hinted_version(replay.folder);
    let first = match (travel, hint) {
        (Travel::Newest, Some(hint)) => hint,
        (Travel::Version(version), Some(hint)) if hint <= version => hint,
        _ => 0,
    };
    // The hint can be stale, and a listing can miss a file that comes or show one that goes.
    read_listed(replay, travel, hint, first).or_else(|_| read_listed(replay, travel, hint, 0))
}

fn hinted_version(folder: &TableFolder) -> Option<i64> {
    let path = log_path(folder, "_last_checkpoint");
    let entry = folder.file(&path).ok()??;
    let bytes = folder.read(&path, entry.size, MAX_HINT_BYTES).ok()?;
    let hint: Hint = serde_json::from_slice(&bytes).ok()?;
    Some(hint.version.max(0))
}

fn read_listed(replay: &Replay, travel: Travel, hint: Option<i64>, first: i64) -> Result<State> {
    let folder = replay.folder;
    let log = LogFiles::list(folder, first)?;
    let newest = newest_in(&log, folder)?;
    let mut newest_metadata = None;
    let version = match travel {
        Travel::Newest => newest,
        Travel::Version(version) => {
            check_version(&log, version, newest)?;
            version
        }
        Travel::Time(time) => {
            newest_metadata = metadata_for_times(replay, &log, hint, newest)?;
            version_at(folder, &log, newest_metadata.as_ref(), time)?
        }
    };
    let state = read_version(replay, &log, hint, version)?;
    let settings = &replay.request.settings;
    if version == newest || retention::is_of_past_job(settings) {
        return Ok(state);
    }

    let mut newest_state = None;
    if log.is_near_newest(version) {
        newest_state = replay.advance(state.clone(), &log, newest).ok().flatten();
    }
    let newest_metadata = match &newest_state {
        Some(newest_state) => newest_state.metadata.clone(),
        None => newest_metadata.map_or_else(|| read_metadata(replay, &log, hint, newest), Ok)?,
    };
    if retention::is_enforced(settings) {
        retention::check(&state, &newest_metadata)?;
    }
    let newest_state = match newest_state {
        Some(newest_state) => newest_state,
        None if vacuum::finds_every_file(replay, &state)? => return Ok(state),
        None => read_version(replay, &log, hint, newest)?,
    };
    vacuum::check(replay, &state, &newest_state)?;
    Ok(state)
}

/// That of the newest version, if choosing another by its time needs it.
fn metadata_for_times(
    replay: &Replay,
    log: &LogFiles,
    hint: Option<i64>,
    newest: i64,
) -> Result<Option<Metadata>> {
    let is_needed = may_log_times(replay.folder, log, newest);
    is_needed
        .then(|| read_metadata(replay, log, hint, newest))
        .transpose()
}

fn read_metadata(
    replay: &Replay,
    log: &LogFiles,
    hint: Option<i64>,
    version: i64,
) -> Result<Metadata> {
    from_any_start(log, hint, version, |start| {
        replay.metadata_at(log, start, version)
    })
}

fn read_version(replay: &Replay, log: &LogFiles, hint: Option<i64>, version: i64) -> Result<State> {
    from_any_start(log, hint, version, |start| {
        replay.state_at(log, start, version)
    })
}

/// Every start gives the same state, so a damaged checkpoint is an error only where nothing can stand in for it.
fn from_any_start<T>(
    log: &LogFiles,
    hint: Option<i64>,
    version: i64,
    read: impl Fn(Option<&Checkpoint>) -> Result<T>,
) -> Result<T> {
    let checkpoints = log
        .checkpoints
        .iter()
        .rev()
        .filter(|checkpoint| checkpoint.version <= version);
    let mut starts: Vec<Option<&Checkpoint>> = checkpoints.take(MAX_TRIES).map(Some).collect();
    if starts.is_empty() || log.commits.contains_key(&0) {
        starts.push(None);
    }
    // Half of a JSON checkpoint can look whole, so one that the hint has not reached comes last.
    starts.sort_by_key(|start| {
        start.is_some_and(|start| is_json(&start.parts[0]) && Some(start.version) > hint)
    });

    let mut outcome = read(starts[0]);
    for &start in &starts[1..] {
        outcome = outcome.or_else(|first_error| read(start).map_err(|_| first_error));
    }
    outcome
}
