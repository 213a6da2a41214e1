//! Each reader's formula with the values that a plan used, and what it did to one file.

use super::iceberg;
use super::labels::why_kept_whole;
use crate::plan::{
    CombineFormula, CutFormula, Formula, InputId, MaxSize, Minimum, Plan, SharePerCore,
};
use crate::text::{compared_sizes, counted, signed_size, size};

/// The terms, then [`formula_result`], then whatever qualifies it.
pub fn formula(plan: &Plan) -> Vec<String> {
    let mut lines = vec![];
    if let Formula::Bins(bins) = &plan.formula {
        lines = iceberg::term_lines(bins);
    }
    lines.extend(first_term(plan));
    lines.push(formula_result(plan));
    lines.extend(last_remark(plan));
    lines
}

/// The line that gives the size to which files are split or partitions filled.
pub fn formula_result(plan: &Plan) -> String {
    match &plan.formula {
        Formula::Cut(cut) => format!(
            "splitSize = max({}, min(goal {}, block {})) = {}",
            signed_size(cut.min_size),
            signed_size(cut.goal),
            signed_size(cut.block_size),
            size(cut.split_size(cut.block_size))
        ),
        Formula::Combine(limits) => max_size_line(plan, limits),
        Formula::Pack(pack) => share_line("maxSplit", &pack.share),
        Formula::Bins(bins) => iceberg::size_line(bins),
    }
}

fn max_size_line(plan: &Plan, limits: &CombineFormula) -> String {
    let max_size = signed_size(limits.max_size);
    match limits.source {
        MaxSize::ByMinPartitions(count) => {
            let divisor = if count == 0 { 1 } else { count };
            let total = size(plan.inputs.bytes);
            format!("maxSize = ceil({total} / {divisor}) = {max_size}")
        }
        MaxSize::PerCore(share) => share_line("maxSize", &share),
        MaxSize::SplitMax if limits.max_size == 0 => {
            "maxSize = split.maxsize, which is not set".to_owned()
        }
        MaxSize::SplitMax => format!("maxSize = split.maxsize = {max_size}"),
    }
}

fn share_line(name: &str, share: &SharePerCore) -> String {
    format!(
        "{name} = min({}, max(openCost {}, perCore {})) = {}",
        signed_size(share.max_bytes),
        signed_size(share.open_cost),
        signed_size(share.per_core()),
        signed_size(share.size())
    )
}

fn first_term(plan: &Plan) -> Option<String> {
    let total = size(plan.inputs.bytes);
    if let Formula::Cut(cut) = &plan.formula {
        let divisor = cut.min_partitions.max(1);
        let goal = signed_size(cut.goal);
        return Some(format!("goal = {total} / {divisor} = {goal}"));
    }
    let share = plan.formula.share_per_core()?;
    let after_pruning = if plan_is_pruned(plan) {
        ", after pruning"
    } else {
        ""
    };
    Some(format!(
        "perCore = ({total} + {} × {}) / {} = {}{after_pruning}",
        plan.inputs.files.len(),
        signed_size(share.open_cost),
        share.tasks,
        signed_size(share.per_core())
    ))
}

pub(super) fn plan_is_pruned(plan: &Plan) -> bool {
    let effect = plan.inputs.filter_effect.as_ref();
    effect.is_some_and(|effect| match &effect.skipping {
        Some(skipping) => skipping.pruned.files + skipping.skipped.files > 0,
        None => effect.keeps_no_row || effect.folders_read < effect.folders,
    })
}

fn last_remark(plan: &Plan) -> Option<String> {
    match &plan.formula {
        Formula::Cut(cut) => smaller_blocks(cut),
        Formula::Bins(_) => None,
        Formula::Combine(limits) => {
            let mut given = vec![];
            given.extend(minimum("minNode", limits.per_node));
            given.extend(minimum("minRack", limits.per_rack));
            (!given.is_empty()).then(|| given.join(", "))
        }
        Formula::Pack(pack) => pack.repacked.map(|repacked| {
            format!(
                "{} partitions are above maxPartitionNum, so packed again up to {}",
                repacked.first_count,
                signed_size(repacked.size)
            )
        }),
    }
}

fn smaller_blocks(cut: &CutFormula) -> Option<String> {
    let smallest = cut.split_size(cut.smallest_block);
    if smallest == cut.split_size(cut.block_size) {
        return None;
    }
    Some(format!(
        "or down to {} for files with smaller blocks",
        size(smallest)
    ))
}

fn minimum(name: &str, minimum: Minimum) -> Option<String> {
    if minimum.size == 0 {
        return None;
    }
    let mut text = format!("{name} = {}", signed_size(minimum.size));
    if minimum.is_lowered {
        text.push_str(" (lowered to maxSize)");
    }
    Some(text)
}

/// Why one file was split as it was, or was not.
pub fn cut_note(plan: &Plan, input: InputId) -> String {
    let bytes = plan.inputs.sizes[input];
    let file = plan.file_chunks(input);
    if bytes == 0 && file.partition(0).is_none() {
        return "empty, so Spark drops it".to_owned();
    }
    if let Some(cause) = plan.kept_whole(input) {
        return why_kept_whole(plan.reader, cause);
    }
    let chunks = file.chunks();
    let is_whole = chunks.len() == 1;
    let count = counted(chunks.len() as u64, "chunk");
    let last = size(chunks[chunks.len() - 1].length);
    match &plan.formula {
        Formula::Cut(cut) => {
            let block_size = plan.placement.block_size_of(plan.inputs.files[input]);
            let ratio = slop_ratio(bytes, cut.split_size(block_size));
            if is_whole {
                return format!("{ratio} ≤ 1.1, so not split");
            }
            format!("{ratio} > 1.1, so {count}; the last has {last}")
        }
        Formula::Combine(_) if is_whole => {
            "one block that fits in a chunk, so not split".to_owned()
        }
        Formula::Combine(_) if plan.was_halved(input) => {
            format!("{count}: a block's end, between 1 and 2 × maxSize, is halved")
        }
        Formula::Combine(_)
            if plan.placement.blocks(plan.inputs.files[input]).count() == chunks.len() as u64 =>
        {
            format!("{count}: one for each block")
        }
        Formula::Combine(_) => format!("{count}: split at every maxSize within a block"),
        Formula::Bins(bins) => iceberg::cut_note(plan, input, bins),
        Formula::Pack(pack) => {
            let (bytes, limit) = compared_sizes(bytes, pack.max_split().max(0) as u64);
            if is_whole {
                return format!("{bytes} ≤ maxSplit {limit}, so not split");
            }
            format!("{bytes} > maxSplit {limit}, so {count}; the last has {last}")
        }
    }
}

/// `50 MiB / 40 MiB = 1.25`, in exact bytes and with more digits where that would read as 1.1.
pub(super) fn slop_ratio(bytes: u64, split_size: u64) -> String {
    let ratio = bytes as f64 / split_size as f64;
    let is_exactly_slop = bytes.checked_mul(10) == split_size.checked_mul(11);
    if (ratio - 1.1).abs() < 0.005 && !is_exactly_slop {
        format!("{bytes} / {split_size} = {ratio:.9}")
    } else {
        format!("{} / {} = {ratio:.2}", size(bytes), size(split_size))
    }
}
