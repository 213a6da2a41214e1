//! The files that Iceberg gives Spark, and their order.

use super::selection::{Selection, TableRules};
use crate::listing::table_log::TableSnapshot;
use crate::listing::table_log::iceberg::IcebergDetails;
use crate::plan::failure::NoPlan;

pub fn select(
    _snapshot: &TableSnapshot,
    _details: &IcebergDetails,
    _rules: &TableRules,
) -> Result<Selection, NoPlan> {
    Ok(Selection::default())
}
