//! The hosts of a partition that a rack or the leftovers made: every node seen in its racks so far.
//!
//! Mirrors `CombineFileInputFormat.getHosts`.

use std::collections::BTreeMap;

use crate::spark::cluster::{HostId, Node, RackId};

#[derive(Default)]
pub struct RackHosts {
    /// For each rack and host, the first partition that knows of it. A later pool's nodes do not reach back.
    known_from: BTreeMap<RackId, BTreeMap<HostId, usize>>,
    /// By partition.
    racks_of_leftovers: BTreeMap<usize, Vec<RackId>>,
}

impl RackHosts {
    /// Hadoop keeps no hosts for the default rack.
    pub fn learn(&mut self, nodes: &[Node], next_partition: usize) {
        for node in nodes.iter().filter(|node| node.rack != RackId::DEFAULT) {
            let hosts = self.known_from.entry(node.rack).or_default();
            hosts.entry(node.host).or_insert(next_partition);
        }
    }

    pub fn note_leftovers(&mut self, partition: usize, racks: Vec<RackId>) {
        self.racks_of_leftovers.insert(partition, racks);
    }

    pub fn in_racks(&self, partition: usize, racks: &[RackId]) -> Vec<HostId> {
        let mut hosts = vec![];
        for known in racks.iter().filter_map(|rack| self.known_from.get(rack)) {
            for (&host, &first_partition) in known {
                if first_partition <= partition {
                    hosts.push(host);
                }
            }
        }
        hosts.sort_unstable();
        hosts.dedup();
        hosts
    }

    pub fn of_leftovers(&self, partition: usize) -> Vec<HostId> {
        self.in_racks(partition, &self.racks_of_leftovers[&partition])
    }
}
