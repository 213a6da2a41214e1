//! A place in a plan's steps.

use crate::listing::EntryId;
use crate::plan::{Chunk, Decision, Formula, Place, Plan, SliceId, Step};

/// One of the three passes of a combining reader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pass {
    Nodes,
    Racks,
    Leftovers,
}

/// The plan after some of its steps. At 0 none has been taken.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub plan: &'a Plan,
    at: usize,
}

impl<'a> Position<'a> {
    /// A position past the last step is the last.
    pub fn new(plan: &'a Plan, at: usize) -> Self {
        let at = at.min(plan.steps().len());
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
        self.plan.steps().len()
    }

    /// The step that was just taken.
    pub fn step(self) -> Option<Step> {
        self.plan.steps().get(self.at.checked_sub(1)?)
    }

    /// The partition that this step made.
    pub fn partition(self) -> Option<usize> {
        self.step()?.partition()
    }

    /// How many partitions there are so far.
    pub fn made(self) -> usize {
        match self.plan.steps().get(self.at) {
            Some(next) => next.made_before as usize,
            None => self.plan.partition_count(),
        }
    }

    /// The first of Iceberg's slices that is in no bin yet. Each of its steps takes a slice or makes a partition.
    pub fn next_slice(self) -> SliceId {
        SliceId::new(self.at - self.made())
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

    /// The node, the rack or the leftovers that this step visited.
    pub fn place(self) -> Option<Place> {
        place_of(self.step()?)
    }

    /// `None` unless the reader combines files.
    pub fn pass(self) -> Option<Pass> {
        if !matches!(self.plan.formula, Formula::Combine(_)) {
            return None;
        }
        let is_drop = |step: Step| matches!(step.decision, Decision::Dropped(_));
        Some(match self.place() {
            Some(Place::Rack(_)) => Pass::Racks,
            Some(Place::Leftovers) => Pass::Leftovers,
            // Empty files lie on no node, so they end among the leftovers.
            None if self.step().is_some_and(is_drop) => Pass::Leftovers,
            Some(Place::Node(_)) | None => Pass::Nodes,
        })
    }
}

pub fn place_of(step: Step) -> Option<Place> {
    match step.decision {
        Decision::Closed(place, _) | Decision::TooLittle(place, ..) => Some(place),
        Decision::Cut(_)
        | Decision::Packed
        | Decision::Dropped(_)
        | Decision::Pool(_)
        | Decision::Binned(_)
        | Decision::BinClosed(..) => None,
    }
}
