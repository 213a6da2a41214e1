//! Makes a [`Scan`] of each RDD that read files.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::attempts::{Attempt, AttemptOutcome, Attempts};
use super::logged_filter::LoggedFilter;
use super::names::shown_path;
use super::paths::LoggedPaths;
use super::preparation::{PreparationKind, PreparingReads};
use super::pruning::Pruning;
use super::scan::Scan;
use super::task_time::Reading;
use super::ties::{Tie, ties_in};
use crate::input::event_log::{EventLog, FileScan, ScanNode, StageKind, Task};
use crate::input::tables::{LoggedAs, format_of, formats};
use crate::spark::files::{FileTotals, TableKind};
use crate::spark::settings::{Reader, SparkVersion};

/// The classes of `FileIndex` that list folders.
const FOLDER_INDEXES: [&str; 3] = [
    "InMemoryFileIndex",
    "CatalogFileIndex",
    "MetadataLogFileIndex",
];

/// How the names of scan nodes start, in the engines that replace Spark's own scan.
const ENGINES: [(&str, &str); 4] = [
    ("Photon", "Photon"),
    ("Gpu", "RAPIDS"),
    ("Comet", "Comet"),
    ("BatchScan", "DataSource V2"),
];

pub struct Reads {
    /// The slowest first.
    pub scans: Vec<Scan>,
    pub preparing: PreparingReads,
    /// One for each of the log's stages.
    pub readings: Vec<Reading>,
}

/// `is_writing` has an entry for each stage.
pub fn reads_of(log: &EventLog, is_writing: &[bool]) -> Reads {
    let mut scans = vec![];
    let mut preparing = PreparingReads::new();
    let mut readings = vec![Reading::default(); log.stages.len()];
    for tie in ties_in(log) {
        let node = tie.node.map(|key| &log.nodes[&key]);
        let mut scan = scan_of_rdd(log, &tie, &mut readings);
        scan.also_writes = tie.runs.iter().any(|run| is_writing[run.index]);
        if let Some(node) = node {
            add_node(&mut scan, node);
        }
        if let Some(kind) = preparation_kind(&tie, node) {
            let path = scan.paths.named.first().map(|first| match kind {
                // The log's files lie in a folder of the table's.
                PreparationKind::TableLog => first.rsplitn(3, '/').last().unwrap_or(first).into(),
                _ => scan.title(),
            });
            preparing.extend(tie.runs.iter().map(|run| (run.index, (kind, path.clone()))));
        } else {
            scans.push(scan);
        }
    }
    count_like_scans(&mut scans);
    scans.sort_by_key(|scan| Reverse(scan.attempts.time));
    for (index, scan) in scans.iter_mut().enumerate() {
        scan.number = index + 1;
        if log.lacks_executors {
            scan.cores = None;
            scan.earlier_cores = None;
        }
    }
    Reads {
        scans,
        preparing,
        readings,
    }
}

fn count_like_scans(scans: &mut [Scan]) {
    let mut groups: HashMap<_, Vec<&mut Scan>> = HashMap::new();
    for scan in scans {
        if let (Some(read), true) = (scan.files, scan.ran_whole()) {
            let key = (scan.subject(), scan.paths.title(), read.files, read.bytes);
            groups.entry(key).or_default().push(scan);
        }
    }
    for group in groups.into_values() {
        let count = group.len() as u64;
        for scan in group {
            scan.like_scans = count;
        }
    }
}

fn preparation_kind(tie: &Tie, node: Option<&ScanNode>) -> Option<PreparationKind> {
    let file_scan = node.and_then(|node| node.file_scan.as_ref());
    if file_scan.is_some_and(|scan| owner_of(index_of(scan)) == IndexOwner::TableLog) {
        return Some(PreparationKind::TableLog);
    }
    let mut stages = tie.runs.iter().map(|run| run.stage);
    let is_inference = stages.all(|stage| stage.kind == StageKind::Inference);
    is_inference.then_some(PreparationKind::Inference)
}

fn scan_of_rdd(log: &EventLog, tie: &Tie, readings: &mut [Reading]) -> Scan {
    let run = tie.runs[0];
    let stage = run.stage;
    let input = run.input;
    let scope = &input.scope;
    let mut stages: Vec<u32> = tie.runs.iter().map(|run| run.stage.id).collect();
    stages.dedup();
    let version = SparkVersion::parse(&log.spark_version);
    let (attempts, own_task_time) = attempts_of(log, tie, readings);
    let mut scan = Scan {
        number: 0,
        query: stage.query,
        stages,
        description: stage.description.clone(),
        table: None,
        cut_path: None,
        format: scope.clone(),
        reader: Reader::named(scope)
            .ok_or_else(|| format!("The log does not say which input format {scope} was given.")),
        version: version
            .map_err(|known| format!("The job ran on Spark {}, and {known}.", log.spark_version)),
        paths: LoggedPaths::default(),
        filter: LoggedFilter::None,
        pruning: Pruning::default(),
        conf: log.conf.clone(),
        cores: stage.cores,
        earlier_cores: stage.cores,
        is_local: log.executors.contains_key("driver"),
        started: stage.submitted,
        files: None,
        snapshot: None,
        partitions: input.partitions as usize,
        attempts,
        own_task_time,
        shares_stage: run.others().any(|other| other.is_known_reader),
        like_scans: 1,
        also_writes: false,
        is_one_to_one: tie.runs.iter().all(|run| run.input.is_one_to_one),
        // `take` and `first` leave no sign in the log.
        is_under_limit: false,
        is_bucketed: false,
        needs_catalog: false,
        is_tied_for_certain: tie.is_certain,
    };
    if let Some(path) = &input.path {
        scan.paths = LoggedPaths::of_rdd(path, &log.conf);
    } else {
        take_name(&mut scan, scope);
        let why = "The log has no plan with this scan, as for df.rdd, and so neither its path nor its filter.";
        scan.reader = Err(why.to_owned());
    }
    scan
}

/// From `Scan parquet sales.orders`, `BatchScan lake.events`, `BatchScan csv file:/a` or `Scan HudiRelation(…)`.
fn take_name(scan: &mut Scan, node_name: &str) {
    let mut words = node_name.split_whitespace();
    let kind = words.next().unwrap_or_default();
    let (format, table) = match (words.next(), words.next()) {
        _ if !kind.contains("Scan") => (None, None),
        (Some(table), None) if kind.ends_with("BatchScan") => (None, Some(table)),
        (Some(relation), _) if relation.contains('(') => (relation.split('(').next(), None),
        names => names,
    };
    scan.format = format.map_or_else(|| "unknown".to_owned(), format_name);
    scan.table = table.filter(|name| !name.contains('/')).map(str::to_owned);
    scan.paths.name.clone_from(&scan.table);
}

fn add_node(scan: &mut Scan, node: &ScanNode) {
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
    take_name(scan, &node.name);
    let mut on_partitions = "[]";
    if let Some(file_scan) = &node.file_scan {
        add_file_scan(scan, file_scan, &node.name);
        on_partitions = &file_scan.partition_filters;
    } else if let Some(kind) = node.table
        && let Some(LoggedAs::BatchScan(text)) = format_of(kind).logged_as()
    {
        let described = text.parse(&node.description);
        kind.id().clone_into(&mut scan.format);
        scan.reader = reader_named(kind.id());
        scan.paths = LoggedPaths::of_table(described.table, &scan.conf);
        scan.filter = LoggedFilter::of_batch_scan(&described, text);
        scan.snapshot = described.version;
    } else if scan.format == Scan::HIVE {
        on_partitions = hive_conditions(&node.description);
        scan.filter = LoggedFilter::Catalyst {
            on_partitions: on_partitions.to_owned(),
            on_data: "[]".to_owned(),
            schema: String::new(),
            skips_files: false,
        };
        scan.needs_catalog = true;
        let why = "Hive's own reader read the table, and the log does not say where it lies.";
        scan.reader = Err(why.to_owned());
    } else {
        let why = "The files were read by a data source for which splitscope has no rule.";
        scan.reader = Err(why.to_owned());
    }
    scan.pruning = Pruning::of(node, on_partitions);
}

/// They end the node's line: `Scan hive t [id#1], HiveTableRelation [… Partition Cols: [k#2]], [(k#2 > 5)]`.
fn hive_conditions(line: &str) -> &str {
    let (_, relation) = line.split_once("HiveTableRelation").unwrap_or_default();
    let start = relation.rfind("], [").map(|end| end + "], ".len());
    let list = start.map(|start| &relation[start..]);
    // Spark 2 ends the line with the table's columns, which are no conditions.
    list.filter(|list| list.contains('(')).unwrap_or("[]")
}

fn add_file_scan(scan: &mut Scan, file_scan: &FileScan, node_name: &str) {
    let index = index_of(file_scan);
    let table = match owner_of(index) {
        IndexOwner::Table(kind) => Some(kind),
        IndexOwner::TableLog | IndexOwner::Other => None,
    };
    scan.format = match table {
        Some(kind) => kind.id().to_owned(),
        None => format_name(&file_scan.format),
    };
    let bucketed = file_scan.bucketed.as_deref();
    scan.is_bucketed =
        file_scan.selected_buckets_count.is_some() || bucketed.is_some_and(|text| text != "false");
    let engine = ENGINES
        .iter()
        .find(|(start, _)| node_name.starts_with(start));
    scan.needs_catalog = engine.is_none() && file_scan.selected_buckets_count.is_some();
    scan.reader = match engine {
        Some((_, engine)) => Err(format!(
            "The files were read through {engine}, for which splitscope has no rule."
        )),
        None => reader_of(file_scan, index, &scan.format),
    };
    scan.paths = LoggedPaths::of_location(&file_scan.location);
    if scan.paths.named.is_empty() {
        let (_, start) = file_scan.location.split_once('[').unwrap_or_default();
        // Cut before its `@`, a URL's password would pass for its host.
        let has_host = start.matches('/').count() > 2;
        scan.cut_path = has_host.then(|| shown_path(start, &scan.conf));
    }
    let skips_files = table.is_some() && scan.reader.is_ok();
    scan.filter = LoggedFilter::of_file_scan(file_scan, skips_files);
}

/// The class that chose the files.
fn index_of(file_scan: &FileScan) -> &str {
    let mut parts = file_scan.location.split(['(', '[']);
    parts.next().unwrap_or_default()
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
    let name = name.trim_end_matches("FileFormat").to_lowercase();
    name.trim_start_matches("gpu").to_owned()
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

/// With the time that they spent in the scan itself, if it is known. It adds the scan's time to that of its stages.
fn attempts_of(log: &EventLog, tie: &Tie, readings: &mut [Reading]) -> (Attempts, Option<u64>) {
    let is_timed = tie.node.is_some_and(|key| log.nodes[&key].is_timed);
    let mut own_time = 0_u64;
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
            let share = task.scans.iter().find(|share| Some(share.node) == tie.node);
            let in_stage = &mut readings[run.index];
            if is_timed {
                let own = share.map_or(0, |share| share.time).min(end - start);
                own_time = own_time.saturating_add(own);
                in_stage.timed = in_stage.timed.saturating_add(own);
            } else {
                in_stage.untimed = in_stage.untimed.saturating_add(end - start);
            }
            attempts.push(Attempt {
                partition: partition(task),
                executor: task.executor,
                start,
                end,
                // A task's own count is that of all its scans together.
                rows: tie
                    .node
                    .map_or(task.rows, |_| share.map_or(0, |share| share.rows)),
                bytes: task.bytes,
                costs: task.costs,
                outcome,
            });
        }
    }
    let attempts = Attempts::new(attempts, &log.executors);
    (attempts, is_timed.then_some(own_time))
}
