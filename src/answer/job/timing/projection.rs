//! Lays a run's work on the tasks of another plan, and those tasks on the cores.

use index_vec::{IndexVec, index_vec};

use super::costs::Division;
use super::estimate::{Doubt, Estimate};
use super::measured::{ReadChunk, ReadFile, Stage, Timing, bytes_read_by};
use crate::input::rows::RowIndex;
use crate::spark::files::InputTree;
use crate::spark::plan::{Chunk, InputId, Plan};
use crate::spark::settings::Settings;

/// A cause is named if it alone moves the time by this factor.
const WORTH_NAMING: f64 = 1.25;

/// A run, tied to the files of a plan. It serves every plan of those files.
pub struct Projection<'a> {
    timing: &'a Timing,
    /// `None` for a file that the run did not read as it is now.
    read_files: IndexVec<InputId, Option<&'a ReadFile>>,
}

/// Where the work of a chunk lies within it, if its row groups are unknown.
#[derive(Clone, Copy, PartialEq)]
enum Spread {
    Even,
    /// As in a chunk of one row group.
    InItsMiddle,
}

/// What does not grow with the data, in milliseconds.
#[derive(Clone, Copy)]
struct FixedCosts {
    each_task: f64,
    each_chunk: f64,
}

impl Timing {
    /// For plans of the files that `plan` reads. Without a tree, none of them counts as one that the run read.
    pub fn project(&self, tree: Option<&InputTree>, plan: &Plan) -> Projection<'_> {
        let inputs = &plan.inputs;
        let mut read_files = index_vec![None; inputs.files.len()];
        if let Some(tree) = tree.filter(|_| !self.files.is_empty()) {
            for (input, size) in inputs.sized() {
                let path = tree.listing.absolute_path(inputs.files[input]);
                read_files[input] = self.files.get(&path).filter(|file| file.size == size);
            }
        }
        Projection {
            timing: self,
            read_files,
        }
    }
}

impl Projection<'_> {
    /// The error is a clause that says why there is none.
    pub fn estimate(
        &self,
        plan: &Plan,
        index: Option<&RowIndex>,
        settings: &Settings,
    ) -> Result<Estimate, &'static str> {
        let timing = self.timing;
        if plan.reader.records() != timing.reader.records() {
            return Err("the job's own reader did other work on these files");
        }
        let cores = match settings.cores() {
            same if Some(same) == timing.planned_cores => timing.cores,
            other => other as u64,
        };
        let trial = Trial {
            projection: self,
            plan,
            index,
            cores,
        };
        let [mostly_data, mostly_opening] = &timing.divisions;
        // A local file opens with no wait for a server, so it is taken to hide no more than a task's overhead again.
        let most_hidden = if timing.is_on_a_store {
            f64::INFINITY
        } else {
            timing.overhead.each_task
        };
        let stages = [
            trial.stages(mostly_data, 0.0, Spread::Even),
            trial.stages(mostly_opening, most_hidden, Spread::Even),
        ]
        .concat();
        let times = stages.iter().map(|stage| stage.time);
        let mut least = times.clone().fold(f64::INFINITY, f64::min);
        if (plan.partition_count() as f64) < timing.tasks {
            let by_chance = mostly_opening.with_even_openings();
            for stage in trial.stages(&by_chance, most_hidden, Spread::Even) {
                least = least.min(stage.time);
            }
        }
        let mut most = times.fold(0.0, f64::max);

        let mut doubts = vec![];
        if most > WORTH_NAMING * least {
            doubts.push(if trial.adds_tasks_or_chunks() {
                Doubt::CostOfMore
            } else {
                Doubt::SavingOfFewer
            });
        }
        if trial.cuts_unknown_row_groups() {
            let lumped = trial.stages(mostly_data, 0.0, Spread::InItsMiddle)[0].time;
            if lumped > WORTH_NAMING * most {
                doubts.push(Doubt::UnknownRowGroups);
            }
            most = lumped.max(most);
        }
        if timing.files.is_empty() {
            // The run's slowest task may come again, whichever files it had. More tasks would share it.
            let share = timing.tasks / plan.partition_count().max(1) as f64;
            most = most.max(timing.slowest_task * share.min(1.0));
        }
        if timing.slowdown > WORTH_NAMING {
            doubts.push(Doubt::IdleCores);
        }
        if self.read_files.iter().any(Option::is_none) {
            doubts.push(Doubt::OtherFiles);
        }
        if cores > timing.cores {
            doubts.push(Doubt::MoreCores);
        }
        // Whatever made the run differ from its tasks' sum may come again, or not.
        let estimate = Estimate {
            least: (least * timing.slowdown.min(1.0)).round() as u64,
            most: (most * timing.slowdown.max(1.0)).round() as u64,
            cores,
            busy_share: stages[0].busy_share,
            measured: timing.time,
            doubts,
        };
        Ok(estimate.with_margin())
    }

    /// The milliseconds of a chunk, apart from what opening one costs on average.
    fn work_in(
        &self,
        chunk: Chunk,
        index: Option<&RowIndex>,
        division: &Division,
        spread: Spread,
    ) -> f64 {
        let Some(file) = self.read_files[chunk.input] else {
            let bytes = match spread {
                Spread::Even => bytes_read_by(chunk, index),
                Spread::InItsMiddle => chunk.length,
            };
            return bytes as f64 * division.mean_pace;
        };
        let end = chunk.offset + chunk.length;
        let first = file.chunks.partition_point(|old| old.end <= chunk.offset);
        let overlapping = file.chunks[first..].iter();
        let work_from = |old: &ReadChunk| {
            let beyond_average = division.openings[old.partition] - division.each_chunk;
            let work = old.bytes as f64 * division.paces[old.partition] + beyond_average;
            work * share_of(old, chunk, index, spread)
        };
        overlapping
            .take_while(|old| old.offset < end)
            .map(work_from)
            .sum()
    }
}

/// How much of an old chunk's work goes to a new one that overlaps it.
fn share_of(old: &ReadChunk, new: Chunk, index: Option<&RowIndex>, spread: Spread) -> f64 {
    let part = |offset: u64, end: u64| Chunk {
        input: new.input,
        offset,
        length: end - offset,
    };
    let new_end = new.offset + new.length;
    let whole = part(old.offset, old.end);
    let overlap = part(old.offset.max(new.offset), old.end.min(new_end));
    if overlap == whole {
        return 1.0;
    }
    if spread == Spread::InItsMiddle && !has_row_groups(index, new.input) {
        let has_middle = (new.offset..new_end).contains(&old.offset.midpoint(old.end));
        return f64::from(has_middle);
    }
    bytes_read_by(overlap, index) as f64 / bytes_read_by(whole, index).max(1) as f64
}

fn has_row_groups(index: Option<&RowIndex>, input: InputId) -> bool {
    index.is_some_and(|index| index.groups_of(input).is_some())
}

/// One plan on some cores.
struct Trial<'a> {
    projection: &'a Projection<'a>,
    plan: &'a Plan,
    index: Option<&'a RowIndex>,
    cores: u64,
}

impl Trial<'_> {
    /// The stage if all opening is paid for each chunk, and if a part of it is paid for each task. A task or a
    /// chunk beyond those of the run pays at most `most_hidden` milliseconds of it.
    fn stages(&self, division: &Division, most_hidden: f64, spread: Spread) -> [Stage; 2] {
        let timing = self.projection.timing;
        let work_in = |chunk| self.projection.work_in(chunk, self.index, division, spread);
        let partitions = 0..self.plan.partition_count();
        let work: Vec<f64> = partitions
            .map(|partition| self.plan.chunks(partition).map(work_in).sum())
            .collect();
        [0.0, division.perhaps_each_task].map(|each_task| {
            let fixed = self.fixed_costs(division, each_task, most_hidden);
            let times = work.iter().enumerate().map(|(partition, work)| {
                let chunks = self.plan.chunks(partition).len() as f64;
                (work + fixed.each_task + fixed.each_chunk * chunks).max(timing.overhead.each_task)
            });
            Stage::of(times, self.cores, timing.overhead.start_up)
        })
    }

    /// `each_task` is the part of a division's opening that is taken to be paid for each task.
    fn fixed_costs(&self, division: &Division, each_task: f64, most_hidden: f64) -> FixedCosts {
        let timing = self.projection.timing;
        let each_chunk = division.each_chunk - each_task * timing.tasks / timing.chunks.max(1.0);
        let each_chunk = each_chunk.max(0.0);
        let further_task = each_task.min(most_hidden);
        let further_chunk = each_chunk
            .min(most_hidden)
            .max(timing.empty_chunk - further_task);
        let mean = |old: f64, further: f64, old_count: f64, count: usize| {
            let share_of_old = (old_count / count.max(1) as f64).min(1.0);
            old * share_of_old + further * (1.0 - share_of_old)
        };
        let plan = self.plan;
        FixedCosts {
            each_task: timing.overhead.each_task
                + mean(
                    each_task,
                    further_task,
                    timing.tasks,
                    plan.partition_count(),
                ),
            each_chunk: mean(each_chunk, further_chunk, timing.chunks, plan.chunk_count()),
        }
    }

    fn adds_tasks_or_chunks(&self) -> bool {
        let timing = self.projection.timing;
        self.plan.partition_count() as f64 > timing.tasks
            || self.plan.chunk_count() as f64 > timing.chunks.ceil()
    }

    fn cuts_unknown_row_groups(&self) -> bool {
        let mut inputs = self.plan.inputs.files.indices();
        self.plan.cuts_across_row_groups() && inputs.any(|input| !has_row_groups(self.index, input))
    }
}
