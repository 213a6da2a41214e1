//! What the names in `_delta_log` say. Mirrors `FileNames` and `SnapshotManagement.getLogSegmentForVersion`.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use crate::input::stores::StoreEntry;
use crate::input::tables::folder::TableFolder;

const LOG_FOLDER: &str = "_delta_log";
const VERSION_DIGITS: usize = 20;
/// So that the next version can always be named.
const MAX_VERSION: i64 = i64::MAX - 1;
/// Each commit is a request, however small it is.
const MAX_NEAR_COMMITS: i64 = 100;

/// The absolute path of a file of the log.
pub fn log_path(folder: &TableFolder, name: &str) -> String {
    folder.path_of(&format!("{LOG_FOLDER}/{name}"))
}

#[derive(Default)]
pub struct LogFiles {
    pub commits: BTreeMap<i64, StoreEntry>,
    /// Those that have all their parts, oldest first.
    pub checkpoints: Vec<Checkpoint>,
    pub checksums: BTreeMap<i64, StoreEntry>,
}

pub struct Checkpoint {
    pub version: i64,
    pub parts: Vec<StoreEntry>,
}

/// The files from which a new reader would take one version. While they stay the same, so does that version.
#[derive(Clone, Default)]
pub struct Basis {
    /// The version of the checkpoint, or 0 if there is none.
    pub first: i64,
    checkpoint: Vec<StoreEntry>,
    commits: Vec<StoreEntry>,
}

pub fn is_json(entry: &StoreEntry) -> bool {
    entry.name.rsplit('.').next() == Some("json")
}

pub fn bytes_of<'a>(files: impl IntoIterator<Item = &'a StoreEntry>) -> u64 {
    let sizes = files.into_iter().map(|file| file.size);
    sizes.fold(0, u64::saturating_add)
}

impl LogFiles {
    /// Those of the version `first` and later.
    pub fn list(folder: &TableFolder, first: i64) -> Result<Self> {
        let mut entries = folder.list(LOG_FOLDER, &format!("{first:020}"))?;
        entries.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        let mut files = Self::default();
        let mut sets: BTreeMap<(i64, usize), Vec<StoreEntry>> = BTreeMap::new();
        for entry in entries {
            let words: Vec<&str> = entry.name.split('.').collect();
            let is_version = words[0].len() == VERSION_DIGITS && !entry.is_folder;
            let (true, Ok(version @ 0..=MAX_VERSION)) = (is_version, words[0].parse()) else {
                continue;
            };
            match words[1..] {
                ["json"] => _ = files.commits.insert(version, entry),
                ["crc"] => _ = files.checksums.insert(version, entry),
                // Delta passes over a checkpoint of no bytes.
                _ if entry.size == 0 => {}
                ["checkpoint", "parquet"] | ["checkpoint", _, "json" | "parquet"] => {
                    let parts = vec![entry];
                    files.checkpoints.push(Checkpoint { version, parts });
                }
                ["checkpoint", part, count, "parquet"] => {
                    if let (Ok(part), Ok(count)) = (part.parse::<usize>(), count.parse()) {
                        let parts = sets.entry((version, count)).or_default();
                        if part == parts.len() + 1 {
                            parts.push(entry);
                        }
                    }
                }
                _ => {}
            }
        }
        for ((version, count), parts) in sets {
            if count > 0 && parts.len() == count {
                files.checkpoints.push(Checkpoint { version, parts });
            }
        }
        files
            .checkpoints
            .sort_by_key(|checkpoint| checkpoint.version);
        Ok(files)
    }

    pub fn newest(&self) -> Option<i64> {
        let checkpoint = self.checkpoints.last().map(|checkpoint| checkpoint.version);
        self.commits.keys().next_back().copied().max(checkpoint)
    }

    /// The oldest version that can still be read. Mirrors `DeltaHistoryManager.getEarliestRecreatableCommit`.
    pub fn oldest(&self) -> Option<i64> {
        if self.commits.contains_key(&0) {
            return Some(0);
        }
        self.checkpoints
            .first()
            .map(|checkpoint| checkpoint.version)
    }

    pub fn basis(&self, version: i64) -> Basis {
        let mut checkpoints = self.checkpoints.iter();
        let checkpoint = checkpoints.rfind(|checkpoint| checkpoint.version <= version);
        let first = checkpoint.map_or(0, |checkpoint| checkpoint.version);
        Basis {
            first,
            checkpoint: checkpoint.map_or(vec![], |checkpoint| checkpoint.parts.clone()),
            commits: self.commits_between(first, version).cloned().collect(),
        }
    }

    /// Whether no file of that version's basis has gone or changed.
    pub fn still_has(&self, basis: &Basis, version: i64) -> bool {
        let mut checkpoints = self.checkpoints.iter();
        let has_checkpoint = basis.checkpoint.is_empty()
            || checkpoints.any(|checkpoint| checkpoint.parts == basis.checkpoint);
        has_checkpoint
            && self
                .commits_between(basis.first, version)
                .eq(&basis.commits)
    }

    /// Whether the commits after a version lead to the newest for less than the newest checkpoint does.
    pub fn is_near_newest(&self, version: i64) -> bool {
        let Some(checkpoint) = self
            .checkpoints
            .last()
            .filter(|last| last.version > version)
        else {
            return true;
        };
        let commits = self.commits_between(version + 1, checkpoint.version);
        checkpoint.version - version <= MAX_NEAR_COMMITS
            && bytes_of(commits) <= bytes_of(&checkpoint.parts)
    }

    fn commits_between(&self, first: i64, last: i64) -> impl Iterator<Item = &StoreEntry> {
        self.commits.range(first..=last).map(|(_, entry)| entry)
    }

    /// The commit of a version, or else its checkpoint.
    pub fn version_file(&self, version: i64) -> Option<&StoreEntry> {
        self.commits.get(&version).or_else(|| {
            let mut checkpoints = self.checkpoints.iter();
            checkpoints
                .find(|checkpoint| checkpoint.version == version)?
                .parts
                .first()
        })
    }

    /// The commits from `first` to `last`, of which none may be missing.
    pub fn run(
        &self,
        folder: &TableFolder,
        first: i64,
        last: i64,
    ) -> Result<Vec<(i64, &StoreEntry)>> {
        let mut run = vec![];
        for version in first..=last {
            let Some(entry) = self.commits.get(&version) else {
                let path = log_path(folder, &format!("{version:020}.json"));
                bail!(
                    "the table's log has a gap at version {version}: {} is missing",
                    folder.shown(&path)
                );
            };
            run.push((version, entry));
        }
        Ok(run)
    }
}
