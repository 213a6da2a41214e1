//! One scan of files, as the event log tells it.

use super::attempts::Attempts;
use super::logged_filter::LoggedFilter;
use super::paths::LoggedPaths;
use crate::input::event_log::LoggedConf;
use crate::spark::files::FileTotals;
use crate::spark::settings::{Reader, SparkVersion};

pub struct Job {
    /// As the log spells it.
    pub spark_version: String,
    /// Whether the log holds the application's end.
    pub is_finished: bool,
    /// The slowest first.
    pub scans: Vec<Scan>,
}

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
    /// `parquet`, `delta` or `textFile`.
    pub format: String,
    /// The error is a sentence that says why splitscope has no rule for this scan.
    pub reader: Result<Reader, String>,
    /// Likewise.
    pub version: Result<SparkVersion, String>,
    pub paths: LoggedPaths,
    pub filter: LoggedFilter,
    pub conf: LoggedConf,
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
    /// Whether each task read one partition. After `coalesce` they read several.
    pub is_one_to_one: bool,
    pub is_under_limit: bool,
    pub is_bucketed: bool,
    /// False where the log leaves open which of a query's scans the tasks belong to.
    pub is_tied_for_certain: bool,
}

impl Scan {
    /// A sentence for a scan without [`Self::cores`].
    pub const UNKNOWN_CORES: &str =
        "The cores are unknown: the log is compacted or has lost events, and can lack executors.";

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

    pub fn ran_whole(&self) -> bool {
        self.is_one_to_one && self.attempts.tasks_run() == self.partitions
    }
}
