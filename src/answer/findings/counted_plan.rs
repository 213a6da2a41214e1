//! What the checks of a plan are given.

use crate::input::rows::{PlanRows, RowIndex, RowsUnknown};
use crate::spark::plan::Plan;

/// A plan, with its rows as far as they are known.
#[derive(Clone, Copy)]
pub struct CountedPlan<'a> {
    pub plan: &'a Plan,
    pub rows: Result<&'a PlanRows, &'a RowsUnknown>,
    /// The row groups behind `rows`, where the format has them.
    pub row_index: Option<&'a RowIndex>,
}
