//! The hosts of a `textFile` split: those that hold most of it, by rack first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::placement::Locations;
use super::{Chunk, Placement};
use crate::cluster::{HostId, Site};
use crate::listing::EntryId;

#[derive(Debug, Default)]
pub struct HostChoice {
    /// Each with the bytes of the split that it holds.
    pub hosts: Vec<(HostId, u64)>,
    pub blocks: u64,
    /// Another host has as good a claim as a chosen one, and Spark picks between them by chance.
    pub is_tied: bool,
}

/// Hadoop makes room for as many hosts as the split's last block has, and overruns it if that is none.
pub fn overruns(locations: &Locations, split: Chunk) -> bool {
    let has_replicas = |block| {
        let mut replicas = vec![];
        locations.replicas(block, &mut replicas);
        !replicas.is_empty()
    };
    let (first, last) = (
        locations.block_at(split.offset),
        locations.block_at(split.offset + split.length - 1),
    );
    first < last && !has_replicas(last) && (first..last).any(has_replicas)
}

pub fn choose(placement: &Placement, file: EntryId, split: Chunk) -> HostChoice {
    if split.length == 0 {
        return HostChoice::default();
    }
    let (locations, topology) = (placement.locations(file), placement.topology());
    let end = split.offset + split.length;
    let (first, last) = (
        locations.block_at(split.offset),
        locations.block_at(end - 1),
    );
    let mut replicas = vec![];
    if first == last {
        locations.replicas(first, &mut replicas);
        let hosts = replicas
            .iter()
            .map(|&site| (topology.site(site).host, split.length))
            .collect();
        return HostChoice {
            hosts,
            blocks: 1,
            is_tied: false,
        };
    }

    // Each credit remembers its last block, since a block counts once however many replicas a rack has of it.
    let (mut site_credits, mut rack_credits) = (BTreeMap::new(), BTreeMap::new());
    for block in first..=last {
        let range = locations.range(block);
        let credit = |(bytes, counted): &mut (u64, Option<u64>)| {
            if counted.replace(block) != Some(block) {
                *bytes += range.end.min(end) - range.start.max(split.offset);
            }
        };
        locations.replicas(block, &mut replicas);
        for &site in &replicas {
            credit(site_credits.entry(site).or_default());
            credit(rack_credits.entry(topology.site(site).rack).or_default());
        }
    }
    let mut ranked: Vec<(u64, Site, u64)> = site_credits
        .into_iter()
        .map(|(site, (bytes, _))| {
            (
                rack_credits[&topology.site(site).rack].0,
                topology.site(site),
                bytes,
            )
        })
        .collect();
    ranked
        .sort_by_key(|&(rack_bytes, site, bytes)| (Reverse(rack_bytes), site.rack, Reverse(bytes)));

    let (chosen, others) = ranked.split_at(replicas.len().min(ranked.len()));
    let is_tied = chosen
        .last()
        .zip(others.first())
        .is_some_and(|(last, next)| {
            let racks_tie = ranked
                .iter()
                .any(|other| other.0 == last.0 && other.1.rack != last.1.rack);
            last.0 == next.0 && (racks_tie || last.2 == next.2)
        });
    HostChoice {
        hosts: chosen
            .iter()
            .map(|&(_, site, bytes)| (site.host, bytes))
            .collect(),
        blocks: last - first + 1,
        is_tied,
    }
}
