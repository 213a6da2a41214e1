//! Fills the bins. Mirrors `BinPacking.PackingIterator` and `TableScanUtil.mergeTasks`.

use std::cmp::Reverse;

use index_vec::IndexVec;

use super::formula::BinsFormula;
use super::slicing;
use super::trace::{Bin, BinClosing, BinId, BinsDecision, Slice, SliceId};
use crate::spark::plan::allocation::Recorder;
use crate::spark::plan::chunk::{Chunk, ChunkRef};
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::table_inputs::TableInputs;
use crate::spark::settings::Key;
use crate::support::cancel::Cancel;
use crate::support::text::grouped;

/// Each slice is tried against each open bin. This many tries take a few seconds.
const MOST_TRIES: u64 = 5_000_000_000;

pub fn pack(table: &TableInputs, formula: &BinsFormula, cancel: &Cancel) -> Result<Packer, NoPlan> {
    check_tries(formula)?;
    let mut packer = Packer {
        split_size: formula.split_size(),
        lookback: formula.lookback.value as usize,
        open: vec![],
        recorder: Recorder::new(),
        slices: IndexVec::new(),
        bins: IndexVec::new(),
    };
    for (input, &scanned) in table.files.iter_enumerated() {
        let file = table.file(input);
        let mut previous_bin = None;
        for slice in slicing::slices(file, packer.split_size) {
            if cancel.is_requested() {
                return Err(NoPlan::Cancelled);
            }
            let chunk = Chunk {
                input,
                offset: slice.start,
                length: slice.end - slice.start,
            };
            let weight = formula.weight(chunk.length, scanned);
            previous_bin = Some(packer.add(chunk, file.size, weight, previous_bin));
        }
    }
    for bin in std::mem::take(&mut packer.open) {
        packer.close(bin, BinClosing::NothingLeft);
    }
    Ok(packer)
}

fn check_tries(formula: &BinsFormula) -> Result<(), NoPlan> {
    let totals = &formula.totals;
    // Any two open bins together weigh more than one has room for.
    let most_open = (totals.weight / formula.split_size()).saturating_mul(2);
    let open = most_open
        .min(totals.count)
        .min(formula.lookback.value as u64);
    if open * totals.count <= MOST_TRIES {
        return Ok(());
    }
    let message = format!(
        "each of {} chunks would be tried against up to {} open bins, and the limit is {} tries",
        grouped(totals.count),
        grouped(open),
        grouped(MOST_TRIES)
    );
    let failure = Failure::new(FailureKind::TooLarge, message, "Lower the option lookback.");
    Err(failure.mended_by(Key::IcebergLookback).refused())
}

struct OpenBin {
    id: BinId,
    weight: u64,
    bytes: u64,
    chunks: Vec<ChunkRef>,
}

pub struct Packer {
    split_size: u64,
    lookback: usize,
    /// The oldest first.
    open: Vec<OpenBin>,
    pub recorder: Recorder<BinsDecision>,
    pub slices: IndexVec<SliceId, Slice>,
    pub bins: IndexVec<BinId, Bin>,
}

impl Packer {
    /// Returns the bin that took the slice. `previous_bin` took the one before it in the same file.
    fn add(
        &mut self,
        slice: Chunk,
        file_size: u64,
        weight: u64,
        previous_bin: Option<BinId>,
    ) -> BinId {
        let has_room = |bin: &OpenBin| bin.weight.saturating_add(weight) <= self.split_size;
        let place = match self.open.iter().position(has_room) {
            Some(place) => place,
            None => self.open_bin(),
        };
        let bin = &mut self.open[place];
        let id = bin.id;
        bin.weight += weight;
        bin.bytes += slice.length;
        let parts = &mut self.recorder.allocation.parts;
        match parts.last_mut() {
            // Neighbours in both the file and the bin are read as one chunk.
            Some(previous) if previous_bin == Some(id) => previous.length += slice.length,
            _ => bin.chunks.push(ChunkRef::store(slice, file_size, parts)),
        }
        let recorded = self.slices.push(Slice {
            input: slice.input,
            offset: slice.offset,
            length: slice.length,
            bin: id,
        });
        let chunk = bin.chunks.last().copied().into_iter();
        let decision = |list| BinsDecision::Binned(recorded, list);
        self.recorder.set_aside(decision, chunk, slice.length);
        if self.open.len() > self.lookback {
            self.close_heaviest();
        }
        id
    }

    /// Returns its place among the open bins.
    fn open_bin(&mut self) -> usize {
        let id = self.bins.push(Bin {
            first_slice: self.slices.next_idx(),
            partition: 0,
            weight: 0,
        });
        self.open.push(OpenBin {
            id,
            weight: 0,
            bytes: 0,
            chunks: vec![],
        });
        self.open.len() - 1
    }

    /// Of equally heavy bins, the oldest closes.
    fn close_heaviest(&mut self) {
        let places = 0..self.open.len();
        if let Some(place) = places.min_by_key(|&place| Reverse(self.open[place].weight)) {
            let bin = self.open.remove(place);
            self.close(bin, BinClosing::Heaviest);
        }
    }

    fn close(&mut self, bin: OpenBin, closing: BinClosing) {
        self.bins[bin.id].partition = self.recorder.allocation.partition_count() as u32;
        self.bins[bin.id].weight = bin.weight;
        let decision = BinsDecision::Closed(bin.id, closing);
        self.recorder
            .make_partition(decision, bin.chunks.into_iter(), bin.bytes);
    }
}
