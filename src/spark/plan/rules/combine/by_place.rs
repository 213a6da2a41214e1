//! The chunks that each node and each rack holds. Mirrors `CombineFileInputFormat.OneFileInfo.populateBlockInfo`.

use std::sync::Arc;

use index_vec::{Idx, IndexVec, index_vec};

use super::trace::Place;
use crate::spark::cluster::{HostId, Node, NodeId, RackId};
use crate::spark::plan::chunk::{Chunk, ChunkRef, Parts};
use crate::spark::plan::input_files::InputId;
use crate::spark::plan::jvm::hash_map_order;
use crate::spark::plan::rules::input::RuleInput;

index_vec::define_index_type! {
    /// A chunk's number, in file order, among those that one run of the passes shares out.
    pub struct ChunkNumber = u32;
}

pub struct HeldChunks {
    pub place: Place,
    /// In file order.
    pub chunks: Vec<ChunkNumber>,
}

enum Chunks {
    /// Each file is one chunk, and these are their sizes. A million such chunks need no list of their own.
    WholeFiles(Arc<IndexVec<InputId, u64>>),
    Listed {
        chunks: IndexVec<ChunkNumber, ChunkRef>,
        lengths: Vec<u64>,
    },
}

pub struct ChunksByPlace {
    chunks: Chunks,
    /// In the order in which Hadoop visits them, as are the racks.
    pub(super) nodes: Vec<HeldChunks>,
    pub(super) racks: Vec<HeldChunks>,
    /// The nodes that hold any chunk.
    pub(super) seen_nodes: Vec<Node>,
}

impl ChunksByPlace {
    pub fn of_whole_files(rule: &RuleInput) -> Self {
        let chunks = Chunks::WholeFiles(rule.inputs.sizes.clone());
        Self::place(rule, chunks, &Parts::new())
    }

    pub(super) fn of_chunks(
        rule: &RuleInput,
        chunks: IndexVec<ChunkNumber, ChunkRef>,
        parts: &Parts,
    ) -> Self {
        let length_of = |chunk: &ChunkRef| chunk.resolve(parts, rule.inputs).length;
        let lengths = chunks.iter().map(length_of).collect();
        Self::place(rule, Chunks::Listed { chunks, lengths }, parts)
    }

    fn place(rule: &RuleInput, chunks: Chunks, parts: &Parts) -> Self {
        let mut placed = Self {
            chunks,
            nodes: vec![],
            racks: vec![],
            seen_nodes: vec![],
        };
        let topology = rule.placement.topology();
        let mut by_host: Lists<HostId> = Lists::new(topology.host_count());
        let mut by_rack: Lists<RackId> = Lists::new(topology.rack_count());
        let mut is_seen: IndexVec<NodeId, bool> = index_vec![false; topology.node_count()];
        let mut replicas = vec![];
        for number in (0..placed.lengths().len()).map(ChunkNumber::new) {
            let chunk = placed.chunk(number).resolve(parts, rule.inputs);
            replicas_of(rule, chunk, &mut replicas);
            if replicas.is_empty() {
                by_rack.add(RackId::DEFAULT, number);
            }
            for &id in &replicas {
                let node = topology.node(id);
                by_host.add(node.host, number);
                by_rack.add(node.rack, number);
                if !is_seen[id] {
                    is_seen[id] = true;
                    placed.seen_nodes.push(node);
                }
            }
        }
        placed.nodes = by_host.in_java_order(|host| topology.host(host), Place::Node);
        placed.racks = by_rack.in_java_order(|rack| topology.rack(rack), Place::Rack);
        placed
    }

    #[inline]
    pub(super) fn chunk(&self, number: ChunkNumber) -> ChunkRef {
        match &self.chunks {
            Chunks::WholeFiles(_) => ChunkRef::whole_file(InputId::from_raw(number.raw())),
            Chunks::Listed { chunks, .. } => chunks[number],
        }
    }

    /// In order of the chunks' numbers.
    pub(super) fn lengths(&self) -> &[u64] {
        match &self.chunks {
            Chunks::WholeFiles(sizes) => &sizes.raw,
            Chunks::Listed { lengths, .. } => lengths,
        }
    }
}

/// A chunk lies where its first byte does, so a whole file counts only for the nodes of its first block.
#[inline]
pub fn replicas_of(rule: &RuleInput, chunk: Chunk, replicas: &mut Vec<NodeId>) {
    let blocks = rule.blocks(chunk.input);
    blocks.replicas(blocks.block_at(chunk.offset), replicas);
}

/// A list of chunks for each host, or for each rack.
struct Lists<Owner: Idx> {
    chunks: IndexVec<Owner, Vec<ChunkNumber>>,
    in_order_of_appearance: Vec<Owner>,
}

impl<Owner: Idx> Lists<Owner> {
    fn new(owner_count: usize) -> Self {
        Self {
            chunks: index_vec![vec![]; owner_count],
            in_order_of_appearance: vec![],
        }
    }

    #[inline]
    fn add(&mut self, owner: Owner, chunk: ChunkNumber) {
        let list = &mut self.chunks[owner];
        if list.is_empty() {
            self.in_order_of_appearance.push(owner);
        }
        // A rack often has two replicas of one chunk.
        if list.last() != Some(&chunk) {
            list.push(chunk);
        }
    }

    fn in_java_order<'a>(
        mut self,
        name_of: impl Fn(Owner) -> &'a str,
        place_of: fn(Owner) -> Place,
    ) -> Vec<HeldChunks> {
        let owners = self.in_order_of_appearance;
        let names: Vec<&str> = owners.iter().map(|&owner| name_of(owner)).collect();
        let mut held = vec![];
        for index in hash_map_order(&names) {
            held.push(HeldChunks {
                place: place_of(owners[index]),
                chunks: std::mem::take(&mut self.chunks[owners[index]]),
            });
        }
        held
    }
}
