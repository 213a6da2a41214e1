//! Why a write made small files, and the line that mends it.

use super::hints::{Hint, SMALL_FILE};
use super::writes::Write;
use crate::support::text::{GIB, MIB, counted, grouped, size, string_literal};

/// Each run adds as many, so fewer matter here than in a scan.
const MANY_FILES: u64 = 16;
/// What one task reads by default.
const GOOD_FILE: u64 = 128 * MIB;
/// Above this mean size, one task for each folder would be slow.
const LARGE_FOLDER: u64 = GIB;

/// `None` unless it made many small files.
pub fn write_hint(write: &Write) -> Option<Hint> {
    // Each task that wrote made at least one file.
    let files = write.files.unwrap_or(write.tasks);
    if files < MANY_FILES || write.bytes / files >= SMALL_FILE {
        return None;
    }
    let mean = size(write.bytes / files);
    let made = match write.files {
        Some(_) => format!("{} of {mean}", counted(files, "file")),
        None => format!("at least {} of at most {mean}", counted(files, "file")),
    };
    let cause = cause_of(write, files);
    let text = format!("It made {made}. {}", cause.explanation);
    Some(Hint {
        mend: cause.mend,
        ..Hint::new(cause.name, format!("{made}: {}", cause.summary), text)
    })
}

struct Cause {
    name: &'static str,
    summary: String,
    explanation: String,
    mend: Option<String>,
}

fn cause_of(write: &Write, files: u64) -> Cause {
    let target = &write.target;
    let tasks = counted(write.tasks, "task");
    let folders = write.folders.unwrap_or(1);
    let buckets = target.buckets.as_ref().map_or(1, |(count, _)| *count);
    let most_without_limit = write.tasks.saturating_mul(folders).saturating_mul(buckets);
    let is_limited = match target.most_rows.filter(|&rows| rows > 0) {
        Some(most) => write.rows / files >= most / 2,
        // A setting can limit the rows too. The plan of a write with no path, as to Hive, hides its buckets.
        None => write.tasks > 0 && files > most_without_limit && target.path.is_some(),
    };
    if is_limited {
        let rows = u128::from(write.rows) * u128::from(GOOD_FILE) / u128::from(write.bytes.max(1));
        let rows = 10_u128.pow(rows.max(1).ilog10());
        return Cause {
            name: "row_limit",
            summary: "maxRecordsPerFile".to_owned(),
            explanation: "maxRecordsPerFile ends each file early. Raise it.".to_owned(),
            mend: Some(format!("df.write.option(\"maxRecordsPerFile\", {rows})")),
        };
    }
    if files < folders.saturating_mul(buckets).saturating_mul(2) {
        let (name, parts, remedy) = match target.buckets {
            Some(_) => ("many_buckets", "bucket", "Use fewer buckets."),
            None => ("fine_keys", "folder", "Partition by a coarser column."),
        };
        return Cause {
            name,
            summary: format!("too little for each {parts}"),
            explanation: format!(
                "That is about one for each {parts}, so no repartition helps. {remedy}"
            ),
            mend: None,
        };
    }
    if let Some((count, columns)) = &target.buckets {
        return Cause {
            name: "tasks_times_buckets",
            summary: format!("{tasks} × {}", counted(*count, "bucket")),
            explanation: format!(
                "Each of its {tasks} writes a file for every bucket that it has rows for. Give each bucket to one task."
            ),
            mend: Some(format!(
                "df.repartition({count}, {}).write",
                quoted(columns)
            )),
        };
    }
    if folders > 1 {
        return Cause {
            name: "tasks_times_folders",
            summary: format!("{tasks} × {} folders", grouped(folders)),
            explanation: format!(
                "Each of its {tasks} writes a file into each of the {} folders that it has rows for. \
                 Repartition by the partition columns just before the write.",
                grouped(folders)
            ),
            mend: by_keys(write, folders),
        };
    }
    let wanted = write.bytes.div_ceil(GOOD_FILE).max(1);
    Cause {
        name: "many_tasks",
        summary: "one for each task".to_owned(),
        explanation: format!("Each of its {tasks} writes a file of its own. Write with fewer."),
        // Where the log has no count, a table format may lay the rows out by itself.
        mend: write
            .files
            .map(|_| format!("df.repartition({wanted}).write")),
    }
}

fn by_keys(write: &Write, folders: u64) -> Option<String> {
    let keys = Some(quoted(&write.target.keys)).filter(|keys| !keys.is_empty())?;
    // Adaptive execution divides a large partition after `rebalance`, and not after `repartition`.
    let shuffle = if write.bytes / folders > LARGE_FOLDER {
        format!("hint(\"rebalance\", {keys})")
    } else {
        format!("repartition({keys})")
    };
    Some(format!("df.{shuffle}.write.partitionBy({keys})"))
}

fn quoted(columns: &[String]) -> String {
    columns
        .iter()
        .map(|column| string_literal(column))
        .collect::<Vec<_>>()
        .join(", ")
}
