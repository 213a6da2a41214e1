//! Iceberg's bins as they stand at a position.

use index_vec::{IndexVec, index_vec};

use super::position::Position;
use crate::plan::{BinId, Plan, SliceId};

/// What each bin held after each of its slices.
pub struct BinHistory {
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
    /// Empty for any other reader.
    pub(super) fn new(plan: &Plan) -> Self {
        let mut bin_loads: IndexVec<BinId, Load> = index_vec![Load::default(); plan.bins().len()];
        let mut loads = IndexVec::new();
        let mut bytes_from = IndexVec::new();
        let mut waiting: u64 = plan.slices().iter().map(|slice| slice.length).sum();
        for (id, slice) in plan.slices().iter_enumerated() {
            let load = &mut bin_loads[slice.bin];
            load.bytes += slice.length;
            load.weight += plan.slice_weight(id);
            loads.push(*load);
            bytes_from.push(waiting);
            waiting -= slice.length;
        }
        let mut slices: Vec<SliceId> = plan.slices().indices().collect();
        slices.sort_by_key(|&id| plan.slices()[id].bin);
        Self {
            slices,
            loads,
            bytes_from,
        }
    }

    /// The bytes that are in no bin yet.
    pub fn bytes_waiting(&self, position: Position) -> u64 {
        let next = position.next_slice();
        self.bytes_from.get(next).copied().unwrap_or(0)
    }

    /// One of [`Position::open_bins`], with what it holds by then.
    pub fn bin_at(&self, position: Position, id: BinId) -> OpenBin<'_> {
        let all = position.plan.slices();
        let next = position.next_slice();
        let start = self.slices.partition_point(|&slice| all[slice].bin < id);
        let rest = &self.slices[start..];
        let slices = &rest[..rest.partition_point(|&slice| all[slice].bin == id && slice < next)];
        OpenBin {
            id,
            slices,
            load: self.loads[slices[slices.len() - 1]],
        }
    }
}

impl Position<'_> {
    /// The oldest first, with the one that has just closed.
    pub fn open_bins(self) -> Vec<BinId> {
        let bins = self.plan.bins();
        let next = self.next_slice();
        let opened = bins.raw.partition_point(|bin| bin.first_slice < next);
        let closed_earlier = self.partition().unwrap_or(self.made());
        let newest_first = (0..opened).rev().map(BinId::new);
        let still_open = newest_first.filter(|&id| bins[id].partition as usize >= closed_earlier);
        let mut open: Vec<BinId> = still_open.take(opened - closed_earlier).collect();
        open.reverse();
        open
    }
}
