//! Who wrote the small files of one partition, and in how many writes: from their names, their times and a table's commits.

use std::collections::HashMap;

use super::counts::{adds_files, second_of};
use super::file_names::{Naming, WrittenName};
use crate::spark::files::table_log::Commit;
use crate::spark::files::{EntryId, InputTree};

/// Files whose names do not tell their write are taken for another's after a pause of so many seconds.
const PAUSE_BETWEEN_WRITES: u32 = 300;
/// The newest commits tell who writes now, and how often.
const RECENT_COMMITS: usize = 100;
/// Fewer writes show no rhythm.
const FEWEST_FOR_A_RHYTHM: usize = 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Writer {
    /// Such as `Spark 3.5.1`.
    pub engine: Option<String>,
    /// The name or id of its job.
    pub job: Option<String>,
    /// As the table's log calls it.
    pub operation: Option<String>,
    pub is_streaming: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Writes {
    pub writer: Writer,
    pub count: u64,
    /// Whether each file's name tells its write. Otherwise the count is an estimate.
    pub is_exact: bool,
    /// Whether names or commits tell anything. Times alone cannot tell one write of many files from a copy of many.
    pub has_evidence: bool,
    /// The usual time from one write to the next, in seconds.
    pub interval: Option<u32>,
    /// How many of the files a task began after it had filled another.
    pub continuations: u64,
}

struct WrittenFile<'a> {
    name: Option<WrittenName<'a>>,
    time: u32,
}

/// What the files of one write, or of several close in time, have in common.
#[derive(PartialEq, Eq, Hash)]
enum Batch<'a> {
    WriteId(&'a str),
    StartingAt(u32),
}

impl Writes {
    /// `files` is not empty.
    pub fn of(tree: &InputTree, files: &[EntryId]) -> Self {
        let listing = &tree.listing;
        let written = |&id: &EntryId| WrittenFile {
            name: WrittenName::parse(listing.name(id)),
            time: listing.metadata(id).arrived,
        };
        let mut files: Vec<WrittenFile> = files.iter().map(written).collect();
        files.sort_by_key(|file| file.time);
        let names = || files.iter().filter_map(|file| file.name);
        let naming = names().next_back().map(|name| name.naming);
        let has_names = names().count() > files.len() / 2;

        let history = tree.table.iter().flat_map(|table| &table.snapshot.history);
        let commits: Vec<&Commit> = history.filter(|commit| adds_files(commit)).collect();
        let recent = &commits[commits.len().saturating_sub(RECENT_COMMITS)..];
        let is_stream_output = listing.info.commit_log.is_some();
        let has_log = tree.table.is_some() || is_stream_output;

        let starts = starts_of_writes(&files, has_log);
        let count = within_commits(starts.len(), files.len(), &commits, tree.data.files);
        let commit_times = recent.iter().map(|commit| second_of(commit)).collect();
        let writer = usual_writer(recent).unwrap_or_else(|| Writer {
            engine: naming
                .filter(|_| has_names)
                .and_then(Naming::engine)
                .map(str::to_owned),
            is_streaming: is_stream_output,
            ..Writer::default()
        });
        Self {
            writer,
            count,
            is_exact: !has_log && files.iter().all(|file| write_id(file, has_log).is_some()),
            has_evidence: has_names || !commits.is_empty(),
            interval: usual_interval(commit_times).or_else(|| usual_interval(starts)),
            continuations: names().filter(|name| name.is_continuation).count() as u64,
        }
    }
}

/// Delta and Spark's streaming sink put a new UUID in each name, where a plain write has one for all.
fn write_id<'a>(file: &WrittenFile<'a>, has_log: bool) -> Option<&'a str> {
    let name = file.name?;
    name.write
        .filter(|_| !has_log || name.naming != Naming::Spark)
}

/// The time of each write, given the files by time. A task starts one file in a partition, so a batch holds as many
/// writes as its busiest task has files.
fn starts_of_writes(files: &[WrittenFile], has_log: bool) -> Vec<u32> {
    let mut files_of_task: HashMap<(Batch, &str), usize> = HashMap::new();
    let mut writes_of_batch: HashMap<Batch, usize> = HashMap::new();
    let mut starts = vec![];
    let mut run_start = 0;
    let mut previous_time = 0;
    for file in files {
        if file.time - previous_time > PAUSE_BETWEEN_WRITES {
            run_start = file.time;
        }
        previous_time = file.time;
        let Some(name) = file.name else {
            // Only its second tells such a file's write.
            if starts.last() != Some(&file.time) {
                starts.push(file.time);
            }
            continue;
        };
        if name.is_continuation {
            continue;
        }
        let batch = || write_id(file, has_log).map_or(Batch::StartingAt(run_start), Batch::WriteId);
        let of_task = files_of_task.entry((batch(), name.task)).or_default();
        *of_task += 1;
        let writes = writes_of_batch.entry(batch()).or_default();
        if *of_task > *writes {
            *writes += 1;
            starts.push(file.time);
        }
    }
    starts
}

/// No write gave a partition more files than the largest commit added, and no more writes were made than a whole
/// history holds.
fn within_commits(writes: usize, files: usize, commits: &[&Commit], live_files: u64) -> u64 {
    let mut writes = writes.max(1) as u64;
    let added = || commits.iter().map(|commit| commit.added.files);
    if let Some(largest) = added().max() {
        writes = writes.max((files as u64).div_ceil(largest));
    }
    if added().fold(0, u64::saturating_add) >= live_files {
        writes = writes.min(commits.len() as u64);
    }
    writes
}

/// The one that added the most files.
fn usual_writer(commits: &[&Commit]) -> Option<Writer> {
    let files_by_the_same = |one: &&&Commit| {
        let is_same =
            |other: &&&Commit| other.engine == one.engine && other.operation == one.operation;
        let same = commits.iter().filter(is_same);
        same.fold(0, |sum: u64, commit| sum.saturating_add(commit.added.files))
    };
    let commit = commits.iter().max_by_key(files_by_the_same)?;
    Some(Writer {
        engine: commit.engine.clone(),
        job: commit.job.clone(),
        operation: Some(commit.operation.clone()).filter(|operation| !operation.is_empty()),
        is_streaming: commit.is_streaming,
    })
}

/// The median pause. `None` where that is below a second, as among files that were copied.
fn usual_interval(mut times: Vec<u32>) -> Option<u32> {
    if times.len() < FEWEST_FOR_A_RHYTHM {
        return None;
    }
    times.sort_unstable();
    let mut pauses: Vec<u32> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    pauses.sort_unstable();
    Some(pauses[pauses.len() / 2]).filter(|&seconds| seconds > 0)
}
