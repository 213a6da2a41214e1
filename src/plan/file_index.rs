//! From a file to its chunks and their partitions.

use super::{Chunk, Decision, Plan, Slot, Step};
use crate::listing::EntryId;

const NONE: u32 = u32::MAX;

pub struct FileIndex {
    partition_of_whole: Vec<u32>,
    partition_of_cut: Vec<u32>,
}

/// One reading of a file, in order of offset.
pub struct FileChunks<'a> {
    whole: [Chunk; 1],
    cuts: &'a [Chunk],
    partitions: &'a [u32],
}

impl FileChunks<'_> {
    pub fn chunks(&self) -> &[Chunk] {
        if self.cuts.is_empty() {
            &self.whole
        } else {
            self.cuts
        }
    }

    /// `None` for a chunk that was dropped.
    pub fn partition(&self, index: usize) -> Option<usize> {
        (self.partitions[index] != NONE).then_some(self.partitions[index] as usize)
    }

    pub fn partitions(&self) -> impl Iterator<Item = usize> {
        (0..self.partitions.len()).filter_map(|index| self.partition(index))
    }

    pub fn index_at(&self, offset: u64) -> usize {
        self.chunks()
            .partition_point(|chunk| chunk.offset <= offset)
            - 1
    }
}

impl Plan {
    /// Builds now what the look-ups below would build on first use.
    pub fn prepare_look_ups(&self) {
        self.index();
        self.selection.slots_of(0).count();
    }

    fn index(&self) -> &FileIndex {
        self.index.get_or_init(|| {
            let mut partition_of_whole = vec![NONE; self.selection.files.len()];
            let mut partition_of_cut = vec![NONE; self.trace.cuts.len()];
            for partition in 0..self.partition_count() {
                for piece in self.trace.partitions.get(partition) {
                    match piece.as_cut() {
                        Ok(cut) => partition_of_cut[cut] = partition as u32,
                        Err(slot) => partition_of_whole[slot as usize] = partition as u32,
                    }
                }
            }
            FileIndex {
                partition_of_whole,
                partition_of_cut,
            }
        })
    }

    pub fn file_chunks(&self, slot: Slot) -> FileChunks<'_> {
        let (index, cuts) = (self.index(), &self.trace.cuts);
        let own = cuts.partition_point(|cut| cut.slot < slot)
            ..cuts.partition_point(|cut| cut.slot <= slot);
        let partitions = if own.is_empty() {
            &index.partition_of_whole[slot as usize..][..1]
        } else {
            &index.partition_of_cut[own.clone()]
        };
        let whole = [Chunk {
            slot,
            offset: 0,
            length: self.selection.sizes[slot as usize],
        }];
        FileChunks {
            whole,
            cuts: &cuts[own],
            partitions,
        }
    }

    /// Whether a step dealt with a file. It looks through whichever has fewer chunks.
    pub fn step_touches(&self, step: Step, file: EntryId) -> bool {
        let (pieces, _) = self.trace.group_of(step);
        self.selection.slots_of(file).any(|slot| {
            let own = self.file_chunks(slot);
            match step.partition() {
                Some(partition) if own.chunks().len() < pieces.len() => {
                    own.partitions().any(|own| own == partition)
                }
                // What a node or a rack gathers is in file order.
                None if matches!(step.decision, Decision::Passed(..)) => pieces
                    .binary_search_by_key(&slot, |&piece| self.chunk(piece).slot)
                    .is_ok(),
                _ => pieces.iter().any(|&piece| self.chunk(piece).slot == slot),
            }
        })
    }
}
