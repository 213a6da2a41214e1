//! Iceberg's rule: split each file at its row groups, and drop those, unsorted, into the first open bin with room.
//!
//! `sizing` gives the size of a bin, `slicing` the parts of a file that are packed, and `packing` fills the bins.
//! `interleaving` gives the other orders in which the files can come.

mod interleaving;
mod packing;
mod sizing;
mod slicing;

pub use interleaving::{in_other_interleaving, order_can_change_count};
pub use slicing::row_group_offsets;

use super::failure::NoPlan;
use super::formula::Formula;
use super::rule_input::RuleInput;
use super::table_inputs::TableInputs;
use super::trace::Trace;

/// Mirrors `SparkPartitioningAwareScan.taskGroups`.
pub fn plan(rule: &RuleInput, table: &TableInputs) -> Result<(Formula, Trace), NoPlan> {
    let mut formula = sizing::formula(rule.settings, table)?;
    formula.totals = slicing::totals(table, &formula)?;
    let trace = packing::pack(rule, table, &formula)?;
    Ok((Formula::Bins(formula), trace))
}
