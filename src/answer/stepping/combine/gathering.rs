//! What is kept of a combining reader's passes, so that any position can be shown at once.

use std::ops::Range;
use std::sync::Arc;

use index_vec::{IndexVec, index_vec};

use super::holdings::{ByPlace, Holders, Holdings};
use crate::spark::cluster::{HostId, NodeId, RackId};
use crate::spark::plan::{CombineDecision, CombineTrace, Place, Plan};
use crate::support::cancel::Cancel;

/// A position is never further from a checkpoint than this many chunks and steps, or than there are nodes. The second
/// limit keeps the checkpoints of a large cluster to a few bytes for each chunk.
const CHECKPOINT_SPACING: usize = 2048;

pub struct Rack {
    pub id: RackId,
    /// In order of their names. The default rack can have none.
    pub hosts: Vec<HostId>,
}

/// One run of the three passes. Without pools, a plan has one.
pub struct PoolRun {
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
    pub trace: Arc<CombineTrace>,
    /// In order of their names.
    pub racks: Vec<Rack>,
    pub runs: Vec<PoolRun>,
    /// The indexes of the steps that visit each place.
    pub visits: ByPlace<Vec<u32>>,
    /// In rising order. The last is at the end of the steps.
    checkpoints: Vec<Checkpoint>,
}

impl Gathering {
    /// `None` if it was cancelled.
    pub fn new(plan: &Plan, trace: &Arc<CombineTrace>, cancel: &Cancel) -> Option<Self> {
        let mut gathering = Self {
            trace: trace.clone(),
            racks: vec![],
            runs: vec![],
            visits: visits(plan, trace),
            checkpoints: checkpoints(plan, trace, cancel)?,
        };
        for steps in steps_of_runs(trace) {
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
        for step in self.trace.steps.within(at..checkpoint.at).rev() {
            holdings.undo(plan, step, &mut holders);
        }
        holdings
    }

    fn run(&self, plan: &Plan, steps: Range<usize>) -> PoolRun {
        let own = || self.trace.steps.within(steps.clone());
        let node_steps = own().take_while(|&step| matches!(step.place(), Some(Place::Node(_))));
        let first_rack_step = steps.start + node_steps.count();
        let left_over: u64 = own()
            .filter(|&step| step.place() == Some(Place::Leftovers))
            .map(|step| plan.step_bytes(step))
            .sum();
        let racks = self.holdings(plan, first_rack_step).racks;
        PoolRun {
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

fn visits(plan: &Plan, trace: &CombineTrace) -> ByPlace<Vec<u32>> {
    let mut visits: ByPlace<Vec<u32>> = ByPlace::new(plan.placement.topology());
    for (index, step) in trace.steps.iter().enumerate() {
        if let Some(place) = step.place() {
            visits.get_mut(place).push(index as u32);
        }
    }
    visits
}

fn checkpoints(plan: &Plan, trace: &CombineTrace, cancel: &Cancel) -> Option<Vec<Checkpoint>> {
    let topology = plan.placement.topology();
    let spacing = CHECKPOINT_SPACING.max(topology.host_count());
    let mut holdings = Holdings::new(topology);
    let mut holders = Holders::default();
    let mut checkpoints = vec![Checkpoint {
        at: trace.steps.len(),
        holdings: holdings.clone(),
    }];
    let mut distance = 0;
    let indexes = (0..trace.steps.len()).rev();
    for (at, step) in indexes.zip(trace.steps.iter().rev()) {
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
fn steps_of_runs(trace: &CombineTrace) -> Vec<Range<usize>> {
    let mut runs = vec![];
    let mut start = 0;
    for (index, step) in trace.steps.iter().enumerate() {
        if matches!(step.decision, CombineDecision::Pool(_)) {
            if index > 0 {
                runs.push(start..index);
            }
            start = index + 1;
        }
    }
    runs.push(start..trace.steps.len());
    runs
}
