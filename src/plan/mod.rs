//! How Spark cuts files into partitions: a pure function of a dataset and settings, with one file for each rule.

mod codec;
mod combine;
mod cut_each;
mod failure;
mod file_index;
mod formula;
mod pack;
mod placement;
mod planner;
mod select;
mod split_hosts;
mod stats;
mod trace;

use std::sync::{Arc, OnceLock};

pub use codec::Codec;
pub use failure::Failure;
pub use file_index::FileChunks;
pub use formula::{CutFormula, Formula, Limits, MaxSize, PackFormula};
pub use placement::Placement;
pub use planner::Planner;
pub use select::{Selection, Slot, Verdict};
pub use split_hosts::HostChoice;
pub use stats::Stats;
pub use trace::{Chunk, Closing, CutRule, Decision, Place, Step};

use crate::cluster::HostId;
use crate::listing::EntryId;
use crate::settings::Reader;
use trace::{Piece, Trace};

pub const MAX_CHUNKS: u64 = 20_000_000;

/// The partitions of one reader, and the decisions that made them.
pub struct Plan {
    pub reader: Reader,
    pub selection: Arc<Selection>,
    pub placement: Placement,
    pub formula: Formula,
    trace: Trace,
    index: OnceLock<file_index::FileIndex>,
}

impl Plan {
    pub fn partition_count(&self) -> usize {
        self.sizes().len()
    }

    /// The bytes in each partition.
    pub fn sizes(&self) -> &[u64] {
        &self.trace.partitions.sizes
    }

    pub fn chunk_count(&self) -> usize {
        self.trace.partitions.pieces.len()
    }

    pub fn cuts_any_file(&self) -> bool {
        !self.trace.cuts.is_empty()
    }

    pub fn chunks(&self, partition: usize) -> impl ExactSizeIterator<Item = Chunk> {
        self.trace
            .partitions
            .get(partition)
            .iter()
            .map(|&piece| self.chunk(piece))
    }

    pub fn file(&self, chunk: Chunk) -> EntryId {
        self.selection.files[chunk.slot as usize]
    }

    pub fn steps(&self) -> &[Step] {
        &self.trace.steps
    }

    /// The index of the step that made a partition.
    pub fn step_of(&self, partition: usize) -> usize {
        self.steps()
            .partition_point(|step| step.made_before as usize <= partition)
            - 1
    }

    /// The chunks that a step dealt with, and their bytes.
    pub fn step_chunks(&self, step: Step) -> (impl ExactSizeIterator<Item = Chunk>, u64) {
        let (pieces, bytes) = self.trace.group_of(step);
        (pieces.iter().map(|&piece| self.chunk(piece)), bytes)
    }

    /// The hosts that Spark prefers for a partition. DataFrame readers choose theirs later, when scheduling.
    pub fn hosts(&self, partition: usize) -> Vec<&str> {
        let ids: Vec<HostId> = match self.steps()[self.step_of(partition)].decision {
            Decision::Cut(_) => self
                .host_choice(partition)
                .hosts
                .iter()
                .map(|&(host, _)| host)
                .collect(),
            Decision::Closed(Place::Node(host), _) => vec![host],
            Decision::Closed(Place::Rack(rack), _) => self.trace.rack_hosts.at(partition, &[rack]),
            Decision::Closed(Place::Overflow, _) => self.trace.rack_hosts.of_overflow(partition),
            _ => vec![],
        };
        ids.into_iter()
            .map(|host| self.placement.topology().host(host))
            .collect()
    }

    /// How a `textFile` partition came by its hosts. It is worked out on request, since no other decision rests on it.
    pub fn host_choice(&self, partition: usize) -> HostChoice {
        let choose = |chunk| split_hosts::choose(&self.placement, self.file(chunk), chunk);
        self.chunks(partition)
            .next()
            .map(choose)
            .unwrap_or_default()
    }

    fn chunk(&self, piece: Piece) -> Chunk {
        piece.chunk(&self.trace.cuts, &self.selection)
    }
}
