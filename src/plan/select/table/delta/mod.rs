//! The files that Delta gives Spark, and their order.

use super::selection::{Selection, TableRules};
use crate::listing::table_log::TableSnapshot;
use crate::listing::table_log::delta::DeltaDetails;
use crate::plan::failure::NoPlan;

pub fn select(
    _snapshot: &TableSnapshot,
    _details: &DeltaDetails,
    _rules: &TableRules,
) -> Result<Selection, NoPlan> {
    Ok(Selection::default())
}
