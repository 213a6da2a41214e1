//! What a rule records as it decides. A whole file costs four bytes, so that a million of them stay small.

use super::combine::RackHosts;
use super::{Selection, Slot};
use crate::cluster::{HostId, RackId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chunk {
    pub slot: Slot,
    pub offset: u64,
    pub length: u64,
}

/// A whole file by its slot, or part of one by its index among the cuts.
#[derive(Clone, Copy)]
pub struct Piece(u32);

const CUT: u32 = 1 << 31;

impl Piece {
    pub fn whole(slot: Slot) -> Self {
        Self(slot)
    }

    pub fn cut(index: u32) -> Self {
        Self(CUT | index)
    }

    /// Cuts must be added in order of slot and offset.
    pub fn of(chunk: Chunk, file_size: u64, cuts: &mut Vec<Chunk>) -> Self {
        if chunk.length == file_size {
            return Self::whole(chunk.slot);
        }
        cuts.push(chunk);
        Self::cut((cuts.len() - 1) as u32)
    }

    /// `Ok` with the index of a cut, or `Err` with the slot of a whole file.
    pub fn as_cut(self) -> Result<usize, Slot> {
        if self.0 & CUT == 0 {
            Err(self.0)
        } else {
            Ok((self.0 & !CUT) as usize)
        }
    }

    pub fn chunk(self, cuts: &[Chunk], selection: &Selection) -> Chunk {
        self.as_cut().map_or_else(
            |slot| Chunk {
                slot,
                offset: 0,
                length: selection.sizes[slot as usize],
            },
            |cut| cuts[cut],
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Node(HostId),
    Rack(RackId),
    Overflow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CutRule {
    /// More than 1.1 splits were left.
    Cut,
    /// No more than 1.1 splits were left.
    Rest,
    Uncuttable,
    Empty,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Closing {
    Full,
    /// It ran out of chunks, but had reached the node's or the rack's minimum.
    Minimum,
    Rest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Cut(CutRule),
    Closed(Place, Closing),
    /// A DataFrame partition, closed because the next piece would not fit or none was left.
    Packed,
    /// Too little: handed back by a node, or sent to the overflow by a rack.
    Passed(Place, u32),
    /// A partition of no bytes, which `ignoreEmptySplits` removes.
    Dropped(u32),
    /// The passes start again for this pool; one past the last stands for the remaining files.
    Pool(u16),
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// How many partitions the earlier steps made.
    pub made_before: u32,
    pub decision: Decision,
}

impl Step {
    pub fn partition(self) -> Option<usize> {
        matches!(
            self.decision,
            Decision::Cut(_) | Decision::Closed(..) | Decision::Packed
        )
        .then_some(self.made_before as usize)
    }
}

#[derive(Default)]
pub struct Groups {
    pub pieces: Vec<Piece>,
    ends: Vec<u32>,
    pub sizes: Vec<u64>,
}

impl Groups {
    pub fn get(&self, index: usize) -> &[Piece] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.pieces[start as usize..self.ends[index] as usize]
    }

    #[inline]
    fn push(&mut self, pieces: impl Iterator<Item = Piece>, bytes: u64) -> u32 {
        self.pieces.extend(pieces);
        self.ends.push(self.pieces.len() as u32);
        self.sizes.push(bytes);
        (self.sizes.len() - 1) as u32
    }
}

#[derive(Default)]
pub struct Trace {
    pub cuts: Vec<Chunk>,
    pub partitions: Groups,
    /// The chunks of steps that made no partition.
    set_aside: Groups,
    pub steps: Vec<Step>,
    pub rack_hosts: RackHosts,
    drops_empty: bool,
}

impl Trace {
    pub fn new(drops_empty: bool) -> Self {
        Self {
            drops_empty,
            ..Self::default()
        }
    }

    pub fn reserve(&mut self, chunks: usize, partitions: usize) {
        self.partitions.pieces.reserve(chunks);
        self.partitions.ends.reserve(partitions);
        self.partitions.sizes.reserve(partitions);
        self.steps.reserve(partitions);
    }

    pub fn made(&self) -> usize {
        self.partitions.sizes.len()
    }

    #[inline]
    pub fn note(&mut self, decision: Decision) {
        self.steps.push(Step {
            made_before: self.made() as u32,
            decision,
        });
    }

    #[inline]
    pub fn make(&mut self, decision: Decision, pieces: impl Iterator<Item = Piece>, bytes: u64) {
        if bytes == 0 && self.drops_empty {
            let batch = self.set_aside.push(pieces, 0);
            self.note(Decision::Dropped(batch));
        } else {
            self.note(decision);
            self.partitions.push(pieces, bytes);
        }
    }

    pub fn pass(&mut self, place: Place, pieces: impl Iterator<Item = Piece>, bytes: u64) {
        let batch = self.set_aside.push(pieces, bytes);
        self.note(Decision::Passed(place, batch));
    }

    pub fn group_of(&self, step: Step) -> (&[Piece], u64) {
        let (groups, index) = match step.decision {
            Decision::Pool(_) => return (&[], 0),
            Decision::Passed(_, batch) | Decision::Dropped(batch) => {
                (&self.set_aside, batch as usize)
            }
            _ => (&self.partitions, step.made_before as usize),
        };
        (groups.get(index), groups.sizes[index])
    }
}
