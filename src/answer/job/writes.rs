//! The files that a job wrote.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;

use super::names::{short_name, shown_path};
use super::task_time::{Reading, part_of};
use crate::input::event_log::{EventLog, WriteNode, WriteTarget};

#[derive(Default)]
pub struct Write {
    /// Its path has no password, and no scheme for a local file.
    pub target: WriteTarget,
    pub description: Option<Arc<str>>,
    pub query: Option<i64>,
    pub stages: Vec<u32>,
    /// The tasks that wrote something.
    pub tasks: u64,
    /// The log has none for Iceberg, nor for an RDD.
    pub files: Option<u64>,
    /// The `key=value` folders that got a file.
    pub folders: Option<u64>,
    pub bytes: u64,
    pub rows: u64,
    /// That of its stages, in milliseconds.
    pub time: u64,
    /// The same without the share of the scans that have a time of their own.
    pub time_after_scans: u64,
    pub task_time: u64,
}

impl Write {
    pub fn title(&self) -> &str {
        let table = self.target.table.as_deref().map(short_name);
        table.or(self.target.path.as_deref()).unwrap_or("files")
    }
}

/// The places in the log of the stages that wrote.
pub fn writing_stages(log: &EventLog) -> Vec<bool> {
    let last_of_query: HashMap<i64, usize> = (log.stages.iter().enumerate())
        .filter_map(|(index, stage)| Some((stage.query?, index)))
        .collect();
    let mut writes: Vec<_> = log
        .stages
        .iter()
        .map(|stage| stage.totals.bytes_written > 0)
        .collect();
    // Some writers leave their tasks' metrics at 0.
    for (query, node) in &log.writes {
        if let (Some(_), Some(&index)) = (node.files, last_of_query.get(query)) {
            writes[index] = true;
        }
    }
    writes
}

/// The slowest first. The two lists have an entry for each stage.
pub fn writes_of(log: &EventLog, is_writing: &[bool], readings: &[Reading]) -> Vec<Write> {
    let mut writes: IndexMap<Result<i64, u32>, Write> = IndexMap::new();
    for (index, stage) in log.stages.iter().enumerate() {
        if !is_writing[index] {
            continue;
        }
        let write = writes.entry(stage.query.ok_or(stage.id)).or_default();
        write.query = stage.query;
        write.description.clone_from(&stage.description);
        write.stages.push(stage.id);
        write.stages.dedup();
        let totals = stage.totals;
        let scans = part_of(totals.time(), readings[index].timed, totals.task_time);
        write.tasks += totals.writing_tasks;
        write.bytes = write.bytes.saturating_add(totals.bytes_written);
        write.rows = write.rows.saturating_add(totals.rows_written);
        write.time = write.time.saturating_add(totals.time());
        write.time_after_scans = write.time_after_scans.saturating_add(totals.time() - scans);
        write.task_time = write.task_time.saturating_add(totals.task_time);
    }
    let mut writes: Vec<_> = writes.into_values().collect();
    for write in &mut writes {
        if let Some(node) = write.query.and_then(|query| log.writes.get(&query)) {
            add_node(write, node, log);
        }
    }
    writes.sort_by_key(|write| Reverse(write.time));
    writes
}

fn add_node(write: &mut Write, node: &WriteNode, log: &EventLog) {
    let path = node.target.path.as_deref();
    write.target = WriteTarget {
        path: path.map(|path| shown_path(path, &log.conf)),
        ..node.target.clone()
    };
    write.files = node.files;
    write.folders = node.folders.filter(|&folders| folders > 0);
    write.bytes = node.bytes.unwrap_or(write.bytes);
}
