//! What is kept of an event log. Times are milliseconds since 1970.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;

use super::conf::LoggedConf;
use crate::spark::files::TableKind;

#[derive(Default)]
pub struct EventLog {
    pub spark_version: String,
    /// As the application started.
    pub conf: LoggedConf,
    /// The cores of each executor that ever ran, by its name.
    pub executors: IndexMap<String, u32>,
    /// By the id of the metric that counts their rows.
    pub nodes: IndexMap<i64, ScanNode>,
    /// Each attempt at a stage that reads files, in the order of their starts.
    pub stages: Vec<Stage>,
    /// Whether the log holds the application's end.
    pub is_finished: bool,
    /// Whether a task ran on an executor whose start is not in the log. Every count of cores may then be too low.
    pub lacks_executors: bool,
}

pub struct Query {
    pub id: i64,
    pub started: i64,
    /// The application's settings, with the session's laid over them.
    pub conf: LoggedConf,
    /// Those alive at its start, if the log tells.
    pub cores: Option<u32>,
}

/// A scan in a query's plan.
pub struct ScanNode {
    pub query: Arc<Query>,
    /// `Scan parquet `, or `BatchScan lake.events`.
    pub name: String,
    /// Only a scan through the first version of Spark's data source API has this.
    pub file_scan: Option<FileScan>,
    /// The line of a `BatchScan` in the plan.
    pub description: String,
    /// The format of the table, where the metrics of a `BatchScan` tell it.
    pub table: Option<TableKind>,
    /// Whether the plan has a limit, which stops tasks before their last row.
    pub is_under_limit: bool,
    /// What was left to read after pruning.
    pub files: Option<u64>,
    pub bytes: Option<u64>,
    /// The cores alive when the driver reported those two, just as it made the partitions.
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

pub struct Stage {
    pub id: u32,
    pub query: Option<i64>,
    pub submitted: i64,
    /// Those alive when it was submitted, if the log tells.
    pub cores: Option<u32>,
    pub inputs: Vec<StageInput>,
    /// Whether one of its RDDs is cached, so that a task need not have read any file.
    pub uses_cache: bool,
    /// Every attempt that has ended, in the order of their partitions.
    pub tasks: Vec<Task>,
}

/// An RDD of a stage that reads files.
pub struct StageInput {
    pub rdd: u32,
    /// The plan's node or the RDD reader that made it.
    pub scope: String,
    /// Only for an RDD reader: the path as the job gave it.
    pub path: Option<String>,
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
    /// The scans that gave it a row.
    pub scans: Box<[ScanRows]>,
}

pub struct ScanRows {
    /// A key of [`EventLog::nodes`].
    pub node: i64,
    pub rows: u64,
}
