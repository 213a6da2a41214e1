//! Whether the files of an earlier version are still there. Spark plans such a version regardless, and its job fails.

use std::collections::HashSet;
use std::io::ErrorKind;

use anyhow::{Context, Result, bail};

use super::paths::locate;
use super::replay::Replay;
use super::state::State;

/// `VACUUM` deletes all that was removed before some time, so a few of the files that were removed first will tell.
const MAX_LOOKUPS: usize = 32;
/// Looking for so many files costs less than reading which of them the newest version has removed.
const FEW_ON_A_STORE: u64 = 256;
const FEW_ON_THIS_MACHINE: u64 = 20_000;

/// Whether a version has few files, and all are there. Then it needs no [`check`].
pub fn finds_every_file(replay: &Replay, earlier: &State) -> Result<bool> {
    let few = if replay.folder.store.is_remote() {
        FEW_ON_A_STORE
    } else {
        FEW_ON_THIS_MACHINE
    };
    let has_few = earlier.files.totals().files <= few;
    Ok(has_few && first_missing(replay, earlier.files.live_paths())?.is_none())
}

/// The store is asked, since many writers do not log a `VACUUM`.
pub fn check(replay: &Replay, earlier: &State, newest: &State) -> Result<()> {
    let still_live: HashSet<&str> = newest.files.live_paths().collect();
    let paths = earlier.files.live_paths();
    let mut removed: Vec<&str> = paths.filter(|path| !still_live.contains(path)).collect();
    removed.sort_by_cached_key(|&path| (newest.files.removed_at(path), path));
    let Some(missing) = first_missing(replay, removed.into_iter().take(MAX_LOOKUPS))? else {
        return Ok(());
    };
    // A log that was copied without its data has no live file beside it either.
    if !newest.files.logs_vacuum_after(earlier.version)
        && first_missing(replay, newest.files.live_paths().take(1))?.is_some()
    {
        return Ok(());
    }
    bail!(
        "version {} can no longer be read: a later commit removed its file {missing}, \
         and VACUUM or another clean-up has deleted it. Choose a later version",
        earlier.version
    )
}

/// As errors name it. Files in other stores are never looked for, and one that may not be looked at is not missing.
fn first_missing<'a>(
    replay: &Replay,
    logged_paths: impl Iterator<Item = &'a str>,
) -> Result<Option<String>> {
    let folder = replay.folder;
    let located = logged_paths.map(|path| locate(folder, path));
    let here = located.filter(|file| file.other_store.is_none()).collect();
    let missing = replay.in_parallel(here, |file| {
        let shown = folder.shown(&file.path);
        let is_missing = match folder.store.quick_entry(&file.path) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied => false,
            entry => entry
                .with_context(|| format!("cannot look for {shown}"))?
                .is_none(),
        };
        Ok(is_missing.then_some(shown))
    })?;
    Ok(missing.into_iter().flatten().next())
}
