//! The hosts of a `textFile` split: those that hold most of it, by rack first.
//!
//! Mirrors `FileInputFormat.getSplitHostsAndCachedHosts` and `identifyHosts`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use crate::spark::cluster::{HostId, Node, NodeId, RackId, Topology};
use crate::spark::plan::chunk::Chunk;
use crate::spark::plan::placement::FileBlocks;

#[derive(Debug, Default)]
pub struct HostChoice {
    pub hosts: Vec<HostShare>,
    /// How many blocks the split lies in.
    pub blocks: u64,
    /// Another host has as good a claim as a chosen one, and Spark picks between them by chance.
    pub is_tied: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct HostShare {
    pub host: HostId,
    /// The bytes of the split that it holds.
    pub bytes: u64,
}

struct Candidate {
    node: Node,
    bytes: u64,
    rack_bytes: u64,
}

/// Hadoop makes room for as many hosts as the split's last block has, and overruns it if that is none.
pub fn runs_into_missing_block(blocks: &FileBlocks, split: Chunk) -> bool {
    if split.length == 0 {
        return false;
    }
    let has_replicas = |block| {
        let mut replicas = vec![];
        blocks.replicas(block, &mut replicas);
        !replicas.is_empty()
    };
    let (first, last) = blocks_under(blocks, split).into_inner();
    first < last && !has_replicas(last) && (first..last).any(has_replicas)
}

fn blocks_under(blocks: &FileBlocks, split: Chunk) -> RangeInclusive<u64> {
    blocks.block_at(split.offset)..=blocks.block_at(split.offset + split.length - 1)
}

pub fn choose(topology: &Topology, blocks: &FileBlocks, split: Chunk) -> HostChoice {
    if split.length == 0 {
        return HostChoice::default();
    }
    let (first, last) = blocks_under(blocks, split).into_inner();
    let mut last_replicas = vec![];
    blocks.replicas(last, &mut last_replicas);
    if first == last {
        let share = |&node: &NodeId| HostShare {
            host: topology.node(node).host,
            bytes: split.length,
        };
        return HostChoice {
            hosts: last_replicas.iter().map(share).collect(),
            blocks: 1,
            is_tied: false,
        };
    }

    let ranked = rank_nodes(topology, blocks, split);
    let wanted = last_replicas.len().min(ranked.len());
    let share = |candidate: &Candidate| HostShare {
        host: candidate.node.host,
        bytes: candidate.bytes,
    };
    HostChoice {
        hosts: ranked[..wanted].iter().map(share).collect(),
        blocks: last - first + 1,
        is_tied: is_tied(&ranked, wanted),
    }
}

/// The racks in falling order of their bytes, and in each the nodes likewise.
fn rank_nodes(topology: &Topology, blocks: &FileBlocks, split: Chunk) -> Vec<Candidate> {
    let mut node_bytes: BTreeMap<NodeId, u64> = BTreeMap::new();
    let mut rack_bytes: BTreeMap<RackId, u64> = BTreeMap::new();
    let mut replicas = vec![];
    for block in blocks_under(blocks, split) {
        let range = blocks.range(block);
        let bytes = range.end.min(split.offset + split.length) - range.start.max(split.offset);
        blocks.replicas(block, &mut replicas);
        // A block counts once for a node or a rack, however many of its replicas are there.
        let nodes: BTreeSet<NodeId> = replicas.iter().copied().collect();
        let racks: BTreeSet<RackId> = nodes.iter().map(|&id| topology.node(id).rack).collect();
        for node in nodes {
            *node_bytes.entry(node).or_default() += bytes;
        }
        for rack in racks {
            *rack_bytes.entry(rack).or_default() += bytes;
        }
    }

    let mut ranked = vec![];
    for (id, bytes) in node_bytes {
        let node = topology.node(id);
        ranked.push(Candidate {
            node,
            bytes,
            rack_bytes: rack_bytes[&node.rack],
        });
    }
    // Ties go by name. Ids follow the order of a listing's lines, which an export does not keep.
    ranked.sort_by_key(|candidate| {
        (
            Reverse(candidate.rack_bytes),
            topology.rack(candidate.node.rack),
            Reverse(candidate.bytes),
            topology.host(candidate.node.host),
        )
    });
    ranked
}

/// Whether Hadoop could as well have put the first candidate that is left out among the `wanted` first.
fn is_tied(ranked: &[Candidate], wanted: usize) -> bool {
    let (chosen, left_out) = ranked.split_at(wanted);
    let (Some(last_chosen), Some(runner_up)) = (chosen.last(), left_out.first()) else {
        return false;
    };
    if last_chosen.rack_bytes != runner_up.rack_bytes {
        return false;
    }
    let another_rack_ties = ranked.iter().any(|other| {
        other.rack_bytes == last_chosen.rack_bytes && other.node.rack != last_chosen.node.rack
    });
    another_rack_ties || last_chosen.bytes == runner_up.bytes
}
