//! `combineText` cuts each block into chunks of at most `split.maxsize`.
//!
//! Mirrors the constructor of `CombineFileInputFormat.OneFileInfo`.

use std::ops::Range;

use index_vec::IndexVec;

use super::trace::DraftTrace;
use crate::spark::plan::chunk::{Chunk, ChunkRef, PartId, check_chunk_count};
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::input_files::InputId;
use crate::spark::plan::rules::input::RuleInput;
use crate::spark::settings::Key;
use crate::support::ids;

const REMEDY: &str = "Raise --conf spark.hadoop.mapreduce.input.fileinputformat.split.maxsize.";

/// Where each file's parts start among the plan's, with one more entry for the end.
pub struct PartsByFile(IndexVec<InputId, PartId>);

impl PartsByFile {
    pub fn chunks_of(&self, input: InputId) -> impl Iterator<Item = ChunkRef> + use<> {
        let parts = self.0[input]..self.0[input + 1];
        let whole_file = parts.is_empty().then_some(ChunkRef::whole_file(input));
        ids::each(parts).map(ChunkRef::part).chain(whole_file)
    }
}

pub fn cut(rule: &RuleInput, max_size: i64, draft: &mut DraftTrace) -> Result<PartsByFile, NoPlan> {
    rule.check_block_count()?;
    if max_size < 0 && rule.can_cut_any_file() {
        let message = "with a negative maximum, Hadoop cuts until it runs out of memory";
        let failure = Failure::new(FailureKind::NegativeMaximum, message, REMEDY);
        return Err(failure.mended_by(Key::SplitMax).in_spark());
    }
    // With no maximum, each block is one chunk.
    let max_size = if max_size > 0 { max_size } else { i64::MAX } as u64;
    check_chunk_count(count_chunks(rule, max_size), REMEDY, Key::SplitMax)?;

    let parts = &mut draft.recorder.allocation.parts;
    let mut starts = IndexVec::with_capacity(rule.inputs.files.len() + 1);
    for (input, size) in rule.inputs.sized() {
        starts.push(parts.next_idx());
        for block in blocks_to_cut(rule, input, max_size) {
            let mut offset = block.start;
            while offset < block.end {
                rule.check_cancel()?;
                let left = block.end - offset;
                let mut length = left.min(max_size);
                // Two even chunks, rather than a full one and a sliver.
                if max_size < left && left < 2 * max_size {
                    length = left / 2;
                    if draft.halved.last() != Some(&input) {
                        draft.halved.push(input);
                    }
                }
                let chunk = Chunk {
                    input,
                    offset,
                    length,
                };
                ChunkRef::store(chunk, size, parts);
                offset += length;
            }
        }
    }
    starts.push(parts.next_idx());
    Ok(PartsByFile(starts))
}

fn count_chunks(rule: &RuleInput, max_size: u64) -> u64 {
    let mut count = 0;
    for input in rule.inputs.files.indices() {
        let blocks = blocks_to_cut(rule, input, max_size);
        let chunks = blocks.map(|block| (block.end - block.start).div_ceil(max_size));
        count += chunks.sum::<u64>().max(1);
    }
    count
}

/// The bytes of each block of a file, or nothing if the file stays whole.
fn blocks_to_cut<'a>(
    rule: &'a RuleInput,
    input: InputId,
    max_size: u64,
) -> impl Iterator<Item = Range<u64>> + 'a {
    let blocks = rule.blocks(input);
    let is_one_chunk = blocks.count() <= 1 && rule.inputs.sizes[input] <= max_size;
    let is_cut = rule.can_be_cut(input) && !is_one_chunk;
    let count = if is_cut { blocks.count() } else { 0 };
    (0..count).map(move |block| blocks.range(block))
}
