//! DataFrame readers: cut every file into chunks, sort them by length, and fill one partition at a time.
//!
//! Mirrors `FileSourceScanExec.createReadRDD`, `PartitionedFileUtil.splitFiles` and `FilePartition.getFilePartitions`.

use std::cmp::Reverse;

use itertools::Itertools;

use super::input::RuleInput;
use super::limited_by::{LimitedBy, PartitionCount};
use super::share::{ShareLimit, SharePerCore, ShareTerm};
use crate::spark::plan::allocation::{Allocation, Recorder};
use crate::spark::plan::chunk::{Chunk, ChunkRef, Parts, check_chunk_count};
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::input_files::InputId;
use crate::spark::plan::steps::{Decision, Outcome, Steps};
use crate::spark::settings::Key;

pub struct PackTrace {
    pub formula: PackFormula,
    pub limited_by: LimitedBy<PackLimit>,
    pub steps: Steps<Packed>,
}

#[derive(Clone, Copy, Debug)]
pub struct PackFormula {
    pub share: SharePerCore,
    pub repacked: Option<Repacked>,
}

/// The second packing, after the first made more than `maxPartitionNum` partitions.
#[derive(Clone, Copy, Debug)]
pub struct Repacked {
    pub first_count: usize,
    pub size: i64,
}

impl PackFormula {
    /// The size that files are cut to.
    pub fn max_split(&self) -> i64 {
        self.share.size()
    }

    /// The size that partitions are filled to.
    pub fn packing_size(&self) -> i64 {
        self.repacked
            .map_or(self.max_split(), |repacked| repacked.size)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PackLimit {
    Share(ShareLimit),
    /// The chunks were packed again, into fewer partitions.
    MaxPartitionNum,
    /// The first packing made exactly `maxPartitionNum` partitions.
    AtMaxPartitionNum,
    /// The chunks were packed again, and are too large to make fewer partitions.
    LargeChunks,
}

/// The only decision: a partition closed, because the next chunk would not fit or none was left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Packed;

impl Decision for Packed {
    fn outcome(self) -> Outcome {
        Outcome::Partition
    }
}

pub fn plan(rule: &RuleInput) -> Result<(PackTrace, Allocation), NoPlan> {
    let tasks = rule.settings.min_partition_num()?;
    let share = SharePerCore::of(rule, Key::SqlMaxBytes, Key::SqlOpenCost, tasks)?;
    let mut parts = Parts::new();
    let chunks = chunks_by_falling_length(rule, &share, &mut parts)?;
    let length_of = |chunk: ChunkRef| chunk.resolve(&parts, rule.inputs).length;
    let formula = PackFormula {
        share,
        repacked: repacking(rule, &share, &chunks, length_of)?,
    };

    let mut recorder = Recorder::new();
    recorder.allocation.reserve_chunks(chunks.len());
    for partition in fill(&chunks, length_of, formula.packing_size(), share.open_cost) {
        rule.check_cancel()?;
        let members = partition.iter().copied();
        let bytes = members.clone().map(length_of).sum();
        recorder.make_partition(Packed, members, bytes);
    }
    let Recorder {
        mut allocation,
        steps,
    } = recorder;
    allocation.parts = parts;
    let count = PartitionCount::new(rule, &allocation);
    let limited_by = count.limited_by(|| limit(rule, &formula, &count));
    Ok((
        PackTrace {
            formula,
            limited_by,
            steps,
        },
        allocation,
    ))
}

fn limit(rule: &RuleInput, pack: &PackFormula, count: &PartitionCount) -> PackLimit {
    let most = rule.settings.get(Key::SqlMaxPartitions);
    match pack.repacked {
        Some(repacked) if repacked.first_count as u64 > count.now => PackLimit::MaxPartitionNum,
        Some(_) => PackLimit::LargeChunks,
        None if most == Some(count.now as i64) => PackLimit::AtMaxPartitionNum,
        None => PackLimit::Share(pack.share.limit(count)),
    }
}

/// Chunks of one length keep the order of their files, since Spark's sort is stable.
fn chunks_by_falling_length(
    rule: &RuleInput,
    share: &SharePerCore,
    parts: &mut Parts,
) -> Result<Vec<ChunkRef>, NoPlan> {
    check_can_cut_to(rule, share)?;
    // Spark steps from offset 0 to the end of a file that it cuts. That gives no chunk if the step is negative, or
    // if the file has no bytes, as one in a Delta log can.
    let is_lost = |input, size| (share.size() < 0 || size == 0) && rule.can_be_cut(input);
    let max_split = share.size().max(1) as u64;
    let is_cut = |input, size| size > max_split && rule.can_be_cut(input) && !is_lost(input, size);

    let mut count = 0;
    for (input, size) in rule.inputs.sized() {
        count += if is_cut(input, size) {
            size.div_ceil(max_split)
        } else {
            1
        };
    }
    let key = match share.deciding_term() {
        ShareTerm::MaxBytes => Key::SqlMaxBytes,
        ShareTerm::OpenCost | ShareTerm::PerCore => Key::SqlOpenCost,
    };
    let remedy = "Raise spark.sql.files.maxPartitionBytes or openCostInBytes.";
    check_chunk_count(count, remedy, key)?;

    let mut last_parts = vec![];
    for (input, size) in rule.inputs.sized() {
        if !is_cut(input, size) {
            continue;
        }
        rule.check_cancel()?;
        for offset in (0..size.div_ceil(max_split)).map(|index| index * max_split) {
            let length = max_split.min(size - offset);
            let part = parts.push(Chunk {
                input,
                offset,
                length,
            });
            if length < max_split {
                last_parts.push(Queued::new(length, input, ChunkRef::part(part)));
            }
        }
    }
    let sizes = &rule.inputs.sizes;
    let mut whole_files = rule.inputs.by_falling_size().to_vec();
    whole_files.retain(|&input| !is_cut(input, sizes[input]) && !is_lost(input, sizes[input]));
    if parts.is_empty() {
        return Ok(whole_files.into_iter().map(ChunkRef::whole_file).collect());
    }
    last_parts.sort_unstable_by_key(Queued::place);

    // The whole files come sorted, and the full parts are all of one length. So merging them needs no further sort.
    let full_parts = parts
        .iter_enumerated()
        .filter(|(_, part)| part.length == max_split)
        .map(|(id, part)| Queued::new(max_split, part.input, ChunkRef::part(id)));
    let whole_files = whole_files
        .into_iter()
        .map(|input| Queued::new(sizes[input], input, ChunkRef::whole_file(input)));
    let merged = whole_files.merge_by(full_parts.chain(last_parts), |file, part| {
        file.place() < part.place()
    });
    let mut chunks = Vec::with_capacity(count as usize);
    chunks.extend(merged.map(|queued| queued.chunk));
    Ok(chunks)
}

/// A chunk, with what decides its place in the order of packing.
struct Queued {
    length: u64,
    input: InputId,
    chunk: ChunkRef,
}

impl Queued {
    fn new(length: u64, input: InputId, chunk: ChunkRef) -> Self {
        Self {
            length,
            input,
            chunk,
        }
    }

    fn place(&self) -> (Reverse<u64>, InputId) {
        (Reverse(self.length), self.input)
    }
}

fn check_can_cut_to(rule: &RuleInput, share: &SharePerCore) -> Result<(), NoPlan> {
    if share.size() != 0 || !rule.can_cut_any_file() {
        return Ok(());
    }
    let key = if share.max_bytes == 0 {
        Key::SqlMaxBytes
    } else {
        Key::SqlOpenCost
    };
    let failure = Failure::new(
        FailureKind::ZeroSplitSize,
        "step cannot be 0: files would be cut into chunks of no bytes",
        format!("Raise {}.", key.full_name()),
    );
    Err(failure.mended_by(key).in_spark())
}

/// Where the usual packing makes more than `maxPartitionNum` partitions, Spark packs once more, by a larger size.
fn repacking(
    rule: &RuleInput,
    share: &SharePerCore,
    chunks: &[ChunkRef],
    length_of: impl Fn(ChunkRef) -> u64,
) -> Result<Option<Repacked>, NoPlan> {
    let Some(most) = rule.settings.read(Key::SqlMaxPartitions)? else {
        return Ok(None);
    };
    let first_count = fill(chunks, length_of, share.size(), share.open_cost).count();
    if first_count as i64 <= most {
        return Ok(None);
    }
    let total = rule.bytes_with_cost(Key::SqlOpenCost, chunks.len())?;
    // It rounds away from zero, and a negative open cost can make the total negative.
    let size = total.signum() * total.unsigned_abs().div_ceil(most as u64) as i64;
    Ok(Some(Repacked { first_count, size }))
}

/// The chunks of each partition in turn. A partition closes at the first chunk that does not fit.
fn fill(
    mut chunks: &[ChunkRef],
    length_of: impl Fn(ChunkRef) -> u64,
    limit: i64,
    open_cost: i64,
) -> impl Iterator<Item = &[ChunkRef]> {
    std::iter::from_fn(move || {
        let mut used = 0_i64;
        let mut count = 0;
        for &chunk in chunks {
            let with_chunk = used.saturating_add(length_of(chunk) as i64);
            if count > 0 && with_chunk > limit {
                break;
            }
            used = with_chunk.saturating_add(open_cost);
            count += 1;
        }
        let (partition, rest) = chunks.split_at(count);
        chunks = rest;
        (count > 0).then_some(partition)
    })
}
