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

use crate::plan::Plan;
use crate::settings::Reader;

/// Optional searching stops after planning this many chunks. A count, unlike a clock, gives the same advice every time.
const WORK: u64 = 6_000_000;
/// What any plan costs, counted in chunks.
const OVERHEAD: u64 = 500;

fn cost(plan: Option<&Plan>) -> u64 {
    // combineText works out where its chunks lie anew for each maximum.
    let weight = |plan: &Plan| {
        if plan.reader == Reader::CombineText {
            4
        } else {
            1
        }
    };
    OVERHEAD
        + plan.map_or(0, |plan| {
            weight(plan) * plan.chunk_count().max(plan.inputs.files.len()) as u64
        })
}
