//! A place in a plan's steps.

use crate::spark::files::EntryId;
use crate::spark::plan::{Chunk, Decision, Plan, Step, Steps};

/// The plan after some of its steps. At 0 none has been taken.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub plan: &'a Plan,
    at: usize,
}

impl<'a> Position<'a> {
    /// A position past the last step is the last.
    pub fn new(plan: &'a Plan, at: usize) -> Self {
        let at = at.min(plan.step_count());
        Self { plan, at }
    }

    /// Just after the step that made a partition.
    pub fn of_partition(plan: &'a Plan, partition: usize) -> Self {
        Self::new(plan, plan.step_of(partition) + 1)
    }

    pub fn at(self) -> usize {
        self.at
    }

    pub fn last(self) -> usize {
        self.plan.step_count()
    }

    /// The step that was just taken.
    pub fn step(self) -> Option<Step> {
        Some(self.plan.step(self.at.checked_sub(1)?))
    }

    /// The same with its decision, from the steps of the plan's rule.
    pub fn step_in<D: Decision>(self, steps: &Steps<D>) -> Option<Step<D>> {
        steps.get(self.at.checked_sub(1)?)
    }

    /// The partition that this step made.
    pub fn partition(self) -> Option<usize> {
        self.step()?.partition()
    }

    /// How many partitions there are so far.
    pub fn made(self) -> usize {
        if self.at == self.last() {
            return self.plan.partition_count();
        }
        self.plan.step(self.at).made_before as usize
    }

    /// The first chunk that this step dealt with.
    pub fn chunk(self) -> Option<Chunk> {
        self.plan.step_chunks(self.step()?).next()
    }

    /// The first file that this step dealt with.
    pub fn file(self) -> Option<EntryId> {
        Some(self.plan.file(self.chunk()?))
    }

    pub fn touches(self, file: EntryId) -> bool {
        self.step()
            .is_some_and(|step| self.plan.step_touches(step, file))
    }
}
