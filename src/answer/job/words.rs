//! A scan's figures as the reports and the explorer word them.

use super::scan::Scan;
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

/// The slowest task's time over the median one's.
pub fn skew(scan: &Scan) -> String {
    format!("{:.1}×", scan.attempts.times.skew)
}

/// `parquet · query 13 · stage 37`.
pub fn origin(scan: &Scan) -> String {
    let mut parts = vec![scan.format.clone()];
    parts.extend(scan.query.map(|id| format!("query {id}")));
    parts.push(match scan.stages[..] {
        [first, _, ..] => format!("stage {first} and {} more", scan.stages.len() - 1),
        _ => format!("stage {}", scan.stages[0]),
    });
    parts.extend(scan.files.map(|files| files.to_string()));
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
    if attempts.failed > 0 {
        parts.push(counted(attempts.failed as u64, "failed attempt"));
    }
    parts.join(" · ")
}
