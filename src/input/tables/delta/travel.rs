//! The version that `versionAsOf` or `timestampAsOf` asks for. Mirrors `DeltaTableUtils.resolveTimeTravelVersion`.

use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::Timestamp;

use super::actions::{Actions, Metadata};
use super::log_files::{LogFiles, log_path};
use crate::input::stores::StoreEntry;
use crate::input::tables::folder::TableFolder;
use crate::spark::settings::{Key, Settings};
use crate::spark::sql::{DataType, Value, cast};

#[derive(Clone, Copy, PartialEq)]
pub enum Travel {
    Newest,
    Version(i64),
    /// Milliseconds since 1970.
    Time(i64),
}

impl Travel {
    pub fn of(settings: &Settings) -> Result<Self> {
        match (
            settings.text(Key::VersionAsOf),
            settings.text(Key::TimestampAsOf),
        ) {
            (None, None) => Ok(Self::Newest),
            (Some(_), Some(_)) => bail!("Delta takes versionAsOf or timestampAsOf, and not both"),
            (Some(text), None) => {
                let version = text.parse().ok();
                let version = version.with_context(|| {
                    format!("versionAsOf is \"{text}\", and a Delta version is a whole number")
                })?;
                Ok(Self::Version(version))
            }
            (None, Some(text)) => {
                let rules = settings.sql_rules().map_err(|bad| {
                    anyhow!(
                        "{} is \"{}\"; give it {}",
                        bad.key.full_name(),
                        bad.text,
                        bad.expected
                    )
                })?;
                let text_value = Value::String(text.to_owned());
                let Ok(Value::Timestamp(microseconds)) =
                    cast(&text_value, DataType::String, DataType::Timestamp, &rules)
                else {
                    bail!(
                        "timestampAsOf is \"{text}\"; give it a time such as 2026-01-31 18:00:00"
                    );
                };
                Ok(Self::Time(microseconds.div_euclid(1_000)))
            }
        }
    }
}

pub fn check_version(files: &LogFiles, version: i64, newest: i64) -> Result<()> {
    let oldest = files.oldest().unwrap_or(0);
    ensure!(
        (oldest..=newest).contains(&version),
        "the table has no version {version}: its log gives versions {oldest} to {newest}"
    );
    Ok(())
}

/// While a table logs its own times, every commit must hold one. So the newest commit can rule that out by itself.
pub fn may_log_times(folder: &TableFolder, files: &LogFiles, newest: i64) -> bool {
    let commit = files.commits.get(&newest);
    !matches!(commit.map(|entry| own_time(folder, entry)), Some(Ok(None)))
}

fn own_time(folder: &TableFolder, commit: &StoreEntry) -> Result<Option<i64>> {
    let actions = Actions::read(folder, &log_path(folder, &commit.name), commit.size)?;
    Ok(actions.info.in_commit_timestamp)
}

/// The last commit at or before a time. `metadata` is the newest version's, and is needed only if [`may_log_times`].
///
/// Mirrors `DeltaHistoryManager.getActiveCommitAtTime`.
pub fn version_at(
    folder: &TableFolder,
    files: &LogFiles,
    metadata: Option<&Metadata>,
    time: i64,
) -> Result<i64> {
    let mut own_times_from = i64::MAX;
    let mut own_times_since = i64::MAX;
    if let Some(metadata) = metadata.filter(|metadata| metadata.logs_times()) {
        let number = |key| metadata.property(key).and_then(|text| text.parse().ok());
        own_times_from = number("delta.inCommitTimestampEnablementVersion").unwrap_or(0);
        own_times_since = number("delta.inCommitTimestampEnablementTimestamp").unwrap_or(i64::MIN);
    }
    let oldest = files.oldest().unwrap_or(0);
    let uses_own_times = time >= own_times_since || own_times_from <= oldest;

    // A commit's time is that of its file, made to rise, unless it holds its own.
    let mut versions = vec![];
    let mut file_times: Vec<i64> = vec![];
    for (&version, entry) in files.commits.range(oldest..) {
        if (version >= own_times_from) == uses_own_times {
            versions.push(version);
            file_times.push(
                entry
                    .modified
                    .max(file_times.last().map_or(i64::MIN, |last| last + 1)),
            );
        }
    }
    ensure!(
        !versions.is_empty(),
        "the table's log has no commit that timestampAsOf could choose"
    );
    let time_of = |index: usize| {
        if !uses_own_times {
            return Ok(file_times[index]);
        }
        let entry = &files.commits[&versions[index]];
        let path = log_path(folder, &entry.name);
        own_time(folder, entry)?
            .with_context(|| format!("{} has no inCommitTimestamp", folder.shown(&path)))
    };

    let mut found = 0;
    let mut first_later = versions.len();
    while first_later - found > 1 {
        let middle = found.midpoint(first_later);
        if time_of(middle)? <= time {
            found = middle;
        } else {
            first_later = middle;
        }
    }
    let version = versions[found];
    let committed = time_of(found)?;
    let shown = Timestamp::from_millisecond(committed)
        .map_or(committed.to_string(), |time| time.to_string());
    ensure!(
        committed <= time,
        "timestampAsOf is before the oldest version that can be read, which is {version} of {shown}"
    );
    ensure!(
        committed == time || Some(version) != files.newest(),
        "timestampAsOf is after the newest version, which is {version} of {shown}, and Delta refuses that"
    );
    Ok(version)
}
