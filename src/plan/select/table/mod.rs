//! The files of a Delta or Iceberg table, which come from its log.

mod delta;
mod iceberg;
mod selection;

pub use selection::{Selection, TableRules};

use crate::listing::table_log::{TableDetails, TableSnapshot};
use crate::plan::failure::NoPlan;

pub fn select(snapshot: &TableSnapshot, rules: &TableRules) -> Result<Selection, NoPlan> {
    match &snapshot.details {
        TableDetails::Delta(details) => delta::select(snapshot, details, rules),
        TableDetails::Iceberg(details) => iceberg::select(snapshot, details, rules),
    }
}
