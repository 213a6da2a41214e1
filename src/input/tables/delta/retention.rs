//! Delta's refusal to travel to a version whose files `VACUUM` may have deleted.
//!
//! Mirrors `SnapshotManagement.enforceTimeTravelWithinDeletedFileRetentionDuration`.

use anyhow::{Context, Result, ensure};
use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp};

use super::actions::Metadata;
use super::state::State;
use crate::spark::settings::{Key, SetBy, Settings};

const PROPERTY: &str = "delta.deletedFileRetentionDuration";
const DEFAULT_RETENTION: &str = "interval 1 week";

/// A job in an event log read its version at its own time, however long ago that was.
pub fn is_of_past_job(settings: &Settings) -> bool {
    Key::TIME_TRAVEL.into_iter().any(|key| {
        matches!(
            settings.set_by(key),
            Some(SetBy::EventLog | SetBy::Inferred)
        )
    })
}

pub fn is_enforced(settings: &Settings) -> bool {
    settings.release_has(Key::DeltaRetentionCheck)
        && settings.get(Key::DeltaRetentionCheck) != Some(0)
}

/// `state` is of an earlier version than `newest`.
pub fn check(state: &State, newest: &Metadata) -> Result<()> {
    let text = newest.property(PROPERTY).unwrap_or(DEFAULT_RETENTION);
    let retention = duration_of(text)
        .with_context(|| format!("the table's {PROPERTY} is \"{text}\", which is no interval"))?;
    let age = Timestamp::now()
        .as_millisecond()
        .saturating_sub(state.committed());
    ensure!(
        i128::from(age) <= retention.as_millis(),
        "version {} is older than the table's {PROPERTY} ({text}), so Delta 4 refuses to read it. \
         If no VACUUM has deleted its files, give --conf {}=false",
        state.version,
        Key::DeltaRetentionCheck.full_name()
    );
    Ok(())
}

fn duration_of(interval: &str) -> Option<SignedDuration> {
    let interval = interval.to_lowercase();
    let span: Span = interval
        .trim()
        .trim_start_matches("interval")
        .trim()
        .parse()
        .ok()?;
    span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_is_read_as_delta_spells_it() {
        for (text, hours) in [
            ("interval 1 week", 168),
            ("30 DAYS", 720),
            ("INTERVAL 1 days 12 hours", 36),
            ("interval 0 hours", 0),
        ] {
            assert_eq!(
                duration_of(text),
                Some(SignedDuration::from_hours(hours)),
                "{text}"
            );
        }
        assert_eq!(duration_of("interval 1 month"), None);
    }
}
