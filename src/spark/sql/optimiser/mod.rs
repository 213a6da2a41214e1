//! What Spark's optimiser makes of a clause before any file is chosen.
//!
//! A table's columns all have types, so `conversion` and `simplification` work on the bound clause. Beside `key=value`
//! folders the data columns have none, and `propagation` works on the clause as it was written.

mod conversion;
mod narrowing;
mod propagation;
mod simplification;

pub use conversion::OptimiserRules;
pub use narrowing::TypedColumn;
pub use propagation::Propagation;
pub use simplification::{Optimised, optimise};
