//! The files that Delta gives Spark, and their order.

mod order;

use super::selection::{Selection, TableRules};
use crate::listing::table_log::TableSnapshot;
use crate::listing::table_log::delta::DeltaDetails;
use crate::plan::failure::NoPlan;
use crate::plan::table_inputs::ScannedFile;

pub fn select(
    snapshot: &TableSnapshot,
    details: &DeltaDetails,
    rules: &TableRules,
) -> Result<Selection, NoPlan> {
    if rules.clause.is_some() {
        return Err(crate::filter::FilterError::Unsupported(
            "a clause on a Delta table".to_owned(),
        )
        .into());
    }
    let kept: Vec<_> = snapshot.files.indices().collect();
    let read = order::in_order(&kept, details, rules);
    Ok(Selection {
        read: read.into_iter().map(ScannedFile::plain).collect(),
        ..Selection::default()
    })
}
