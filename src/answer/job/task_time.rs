//! Divides the time of all a job's tasks by what they did.

use crate::input::event_log::{EventLog, StageKind};

/// In milliseconds, summed over tasks.
#[derive(Clone, Copy, Default)]
pub struct TaskTime {
    /// With the passes that infer a schema.
    pub reading: u64,
    /// With the reads of a table's log.
    pub listing: u64,
    pub writing: u64,
    /// Tasks that did both, where the log has no time for the scan alone.
    pub reading_and_writing: u64,
    pub other: u64,
}

/// The task time of the scans in one stage.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// What scans measured themselves.
    pub timed: u64,
    /// The whole time of the tasks of the other scans.
    pub untimed: u64,
}

impl TaskTime {
    /// All three go by a stage's place in the log.
    pub(super) fn of(
        log: &EventLog,
        reads_table_log: impl Fn(usize) -> bool,
        is_writing: &[bool],
        readings: &[Reading],
    ) -> Self {
        let mut sums = Self::default();
        let add = |sum: &mut u64, time: u64| *sum = sum.saturating_add(time);
        for (index, stage) in log.stages.iter().enumerate() {
            let whole = stage.totals.task_time;
            match (&stage.kind, reads_table_log(index)) {
                (StageKind::Listing { .. }, _) | (_, true) => {
                    add(&mut sums.listing, whole);
                }
                (StageKind::Inference, _) => add(&mut sums.reading, whole),
                (StageKind::Other, _) => {
                    let timed = readings[index].timed.min(whole);
                    let untimed = readings[index].untimed.min(whole - timed);
                    let rest = whole - timed - untimed;
                    add(&mut sums.reading, timed);
                    if is_writing[index] {
                        add(&mut sums.reading_and_writing, untimed);
                        add(&mut sums.writing, rest);
                    } else {
                        add(&mut sums.reading, untimed);
                        add(&mut sums.other, rest);
                    }
                }
            }
        }
        sums
    }

    /// By their names for people.
    pub fn parts(&self) -> [(&'static str, u64); 5] {
        [
            ("reading", self.reading),
            ("listing", self.listing),
            ("writing", self.writing),
            ("reading and writing at once", self.reading_and_writing),
            ("other", self.other),
        ]
    }

    pub fn total(&self) -> u64 {
        let times = self.parts().map(|(_, time)| time);
        times.into_iter().fold(0, u64::saturating_add)
    }
}

/// As large a share of `amount` as `part` is of `whole`, rounded, and at most all of it.
pub fn part_of(amount: u64, part: u64, whole: u64) -> u64 {
    let share = u128::from(amount) * u128::from(part.min(whole));
    let whole = u128::from(whole.max(1));
    ((share + whole / 2) / whole) as u64
}
