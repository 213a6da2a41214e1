//! Makes a [`Scan`] of each RDD that read files.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::attempts::{Attempt, AttemptOutcome, Attempts};
use super::logged_filter::LoggedFilter;
use super::paths::LoggedPaths;
use super::scan::{Job, Scan};
use super::ties::{Tie, ties_in};
use crate::input::event_log::{EventLog, FileScan, ScanNode, Task};
use crate::input::tables::{LoggedAs, format_of, formats};
use crate::spark::files::{FileTotals, TableKind};
use crate::spark::settings::{Reader, SparkVersion};

/// The classes of `FileIndex` that list folders.
const FOLDER_INDEXES: [&str; 3] = [
    "InMemoryFileIndex",
    "CatalogFileIndex",
    "MetadataLogFileIndex",
];

pub fn job_of(log: &EventLog) -> Job {
    let mut scans = vec![];
    for tie in ties_in(log) {
        let scan = scan_of_rdd(log, &tie);
        match tie.node {
            Some(key) => scans.extend(with_node(scan, &log.nodes[&key])),
            None => scans.push(scan),
        }
    }
    if log.lacks_executors {
        for scan in &mut scans {
            scan.cores = None;
            scan.earlier_cores = None;
        }
    }
    scans.sort_by_key(|scan| Reverse(scan.attempts.time));
    for (index, scan) in scans.iter_mut().enumerate() {
        scan.number = index + 1;
    }
    Job {
        spark_version: log.spark_version.clone(),
        is_finished: log.is_finished,
        scans,
    }
}

fn scan_of_rdd(log: &EventLog, tie: &Tie) -> Scan {
    let stage = tie.runs[0].stage;
    let input = tie.runs[0].input;
    let scope = &input.scope;
    let mut stages: Vec<u32> = tie.runs.iter().map(|run| run.stage.id).collect();
    stages.dedup();
    let version = SparkVersion::parse(&log.spark_version);
    Scan {
        number: 0,
        query: stage.query,
        stages,
        format: scope.clone(),
        reader: Reader::named(scope)
            .ok_or_else(|| format!("The log does not say which input format {scope} was given.")),
        version: version
            .map_err(|known| format!("The job ran on Spark {}, and {known}.", log.spark_version)),
        paths: LoggedPaths::of_rdd(input.path.as_deref().unwrap_or_default(), &log.conf),
        filter: LoggedFilter::None,
        conf: log.conf.clone(),
        cores: stage.cores,
        earlier_cores: stage.cores,
        is_local: log.executors.contains_key("driver"),
        started: stage.submitted,
        files: None,
        snapshot: None,
        partitions: input.partitions as usize,
        attempts: attempts_of(log, tie),
        is_one_to_one: tie.runs.iter().all(|run| run.input.is_one_to_one),
        // `take` and `first` leave no sign in the log.
        is_under_limit: false,
        is_bucketed: false,
        is_tied_for_certain: tie.is_certain,
    }
}

fn with_node(mut scan: Scan, node: &ScanNode) -> Option<Scan> {
    let query = &node.query;
    scan.query = Some(query.id);
    scan.conf = query.conf.clone();
    scan.cores = node.cores.or(query.cores);
    scan.earlier_cores = query.cores;
    scan.started = query.started;
    scan.is_under_limit = node.is_under_limit;
    if let (Some(files), Some(bytes)) = (node.files, node.bytes) {
        scan.files = Some(FileTotals { files, bytes });
    }
    if let Some(file_scan) = &node.file_scan {
        let index = file_scan.location.split(['(', '[']).next()?;
        let table = match owner_of(index) {
            IndexOwner::Table(kind) => Some(kind),
            IndexOwner::TableLog => return None,
            IndexOwner::Other => None,
        };
        scan.format = match table {
            Some(kind) => kind.id().to_owned(),
            None => format_name(&file_scan.format),
        };
        let bucketed = file_scan.bucketed.as_deref();
        scan.is_bucketed = file_scan.selected_buckets_count.is_some()
            || bucketed.is_some_and(|text| text != "false");
        scan.reader = reader_of(file_scan, index, &scan.format);
        scan.paths = LoggedPaths::of_location(&file_scan.location);
        let skips_files = table.is_some() && scan.reader.is_ok();
        scan.filter = LoggedFilter::of_file_scan(file_scan, skips_files);
    } else if let Some(kind) = node.table
        && let Some(LoggedAs::BatchScan(text)) = format_of(kind).logged_as()
    {
        let described = text.parse(&node.description);
        kind.id().clone_into(&mut scan.format);
        scan.reader = reader_named(kind.id());
        scan.paths = LoggedPaths::of_table(described.table, &scan.conf);
        scan.filter = LoggedFilter::of_batch_scan(&described, text);
        scan.snapshot = described.version;
    } else {
        let (_, location) = node.description.split_once("Location: ")?;
        scan.format = format_name(node.name.split(' ').nth(1).unwrap_or("files"));
        scan.reader = Err(
            "The files were read through DataSource V2, for which splitscope has no rule."
                .to_owned(),
        );
        scan.paths = LoggedPaths::of_location(location);
    }
    Some(scan)
}

/// Whose class of `FileIndex` chose a scan's files.
#[derive(PartialEq)]
enum IndexOwner {
    Table(TableKind),
    /// A format that reads its own log.
    TableLog,
    Other,
}

fn owner_of(index: &str) -> IndexOwner {
    for format in formats() {
        if let Some(LoggedAs::FileScan {
            indexes, log_index, ..
        }) = format.logged_as()
        {
            if indexes.contains(&index) {
                return IndexOwner::Table(format.kind());
            }
            if index == log_index {
                return IndexOwner::TableLog;
            }
        }
    }
    IndexOwner::Other
}

/// A format with no name of its own is logged as its class, such as `…BinaryFileFormat@1f2e`.
fn format_name(logged: &str) -> String {
    let class = logged.split('@').next().unwrap_or_default();
    let name = class.rsplit('.').next().unwrap_or_default();
    if name == "BinaryFileFormat" {
        return "binaryFile".to_owned();
    }
    name.trim_end_matches("FileFormat").to_lowercase()
}

fn reader_of(file_scan: &FileScan, index: &str, format: &str) -> Result<Reader, String> {
    if file_scan.selected_buckets_count.is_some() {
        return Err("The table was read by its buckets, with one task for each.".to_owned());
    }
    if !FOLDER_INDEXES.contains(&index) && owner_of(index) == IndexOwner::Other {
        return Err(format!(
            "The files were chosen by {index}, for which splitscope has no rule."
        ));
    }
    reader_named(format)
}

fn reader_named(format: &str) -> Result<Reader, String> {
    Reader::named(&format!("read.{format}"))
        .ok_or_else(|| format!("splitscope has no rule for the format {format}."))
}

fn attempts_of(log: &EventLog, tie: &Tie) -> Attempts {
    let mut attempts = vec![];
    let mut clock = 0_u64;
    let mut read = HashSet::new();
    for run in &tie.runs {
        let partition = |task: &Task| task.partition - run.input.read_by.start;
        let was_cached = |task: &Task| run.stage.uses_cache && read.contains(&partition(task));
        let tasks: Vec<&Task> = run.tasks().filter(|task| !was_cached(task)).collect();
        let first_launch = tasks.iter().map(|task| task.launched).min().unwrap_or(0);
        let stage_start = clock;
        for task in tasks {
            let start = stage_start.saturating_add(task.launched.abs_diff(first_launch));
            let end = start.saturating_add((task.finished - task.launched).max(0) as u64);
            clock = clock.max(end);
            let outcome = if task.succeeded {
                read.insert(partition(task));
                AttemptOutcome::Done
            } else {
                AttemptOutcome::Failed
            };
            attempts.push(Attempt {
                partition: partition(task),
                executor: task.executor,
                start,
                end,
                rows: rows_of(task, tie.node),
                bytes: task.bytes,
                outcome,
            });
        }
    }
    Attempts::new(attempts, &log.executors)
}

/// A task's own count is that of all its scans together.
fn rows_of(task: &Task, node: Option<i64>) -> u64 {
    let Some(node) = node else { return task.rows };
    let own = task.scans.iter().find(|scan| scan.node == node);
    own.map_or(0, |scan| scan.rows)
}
