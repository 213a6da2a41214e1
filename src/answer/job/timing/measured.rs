//! What a scan's run measured: the work in each chunk, and what its tasks cost beyond that.

use std::collections::HashMap;

use super::costs::{self, Division, Overhead, PartitionWork};
use crate::answer::job::attempts::{Attempt, AttemptOutcome};
use crate::answer::job::scan::Scan;
use crate::answer::stepping::Schedule;
use crate::input::rows::RowIndex;
use crate::spark::files::InputTree;
use crate::spark::plan::{Chunk, Plan};
use crate::spark::settings::Reader;

const MICROSECONDS_IN_MILLISECOND: f64 = 1e3;

/// The plan that the job had, partition for partition.
#[derive(Clone, Copy)]
pub struct JobFiles<'a> {
    pub tree: &'a InputTree,
    pub plan: &'a Plan,
    pub index: Option<&'a RowIndex>,
}

pub struct Timing {
    pub(super) reader: Reader,
    /// The stage as it ran, in milliseconds.
    pub(super) time: u64,
    /// Those that its tasks could run on.
    pub(super) cores: u64,
    /// Those for which Spark made the partitions. With dynamic allocation, more can come later.
    pub(super) planned_cores: Option<i64>,
    pub(super) is_on_a_store: bool,
    /// In milliseconds.
    pub(super) slowest_task: f64,
    pub(super) tasks: f64,
    pub(super) chunks: f64,
    pub(super) overhead: Overhead,
    pub(super) divisions: [Division; 2],
    /// In milliseconds. No further chunk can cost less.
    pub(super) empty_chunk: f64,
    /// The real time over that of the same tasks on cores that never wait.
    pub(super) slowdown: f64,
    /// By absolute path. Empty where it is unknown which task read which file.
    pub(super) files: HashMap<String, ReadFile>,
}

pub(super) struct ReadFile {
    pub size: u64,
    /// In the order of their offsets.
    pub chunks: Vec<ReadChunk>,
}

pub(super) struct ReadChunk {
    pub offset: u64,
    pub end: u64,
    /// See [`bytes_read_by`].
    pub bytes: u64,
    pub partition: usize,
}

impl Timing {
    /// The error is a clause that says why the run allows no estimate.
    pub fn of(
        scan: &Scan,
        reader: Reader,
        planned_cores: Option<i64>,
        job_files: Option<JobFiles>,
    ) -> Result<Self, &'static str> {
        if scan.is_under_limit {
            return Err("a limit stopped its tasks early");
        }
        if !scan.is_one_to_one {
            return Err("its tasks are not its partitions, as after coalesce");
        }
        if scan.shares_stage {
            return Err("its tasks also read another scan");
        }
        if !scan.ran_whole() || scan.partitions == 0 {
            return Err("not all of its partitions were read");
        }
        let mut partitions = vec![PartitionWork::default(); scan.partitions];
        let mut files = HashMap::new();
        match job_files {
            Some(job_files) => files = note_chunks(job_files, &mut partitions),
            None => share_out_totals(scan, &mut partitions)?,
        }
        let attempts = &scan.attempts;
        for attempt in &attempts.all {
            let partition = partitions.get_mut(attempt.partition as usize);
            partition
                .ok_or("its tasks are damaged in the log")?
                .add(attempt);
        }

        let has_ended_well = |attempt: &&Attempt| attempt.outcome != AttemptOutcome::Failed;
        let succeeded: Vec<&Attempt> = attempts.all.iter().filter(has_ended_well).collect();
        let cores = attempts.lanes.len().max(scan.cores.unwrap_or(1) as usize);
        let mut overhead = Overhead::of(&succeeded, cores);
        overhead.each_task *= succeeded.len() as f64 / scan.partitions as f64;
        let times = partitions.iter().map(|one| one.work + overhead.each_task);
        let ideal_time = Stage::of(times, cores as u64, overhead.start_up).time;

        let all = costs::sum(partitions.iter());
        if job_files.is_none() {
            // A slow task may have had more bytes than the others, so only the mean says what a byte takes.
            let mean_work = all.work / scan.partitions as f64;
            for partition in &mut partitions {
                partition.work = mean_work;
            }
        }
        Ok(Self {
            reader,
            time: attempts.time,
            cores: cores as u64,
            planned_cores,
            is_on_a_store: scan.paths.are_remote(),
            slowest_task: attempts.times.max as f64,
            tasks: scan.partitions as f64,
            chunks: all.chunks,
            overhead,
            divisions: Division::extremes(&partitions),
            empty_chunk: costs::cost_of_empty_chunk(&partitions),
            slowdown: attempts.time.max(1) as f64 / ideal_time.max(1.0),
            files,
        })
    }
}

/// Gives each partition its bytes and chunks.
fn note_chunks(job: JobFiles, partitions: &mut [PartitionWork]) -> HashMap<String, ReadFile> {
    let mut files: HashMap<String, ReadFile> = HashMap::new();
    for (partition, totals) in partitions.iter_mut().enumerate() {
        for chunk in job.plan.chunks(partition) {
            let bytes = bytes_read_by(chunk, job.index);
            totals.bytes += bytes as f64;
            totals.chunks += 1.0;
            let path = job.tree.listing.absolute_path(job.plan.file(chunk));
            let file = files.entry(path).or_insert_with(|| ReadFile {
                size: job.plan.inputs.sizes[chunk.input],
                chunks: vec![],
            });
            file.chunks.push(ReadChunk {
                offset: chunk.offset,
                end: chunk.offset + chunk.length,
                bytes,
                partition,
            });
        }
    }
    for file in files.values_mut() {
        file.chunks.sort_by_key(|chunk| chunk.offset);
        // A file that is named twice is read twice, and each new reading must get its work once.
        file.chunks.dedup_by_key(|chunk| chunk.offset);
    }
    files
}

/// Gives each partition an equal share of what the log says was read.
fn share_out_totals(scan: &Scan, partitions: &mut [PartitionWork]) -> Result<(), &'static str> {
    let count = partitions.len() as f64;
    let (files, bytes) = match scan.files {
        Some(read) => (read.files, read.bytes),
        None => (0, scan.attempts.total_bytes),
    };
    if bytes == 0 {
        return Err("the log does not say how much it read");
    }
    for partition in partitions {
        partition.bytes = bytes as f64 / count;
        partition.chunks = (files as f64 / count).max(1.0);
    }
    Ok(())
}

/// A chunk reads whole row groups, so these can be more or fewer bytes than its own.
pub(super) fn bytes_read_by(chunk: Chunk, index: Option<&RowIndex>) -> u64 {
    match index.and_then(|index| index.groups_in(chunk)) {
        Some(groups) => groups.fold(0, |sum, group| sum.saturating_add(group.length)),
        None => chunk.length,
    }
}

/// Tasks laid on cores.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    /// In milliseconds.
    pub time: f64,
    pub busy_share: f64,
}

impl Stage {
    /// `tasks` are their times, in milliseconds.
    pub fn of(tasks: impl ExactSizeIterator<Item = f64>, cores: u64, start_up: f64) -> Self {
        // A damaged log can hold times whose sum would overflow.
        let longest = u64::MAX / tasks.len().max(1) as u64;
        let weight = |time: f64| longest.min((time * MICROSECONDS_IN_MILLISECOND) as u64);
        let weights: Vec<u64> = tasks.map(weight).collect();
        let schedule = Schedule::new(&weights, cores);
        Self {
            time: start_up + schedule.end() as f64 / MICROSECONDS_IN_MILLISECOND,
            busy_share: schedule.busy_share(),
        }
    }
}
