//! What a rule records as it decides.

use index_vec::IndexVec;

use super::chunk::{ChunkRef, Parts};
use super::input_files::InputId;
use super::rack_hosts::RackHosts;
use super::step::{BinId, Decision, SetAsideId, SliceId, Step};
use super::steps::Steps;

/// What Iceberg puts in a bin: a row group, or part of a file whose row groups are not logged.
#[derive(Clone, Copy)]
pub struct Slice {
    pub offset: u64,
    pub length: u64,
    pub bin: BinId,
    /// The chunk that it became, together with its neighbours in the same bin.
    pub(super) chunk: ChunkRef,
}

#[derive(Clone, Copy)]
pub struct Bin {
    pub first_slice: SliceId,
    pub partition: u32,
    /// When it closed.
    pub weight: u64,
}

/// Lists of chunks, stored end to end.
#[derive(Default)]
pub struct ChunkLists {
    pub chunks: Vec<ChunkRef>,
    /// How many lists at the start have one chunk each, as all of `textFile`'s do. They need no entry in `ends`.
    singles: usize,
    ends: Vec<u32>,
    /// The bytes in each list.
    pub sizes: Vec<u64>,
}

impl ChunkLists {
    pub fn get(&self, index: usize) -> &[ChunkRef] {
        &self.chunks[self.chunks_before(index)..self.chunks_before(index + 1)]
    }

    #[inline]
    fn chunks_before(&self, index: usize) -> usize {
        if index <= self.singles {
            index
        } else {
            self.ends[index - self.singles - 1] as usize
        }
    }

    /// Returns the new list's index.
    #[inline]
    fn push(&mut self, chunks: impl Iterator<Item = ChunkRef>, bytes: u64) -> usize {
        self.chunks.extend(chunks);
        if self.ends.is_empty() && self.chunks.len() == self.singles + 1 {
            self.singles += 1;
        } else {
            self.ends.push(self.chunks.len() as u32);
        }
        self.sizes.push(bytes);
        self.sizes.len() - 1
    }
}

#[derive(Default)]
pub struct Trace {
    pub parts: Parts,
    pub partitions: ChunkLists,
    set_aside: ChunkLists,
    pub steps: Steps,
    pub rack_hosts: RackHosts,
    /// In rising order, the files in which `combineText` halved the rest of a block.
    pub halved: Vec<InputId>,
    pub slices: IndexVec<SliceId, Slice>,
    pub bins: IndexVec<BinId, Bin>,
    drops_empty_partitions: bool,
}

impl Trace {
    pub fn new(drops_empty_partitions: bool) -> Self {
        Self {
            drops_empty_partitions,
            ..Self::default()
        }
    }

    pub fn reserve_chunks(&mut self, count: usize) {
        self.partitions.chunks.reserve(count);
    }

    pub fn reserve_partitions(&mut self, count: usize) {
        self.partitions.sizes.reserve(count);
    }

    pub fn partition_count(&self) -> usize {
        self.partitions.sizes.len()
    }

    #[inline]
    pub fn note(&mut self, decision: Decision) {
        self.steps.push(Step {
            made_before: self.partition_count() as u32,
            decision,
        });
    }

    /// Mirrors the filter on empty splits in `HadoopRDD.getPartitions` and `NewHadoopRDD.getPartitions`.
    #[inline]
    pub fn make_partition(
        &mut self,
        decision: Decision,
        chunks: impl Iterator<Item = ChunkRef>,
        bytes: u64,
    ) {
        if bytes == 0 && self.drops_empty_partitions {
            let list = self.set_aside(chunks, 0);
            self.note(Decision::Dropped(list));
        } else {
            self.note(decision);
            self.partitions.push(chunks, bytes);
        }
    }

    pub fn set_aside(&mut self, chunks: impl Iterator<Item = ChunkRef>, bytes: u64) -> SetAsideId {
        SetAsideId::new(self.set_aside.push(chunks, bytes))
    }

    /// The chunks that a step dealt with.
    pub fn chunks_of(&self, step: Step) -> &[ChunkRef] {
        if let Decision::Binned(slice) = step.decision {
            return std::slice::from_ref(&self.slices[slice].chunk);
        }
        self.list_of(step)
            .map_or(&[], |(lists, index)| lists.get(index))
    }

    pub fn bytes_of(&self, step: Step) -> u64 {
        if let Decision::Binned(slice) = step.decision {
            return self.slices[slice].length;
        }
        self.list_of(step)
            .map_or(0, |(lists, index)| lists.sizes[index])
    }

    fn list_of(&self, step: Step) -> Option<(&ChunkLists, usize)> {
        match step.decision {
            Decision::TooLittle(.., list) | Decision::Dropped(list) => {
                Some((&self.set_aside, list.index()))
            }
            _ => Some((&self.partitions, step.partition()?)),
        }
    }
}
