//! A job's figures as the reports and the explorer word them.

use super::scan::Scan;
use super::task_time::part_of;
use crate::support::text::{counted, grouped};

/// `850 ms`, `3.2 s`, `4 min 10 s` or `2 h 5 min`.
pub fn duration(milliseconds: u64) -> String {
    let seconds = milliseconds / 1000;
    match seconds {
        0 => format!("{milliseconds} ms"),
        1..60 => format!("{seconds}.{} s", milliseconds % 1000 / 100),
        60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        _ => format!("{} h {} min", grouped(seconds / 3600), seconds % 3600 / 60),
    }
}

/// `58%`. A part that is there at all is at least `<1%`.
pub fn percent(part: u64, whole: u64) -> String {
    match part_of(100, part, whole) {
        0 if part > 0 => "<1%".to_owned(),
        share => format!("{share}%"),
    }
}

/// `query 13`, `stage 37 and 2 more`.
pub(super) fn ids(query: Option<i64>, stages: &[u32]) -> Vec<String> {
    let mut parts = Vec::from_iter(query.map(|id| format!("query {id}")));
    parts.push(match stages {
        [first, _, ..] => format!("stage {first} and {} more", stages.len() - 1),
        _ => format!("stage {}", stages[0]),
    });
    parts
}

/// The slowest task's time over the median one's.
pub fn skew(scan: &Scan) -> String {
    format!("{:.1}×", scan.attempts.times.skew)
}

/// `parquet · query 13 · stage 37`.
pub fn origin(scan: &Scan) -> String {
    let mut parts = vec![scan.format.clone()];
    parts.extend(ids(scan.query, &scan.stages));
    parts.extend(scan.files.map(|files| files.to_string()));
    let pruning = &scan.pruning;
    parts.extend(pruning.folders.map(|read| match pruning.all_folders {
        Some(all) if all > read => format!("{} of {}", grouped(read), counted(all, "folder")),
        _ => counted(read, "folder"),
    }));
    parts.join(" · ")
}

/// `8 tasks on 2 cores in 1.2 s · 2 empty · time skew 3.1× · 6,000 rows`.
pub fn figures(scan: &Scan) -> String {
    let attempts = &scan.attempts;
    let mut tasks = counted(attempts.tasks_run() as u64, "task");
    if attempts.tasks_run() != scan.partitions {
        tasks = format!(
            "{tasks} for {}",
            counted(scan.partitions as u64, "partition")
        );
    }
    let cores = match scan.cores {
        Some(cores) => counted(u64::from(cores).max(attempts.lanes.len() as u64), "core"),
        None => "unknown cores".to_owned(),
    };
    let mut parts = vec![
        format!("{tasks} on {cores} in {}", duration(attempts.time)),
        format!("{} empty", grouped(attempts.empty as u64)),
        format!("time skew {}", skew(scan)),
        counted(attempts.total_rows, "row"),
    ];
    if let Some(own) = scan.own_task_time {
        let share = percent(own, attempts.task_time);
        let mut in_scan = format!("{share} of it in the scan itself");
        // Such a scan is ranked by this time.
        if let Some(time) = scan.time_before_write() {
            in_scan = format!("{in_scan} ({}), before a write", duration(time));
        }
        parts.insert(1, in_scan);
    }
    if attempts.failed > 0 {
        parts.push(counted(attempts.failed as u64, "failed attempt"));
    }
    parts.join(" · ")
}
