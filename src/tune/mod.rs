//! From "what do I get" to "what should I set". Every figure here comes from running the real planner.

mod advice;
mod bisect;
mod call;
mod goal;
mod out_of_reach;
mod routes;
mod search;
mod snippet;
mod sweep;

pub use advice::{Advice, advise};
pub use call::SparkCall;
pub use goal::Goal;
pub use snippet::Language;
pub use sweep::{Point, Sweep, next_change};

/// Optional searching stops after planning this many chunks. A count, unlike a clock, gives the same advice every time.
const WORK: u64 = 8_000_000;
/// What any plan costs, counted in chunks.
const OVERHEAD: u64 = 500;

fn cost(plan: Option<&crate::plan::Plan>) -> u64 {
    OVERHEAD + plan.map_or(0, |plan| plan.chunk_count().max(plan.selection.files.len()) as u64)
}
