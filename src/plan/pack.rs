//! DataFrame readers: cut every file into pieces, sort them by length, and fill one partition at a time.

use std::cmp::Reverse;

use super::planner::Job;
use super::trace::{Piece, Trace};
use super::{Chunk, Decision, Failure, Formula, PackFormula, Slot};
use crate::settings::Key;

pub fn plan(job: &Job) -> Result<(Formula, Trace), Failure> {
    let settings = job.settings;
    let (max_bytes, open_cost) = (
        settings.number(Key::SqlMaxBytes)?,
        settings.number(Key::SqlOpenCost)?,
    );
    let min_partition_num = settings.min_partition_num()?;
    let per_core = job.bytes_per_task(open_cost, min_partition_num, Key::SqlOpenCost)?;
    let mut formula = PackFormula {
        min_partition_num,
        per_core,
        open_cost,
        max_bytes,
        max_split: max_bytes.min(open_cost.max(per_core)),
        cuts_files: !job
            .reader
            .whole_file_key()
            .map_or(Ok(false), |key| settings.is_on(key))?,
        repacked: None,
    };

    let mut trace = Trace::new(false);
    let pieces = sorted_pieces(job, &formula, &mut trace.cuts)?;
    let first_count = || fill(&pieces, formula.max_split, open_cost).count();
    if let Some((most, first_count)) = settings
        .read(Key::SqlMaxPartitions)?
        .map(|most| (most, first_count()))
        && first_count as i64 > most
    {
        let total = job.bytes_with_cost(open_cost, pieces.len(), Key::SqlOpenCost)?;
        formula.repacked = Some((
            first_count,
            total / most + total.signum() * i64::from(total % most != 0),
        ));
    }
    trace.reserve(pieces.len(), 0);
    for partition in fill(&pieces, formula.packing_size(), open_cost) {
        job.check_cancel()?;
        trace.make(
            Decision::Packed,
            partition.iter().map(|&(_, piece)| piece),
            partition.iter().map(|(length, _)| length).sum(),
        );
    }
    Ok((Formula::Pack(formula), trace))
}

/// The pieces with their lengths, longest first.
fn sorted_pieces(
    job: &Job,
    formula: &PackFormula,
    cuts: &mut Vec<Chunk>,
) -> Result<Vec<(u64, Piece)>, Failure> {
    let selection = job.selection;
    let can_be_cut =
        |slot: Slot| formula.cuts_files && (job.reader.is_columnar() || selection.can_be_cut(slot));
    if formula.max_split <= 0 && selection.slots().any(|(slot, _)| can_be_cut(slot)) {
        let key = if formula.max_bytes <= 0 {
            Key::SqlMaxBytes
        } else {
            Key::SqlOpenCost
        };
        let cure = format!("Raise {}.", key.full_name());
        if formula.max_split == 0 {
            return Err(Failure::in_spark(
                "step cannot be 0: files would be cut into pieces of no bytes",
                cure,
            )
            .cured_by(key));
        }
    }
    // Spark counts down from offset 0 by a negative size, and finds no piece.
    let is_lost = |slot| formula.max_split < 0 && can_be_cut(slot);
    let max_split = formula.max_split.max(1) as u64;
    let is_cut = |slot, size| size > max_split && can_be_cut(slot) && !is_lost(slot);

    let count = selection
        .slots()
        .map(|(slot, size)| {
            if is_cut(slot, size) {
                size.div_ceil(max_split)
            } else {
                1
            }
        })
        .sum();
    let cure = "Raise spark.sql.files.maxPartitionBytes or openCostInBytes.";
    Failure::check_chunks(
        count,
        cure,
        if formula.max_split == formula.max_bytes {
            Key::SqlMaxBytes
        } else {
            Key::SqlOpenCost
        },
    )?;

    let mut pieces = Vec::with_capacity(count as usize);
    let whole = selection
        .by_falling_size()
        .iter()
        .filter(|&&(size, slot)| !is_cut(slot, size) && !is_lost(slot));
    pieces.extend(whole.map(|&(size, slot)| (size, Piece::whole(slot))));
    let mut tails = vec![];
    for (slot, size) in selection.slots().filter(|&(slot, size)| is_cut(slot, size)) {
        job.check_cancel()?;
        for offset in (0..size.div_ceil(max_split)).map(|index| index * max_split) {
            let length = max_split.min(size - offset);
            let piece = (
                length,
                Piece::of(
                    Chunk {
                        slot,
                        offset,
                        length,
                    },
                    size,
                    cuts,
                ),
            );
            if length == max_split {
                pieces.push(piece)
            } else {
                tails.push(piece)
            }
        }
    }
    if !cuts.is_empty() {
        // The stable sort merges the runs that are in order already.
        pieces.append(&mut tails);
        pieces.sort_by_key(|&(length, _)| Reverse(length));
    }
    Ok(pieces)
}

/// Next fit: a partition closes at the first piece that does not fit.
fn fill(
    mut pieces: &[(u64, Piece)],
    limit: i64,
    open_cost: i64,
) -> impl Iterator<Item = &[(u64, Piece)]> {
    std::iter::from_fn(move || {
        let mut used = (pieces.first()?.0 as i64).saturating_add(open_cost);
        let fits = |&&(length, _): &&(u64, Piece)| {
            let with_piece = used.saturating_add(length as i64);
            used = with_piece.saturating_add(open_cost);
            with_piece <= limit
        };
        let partition;
        (partition, pieces) = pieces.split_at(1 + pieces[1..].iter().take_while(fits).count());
        Some(partition)
    })
}
