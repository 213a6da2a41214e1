//! The hosts of a partition that a rack or the overflow made: every node seen in its racks so far.

use std::collections::BTreeMap;

use crate::cluster::{DEFAULT_RACK_ID, HostId, RackId, Site};

#[derive(Default)]
pub struct RackHosts {
    /// For each rack and host, the first partition that knows of it. A later pool's nodes do not reach back.
    known_from: BTreeMap<(RackId, HostId), usize>,
    overflow_racks: BTreeMap<usize, Vec<RackId>>,
}

impl RackHosts {
    pub(super) fn learn(&mut self, sites: &[Site], next_partition: usize) {
        for site in sites.iter().filter(|site| site.rack != DEFAULT_RACK_ID) {
            self.known_from
                .entry((site.rack, site.host))
                .or_insert(next_partition);
        }
    }

    pub(super) fn note_overflow(&mut self, partition: usize, racks: Vec<RackId>) {
        self.overflow_racks.insert(partition, racks);
    }

    pub fn at(&self, partition: usize, racks: &[RackId]) -> Vec<HostId> {
        let known = racks
            .iter()
            .flat_map(|&rack| self.known_from.range((rack, 0)..=(rack, HostId::MAX)));
        let mut hosts: Vec<HostId> = known
            .filter(|&(_, &from)| from <= partition)
            .map(|(&(_, host), _)| host)
            .collect();
        hosts.sort_unstable();
        hosts.dedup();
        hosts
    }

    pub fn of_overflow(&self, partition: usize) -> Vec<HostId> {
        self.at(partition, &self.overflow_racks[&partition])
    }
}
