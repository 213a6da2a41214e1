//! All that a job read, listed and wrote.

use std::sync::Arc;

use super::preparation::{Preparation, count_folders, preparation_of};
use super::scan::Scan;
use super::scans::{Reads, reads_of};
use super::task_time::TaskTime;
use super::writes::{Write, writes_of, writing_stages};
use crate::input::event_log::EventLog;

pub struct Job {
    /// The application's.
    pub name: Option<Arc<str>>,
    /// As the log spells it.
    pub spark_version: String,
    /// Whether the log holds the application's end.
    pub is_finished: bool,
    /// From the application's start to its end, or to that of the log's last task, in milliseconds.
    pub time: Option<u64>,
    /// The most that were alive at once, if the log tells.
    pub cores: Option<u32>,
    pub task_time: TaskTime,
    /// The slowest first.
    pub scans: Vec<Scan>,
    /// In the order of their starts.
    pub preparation: Vec<Preparation>,
    /// The slowest first.
    pub writes: Vec<Write>,
}

pub fn job_of(log: &EventLog) -> Job {
    let is_writing = writing_stages(log);
    let Reads {
        mut scans,
        preparing,
        readings,
    } = reads_of(log, &is_writing);
    let mut preparation = preparation_of(log, &preparing);
    count_folders(&mut scans, &mut preparation);
    let last_finish = log.stages.iter().map(|stage| stage.totals.last_finish);
    let ended = last_finish.chain(log.ended).max();
    let span = log.started.zip(ended);
    Job {
        name: log.name.clone(),
        spark_version: log.spark_version.clone(),
        is_finished: log.ended.is_some(),
        time: span.and_then(|(started, ended)| (ended - started).try_into().ok()),
        cores: Some(log.most_cores).filter(|&cores| cores > 0 && !log.lacks_executors),
        task_time: TaskTime::of(log, &preparing, &is_writing, &readings),
        scans,
        preparation,
        writes: writes_of(log, &is_writing, &readings),
    }
}
