//! Tasks laid on cores as Spark starts them: in order, each on the first core that is free.
//!
//! A task's weight, such as its bytes, stands in for its time. Spark's wait for a core near the data is left out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The work of one core, which has no gaps.
pub struct Lane<'a> {
    /// In the order in which they run.
    pub tasks: &'a [u32],
    pub end: u64,
}

/// The order of the fields is the order in which cores get tasks.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    free_at: u64,
    /// Spreads tasks of no weight over the cores that are free at the same time.
    tasks_run: u32,
    core: u32,
}

pub struct Schedule {
    pub cores: u64,
    /// The tasks of each core that has any, end to end.
    tasks: Vec<u32>,
    /// Where each core's tasks start, with one more entry for the end.
    starts: Vec<u32>,
    ends: Vec<u64>,
    rising_ends: Vec<u64>,
    last_core: usize,
    total: u64,
}

impl Schedule {
    pub fn new(weights: &[u64], cores: u64) -> Self {
        let cores = cores.max(1);
        let used = cores.min(weights.len() as u64) as usize;
        let first_turn = |core| Turn {
            free_at: 0,
            tasks_run: 0,
            core,
        };
        let mut turns: BinaryHeap<_> = (0..used as u32).map(first_turn).map(Reverse).collect();
        let mut core_of_task = Vec::with_capacity(weights.len());
        for &weight in weights {
            let Reverse(turn) = &mut *turns.peek_mut().expect("a task has a core");
            core_of_task.push(turn.core);
            turn.free_at += weight;
            turn.tasks_run += 1;
        }

        let mut ends = vec![0; used];
        let mut starts = vec![0; used + 1];
        for Reverse(turn) in turns {
            ends[turn.core as usize] = turn.free_at;
            starts[turn.core as usize + 1] = turn.tasks_run;
        }
        for core in 0..used {
            starts[core + 1] += starts[core];
        }
        let mut rising_ends = ends.clone();
        rising_ends.sort_unstable();
        Self {
            cores,
            tasks: group_by_core(&core_of_task, &starts),
            starts,
            last_core: (0..used).max_by_key(|&core| ends[core]).unwrap_or(0),
            total: weights.iter().sum(),
            ends,
            rising_ends,
        }
    }

    pub fn task_count(&self) -> usize {
        self.tasks.len()
    }

    /// The cores that get a task. They come first.
    pub fn cores_used(&self) -> usize {
        self.ends.len()
    }

    pub fn lane(&self, core: usize) -> Lane<'_> {
        if core >= self.cores_used() {
            return Lane { tasks: &[], end: 0 };
        }
        Lane {
            tasks: &self.tasks[self.starts[core] as usize..self.starts[core + 1] as usize],
            end: self.ends[core],
        }
    }

    /// The core that ends last.
    pub fn last_core(&self) -> usize {
        self.last_core
    }

    pub fn end(&self) -> u64 {
        self.rising_ends.last().copied().unwrap_or(0)
    }

    /// For how long the last core works alone.
    pub fn time_alone(&self) -> u64 {
        let last_but_one = self.rising_ends.iter().rev().nth(1);
        self.end() - last_but_one.copied().unwrap_or(0)
    }

    pub fn core_of(&self, task: usize) -> Option<usize> {
        // The first wave needs no search, and where there are very many cores it is the only one.
        if task < self.cores_used() {
            return Some(task);
        }
        let has_task = |&core: &usize| self.lane(core).tasks.binary_search(&(task as u32)).is_ok();
        (0..self.cores_used()).find(has_task)
    }

    pub fn cores_busy_at(&self, time: u64) -> usize {
        self.cores_used() - self.rising_ends.partition_point(|&end| end <= time)
    }

    /// The share of all cores' time, up to the end, in which they work.
    pub fn busy_share(&self) -> f64 {
        self.total as f64 / (self.end().max(1) as f64 * self.cores as f64)
    }
}

fn group_by_core(core_of_task: &[u32], starts: &[u32]) -> Vec<u32> {
    let mut next = starts.to_vec();
    let mut tasks = vec![0; core_of_task.len()];
    for (task, &core) in core_of_task.iter().enumerate() {
        let slot = &mut next[core as usize];
        tasks[*slot as usize] = task as u32;
        *slot += 1;
    }
    tasks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_task_starts_on_the_first_free_core() {
        let schedule = Schedule::new(&[30, 10, 10, 40, 5], 2);
        assert_eq!(schedule.lane(0).tasks, [0, 4]);
        assert_eq!(schedule.lane(1).tasks, [1, 2, 3]);
        assert_eq!(schedule.end(), 60);
        assert_eq!(schedule.last_core(), 1);
        assert_eq!(schedule.time_alone(), 25);
        assert_eq!(schedule.cores_busy_at(34), 2);
        assert_eq!(schedule.cores_busy_at(35), 1);
        assert_eq!(schedule.core_of(4), Some(0));
    }

    #[test]
    fn the_first_wave_has_a_core_for_each_task_however_light() {
        let schedule = Schedule::new(&[0, 0, 8], 2_000_000_000);
        assert_eq!(schedule.cores_used(), 3);
        assert_eq!(schedule.lane(1).tasks, [1]);
        assert!(schedule.lane(3).tasks.is_empty());
    }

    #[test]
    fn no_tasks_take_no_time() {
        let schedule = Schedule::new(&[], 4);
        assert_eq!(schedule.end(), 0);
        assert_eq!(schedule.core_of(0), None);
    }
}
