//! What Spark's optimiser makes of a clause before any file is chosen.
//!
//! `normal_form`, `inference` and `preparation` work on the clause as it was written. Beside `key=value` folders the
//! data columns have no types, and so `propagation` does too. A table's columns all have one, so `conversion` and
//! `simplification` go on with the bound clause.

mod conversion;
mod folders;
mod inference;
mod narrowing;
mod normal_form;
mod preparation;
mod propagation;
mod rules;
mod simplification;
mod table_names;

pub use folders::{OnFolders, optimise_for_folders};
pub use narrowing::TypedColumn;
pub use rules::OptimiserRules;
pub use simplification::{Optimised, optimise, optimise_with_keys};
