//! The figures in the event that ends a task. A large log is nearly all such events, so none is parsed whole.

use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use memchr::memmem::Finder;

use super::field::Field;
use super::log::{ScanShare, StageTotals, Task, TaskCosts};

static REASON: Field = Field::named("Reason");
static TASK_INFO: Field = Field::named("Task Info");
static TASK_METRICS: Field = Field::named("Task Metrics");
static EXECUTOR: Field = Field::named("Executor ID");
static PARTITION: Field = Field::named("Partition ID");
static INDEX: Field = Field::named("Index");
static LAUNCHED: Field = Field::named("Launch Time");
static FINISHED: Field = Field::named("Finish Time");
static METRIC_ID: Field = Field::named("ID");
static METRIC_UPDATE: Field = Field::named("Update");
static RUN_TIME: Field = Field::named("Executor Run Time");
static DESERIALIZE_TIME: Field = Field::named("Executor Deserialize Time");
static SHUFFLE_WRITE_TIME: Field = Field::named("Shuffle Write Time");
static SHUFFLE_BYTES: Field = Field::named("Shuffle Bytes Written");
static INPUT_METRICS: Field = Field::named("Input Metrics");
static BYTES_READ: Field = Field::named("Bytes Read");
static ROWS_READ: Field = Field::named("Records Read");
static BYTES_WRITTEN: Field = Field::named("Bytes Written");
static ROWS_WRITTEN: Field = Field::named("Records Written");

/// The name of each [`TaskMetric`] holds one of these. Searching for them is quicker than looking up every id.
static METRIC_NAMES: LazyLock<[Finder; 3]> =
    LazyLock::new(|| ["output rows", "scan time", "cumulative time"].map(Finder::new));

/// A figure that tasks report, with the key of its scan.
#[derive(Clone, Copy)]
pub enum TaskMetric {
    Rows(i64),
    Milliseconds(i64),
    Nanoseconds(i64),
}

pub struct TaskEvent<'a> {
    info: &'a [u8],
    /// Empty for some tasks that failed.
    metrics: &'a [u8],
    /// The end of the metrics, from those of the input on.
    input: &'a [u8],
    launched: i64,
    finished: i64,
    succeeded: bool,
    bytes_read: u64,
}

impl<'a> TaskEvent<'a> {
    pub fn of(line: &'a [u8]) -> Result<Self> {
        let info = TASK_INFO.after(line).context("it has no \"Task Info\"")?;
        let metrics = TASK_METRICS.after(line).unwrap_or_default();
        let input = INPUT_METRICS.after(metrics).unwrap_or_default();
        Ok(Self {
            info,
            metrics,
            input,
            launched: LAUNCHED.moment(info)?,
            finished: FINISHED.moment(info)?,
            succeeded: REASON.required::<&str>(line)? == "Success",
            bytes_read: BYTES_READ.count(input)?,
        })
    }

    pub fn executor(&self) -> Result<&'a str> {
        EXECUTOR.required(self.info)
    }

    pub fn add_to(&self, totals: &mut StageTotals) -> Result<()> {
        let first_launch = totals.first_launch.get_or_insert(self.launched);
        *first_launch = self.launched.min(*first_launch);
        totals.last_finish = totals.last_finish.max(self.finished);
        let time = (self.finished - self.launched).max(0) as u64;
        totals.task_time = totals.task_time.saturating_add(time);
        totals.bytes_read = totals.bytes_read.saturating_add(self.bytes_read);
        let written = BYTES_WRITTEN.count(self.input)?;
        if self.succeeded && written > 0 {
            let rows = ROWS_WRITTEN.count(self.input)?;
            totals.bytes_written = totals.bytes_written.saturating_add(written);
            totals.rows_written = totals.rows_written.saturating_add(rows);
            totals.writing_tasks += 1;
        }
        Ok(())
    }

    /// `known` has the scans' metrics by their ids.
    pub fn task(&self, executor: u32, known: &HashMap<i64, TaskMetric>) -> Result<Task> {
        let partition = PARTITION.optional::<i32>(self.info)?;
        let run_time = RUN_TIME.optional::<i64>(self.metrics)?;
        Ok(Task {
            partition: match partition.map(u32::try_from) {
                Some(Ok(partition)) => partition,
                _ => INDEX.required(self.info)?,
            },
            executor,
            launched: self.launched,
            finished: self.finished,
            succeeded: self.succeeded,
            bytes: self.bytes_read,
            rows: ROWS_READ.count(self.input)?,
            costs: TaskCosts {
                run_time: run_time.and_then(|time| time.try_into().ok()),
                deserialize_time: DESERIALIZE_TIME.count(self.metrics)?,
                shuffle_write_nanoseconds: SHUFFLE_WRITE_TIME.count(self.metrics)?,
                shuffle_bytes: SHUFFLE_BYTES.count(self.metrics)?,
            },
            scans: self.scan_shares(known)?.into(),
        })
    }

    /// Other nodes of the plan have metrics of the same names, so a scan's are recognised by their ids.
    fn scan_shares(&self, known: &HashMap<i64, TaskMetric>) -> Result<Vec<ScanShare>> {
        let info = &self.info[..self.info.len().saturating_sub(self.metrics.len())];
        let mut shares: Vec<ScanShare> = vec![];
        for name in &*METRIC_NAMES {
            let mut start = 0;
            for at in name.find_iter(info) {
                let before = &info[start..at];
                start = at;
                let Some(opening) = memchr::memrchr(b'{', before) else {
                    continue;
                };
                let id = METRIC_ID.optional(&before[opening..])?;
                let Some(&metric) = id.and_then(|id| known.get(&id)) else {
                    continue;
                };
                let update = METRIC_UPDATE.required::<&str>(&info[at..])?;
                let value: i64 = update.parse().ok().context("a scan's metric is damaged")?;
                // A time that was never measured is -1.
                add_share(&mut shares, metric, value.max(0) as u64);
            }
        }
        Ok(shares)
    }
}

fn add_share(shares: &mut Vec<ScanShare>, metric: TaskMetric, value: u64) {
    let (node, rows, time) = match metric {
        TaskMetric::Rows(node) => (node, value, 0),
        TaskMetric::Milliseconds(node) => (node, 0, value),
        TaskMetric::Nanoseconds(node) => (node, 0, value / 1_000_000),
    };
    match shares.iter_mut().find(|share| share.node == node) {
        Some(share) => {
            share.rows = share.rows.max(rows);
            share.time = share.time.max(time);
        }
        None => shares.push(ScanShare { node, rows, time }),
    }
}
