//! Iceberg's bins as they stand at a position.

use std::sync::Arc;

use index_vec::{IndexVec, index_vec};

use super::position::Position;
use crate::spark::plan::{BinId, BinsTrace, Plan, SliceId};

/// What each bin held after each of its slices.
pub struct BinHistory {
    pub trace: Arc<BinsTrace>,
    /// In order of bin, and within one in order of arrival.
    slices: Vec<SliceId>,
    /// The load of its bin, once a slice is in it.
    loads: IndexVec<SliceId, Load>,
    /// The bytes of a slice and all later ones.
    bytes_from: IndexVec<SliceId, u64>,
}

#[derive(Clone, Copy, Default)]
pub struct Load {
    pub bytes: u64,
    pub weight: u64,
}

pub struct OpenBin<'a> {
    pub id: BinId,
    pub slices: &'a [SliceId],
    pub load: Load,
}

impl BinHistory {
    pub(super) fn new(plan: &Plan, trace: &Arc<BinsTrace>) -> Self {
        let mut bin_loads: IndexVec<BinId, Load> = index_vec![Load::default(); trace.bins.len()];
        let mut loads = IndexVec::new();
        let mut bytes_from = IndexVec::new();
        let mut waiting: u64 = trace.slices.iter().map(|slice| slice.length).sum();
        for (id, slice) in trace.slices.iter_enumerated() {
            let load = &mut bin_loads[slice.bin];
            load.bytes += slice.length;
            load.weight += trace.weight_of(id, &plan.inputs);
            loads.push(*load);
            bytes_from.push(waiting);
            waiting -= slice.length;
        }
        let mut slices: Vec<SliceId> = trace.slices.indices().collect();
        slices.sort_by_key(|&id| trace.slices[id].bin);
        Self {
            trace: trace.clone(),
            slices,
            loads,
            bytes_from,
        }
    }

    /// The bytes that are in no bin yet.
    pub fn bytes_waiting(&self, position: Position) -> u64 {
        let next = Self::next_slice(position);
        self.bytes_from.get(next).copied().unwrap_or(0)
    }

    /// One of [`Self::open_at`], with what it holds by then.
    pub fn bin_at(&self, position: Position, id: BinId) -> OpenBin<'_> {
        let all = &self.trace.slices;
        let next = Self::next_slice(position);
        let start = self.slices.partition_point(|&slice| all[slice].bin < id);
        let rest = &self.slices[start..];
        let slices = &rest[..rest.partition_point(|&slice| all[slice].bin == id && slice < next)];
        OpenBin {
            id,
            slices,
            load: self.loads[slices[slices.len() - 1]],
        }
    }

    /// The first slice that is in no bin yet. Each step takes a slice or makes a partition.
    pub fn next_slice(position: Position) -> SliceId {
        SliceId::new(position.at() - position.made())
    }

    /// The oldest first, with the one that has just closed.
    pub fn open_at(&self, position: Position) -> Vec<BinId> {
        let bins = &self.trace.bins;
        let next = Self::next_slice(position);
        let opened = bins.raw.partition_point(|bin| bin.first_slice < next);
        let closed_earlier = position.partition().unwrap_or(position.made());
        let newest_first = (0..opened).rev().map(BinId::new);
        let still_open = newest_first.filter(|&id| bins[id].partition as usize >= closed_earlier);
        let mut open: Vec<BinId> = still_open.take(opened - closed_earlier).collect();
        open.reverse();
        open
    }
}
