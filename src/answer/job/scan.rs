//! One scan of files, as the event log tells it.

use std::sync::Arc;

use super::attempts::Attempts;
use super::logged_filter::LoggedFilter;
use super::names::{short_name, split_at_keys};
use super::paths::LoggedPaths;
use super::pruning::{JoinPruning, Pruning};
use super::task_time::part_of;
use crate::input::event_log::LoggedConf;
use crate::spark::files::FileTotals;
use crate::spark::settings::{Reader, SparkVersion};

#[expect(
    clippy::struct_excessive_bools,
    reason = "each is a separate fact about a scan"
)]
pub struct Scan {
    /// Its place among the job's scans, from 1.
    pub number: usize,
    /// The id of its SQL query, as Spark's UI shows it.
    pub query: Option<i64>,
    pub stages: Vec<u32>,
    /// That of its job.
    pub description: Option<Arc<str>>,
    /// As the plan names it, such as `spark_catalog.sales.orders`.
    pub table: Option<String>,
    /// The start of a path that the log has cut short.
    pub(super) cut_path: Option<String>,
    /// `parquet`, `delta`, `hive` or `textFile`.
    pub format: String,
    /// The error is a sentence that says why splitscope has no rule for this scan.
    pub reader: Result<Reader, String>,
    /// Likewise.
    pub version: Result<SparkVersion, String>,
    pub paths: LoggedPaths,
    pub filter: LoggedFilter,
    pub pruning: Pruning,
    pub conf: Arc<LoggedConf>,
    /// Those alive when it was planned. `None` where the log has lost executors.
    pub cores: Option<u32>,
    /// Those alive when its query started, a moment before.
    pub earlier_cores: Option<u32>,
    /// Whether the driver ran the tasks itself.
    pub is_local: bool,
    /// Milliseconds since 1970.
    pub started: i64,
    /// What it read after pruning. The log has this only for a DataFrame.
    pub files: Option<FileTotals>,
    /// The version of a table, where the plan has it.
    pub snapshot: Option<i64>,
    /// How many Spark made, whether or not each had a task of its own.
    pub partitions: usize,
    pub attempts: Attempts,
    /// The milliseconds that its tasks spent in the scan itself, where the log has them.
    pub own_task_time: Option<u64>,
    /// How many of the job's scans read to the end the same count and bytes of the same table or folder, with this one.
    pub(super) like_scans: u64,
    /// Whether its tasks also read another scan, as in a join of buckets.
    pub shares_stage: bool,
    /// Whether its tasks also wrote files.
    pub also_writes: bool,
    /// Whether each task read one partition. After `coalesce` they read several.
    pub is_one_to_one: bool,
    pub is_under_limit: bool,
    pub is_bucketed: bool,
    /// Whether only its table's catalog can give the rule: for Hive's reader, and for a scan bucket by bucket.
    pub needs_catalog: bool,
    /// False where the log leaves open which of a query's scans the tasks belong to.
    pub is_tied_for_certain: bool,
}

impl Scan {
    /// A sentence for a scan without [`Self::cores`].
    pub const UNKNOWN_CORES: &str =
        "The cores are unknown: the log is compacted or has lost events, and can lack executors.";

    /// For a Hive table that is read by its own input format.
    pub const HIVE: &str = "hive";

    /// The table's name, or else where its files lie.
    pub fn title(&self) -> String {
        let paths = &self.paths;
        if let Some(table) = &self.table {
            return short_name(table).to_owned();
        }
        match paths.named.first() {
            Some(first) if paths.named.len() + paths.unnamed > 1 && first != self.root() => {
                self.root().to_owned()
            }
            None if paths.name.is_none() => {
                (self.cut_path.clone()).unwrap_or_else(|| format!("{} files", self.format))
            }
            _ => paths.title(),
        }
    }

    /// The folder above the `key=value` folders of its first path. Empty if it has no path.
    pub(super) fn root(&self) -> &str {
        let first = self.paths.named.first();
        first.map_or("", |first| split_at_keys(first).0)
    }

    /// The table or the folder, whichever part of it the scan read.
    pub(super) fn subject(&self) -> String {
        match (&self.table, self.root()) {
            (Some(_), _) | (None, "") => self.title(),
            (None, root) => root.to_owned(),
        }
    }

    pub fn is_pruned_by_join(&self) -> bool {
        self.pruning.by_join == JoinPruning::Applied
    }

    /// Its own time, where its stages also write. The rest then counts for the write.
    pub(super) fn time_before_write(&self) -> Option<u64> {
        self.own_time().filter(|_| self.also_writes)
    }

    /// Its stages' time, in the proportion that its tasks spent in the scan itself.
    pub fn own_time(&self) -> Option<u64> {
        let attempts = &self.attempts;
        Some(part_of(
            attempts.time,
            self.own_task_time?,
            attempts.task_time,
        ))
    }

    /// Whether every task read its partition to the end.
    pub fn reads_every_row(&self) -> bool {
        !self.is_under_limit && self.filter.keeps_every_row() && self.ran_whole()
    }

    /// Whether a task with no rows had none to read. Spark adds a test for null to each column of a join, and that
    /// hardly ever empties a task.
    pub fn shows_empty_tasks(&self) -> bool {
        !self.is_under_limit && self.filter.drops_only_nulls() && self.ran_whole()
    }

    /// Whether a table's own data source chose the files.
    pub(super) fn is_batch_scan(&self) -> bool {
        matches!(self.filter, LoggedFilter::BatchScan { .. })
    }

    /// Whether a table's statistics can rule out whole files.
    pub(super) fn skips_files(&self) -> bool {
        match self.filter {
            LoggedFilter::Catalyst { skips_files, .. } => skips_files,
            LoggedFilter::BatchScan { .. } => true,
            LoggedFilter::None => false,
        }
    }

    pub fn ran_whole(&self) -> bool {
        self.is_one_to_one && self.attempts.tasks_run() == self.partitions
    }
}
