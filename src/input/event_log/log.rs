//! What is kept of an event log. Moments are milliseconds since 1970, and spans of time are milliseconds.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;

use super::conf::LoggedConf;
use crate::spark::files::TableKind;

#[derive(Default)]
pub struct EventLog {
    pub spark_version: String,
    /// The application's.
    pub name: Option<Arc<str>>,
    pub started: Option<i64>,
    /// `None` if the log stops before the application does.
    pub ended: Option<i64>,
    /// As the application started.
    pub conf: Arc<LoggedConf>,
    /// The cores of each executor that ever ran, by its name.
    pub executors: IndexMap<String, u32>,
    /// The most that were alive at once.
    pub most_cores: u32,
    /// By the id of the metric that counts their rows.
    pub nodes: IndexMap<i64, ScanNode>,
    /// By the id of their query.
    pub writes: HashMap<i64, WriteNode>,
    /// Each attempt at a stage, in the order of their starts.
    pub stages: Vec<Stage>,
    /// Whether a task ran on an executor whose start is not in the log. Every count of cores may then be too low.
    pub lacks_executors: bool,
}

pub struct Query {
    pub id: i64,
    pub started: i64,
    /// The application's settings, with the session's laid over them.
    pub conf: Arc<LoggedConf>,
    /// Those alive at its start, if the log tells.
    pub cores: Option<u32>,
}

/// A scan in a query's plan.
pub struct ScanNode {
    pub query: Arc<Query>,
    /// `Scan parquet `, or `BatchScan lake.events`.
    pub name: String,
    /// Only a scan of Spark's own formats has this.
    pub file_scan: Option<FileScan>,
    /// Its line in the plan. Beside a [`FileScan`], only as far as the end of its columns.
    pub description: String,
    /// The condition that the plan applies to its rows, in Catalyst's text.
    pub filter_above: Option<String>,
    /// The format of the table, where the metrics of a `BatchScan` tell it.
    pub table: Option<TableKind>,
    /// Whether the plan has a limit, which stops tasks before their last row.
    pub is_under_limit: bool,
    /// Whether the driver reports its files when it runs.
    pub counts_files: bool,
    /// Whether its tasks report the time that they spent in it.
    pub is_timed: bool,
    /// What was left to read after pruning.
    pub files: Option<u64>,
    pub bytes: Option<u64>,
    /// The table's partitions that those lie in, if it has any.
    pub folders: Option<u64>,
    /// The files that were left before a join's values pruned them.
    pub files_before_join: Option<u64>,
    /// The cores alive when the driver reported the files, just as it made the partitions.
    pub cores: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct FileScan {
    pub location: String,
    pub format: String,
    pub partition_filters: String,
    pub data_filters: String,
    pub read_schema: String,
    /// Only for a table that is read bucket by bucket.
    pub selected_buckets_count: Option<String>,
    /// `true`, or for a bucketed table that is read like any other, `false (disabled by query planner)`.
    pub bucketed: Option<String>,
}

/// A query's write, with the figures that the driver reported.
#[derive(Default)]
pub struct WriteNode {
    pub target: WriteTarget,
    pub files: Option<u64>,
    pub bytes: Option<u64>,
    /// The `key=value` folders that got a file.
    pub folders: Option<u64>,
}

/// Where a write goes, and how it divides its rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WriteTarget {
    pub path: Option<String>,
    pub table: Option<String>,
    /// The columns of `partitionBy`.
    pub keys: Vec<String>,
    /// The count and the columns of `bucketBy`.
    pub buckets: Option<(u64, Vec<String>)>,
    /// The option `maxRecordsPerFile`.
    pub most_rows: Option<u64>,
}

pub struct Stage {
    pub id: u32,
    pub kind: StageKind,
    pub query: Option<i64>,
    /// That of its job, or else the line of code that started it.
    pub description: Option<Arc<str>>,
    pub submitted: i64,
    /// Those alive when it was submitted, if the log tells.
    pub cores: Option<u32>,
    pub inputs: Vec<StageInput>,
    /// Whether one of its RDDs is cached, so that a task need not have read any file.
    pub uses_cache: bool,
    /// How many tasks it was given.
    pub task_count: u32,
    pub totals: StageTotals,
    /// Every attempt that has ended, in the order of their partitions. They are kept only if it has inputs.
    pub tasks: Vec<Task>,
}

#[derive(PartialEq)]
pub enum StageKind {
    /// It lists so many paths, of which the log names the first.
    Listing {
        paths: u64,
        first: String,
    },
    /// It reads rows or footers to find a schema.
    Inference,
    Other,
}

/// Of all the attempts at a stage's tasks that have ended.
#[derive(Clone, Copy, Default)]
pub struct StageTotals {
    pub first_launch: Option<i64>,
    pub last_finish: i64,
    pub task_time: u64,
    pub bytes_read: u64,
    /// These three count only the attempts that succeeded.
    pub bytes_written: u64,
    pub rows_written: u64,
    pub writing_tasks: u64,
}

impl StageTotals {
    /// From the first launch to the last finish.
    pub fn time(&self) -> u64 {
        let first = self.first_launch.unwrap_or(self.last_finish);
        (self.last_finish - first).max(0) as u64
    }
}

/// An RDD of a stage that reads files, or may.
pub struct StageInput {
    pub rdd: u32,
    /// The plan's node or the RDD reader that made it.
    pub scope: String,
    /// Only for an RDD reader: the path as the job gave it.
    pub path: Option<String>,
    /// False for a class of RDD that splitscope does not know. Only its tasks' bytes can then show that it read files.
    pub is_known_reader: bool,
    pub partitions: u32,
    /// The stage's partitions that read it.
    pub read_by: Range<u32>,
    /// Whether each of those reads one of its partitions, in order. After `coalesce` they do not.
    pub is_one_to_one: bool,
}

pub struct Task {
    pub partition: u32,
    /// An index into [`EventLog::executors`].
    pub executor: u32,
    pub launched: i64,
    pub finished: i64,
    pub succeeded: bool,
    pub bytes: u64,
    pub rows: u64,
    pub costs: TaskCosts,
    /// The scans that gave it a row, or took some of its time.
    pub scans: Box<[ScanShare]>,
}

/// What a task's executor measured.
#[derive(Clone, Copy, Default)]
pub struct TaskCosts {
    pub run_time: Option<u64>,
    pub deserialize_time: u64,
    pub shuffle_write_nanoseconds: u64,
    pub shuffle_bytes: u64,
}

/// What one task got from one scan.
pub struct ScanShare {
    /// A key of [`EventLog::nodes`].
    pub node: i64,
    pub rows: u64,
    pub time: u64,
}
