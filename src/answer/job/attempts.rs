//! The tasks of a scan as they ran.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashSet};

use indexmap::IndexMap;

use crate::input::event_log::TaskCosts;
use crate::spark::plan::Stats;

#[derive(Clone, Copy, PartialEq)]
pub enum AttemptOutcome {
    /// The first attempt at its partition that succeeded. Only these count in the figures.
    Done,
    /// It read its partition again, as after the sampling for a sort.
    Repeated,
    /// It failed, or was killed.
    Failed,
}

#[derive(Clone, Copy)]
pub struct Attempt {
    pub partition: u32,
    /// An index into the job's executors.
    pub executor: u32,
    /// In milliseconds on the scan's own clock, which stands still between its stages.
    pub start: u64,
    pub end: u64,
    pub rows: u64,
    pub bytes: u64,
    pub costs: TaskCosts,
    pub outcome: AttemptOutcome,
}

impl Attempt {
    pub fn time(&self) -> u64 {
        self.end - self.start
    }
}

/// The attempts that one core ran. The log names only the executor, so which of its cores is made up.
pub struct Lane {
    pub executor: String,
    /// Indexes into [`Attempts::all`], in order.
    pub attempts: Vec<u32>,
}

#[derive(Default)]
pub struct Attempts {
    /// In the order of their starts.
    pub all: Vec<Attempt>,
    pub lanes: Vec<Lane>,
    /// From the first start to the last end, in milliseconds.
    pub time: u64,
    /// The sum of all their times.
    pub task_time: u64,
    pub failed: usize,
    /// The tasks that got no row.
    pub empty: usize,
    pub total_rows: u64,
    pub total_bytes: u64,
    pub times: Stats,
    pub rows: Stats,
}

impl Attempts {
    /// Every attempt that succeeded comes as [`AttemptOutcome::Done`].
    pub(super) fn new(mut all: Vec<Attempt>, executors: &IndexMap<String, u32>) -> Self {
        all.sort_by_key(|attempt| attempt.start);
        let mut figures = Self::default();
        let mut done = HashSet::new();
        let mut times = vec![];
        let mut rows = vec![];
        for attempt in &mut all {
            figures.time = figures.time.max(attempt.end);
            figures.task_time = figures.task_time.saturating_add(attempt.time());
            if attempt.outcome == AttemptOutcome::Failed {
                figures.failed += 1;
            } else if done.insert(attempt.partition) {
                figures.empty += usize::from(attempt.rows == 0);
                figures.total_rows = figures.total_rows.saturating_add(attempt.rows);
                figures.total_bytes = figures.total_bytes.saturating_add(attempt.bytes);
                times.push(attempt.time());
                rows.push(attempt.rows);
            } else {
                attempt.outcome = AttemptOutcome::Repeated;
            }
        }
        Self {
            lanes: lanes_of(&all, executors),
            all,
            times: Stats::of(&times),
            rows: Stats::of_rows(&rows),
            ..figures
        }
    }

    pub fn tasks_run(&self) -> usize {
        self.times.count
    }

    pub fn done(&self) -> impl Iterator<Item = &Attempt> {
        let all = self.all.iter();
        all.filter(|attempt| attempt.outcome == AttemptOutcome::Done)
    }
}

/// The driver notes a task's end a little after the next one's start, so each attempt goes to the core that is free
/// first, even if that is not yet free.
fn lanes_of(all: &[Attempt], executors: &IndexMap<String, u32>) -> Vec<Lane> {
    let mut by_executor: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    for (index, attempt) in all.iter().enumerate() {
        by_executor
            .entry(attempt.executor)
            .or_default()
            .push(index as u32);
    }
    let mut lanes = vec![];
    for (executor, attempts) in by_executor {
        let known = executors.get_index(executor as usize);
        let cores = known.map_or(1, |(_, &cores)| cores as usize);
        let own = lanes.len()..lanes.len() + cores.min(attempts.len());
        lanes.resize_with(own.end, || Lane {
            executor: known.map(|(name, _)| name.clone()).unwrap_or_default(),
            attempts: vec![],
        });
        let mut free_at: BinaryHeap<_> = own.map(|lane| Reverse((0, lane))).collect();
        for index in attempts {
            let Reverse((end, lane)) = &mut *free_at.peek_mut().expect("an executor has a core");
            *end = all[index as usize].end;
            lanes[*lane].attempts.push(index);
        }
    }
    lanes
}
