//! What is kept of a combining reader's passes, so that any position can be shown at once.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};

use super::holdings::{ByPlace, Holders, Holdings};
use super::position::place_of;
use crate::cancel::Cancel;
use crate::cluster::{HostId, NodeId, RackId};
use crate::plan::{Decision, Place, Plan};

/// A position is never further from a checkpoint than this many chunks and steps, or than there are nodes. The second
/// limit keeps the checkpoints of a large cluster to a few bytes for each chunk.
const CHECKPOINT_SPACING: usize = 2048;

pub struct Rack {
    pub id: RackId,
    /// In order of their names. The default rack can have none.
    pub hosts: Vec<HostId>,
}

/// One run of the three passes. Without pools, a plan has one.
pub struct Run {
    pub steps: Range<usize>,
    pub at_start: Holdings,
    /// The most that a rack or the leftovers hold after the pass over the nodes.
    pub most_after_nodes: u64,
}

struct Checkpoint {
    at: usize,
    holdings: Holdings,
}

pub struct Gathering {
    /// In order of their names.
    pub racks: Vec<Rack>,
    pub runs: Vec<Run>,
    /// The indexes of the steps that visit each place.
    pub visits: ByPlace<Vec<u32>>,
    /// In rising order. The last is at the end of the steps.
    checkpoints: Vec<Checkpoint>,
}

impl Gathering {
    /// `None` if it was cancelled.
    pub fn new(plan: &Plan, cancel: &Cancel) -> Option<Self> {
        let mut gathering = Self {
            racks: vec![],
            runs: vec![],
            visits: visits(plan),
            checkpoints: checkpoints(plan, cancel)?,
        };
        for steps in steps_of_runs(plan) {
            let run = gathering.run(plan, steps);
            gathering.runs.push(run);
        }
        gathering.racks = gathering.racks_in_use(plan);
        Some(gathering)
    }

    pub fn holdings(&self, plan: &Plan, at: usize) -> Holdings {
        let next = self.checkpoints.partition_point(|known| known.at < at);
        let checkpoint = &self.checkpoints[next];
        let mut holdings = checkpoint.holdings.clone();
        let mut holders = Holders::default();
        for step in plan.steps().within(at..checkpoint.at).rev() {
            holdings.undo(plan, step, &mut holders);
        }
        holdings
    }

    fn run(&self, plan: &Plan, steps: Range<usize>) -> Run {
        let own = || plan.steps().within(steps.clone());
        let node_steps = own().take_while(|&step| matches!(place_of(step), Some(Place::Node(_))));
        let first_rack_step = steps.start + node_steps.count();
        let left_over: u64 = own()
            .filter(|&step| place_of(step) == Some(Place::Leftovers))
            .map(|step| plan.step_bytes(step))
            .sum();
        let racks = self.holdings(plan, first_rack_step).racks;
        Run {
            at_start: self.holdings(plan, steps.start),
            most_after_nodes: racks.into_iter().fold(left_over, u64::max),
            steps,
        }
    }

    /// A topology always has `localhost`, and can have nodes whose replicas the plan does not use.
    fn racks_in_use(&self, plan: &Plan) -> Vec<Rack> {
        let topology = plan.placement.topology();
        let holds_any = |place| self.runs.iter().any(|run| *run.at_start.get(place) > 0);
        let localhost = topology.node(NodeId::LOCALHOST);
        let listed = topology.listed_nodes();
        let mut hosts: IndexVec<RackId, Vec<HostId>> = index_vec![vec![]; topology.rack_count()];
        if holds_any(Place::Node(localhost.host)) {
            hosts[localhost.rack].push(localhost.host);
        }
        if listed.iter().any(|node| holds_any(Place::Node(node.host))) {
            for node in listed {
                hosts[node.rack].push(node.host);
            }
        }

        let mut racks = vec![];
        for (id, mut hosts) in hosts.into_iter_enumerated() {
            hosts.sort_by_key(|&host| numbers_in_order(topology.host(host)));
            if !hosts.is_empty() || !self.visits.racks[id].is_empty() {
                racks.push(Rack { id, hosts });
            }
        }
        racks.sort_by_key(|rack| numbers_in_order(topology.rack(rack.id)));
        racks
    }
}

/// A sort key that puts `node9` before `node10`.
fn numbers_in_order(name: &str) -> (usize, &str) {
    (name.len(), name)
}

fn visits(plan: &Plan) -> ByPlace<Vec<u32>> {
    let mut visits: ByPlace<Vec<u32>> = ByPlace::new(plan.placement.topology());
    for (index, step) in plan.steps().iter().enumerate() {
        if let Some(place) = place_of(step) {
            visits.get_mut(place).push(index as u32);
        }
    }
    visits
}

fn checkpoints(plan: &Plan, cancel: &Cancel) -> Option<Vec<Checkpoint>> {
    let topology = plan.placement.topology();
    let spacing = CHECKPOINT_SPACING.max(topology.host_count());
    let mut holdings = Holdings::new(topology);
    let mut holders = Holders::default();
    let mut checkpoints = vec![Checkpoint {
        at: plan.steps().len(),
        holdings: holdings.clone(),
    }];
    let mut distance = 0;
    let indexes = (0..plan.steps().len()).rev();
    for (at, step) in indexes.zip(plan.steps().iter().rev()) {
        distance += 1 + holdings.undo(plan, step, &mut holders);
        if distance < spacing {
            continue;
        }
        if cancel.is_requested() {
            return None;
        }
        checkpoints.push(Checkpoint {
            at,
            holdings: holdings.clone(),
        });
        distance = 0;
    }
    checkpoints.reverse();
    Some(checkpoints)
}

/// The steps between those that begin a pool.
fn steps_of_runs(plan: &Plan) -> Vec<Range<usize>> {
    let mut runs = vec![];
    let mut start = 0;
    for (index, step) in plan.steps().iter().enumerate() {
        if matches!(step.decision, Decision::Pool(_)) {
            if index > 0 {
                runs.push(start..index);
            }
            start = index + 1;
        }
    }
    runs.push(start..plan.steps().len());
    runs
}
