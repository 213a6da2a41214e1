//! The commits that led to a snapshot, from their summaries.

use std::collections::HashMap;

use super::metadata::{Metadata, Snapshot, Summary};
use crate::spark::files::FileTotals;
use crate::spark::files::table_log::{Commit, DeadFiles};

const MAX_COMMITS: usize = 1000;

pub struct History {
    /// Oldest first.
    pub commits: Vec<Commit>,
    pub dead: Option<DeadFiles>,
}

impl History {
    pub fn of(newest: Option<&Snapshot>, metadata: &Metadata) -> Self {
        let snapshots = metadata.snapshots.iter();
        // Each is taken out as it is met, so a circle of parents ends.
        let mut unmet: HashMap<i64, &Snapshot> = snapshots.map(|one| (one.id, one)).collect();
        let mut commits = vec![];
        let mut dead = FileTotals::default();
        let mut is_dead_known = true;
        let mut next = newest.and_then(|newest| unmet.remove(&newest.id));
        while let Some(snapshot) = next {
            let commit = commit_of(snapshot);
            next = snapshot.parent_id.and_then(|id| unmet.remove(&id));
            // What a commit removed is deleted when the snapshot before it expires.
            if next.is_some() {
                dead.files = dead.files.saturating_add(commit.removed.files);
                dead.bytes = dead.bytes.saturating_add(commit.removed.bytes);
                is_dead_known &= tells_what_was_removed(snapshot);
            }
            commits.push(commit);
        }
        commits.truncate(MAX_COMMITS);
        commits.reverse();
        Self {
            commits,
            dead: is_dead_known.then_some(DeadFiles::exactly(dead)),
        }
    }
}

fn tells_what_was_removed(snapshot: &Snapshot) -> bool {
    let summary = &snapshot.summary;
    if summary.deleted_data_files.is_some() {
        return summary.removed_files_size.is_some();
    }
    summary.total_data_files.is_some() || summary.operation.as_deref() == Some("append")
}

fn commit_of(snapshot: &Snapshot) -> Commit {
    let summary = &snapshot.summary;
    Commit {
        id: snapshot.id,
        time: snapshot.timestamp_ms,
        operation: summary.operation.clone().unwrap_or_default(),
        engine: engine_of(summary),
        job: [
            &summary.app_name,
            &summary.spark_application,
            &summary.flink_job,
        ]
        .into_iter()
        .find_map(Option::clone),
        is_streaming: summary.spark_stream.is_some(),
        added: totals(
            summary.added_data_files.as_deref(),
            summary.added_files_size.as_deref(),
        ),
        removed: totals(
            summary.deleted_data_files.as_deref(),
            summary.removed_files_size.as_deref(),
        ),
    }
}

/// Older releases log no engine, and show it only by the keys that they add.
fn engine_of(summary: &Summary) -> Option<String> {
    let name = match summary.engine_name.as_deref() {
        Some("spark") => "Spark",
        Some("flink") => "Flink",
        Some("trino") => "Trino",
        Some(other) => other,
        None if summary.spark_application.is_some() => "Spark",
        None if summary.flink_job.is_some() => "Flink",
        None if summary.trino_query.is_some() => "Trino",
        None => return None,
    };
    Some(match &summary.engine_version {
        Some(version) => format!("{name} {version}"),
        None => name.to_owned(),
    })
}

/// A summary's bytes include those of delete files, so they count only beside data files.
fn totals(data_files: Option<&str>, bytes: Option<&str>) -> FileTotals {
    let number = |text: Option<&str>| text.and_then(|text| text.parse().ok()).unwrap_or(0);
    match number(data_files) {
        0 => FileTotals::default(),
        files => FileTotals {
            files,
            bytes: number(bytes),
        },
    }
}
