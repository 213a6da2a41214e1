//! Iceberg's rule in words: its formula, its steps, and what is worth knowing about a plan.

use crate::listing::InputTree;
use crate::plan::{
    BinClosing, BinFormula, BinId, InputId, LEAST_ADAPTIVE_SIZE, Plan, SliceId, row_group_offsets,
};
use crate::settings::{Home, Key, SourcedValue, ValueSource};
use crate::text::{counted, grouped, size};

/// What the plan's slices are to a user.
pub fn slice_noun(bins: &BinFormula) -> &'static str {
    if bins.totals.row_groups == bins.totals.count {
        "row group"
    } else {
        "chunk"
    }
}

/// One word for who set a value.
pub fn source_word(source: ValueSource) -> &'static str {
    match source {
        ValueSource::Given(key) if key.spec().home == Home::ReadOption => "option",
        ValueSource::Given(_) => "conf",
        ValueSource::Table(_) => "table",
        ValueSource::Default => "default",
        ValueSource::Adaptive => "adaptive",
    }
}

/// `split-size 128 MiB (default)`.
fn sourced(key: Key, term: SourcedValue) -> String {
    let source = source_word(term.source);
    format!("{} {} ({source})", key.label(), key.show(term.value))
}

/// Each setting with who set it, in two lines.
pub(super) fn term_lines(bins: &BinFormula) -> Vec<String> {
    let [target, open_cost, lookback, switch] = bins.terms().map(|(key, term)| sourced(key, term));
    let switch = if bins.is_target_given() {
        "adaptive-size off, as split-size is given".to_owned()
    } else {
        switch
    };
    let mut lines = vec![
        format!("{target}, {switch}"),
        format!("{open_cost}, {lookback}"),
    ];
    if let Some(adaptive) = bins.adaptive {
        lines.push(format!(
            "perTask = {} of data and deletes / {} wanted = {}",
            size(adaptive.scan_bytes),
            counted(adaptive.tasks, "task"),
            size(adaptive.per_task())
        ));
    }
    lines
}

pub(super) fn size_line(bins: &BinFormula) -> String {
    let split_size = size(bins.split_size());
    match bins.adaptive {
        Some(adaptive) if bins.is_adapted() => format!(
            "splitSize = max({}, perTask {}) = {split_size}",
            size(LEAST_ADAPTIVE_SIZE.min(bins.target.value as u64)),
            size(adaptive.per_task())
        ),
        _ => format!("splitSize = split-size = {split_size}"),
    }
}

/// A clause with no full stop.
pub(super) fn reason(bins: &BinFormula) -> String {
    let totals = &bins.totals;
    let noun = slice_noun(bins);
    if totals.count == 1 {
        return format!("there is only one {noun}");
    }
    let packing = format!(
        "{}, unsorted, fill bins of up to {}",
        counted(totals.count, noun),
        size(bins.split_size())
    );
    let open_cost = size(bins.open_cost.value as u64);
    match totals.at_open_cost {
        0 => packing,
        all if all == totals.count => format!("{packing}, and each counts as at least {open_cost}"),
        some => format!(
            "{packing}, and the open cost ({open_cost}) outweighs {} of them",
            grouped(some)
        ),
    }
}

/// Whole sentences on what makes a bin hold less data than its size suggests, or more.
pub(super) fn remarks(plan: &Plan, bins: &BinFormula) -> Vec<String> {
    let totals = &bins.totals;
    let mut remarks = vec![];
    if totals.delete_weight > plan.inputs.bytes {
        remarks.push(format!(
            "Deletes outweigh the data: each {} bears all its file's deletes and their open costs, which adds {} to {}. Compacting the table removes them.",
            slice_noun(bins),
            size(totals.delete_weight),
            size(plan.inputs.bytes)
        ));
    }
    if totals.oversized > 0 && (plan.partition_count() as u64) < totals.most {
        remarks.push(format!(
            "A row group is never split, so a smaller split-size does nothing for those that are larger: {}, of up to {}.",
            grouped(totals.oversized),
            size(totals.largest_row_group)
        ));
    }
    remarks.push("No spark.sql.files key has any effect on Iceberg.".to_owned());
    remarks
}

pub(super) fn why_adapted(bins: &BinFormula) -> String {
    let tasks = bins.adaptive.map_or(0, |adaptive| adaptive.tasks);
    format!(
        "The target of {} would give fewer than {}, so the adaptive size ({}) replaced it.",
        size(bins.target.value as u64),
        counted(tasks, "task"),
        size(bins.split_size())
    )
}

/// Why one file was split as it was, or was not.
pub(super) fn cut_note(plan: &Plan, input: InputId, bins: &BinFormula) -> String {
    let chunk_count = plan.file_chunks(input).chunks().len() as u64;
    let chunks = counted(chunk_count, "chunk");
    let split_size = size(bins.split_size());
    match logged_row_groups(plan, input) {
        Some([_]) => "one row group, which is never split".to_owned(),
        Some(offsets) if offsets.len() as u64 == chunk_count => {
            format!("{chunks}, one for each row group")
        }
        Some(offsets) => format!(
            "{} in {chunks}: neighbours in one bin are read as one",
            counted(offsets.len() as u64, "row group")
        ),
        None if chunk_count == 1 => format!("no larger than {split_size}, so not split"),
        None => format!("its row groups are not logged, so {chunks} of up to {split_size}"),
    }
}

fn logged_row_groups(plan: &Plan, input: InputId) -> Option<&[u64]> {
    row_group_offsets(plan.inputs.table.as_ref()?.file(input))
}

/// `row group 2 of `, to stand before a file's name. Empty for a slice that is all of its file.
pub fn slice_prefix(plan: &Plan, id: SliceId) -> String {
    let range = plan.slice_range(id);
    if plan.is_whole_file(range) {
        return String::new();
    }
    if let Some(offsets) = logged_row_groups(plan, range.input) {
        let number = offsets.partition_point(|&offset| offset <= range.offset);
        return format!("row group {} of ", grouped(number as u64));
    }
    let number = plan.file_chunks(range.input).index_at(range.offset) + 1;
    format!("chunk {} of ", grouped(number as u64))
}

/// Bins count from 1, so that their numbers are not taken for those of partitions.
pub fn bin_name(bin: BinId) -> String {
    format!("bin {}", bin.index() + 1)
}

pub(super) fn binned(tree: &InputTree, plan: &Plan, id: SliceId) -> String {
    let slice = plan.slices()[id];
    let weight = plan.slice_weight(id);
    let mut amount = size(slice.length);
    if weight != slice.length {
        amount = format!("{amount}, weighs {}", size(weight));
    }
    let new = if plan.bins()[slice.bin].first_slice == id {
        " (new)"
    } else {
        ""
    };
    format!(
        "{}{new} ← {amount}: {}{}",
        bin_name(slice.bin),
        slice_prefix(plan, id),
        tree.short_path(plan.file(plan.slice_range(id)))
    )
}

pub(super) fn bin_closed(plan: &Plan, id: BinId, closing: BinClosing, bins: &BinFormula) -> String {
    let bin = plan.bins()[id];
    let reason = match closing {
        BinClosing::Heaviest => format!(
            "the heaviest of {} open, and the lookback is {}",
            bins.lookback.value + 1,
            bins.lookback.value
        ),
        BinClosing::NothingLeft => "nothing is left".to_owned(),
    };
    format!(
        "P{} ← {}: weighs {}; {reason}",
        bin.partition,
        bin_name(id),
        size(bin.weight)
    )
}
