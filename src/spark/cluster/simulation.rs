//! Replicas as HDFS would place them by default: one node, then two nodes of one other rack.
//!
//! Mirrors the outcome of `BlockPlacementPolicyDefault.chooseTarget`, with a seeded choice for its random one.

use super::topology::{NodeId, Topology};

/// Its nodes are numbered from 0, and node `n` stands in rack `n % racks`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cluster {
    pub nodes: u16,
    /// At most `nodes`.
    pub racks: u16,
    /// At most `nodes`.
    pub replication: u16,
    pub seed: u64,
}

impl Cluster {
    pub fn topology(&self) -> Topology {
        let mut topology = Topology::default();
        for node in 0..self.nodes {
            let rack_name = format!("/rack{}", node % self.racks + 1);
            let host_name = format!("node{}", node + 1);
            topology.add(&rack_name, &host_name);
        }
        topology
    }

    /// Replaces `replicas` with those of one block. They depend only on the seed, the file's path and the block's
    /// number, so a new file moves no other.
    pub fn place(&self, path_hash: u64, block: u64, replicas: &mut Vec<NodeId>) {
        let mut dice = Dice(mix(path_hash ^ mix(self.seed) ^ mix(block).rotate_left(32)));
        let first = dice.below(self.nodes);
        replicas.clear();
        replicas.push(node_id(first));
        if self.racks > 1 && self.replication > 1 {
            let other_rack = (first + 1 + dice.below(self.racks - 1)) % self.racks;
            let rack_size = (self.nodes - other_rack).div_ceil(self.racks);
            let second = dice.below(rack_size);
            replicas.push(node_id(other_rack + second * self.racks));
            if self.replication > 2 && rack_size > 1 {
                let third = (second + 1 + dice.below(rack_size - 1)) % rack_size;
                replicas.push(node_id(other_rack + third * self.racks));
            }
        }
        while replicas.len() < usize::from(self.replication) {
            let node = node_id(dice.below(self.nodes));
            if !replicas.contains(&node) {
                replicas.push(node);
            }
        }
    }
}

/// The topology's first node is `localhost`, so ids are one above the cluster's numbers.
fn node_id(number: u16) -> NodeId {
    NodeId::from_raw(number + 1)
}

/// Seeded random numbers.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: u16) -> u16 {
        self.0 = mix(self.0);
        (((self.0 >> 32) * u64::from(bound)) >> 32) as u16
    }
}

/// Extends a folder's hash by a name. It is FNV-1a, spelled out so that no release or platform changes a simulation.
pub fn hash_name(folder_hash: u64, name: &str) -> u64 {
    let mut hash = mix(folder_hash);
    for byte in name.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    hash
}

/// One step of the `SplitMix64` generator.
fn mix(state: u64) -> u64 {
    let mut bits = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_replicas_lie_on_one_node_and_two_nodes_of_another_rack() {
        let cluster = Cluster {
            nodes: 11,
            racks: 3,
            replication: 3,
            seed: 5,
        };
        let topology = cluster.topology();
        let mut replicas = vec![];
        let mut first_replicas = [0; 12];
        for block in 0..1100 {
            cluster.place(hash_name(0, "a.txt"), block, &mut replicas);
            let [first, second, third] = [0, 1, 2].map(|index| topology.node(replicas[index]));
            assert_ne!(first.rack, second.rack);
            assert_eq!(second.rack, third.rack);
            assert_ne!(second.host, third.host);
            first_replicas[replicas[0].index()] += 1;
        }
        for count in &first_replicas[1..] {
            assert!((60..140).contains(count), "{first_replicas:?}");
        }
    }

    #[test]
    fn replicas_are_distinct_on_any_cluster() {
        for nodes in 1..8 {
            for racks in 1..=nodes {
                let cluster = Cluster {
                    nodes,
                    racks,
                    replication: nodes,
                    seed: 0,
                };
                let mut replicas = vec![];
                cluster.place(7, 0, &mut replicas);
                replicas.sort_unstable();
                assert_eq!(replicas, (0..nodes).map(node_id).collect::<Vec<_>>());
            }
        }
    }
}
