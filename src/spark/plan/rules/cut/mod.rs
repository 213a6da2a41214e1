//! `textFile`: each file is cut alone. Mirrors `org.apache.hadoop.mapred.FileInputFormat.getSplits`.

pub mod hosts;
mod trace;

pub use trace::{CutDecision, CutFormula, CutLimit, CutTrace};

use std::convert::identity;
use std::ops::Range;

use crate::spark::plan::allocation::{Allocation, Recorder};
use crate::spark::plan::chunk::{Chunk, ChunkRef, check_chunk_count};
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::input_files::InputId;
use crate::spark::plan::rules::input::RuleInput;
use crate::spark::plan::rules::limited_by::PartitionCount;
use crate::spark::plan::steps::Decision;
use crate::spark::settings::Key;
use crate::support::ids;

/// A file's last split may be this much longer than the others, which spares a tiny one.
const SLOP: f64 = 1.1;

pub fn plan(rule: &RuleInput) -> Result<(CutTrace, Allocation), NoPlan> {
    check_no_subfolder(rule)?;
    let formula = formula(rule)?;
    let count = check_split_count(rule, &formula)?;
    rule.check_block_count()?;

    let mut recorder = Recorder::new();
    recorder.allocation.reserve_chunks(count);
    recorder.allocation.reserve_partitions(count);
    cut_files(rule, &formula, every_file(rule), &mut recorder, identity)?;
    let Recorder { allocation, steps } = recorder;
    check_hosts_can_be_chosen(rule, &allocation)?;
    let count = PartitionCount::new(rule, &allocation);
    let limited_by = count.limited_by(|| limit(&formula, &allocation, &count));
    Ok((
        CutTrace {
            formula,
            limited_by,
            steps,
        },
        allocation,
    ))
}

fn every_file(rule: &RuleInput) -> Range<InputId> {
    InputId::new(0)..rule.inputs.files.next_idx()
}

/// `decision` gives each step the type of the rule that records it.
pub(super) fn cut_files<D: Decision>(
    rule: &RuleInput,
    formula: &CutFormula,
    files: Range<InputId>,
    recorder: &mut Recorder<D>,
    decision: impl Fn(CutDecision) -> D,
) -> Result<(), NoPlan> {
    // Mirrors the filter on empty splits in `HadoopRDD.getPartitions`.
    let drops_empty_splits = rule.settings.is_on(Key::IgnoreEmptySplits)?;
    for input in ids::each(files) {
        let size = rule.inputs.sizes[input];
        if size == 0 && drops_empty_splits {
            recorder.set_aside(
                |list| decision(CutDecision::Dropped(list)),
                std::iter::once(ChunkRef::whole_file(input)),
                0,
            );
            continue;
        }
        let split_size = split_size_of(rule, formula, input);
        let mut make_split = |reason, offset, length| {
            let chunk = Chunk {
                input,
                offset,
                length,
            };
            let chunk = ChunkRef::store(chunk, size, &mut recorder.allocation.parts);
            recorder.make_partition(decision(reason), std::iter::once(chunk), length);
        };
        let mut offset = 0;
        while is_cut_again(size - offset, split_size) {
            rule.check_cancel()?;
            make_split(CutDecision::Cut, offset, split_size);
            offset += split_size;
        }
        let reason = if size == 0 {
            CutDecision::Empty
        } else if rule.can_be_cut(input) {
            CutDecision::Rest
        } else {
            CutDecision::KeptWhole
        };
        make_split(reason, offset, size - offset);
    }
    Ok(())
}

fn limit(cut: &CutFormula, allocation: &Allocation, count: &PartitionCount) -> CutLimit {
    let without_minimum = cut.goal.min(cut.block_size);
    // The larger of the two decides now, and the smaller takes over.
    if !count.rises_at(cut.min_size.min(without_minimum)) {
        CutLimit::MinPartitionsAndSplitMinSize
    } else if cut.min_size > without_minimum {
        CutLimit::SplitMinSize
    } else if allocation.parts.is_empty() {
        CutLimit::SmallFiles
    } else if cut.goal > cut.block_size {
        CutLimit::BlockSize
    } else {
        CutLimit::MinPartitions
    }
}

fn check_no_subfolder(rule: &RuleInput) -> Result<(), NoPlan> {
    let ignores_subfolders = rule.settings.is_on(Key::IgnoreSubfolders)?;
    let Some(&folder) = rule.inputs.subfolders.first() else {
        return Ok(());
    };
    if ignores_subfolders {
        return Ok(());
    }
    let message = format!(
        "Not a file: {} is a subfolder",
        rule.tree.short_path(folder)
    );
    let remedy = if rule.tree.listing.name(folder).contains('=') {
        "Read subfolders too with --recursive, or use a DataFrame reader."
    } else {
        "Read subfolders too with --recursive."
    };
    let failure = Failure::new(FailureKind::NotAFile, message, remedy).mended_by(Key::Recursive);
    Err(failure.at(rule.tree.full_path(folder)).in_spark())
}

fn formula(rule: &RuleInput) -> Result<CutFormula, NoPlan> {
    let min_partitions = rule.settings.min_partitions()?;
    if min_partitions < 0 {
        let failure = Failure::new(
            FailureKind::NegativeMinPartitions,
            format!("minPartitions is {min_partitions}, and textFile takes no negative one"),
            "Give --min-partitions 1 or more.",
        );
        return Err(failure.mended_by(Key::MinPartitions).in_spark());
    }
    formula_for(rule, every_file(rule), rule.inputs.bytes, min_partitions)
}

/// `bytes` is the total of `files`.
pub(super) fn formula_for(
    rule: &RuleInput,
    files: Range<InputId>,
    bytes: u64,
    min_partitions: i64,
) -> Result<CutFormula, NoPlan> {
    let mut smallest_block = None;
    let mut largest_block = None;
    if rule.placement.has_recorded_blocks() {
        for input in ids::each(files).filter(|&input| rule.inputs.sizes[input] > 0) {
            let block_size = rule.placement.block_size_of(rule.inputs.files[input]);
            smallest_block = Some(block_size.min(smallest_block.unwrap_or(block_size)));
            largest_block = largest_block.max(Some(block_size));
        }
    }
    Ok(CutFormula {
        min_partitions,
        goal: bytes as i64 / min_partitions.max(1),
        min_size: rule.settings.number(Key::SplitMin)?.max(1),
        block_size: largest_block.unwrap_or(rule.placement.block_size),
        smallest_block: smallest_block.unwrap_or(rule.placement.block_size),
    })
}

#[inline]
fn split_size_of(rule: &RuleInput, formula: &CutFormula, input: InputId) -> u64 {
    if !rule.can_be_cut(input) {
        return u64::MAX;
    }
    if formula.smallest_block == formula.block_size {
        return formula.largest_split();
    }
    formula.split_size(rule.placement.block_size_of(rule.inputs.files[input]))
}

fn is_cut_again(remaining: u64, split_size: u64) -> bool {
    remaining > split_size && remaining as f64 / split_size as f64 > SLOP
}

fn check_split_count(rule: &RuleInput, formula: &CutFormula) -> Result<usize, NoPlan> {
    let count = split_count_of(rule, formula, every_file(rule));
    let key = if formula.goal < formula.block_size {
        Key::MinPartitions
    } else {
        Key::BlockSize
    };
    let remedy = "Lower --min-partitions, or raise --block-size or split.minsize.";
    check_chunk_count(count, remedy, key)?;
    Ok(count as usize)
}

pub(super) fn split_count_of(rule: &RuleInput, formula: &CutFormula, files: Range<InputId>) -> u64 {
    let of_file = |input| {
        split_count(
            rule.inputs.sizes[input],
            split_size_of(rule, formula, input),
        )
    };
    ids::each(files).map(of_file).sum()
}

fn split_count(size: u64, split_size: u64) -> u64 {
    if size <= split_size {
        return 1;
    }
    // These leave between one and two splits' worth, which the slop makes one split or two.
    let certain = size / split_size - 1;
    let rest = size - certain * split_size;
    certain + 1 + u64::from(is_cut_again(rest, split_size))
}

pub(super) fn check_hosts_can_be_chosen(
    rule: &RuleInput,
    allocation: &Allocation,
) -> Result<(), NoPlan> {
    if !rule.placement.has_recorded_blocks() {
        return Ok(());
    }
    for split in &allocation.partitions.chunks {
        let split = split.resolve(&allocation.parts, rule.inputs);
        if !hosts::runs_into_missing_block(&rule.blocks(split.input), split) {
            continue;
        }
        let file = rule.inputs.files[split.input];
        let message = format!(
            "Hadoop cannot choose hosts for a split of {} that runs into a missing block",
            rule.tree.short_path(file)
        );
        let remedy = "Restore or remove the file.";
        let failure = Failure::new(FailureKind::MissingBlock, message, remedy);
        return Err(failure.at(rule.tree.full_path(file)).in_spark());
    }
    Ok(())
}
