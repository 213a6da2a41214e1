//! The cluster at one position of a combining reader's plan.

use super::gathering::{Gathering, PoolRun, Rack};
use super::holdings::{Holders, Holdings, takes_from_cluster};
use crate::answer::stepping::position::Position;
use crate::spark::cluster::HostId;
use crate::spark::plan::{Chunk, CombineDecision, CombineStep, CombineTrace, Place};

/// With more chunks than this, a place's bytes are not told apart by chunk.
const MOST_CHUNKS_TOLD_APART: usize = 300;

/// One of the three passes of a combining reader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pass {
    Nodes,
    Racks,
    Leftovers,
}

impl Pass {
    /// The pass of the step that was just taken.
    pub fn at(position: Position, trace: &CombineTrace) -> Self {
        match position.step_in(&trace.steps).map(|step| step.decision) {
            Some(CombineDecision::Closed(place, _) | CombineDecision::TooLittle(place, ..)) => {
                match place {
                    Place::Node(_) => Self::Nodes,
                    Place::Rack(_) => Self::Racks,
                    Place::Leftovers => Self::Leftovers,
                }
            }
            // Empty files lie on no node, so they end among the leftovers.
            Some(CombineDecision::Dropped(_)) => Self::Leftovers,
            Some(CombineDecision::Pool(_)) | None => Self::Nodes,
        }
    }
}

/// Some of the bytes that a place holds.
#[derive(Clone, Copy, Debug)]
pub struct Portion {
    pub bytes: u64,
    /// `None` where it stands for many.
    pub chunk: Option<Chunk>,
    /// This step took it, here or at another place that holds a copy.
    pub is_taken: bool,
}

pub struct Moment<'a> {
    pub position: Position<'a>,
    pub trace: &'a CombineTrace,
    gathering: &'a Gathering,
    run: &'a PoolRun,
    before: Holdings,
    after: Holdings,
}

impl<'a> Moment<'a> {
    pub fn new(gathering: &'a Gathering, position: Position<'a>) -> Self {
        let at = position.at();
        let runs = &gathering.runs;
        let begun = runs.partition_point(|run| run.steps.start <= at);
        let run = &runs[begun.saturating_sub(1)];
        let holdings = |at: usize| gathering.holdings(position.plan, at.max(run.steps.start));
        Self {
            position,
            trace: &gathering.trace,
            gathering,
            run,
            before: holdings(at.saturating_sub(1)),
            after: holdings(at),
        }
    }

    /// The step that was just taken.
    pub fn step(&self) -> Option<CombineStep> {
        self.position.step_in(&self.trace.steps)
    }

    /// The node, the rack or the leftovers that this step visited.
    pub fn place(&self) -> Option<Place> {
        self.step()?.place()
    }

    pub fn pass(&self) -> Pass {
        Pass::at(self.position, self.trace)
    }

    /// In order of their names.
    pub fn racks(&self) -> &'a [Rack] {
        &self.gathering.racks
    }

    pub fn node_count(&self) -> usize {
        self.racks().iter().map(|rack| rack.hosts.len()).sum()
    }

    /// The bytes at a place that no step has taken, this one included. With pools, only the current one counts.
    pub fn free(&self, place: Place) -> u64 {
        *self.after.get(place)
    }

    pub fn free_before(&self, place: Place) -> u64 {
        *self.before.get(place)
    }

    pub fn free_at_start(&self, place: Place) -> u64 {
        *self.run.at_start.get(place)
    }

    /// The most that any place holds during this pass.
    pub fn most_held(&self) -> u64 {
        if self.pass() == Pass::Nodes {
            self.run.at_start.nodes.iter().copied().max().unwrap_or(0)
        } else {
            self.run.most_after_nodes
        }
    }

    /// The other nodes that held a copy of what this step took.
    pub fn nodes_that_lost_copies(&self) -> Vec<HostId> {
        let hosts = self.after.nodes.indices();
        hosts
            .filter(|&host| self.place() != Some(Place::Node(host)))
            .filter(|&host| self.after.nodes[host] < self.before.nodes[host])
            .collect()
    }

    /// Whether this step is the first of its pass.
    pub fn begins_pass(&self) -> bool {
        let at = self.position.at();
        let previous = Position::new(self.position.plan, at.saturating_sub(1));
        at == self.run.steps.start + 1 || Pass::at(previous, self.trace) != self.pass()
    }

    /// The indexes of the steps of this run that visit a place.
    fn visits(&self, place: Place) -> &'a [u32] {
        let all = self.gathering.visits.get(place);
        let before = |end: usize| all.partition_point(|&index| (index as usize) < end);
        &all[before(self.run.steps.start)..before(self.run.steps.end)]
    }

    /// How often a place has been visited. A round visits it once, so for the current place this is the round.
    pub fn visit_count(&self, place: Place) -> usize {
        let is_past = |&index: &u32| (index as usize) < self.position.at();
        self.visits(place).partition_point(is_past)
    }

    pub fn latest_visit(&self, place: Place) -> Option<CombineStep> {
        let index = self.visits(place)[self.visit_count(place).checked_sub(1)?];
        Some(self.trace.steps.at(index as usize))
    }

    /// The position of a place's next visit. A visit that finds nothing free is no step.
    pub fn next_visit(&self, place: Place) -> Option<usize> {
        let index = self.visits(place).get(self.visit_count(place))?;
        Some(*index as usize + 1)
    }

    /// The place that the next step visits.
    pub fn next_place(&self) -> Option<Place> {
        let next = self.position.at().max(self.run.steps.start);
        self.trace.steps.get(next)?.place()
    }

    /// What is free at a place and what this step took from it, in the order in which the place takes chunks.
    pub fn portions(&self, place: Place) -> Vec<Portion> {
        if self.position.plan.chunk_count() > MOST_CHUNKS_TOLD_APART {
            return self.totals(place);
        }
        match place {
            Place::Leftovers => self.chunks_left_over(),
            Place::Node(_) | Place::Rack(_) => self.chunks_held(place),
        }
    }

    /// What this step took from a place, and then what is free there, each as one portion.
    pub fn totals(&self, place: Place) -> Vec<Portion> {
        let taken = Portion {
            bytes: self.free_before(place).saturating_sub(self.free(place)),
            chunk: None,
            is_taken: true,
        };
        let free = Portion {
            bytes: self.free(place),
            chunk: None,
            is_taken: false,
        };
        vec![taken, free]
    }

    /// The chunks of this step and of the run's later ones, where `is_wanted` accepts the step.
    fn chunks_to_come(&self, is_wanted: impl Fn(CombineStep) -> bool) -> Vec<Portion> {
        let plan = self.position.plan;
        let at = self.position.at();
        let mut portions = vec![];
        for index in at.saturating_sub(1).max(self.run.steps.start)..self.run.steps.end {
            let step = self.trace.steps.at(index);
            if !is_wanted(step) {
                continue;
            }
            portions.extend(plan.step_chunks(step).map(|chunk| Portion {
                bytes: chunk.length,
                chunk: Some(chunk),
                is_taken: index + 1 == at,
            }));
        }
        portions
    }

    fn chunks_held(&self, place: Place) -> Vec<Portion> {
        let mut holders = Holders::default();
        let mut held = vec![];
        for portion in self.chunks_to_come(takes_from_cluster) {
            if let Some(chunk) = portion.chunk
                && holders.of(self.position.plan, chunk).contains(&place)
            {
                held.push(portion);
            }
        }
        held.sort_by_key(|portion| portion.chunk.map(|chunk| (chunk.input, chunk.offset)));
        held
    }

    /// The leftovers are shared out in the order of their arrival, so those that have arrived come first.
    fn chunks_left_over(&self) -> Vec<Portion> {
        let shares_out = |step: CombineStep| {
            matches!(step.decision, CombineDecision::Closed(Place::Leftovers, _))
        };
        let arrived = self.after.leftovers.max(self.before.leftovers);
        let mut portions = vec![];
        let mut bytes = 0;
        for portion in self.chunks_to_come(shares_out) {
            bytes += portion.bytes;
            if bytes > arrived {
                break;
            }
            portions.push(portion);
        }
        portions
    }
}
