//! What each step of Iceberg's rule did.

use super::narrator::{Caption, Narrator};
use crate::explain::{bin_name, slice_noun, slice_prefix};
use crate::plan::{BinClosing, BinFormula, BinId, Decision, SliceId};
use crate::text::{counted, size};

pub fn caption(narrator: &Narrator, formula: &BinFormula) -> Caption {
    match narrator.position.step().map(|step| step.decision) {
        Some(Decision::Binned(slice)) => binned(narrator, slice, formula),
        Some(Decision::BinClosed(bin, closing)) => closed(narrator, bin, closing, formula),
        _ => opening(formula),
    }
}

fn opening(formula: &BinFormula) -> Caption {
    let event = format!(
        "Iceberg takes {} in the order of the manifests, unsorted, and puts each in the oldest open bin that has room.",
        counted(formula.totals.count, slice_noun(formula))
    );
    let lesson = if formula.is_adapted() {
        format!(
            "The scan is small, so the adaptive size replaced the target of {}.",
            size(formula.target.value as u64)
        )
    } else {
        "Each bin becomes a partition.".to_owned()
    };
    Caption::new(
        event,
        format!("{lesson} No spark.sql.files key has any effect."),
    )
}

fn binned(narrator: &Narrator, id: SliceId, formula: &BinFormula) -> Caption {
    let plan = narrator.position.plan;
    let slice = plan.slices()[id];
    let name = slice_prefix(plan, id) + &narrator.path(plan.slice_range(id));
    let weight = size(plan.slice_weight(id));
    let bin = bin_name(slice.bin);
    let event = if id.index() == 0 {
        format!("First is {name}, of weight {weight}. It opens {bin}.")
    } else if plan.bins()[slice.bin].first_slice == id {
        format!("Next is {name}, of weight {weight}. No open bin has room, so it opens {bin}.")
    } else {
        format!("Next is {name}, of weight {weight}. The oldest bin with room is {bin}.")
    };
    Caption::new(event, lesson(narrator, id, formula))
}

fn lesson(narrator: &Narrator, id: SliceId, formula: &BinFormula) -> String {
    let plan = narrator.position.plan;
    let range = plan.slice_range(id);
    let Some(file) = plan
        .inputs
        .table
        .as_ref()
        .map(|table| table.files[range.input])
    else {
        return String::new();
    };
    let weight = plan.slice_weight(id);
    let data = size(range.length);
    let deletes = counted(file.delete_count.into(), "delete file");
    let open_cost = size(formula.open_cost.value as u64);
    if file.delete_count > 0 && weight == formula.cost_to_open(file) {
        format!(
            "It has {data} of data, but the file and its {deletes} each cost {open_cost} to open (╱)."
        )
    } else if file.delete_count > 0 {
        format!(
            "It has {data} of data, and bears all of its file's deletes: {} in {deletes} (╱).",
            size(file.delete_bytes)
        )
    } else if weight > range.length {
        format!(
            "It has {data} of data, but nothing weighs less than file-open-cost (╱), the time to open a file."
        )
    } else if weight > formula.split_size() {
        "Why past the limit? A row group is never split, and a new bin takes anything.".to_owned()
    } else if narrator.position.chunk() != Some(range) {
        "Row groups that are neighbours in both a file and a bin are read as one chunk.".to_owned()
    } else {
        String::new()
    }
}

fn closed(narrator: &Narrator, id: BinId, closing: BinClosing, formula: &BinFormula) -> Caption {
    let position = narrator.position;
    let bin = position.plan.bins()[id];
    let result = format!(
        "{} becomes P{}, with {} of data.",
        bin_name(id),
        bin.partition,
        size(position.plan.sizes()[bin.partition as usize])
    );
    match closing {
        BinClosing::Heaviest => Caption::new(
            format!(
                "Now {} are open, and the lookback is {}. So the heaviest closes: {result}",
                counted(formula.lookback.value as u64 + 1, "bin"),
                formula.lookback.value
            ),
            "A larger lookback keeps bins open for longer, so they end fuller.",
        ),
        BinClosing::NothingLeft if position.at() == position.last() => Caption::new(
            format!(
                "The last bin closes: {result} That makes {}.",
                counted(position.made() as u64, "partition")
            ),
            "",
        ),
        BinClosing::NothingLeft => Caption::new(
            format!("Nothing is left, so the bins close, the oldest first: {result}"),
            "",
        ),
    }
}
