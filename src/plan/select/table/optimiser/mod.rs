//! What Spark's optimiser makes of a clause before any table sees it.

mod condition;
mod conversion;
mod narrowing;
mod optimised;
mod table_column;

pub use condition::{Condition, Literal, Requirement, distinct};
pub use optimised::{Optimised, optimise};
pub use table_column::TableColumn;
