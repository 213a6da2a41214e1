//! All that a job read, listed and wrote.

use std::sync::Arc;

use super::preparation::{Preparation, PreparationKind, count_folders, preparation_of};
use super::scan::Scan;
use super::scans::{Reads, reads_of};
use super::task_time::TaskTime;
use super::words::{duration, percent};
use super::writes::{Write, writes_of, writing_stages};
use crate::input::event_log::EventLog;
use crate::support::text::counted;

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

impl Job {
    /// `Spark 3.5.1`, `64 cores` and `1 h 5 min`, as far as the log tells.
    pub fn facts(&self) -> Vec<String> {
        let mut facts = vec![format!("Spark {}", self.spark_version)];
        facts.extend(self.cores.map(|cores| counted(cores.into(), "core")));
        facts.extend(self.time.map(duration));
        facts
    }

    /// `Task time 9 h 2 min: reading 58%, listing 9%, writing 21%, other 12%`.
    pub fn shares(&self) -> String {
        let total = self.task_time.total();
        let parts = self.task_time.parts().into_iter();
        let parts = parts.filter(|&(_, time)| time > 0);
        let parts: Vec<_> = parts
            .map(|(name, time)| format!("{name} {}", percent(time, total)))
            .collect();
        if parts.is_empty() {
            return "The log holds no task that has ended.".to_owned();
        }
        format!("Task time {}: {}", duration(total), parts.join(", "))
    }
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
    let reads_table_log =
        |stage| matches!(preparing.get(&stage), Some((PreparationKind::TableLog, _)));
    let last_finish = log.stages.iter().map(|stage| stage.totals.last_finish);
    let ended = last_finish.chain(log.ended).max();
    let span = log.started.zip(ended);
    Job {
        name: log.name.clone(),
        spark_version: log.spark_version.clone(),
        is_finished: log.ended.is_some(),
        time: span.and_then(|(started, ended)| (ended - started).try_into().ok()),
        cores: Some(log.most_cores).filter(|&cores| cores > 0 && !log.lacks_executors),
        task_time: TaskTime::of(log, reads_table_log, &is_writing, &readings),
        scans,
        preparation,
        writes: writes_of(log, &is_writing, &readings),
    }
}
