//! Replicas as HDFS would place them by default: one node, then two nodes of one other rack.

use super::{SiteId, Topology};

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
    /// Node `n`, counted from 0, is site `n + 1` and stands in rack `n % racks`.
    pub fn topology(&self) -> Topology {
        let mut topology = Topology::default();
        for node in 0..self.nodes {
            topology.add(
                &format!("/rack{}", node % self.racks + 1),
                &format!("node{}", node + 1),
            );
        }
        topology
    }

    /// Depends only on the seed, the path and the block, so a new file moves no other.
    pub fn place(&self, path_hash: u64, block: u64, replicas: &mut Vec<SiteId>) {
        let mut state = mix(path_hash ^ mix(self.seed) ^ mix(block).rotate_left(32));
        let mut below = |bound: u16| {
            state = mix(state);
            (((state >> 32) * u64::from(bound)) >> 32) as u16
        };
        let first = below(self.nodes);
        replicas.clear();
        replicas.push(first + 1);
        if self.racks > 1 && self.replication > 1 {
            let rack = (first + 1 + below(self.racks - 1)) % self.racks;
            let members = (self.nodes - rack).div_ceil(self.racks);
            let second = below(members);
            replicas.push(rack + second * self.racks + 1);
            if self.replication > 2 && members > 1 {
                replicas.push(rack + (second + 1 + below(members - 1)) % members * self.racks + 1);
            }
        }
        while replicas.len() < usize::from(self.replication) {
            let site = below(self.nodes) + 1;
            if !replicas.contains(&site) {
                replicas.push(site);
            }
        }
    }
}

/// Extends a folder's hash by a name. Spelled out (FNV-1a) so that no release or platform changes a simulation.
pub fn hash_name(folder_hash: u64, name: &str) -> u64 {
    name.bytes().fold(mix(folder_hash), |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// One step of SplitMix64.
fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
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
        let (mut replicas, mut first_on) = (vec![], [0; 12]);
        for block in 0..1100 {
            cluster.place(hash_name(0, "a.txt"), block, &mut replicas);
            let [a, b, c] = [0, 1, 2].map(|index| topology.site(replicas[index]));
            assert!(a.rack != b.rack && b.rack == c.rack && b.host != c.host);
            first_on[usize::from(replicas[0])] += 1;
        }
        assert!(
            first_on[1..].iter().all(|count| (60..140).contains(count)),
            "{first_on:?}"
        );
    }

    #[test]
    fn replicas_are_distinct_on_any_cluster() {
        for (nodes, racks) in (1..8).flat_map(|nodes| (1..=nodes).map(move |racks| (nodes, racks)))
        {
            let mut replicas = vec![];
            Cluster {
                nodes,
                racks,
                replication: nodes,
                seed: 0,
            }
            .place(7, 0, &mut replicas);
            replicas.sort_unstable();
            assert_eq!(replicas, Vec::from_iter(1..=nodes));
        }
    }
}
