//! Which chunks each partition got, whatever the rule, and the recorder with which a rule says so.

use super::chunk::{ChunkRef, Parts};
use super::steps::{Decision, Outcome, SetAsideId, Step, Steps};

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
pub struct Allocation {
    pub parts: Parts,
    pub partitions: ChunkLists,
    set_aside: ChunkLists,
}

impl Allocation {
    pub fn reserve_chunks(&mut self, count: usize) {
        self.partitions.chunks.reserve(count);
    }

    pub fn reserve_partitions(&mut self, count: usize) {
        self.partitions.sizes.reserve(count);
    }

    pub fn partition_count(&self) -> usize {
        self.partitions.sizes.len()
    }

    /// The chunks that a step dealt with.
    pub fn chunks_of(&self, step: Step<impl Decision>) -> &[ChunkRef] {
        self.list_of(step)
            .map_or(&[], |(lists, index)| lists.get(index))
    }

    pub fn bytes_of(&self, step: Step<impl Decision>) -> u64 {
        self.list_of(step)
            .map_or(0, |(lists, index)| lists.sizes[index])
    }

    fn list_of(&self, step: Step<impl Decision>) -> Option<(&ChunkLists, usize)> {
        match step.decision.outcome() {
            Outcome::Partition => Some((&self.partitions, step.made_before as usize)),
            Outcome::SetAside(list) | Outcome::Dropped(list) => {
                Some((&self.set_aside, list.index()))
            }
            Outcome::NoChunks => None,
        }
    }
}

/// Takes down a rule's steps together with their chunks.
pub struct Recorder<D> {
    pub allocation: Allocation,
    pub steps: Steps<D>,
}

impl<D: Decision> Recorder<D> {
    pub fn new() -> Self {
        Self {
            allocation: Allocation::default(),
            steps: Steps::new(),
        }
    }

    #[inline]
    pub fn note(&mut self, decision: D) {
        self.steps.push(Step {
            made_before: self.allocation.partition_count() as u32,
            decision,
        });
    }

    #[inline]
    pub fn make_partition(
        &mut self,
        decision: D,
        chunks: impl Iterator<Item = ChunkRef>,
        bytes: u64,
    ) {
        self.note(decision);
        self.allocation.partitions.push(chunks, bytes);
    }

    /// For a step whose chunks make no partition.
    pub fn set_aside(
        &mut self,
        decision: impl FnOnce(SetAsideId) -> D,
        chunks: impl Iterator<Item = ChunkRef>,
        bytes: u64,
    ) {
        let list = self.allocation.set_aside.push(chunks, bytes);
        self.note(decision(SetAsideId::new(list)));
    }
}
