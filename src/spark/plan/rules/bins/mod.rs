//! Iceberg's rule: split each file at its row groups, and drop those, unsorted, into the first open bin with room.
//!
//! `sizing` gives the size of a bin, `slicing` the parts of a file that are packed, and `packing` fills the bins.
//! `interleaving` gives the other orders in which the files can come.

mod formula;
mod interleaving;
mod packing;
mod sizing;
mod slicing;
#[cfg(test)]
mod tests;
mod trace;

pub use formula::{AdaptiveSize, BinsFormula, LEAST_ADAPTIVE_SIZE};
pub use interleaving::{in_other_interleaving, order_can_change_count};
pub use slicing::row_group_offsets;
pub use trace::{BinClosing, BinId, BinsDecision, BinsLimit, BinsTrace, SliceId};

use crate::spark::plan::allocation::{Allocation, Recorder};
use crate::spark::plan::failure::NoPlan;
use crate::spark::plan::input_files::InputFiles;
use crate::spark::plan::rules::input::RuleInput;
use crate::spark::plan::rules::limited_by::{LimitedBy, PartitionCount};
use crate::spark::plan::table_inputs::TableInputs;
use crate::spark::settings::{Key, Reader, Settings, SourcedValue};

/// Mirrors `SparkPartitioningAwareScan.taskGroups`.
pub fn plan(rule: &RuleInput, table: &TableInputs) -> Result<(BinsTrace, Allocation), NoPlan> {
    let mut formula = sizing::formula(rule.settings, table, rule.inputs.bytes)?;
    formula.totals = slicing::totals(table, &formula)?;
    let packer = packing::pack(table, &formula, rule.cancel)?;
    let Recorder { allocation, steps } = packer.recorder;
    let trace = BinsTrace {
        formula,
        limited_by: limited_by(&formula, &PartitionCount::new(rule, &allocation)),
        steps,
        slices: packer.slices,
        bins: packer.bins,
    };
    Ok((trace, allocation))
}

fn limited_by(formula: &BinsFormula, count: &PartitionCount) -> LimitedBy<BinsLimit> {
    if let Some(cause) = count.why_nothing_is_read() {
        cause
    } else if count.now != formula.totals.most {
        LimitedBy::Rule(BinsLimit::SplitSize)
    } else if count.now == formula.totals.row_groups {
        LimitedBy::Rule(BinsLimit::RowGroups)
    } else {
        LimitedBy::OneByte
    }
}

/// What a term of Iceberg's rule would be for these files, without planning them. `None` for any other setting.
pub fn iceberg_term(inputs: &InputFiles, settings: &Settings, key: Key) -> Option<SourcedValue> {
    let table = inputs.table.as_ref()?;
    if key.spec().table_property.is_none() || !Reader::of_table(table.snapshot.format())?.uses(key)
    {
        return None;
    }
    let formula = sizing::formula(settings, table, inputs.bytes).ok()?;
    formula.in_force(key)
}
