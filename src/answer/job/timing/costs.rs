//! Divides the time of a run's tasks into what each task costs, what each chunk costs, and the work on the data.

use crate::answer::job::attempts::{Attempt, AttemptOutcome};
use crate::support::text::MIB;

/// Opening a file is taken to cost no more than reading this much. It is Spark's own default for `openCostInBytes`,
/// which is meant to err on the high side.
const OPENING_IN_BYTES: f64 = (4 * MIB) as f64;
const NANOSECONDS_IN_MILLISECOND: f64 = 1e6;

/// What the log shows a task to cost beyond its work, in milliseconds.
#[derive(Clone, Copy)]
pub struct Overhead {
    pub each_task: f64,
    /// Paid once by each core, as its executor fetches the job's code and broadcasts.
    pub start_up: f64,
}

impl Overhead {
    /// `attempts` are in the order of their starts.
    pub fn of(attempts: &[&Attempt], cores: usize) -> Self {
        let (first_wave, later) = attempts.split_at(cores.min(attempts.len()));
        let deserializing = |attempts: &[&Attempt]| {
            mean(attempts.iter().map(|one| one.costs.deserialize_time as f64))
        };
        let all = mean(attempts.iter().map(|attempt| overhead_of(attempt)));
        Self {
            each_task: (all - deserializing(attempts) + deserializing(later)).max(0.0),
            start_up: (deserializing(first_wave) - deserializing(later)).max(0.0),
        }
    }
}

/// The time outside the task's own code, and the part of its shuffle write that does not grow with the data.
fn overhead_of(attempt: &Attempt) -> f64 {
    let time = attempt.time() as f64;
    let running = attempt
        .costs
        .run_time
        .map_or(time, |run_time| run_time as f64);
    let shuffling = attempt.costs.shuffle_write_nanoseconds as f64 / NANOSECONDS_IN_MILLISECOND;
    let opening_files = shuffling * most_share_of_opening(attempt.costs.shuffle_bytes as f64, 1.0);
    (time - running + opening_files).clamp(0.0, time)
}

fn most_share_of_opening(bytes: f64, files: f64) -> f64 {
    let opening = OPENING_IN_BYTES * files;
    opening / (opening + bytes).max(1.0)
}

/// What one partition held, and what reading it took.
#[derive(Clone, Copy, Default)]
pub struct PartitionWork {
    /// In milliseconds, without the overhead.
    pub work: f64,
    pub bytes: f64,
    pub chunks: f64,
}

impl PartitionWork {
    /// A partition that was read twice, as for a sort, has the work of both times.
    pub fn add(&mut self, attempt: &Attempt) {
        if attempt.outcome != AttemptOutcome::Failed {
            self.work += attempt.time() as f64 - overhead_of(attempt);
        }
    }
}

/// One way to divide the work that the run does not contradict.
pub struct Division {
    /// By partition: the milliseconds for each of its bytes.
    pub paces: Vec<f64>,
    /// By partition: the milliseconds that went into opening each of its chunks.
    pub openings: Vec<f64>,
    /// For a file that the run did not read.
    pub mean_pace: f64,
    /// What a chunk costs on average, however small it is.
    pub each_chunk: f64,
    /// The part of that which might as well be paid once by each task.
    pub perhaps_each_task: f64,
}

impl Division {
    /// The two extremes: with as much of the work in the data as can be, and with as much in opening as can be.
    pub fn extremes(partitions: &[PartitionWork]) -> [Self; 2] {
        // The partitions with the largest chunks tell best what a byte takes.
        let mut by_chunk_size: Vec<&PartitionWork> = partitions.iter().collect();
        let chunk_size = |one: &PartitionWork| one.bytes / one.chunks.max(1.0);
        by_chunk_size.sort_by(|one, other| chunk_size(other).total_cmp(&chunk_size(one)));
        let largest = sum(by_chunk_size[..partitions.len().div_ceil(4)]
            .iter()
            .copied());
        let slowest_pace = largest.work / largest.bytes.max(1.0);
        let share_of_data = 1.0 - most_share_of_opening(largest.bytes, largest.chunks);
        [slowest_pace, slowest_pace * share_of_data].map(|pace| Self::at(pace, partitions))
    }

    /// The same if a slow opening was chance, such as a pause of the JVM, and not the fault of its files.
    pub fn with_even_openings(&self) -> Self {
        Self {
            paces: self.paces.clone(),
            openings: vec![self.each_chunk; self.openings.len()],
            ..*self
        }
    }

    /// What `pace` leaves unexplained went into opening, as far as opening can explain it.
    fn at(pace: f64, partitions: &[PartitionWork]) -> Self {
        let mut paces = Vec::with_capacity(partitions.len());
        let mut all_opening = 0.0;
        let mut openings = Vec::with_capacity(partitions.len());
        for one in partitions {
            let most = one.work * most_share_of_opening(one.bytes, one.chunks);
            let opening = (one.work - pace * one.bytes).clamp(0.0, most);
            paces.push((one.work - opening) / one.bytes.max(1.0));
            all_opening += opening;
            openings.push(opening / one.chunks.max(1.0));
        }
        let all = sum(partitions.iter());
        Self {
            paces,
            mean_pace: (all.work - all_opening) / all.bytes.max(1.0),
            each_chunk: all_opening / all.chunks.max(1.0),
            perhaps_each_task: mean(openings.iter().copied()),
            openings,
        }
    }
}

/// What the tasks that had nothing to read took for each chunk, or 0 if there were none.
pub fn cost_of_empty_chunk(partitions: &[PartitionWork]) -> f64 {
    let empty = sum(partitions.iter().filter(|one| one.bytes == 0.0));
    empty.work / empty.chunks.max(1.0)
}

pub fn sum<'a>(partitions: impl Iterator<Item = &'a PartitionWork>) -> PartitionWork {
    partitions.fold(PartitionWork::default(), |sum, one| PartitionWork {
        work: sum.work + one.work,
        bytes: sum.bytes + one.bytes,
        chunks: sum.chunks + one.chunks,
    })
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1);
    values.sum::<f64>() / count as f64
}
