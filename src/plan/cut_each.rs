//! `textFile`: each file is cut alone.

use std::iter::once;

use super::planner::Job;
use super::trace::{Piece, Trace};
use super::{Chunk, CutFormula, CutRule, Decision, Failure, Formula, Slot, split_hosts};
use crate::settings::Key;

const SLOP: f64 = 1.1;

fn is_cut_again(remaining: u64, split_size: u64) -> bool {
    remaining > split_size && remaining as f64 / split_size as f64 > SLOP
}

fn split_count(size: u64, split_size: u64) -> u64 {
    if size <= split_size {
        return 1;
    }
    let cuts = size / split_size - 1;
    cuts + u64::from(is_cut_again(size - cuts * split_size, split_size)) + 1
}

pub fn plan(job: &Job) -> Result<(Formula, Trace), Failure> {
    let Job {
        selection,
        placement,
        settings,
        ..
    } = job;
    if let (Some(&folder), false) = (
        selection.subfolders.first(),
        settings.is_on(Key::IgnoreSubfolders)?,
    ) {
        let path = job.dataset.full_path(folder);
        let message = format!(
            "Not a file: {} is a subfolder",
            job.dataset.short_path(folder)
        );
        let cure = match job.dataset.listing.name(folder).contains('=') {
            true => "Read subfolders too with --recursive, or use a DataFrame reader.",
            false => "Read subfolders too with --recursive.",
        };
        return Err(Failure::in_spark(message, cure)
            .cured_by(Key::Recursive)
            .at(path));
    }
    let min_partitions = settings.min_partitions()?;
    if min_partitions < 0 {
        let message =
            format!("minPartitions is {min_partitions}, and textFile takes no negative one");
        return Err(
            Failure::in_spark(message, "Give --min-partitions 1 or more.")
                .cured_by(Key::MinPartitions),
        );
    }
    let has_own_blocks = placement.has_recorded_blocks();
    let with_bytes = selection
        .slots()
        .filter(|&(_, size)| size > 0)
        .take_while(|_| has_own_blocks);
    let own_sizes =
        with_bytes.map(|(slot, _)| placement.block_size_of(selection.files[slot as usize]));
    let own_range = own_sizes
        .map(|size| (size, size))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (smallest_block, block_size) =
        own_range.unwrap_or((placement.block_size, placement.block_size));
    let formula = CutFormula {
        min_partitions,
        goal: selection.bytes as i64 / min_partitions.max(1),
        min_size: settings.number(Key::SplitMin)?.max(1),
        block_size,
        smallest_block,
    };
    let split_size_of = |slot: Slot| {
        let block_size = if has_own_blocks {
            placement.block_size_of(selection.files[slot as usize])
        } else {
            formula.block_size
        };
        if selection.can_be_cut(slot) {
            formula.split_size(block_size)
        } else {
            u64::MAX
        }
    };

    let count = selection
        .slots()
        .map(|(slot, size)| split_count(size, split_size_of(slot)))
        .sum();
    let culprit = if formula.goal < formula.block_size {
        Key::MinPartitions
    } else {
        Key::BlockSize
    };
    Failure::check_chunks(
        count,
        "Lower --min-partitions, or raise --block-size or split.minsize.",
        culprit,
    )?;
    job.check_simulated_blocks()?;

    let mut trace = Trace::new(settings.is_on(Key::IgnoreEmptySplits)?);
    trace.reserve(count as usize, count as usize);
    for (slot, size) in selection.slots() {
        let (split_size, mut offset) = (split_size_of(slot), 0);
        let mut make = |rule, offset, length| {
            let piece = Piece::of(
                Chunk {
                    slot,
                    offset,
                    length,
                },
                size,
                &mut trace.cuts,
            );
            trace.make(Decision::Cut(rule), once(piece), length);
        };
        while is_cut_again(size - offset, split_size) {
            job.check_cancel()?;
            make(CutRule::Cut, offset, split_size);
            offset += split_size;
        }
        let rule = match size {
            0 => CutRule::Empty,
            _ if selection.can_be_cut(slot) => CutRule::Rest,
            _ => CutRule::Uncuttable,
        };
        make(rule, offset, size - offset);
    }
    if has_own_blocks {
        check_hosts(job, &trace)?;
    }
    Ok((Formula::Cut(formula), trace))
}

fn check_hosts(job: &Job, trace: &Trace) -> Result<(), Failure> {
    let mut splits = trace
        .partitions
        .pieces
        .iter()
        .map(|piece| piece.chunk(&trace.cuts, job.selection));
    let overruns = |&split: &Chunk| {
        split.length > 0 && split_hosts::overruns(&job.locations(split.slot), split)
    };
    let Some(split) = splits.find(overruns) else {
        return Ok(());
    };
    let file = job.selection.files[split.slot as usize];
    let message = format!(
        "Hadoop cannot choose hosts for a split of {} that runs into a missing block",
        job.dataset.short_path(file)
    );
    Err(Failure::in_spark(message, "Restore or remove the file.").at(job.dataset.full_path(file)))
}
