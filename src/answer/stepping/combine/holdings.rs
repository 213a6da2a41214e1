//! The free bytes of every node and rack at one position.
//!
//! What is free at a position is exactly what the later steps take. So the trace is folded from its end, where nothing
//! is free, and each step is undone.

use index_vec::{IndexVec, index_vec};

use crate::spark::cluster::{HostId, NodeId, RackId, Topology};
use crate::spark::plan::{Chunk, CombineDecision, CombineStep, Place, Plan};

/// A value for each node, each rack and the leftovers.
#[derive(Clone)]
pub struct ByPlace<T> {
    pub nodes: IndexVec<HostId, T>,
    pub racks: IndexVec<RackId, T>,
    pub leftovers: T,
}

impl<T: Clone + Default> ByPlace<T> {
    pub fn new(topology: &Topology) -> Self {
        Self {
            nodes: index_vec![T::default(); topology.host_count()],
            racks: index_vec![T::default(); topology.rack_count()],
            leftovers: T::default(),
        }
    }

    pub fn get(&self, place: Place) -> &T {
        match place {
            Place::Node(host) => &self.nodes[host],
            Place::Rack(rack) => &self.racks[rack],
            Place::Leftovers => &self.leftovers,
        }
    }

    pub fn get_mut(&mut self, place: Place) -> &mut T {
        match place {
            Place::Node(host) => &mut self.nodes[host],
            Place::Rack(rack) => &mut self.racks[rack],
            Place::Leftovers => &mut self.leftovers,
        }
    }
}

pub type Holdings = ByPlace<u64>;

impl Holdings {
    /// Goes back to before a step. Returns how many chunks it had to look up.
    pub fn undo(&mut self, plan: &Plan, step: CombineStep, holders: &mut Holders) -> usize {
        match step.decision {
            CombineDecision::Pool(_) => *self = Self::new(plan.placement.topology()),
            CombineDecision::Closed(Place::Leftovers, _) => self.leftovers += plan.step_bytes(step),
            CombineDecision::TooLittle(Place::Rack(_), ..) => {
                self.leftovers -= plan.step_bytes(step);
            }
            CombineDecision::Closed(..)
            | CombineDecision::TooLittle(..)
            | CombineDecision::Dropped(_) => {}
        }
        if !takes_from_cluster(step) {
            return 0;
        }
        for chunk in plan.step_chunks(step) {
            for &place in holders.of(plan, chunk) {
                *self.get_mut(place) += chunk.length;
            }
        }
        plan.step_chunks(step).len()
    }
}

/// Whether a step's chunks are no longer free on any node or rack after it.
pub fn takes_from_cluster(step: CombineStep) -> bool {
    matches!(
        step.decision,
        CombineDecision::Closed(Place::Node(_) | Place::Rack(_), _)
            | CombineDecision::TooLittle(Place::Rack(_), ..)
    )
}

/// Finds where chunks count. It keeps its lists, so that a million look-ups allocate nothing.
#[derive(Default)]
pub struct Holders {
    replicas: Vec<NodeId>,
    places: Vec<Place>,
}

impl Holders {
    /// The nodes that hold a chunk's first byte, and their racks. Mirrors `OneFileInfo.populateBlockInfo`.
    pub fn of(&mut self, plan: &Plan, chunk: Chunk) -> &[Place] {
        let blocks = plan.placement.blocks(plan.file(chunk));
        blocks.replicas(blocks.block_at(chunk.offset), &mut self.replicas);
        self.places.clear();
        if self.replicas.is_empty() {
            self.places.push(Place::Rack(RackId::DEFAULT));
        }
        for &replica in &self.replicas {
            let node = plan.placement.topology().node(replica);
            for place in [Place::Node(node.host), Place::Rack(node.rack)] {
                if !self.places.contains(&place) {
                    self.places.push(place);
                }
            }
        }
        &self.places
    }
}
