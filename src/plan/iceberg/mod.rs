//! Iceberg's rule: split each file at its row groups, and drop those, unsorted, into the first open bin with room.
//!
//! `sizing` gives the size of a bin, `slicing` the parts of a file that are packed, and `packing` fills the bins.
//! `interleaving` gives the other orders in which the files can come.

mod interleaving;
mod packing;
mod sizing;
mod slicing;
#[cfg(test)]
mod tests;

pub use interleaving::{in_other_interleaving, order_can_change_count};
pub use slicing::row_group_offsets;

use super::failure::NoPlan;
use super::formula::Formula;
use super::input_files::InputFiles;
use super::rule_input::RuleInput;
use super::table_inputs::TableInputs;
use super::trace::Trace;
use crate::listing::TableFormat;
use crate::settings::{Key, Settings, SourcedValue};

/// Mirrors `SparkPartitioningAwareScan.taskGroups`.
pub fn plan(rule: &RuleInput, table: &TableInputs) -> Result<(Formula, Trace), NoPlan> {
    let mut formula = sizing::formula(rule.settings, table, rule.inputs.bytes)?;
    formula.totals = slicing::totals(table, &formula)?;
    let trace = packing::pack(table, &formula, rule.cancel)?;
    Ok((Formula::Bins(formula), trace))
}

/// What a term of Iceberg's rule would be for these files, without planning them. `None` for any other setting.
pub fn iceberg_term(inputs: &InputFiles, settings: &Settings, key: Key) -> Option<SourcedValue> {
    let table = inputs.table.as_ref()?;
    if key.spec().table_property.is_none() || table.snapshot.format() != TableFormat::Iceberg {
        return None;
    }
    let formula = sizing::formula(settings, table, inputs.bytes).ok()?;
    formula.in_force(key)
}
