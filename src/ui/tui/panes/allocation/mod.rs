//! A picture of the plan that steps. Each rule has its own, and all are rows of bars above a caption.

pub mod bar;
mod bins;
pub mod chart;
mod combine;
mod cut;
mod pack;
mod page;
mod place_bars;
mod props;
#[cfg(test)]
mod tests;

pub use page::draw;
pub use props::Props;

use crate::answer::stepping::{Pass, Position};
use crate::spark::plan::{Plan, Trace};
use crate::support::text::{counted, grouped};

/// The parts of the pane's title, the most important first.
pub fn title(plan: &Plan, at: usize) -> Vec<String> {
    let position = Position::new(plan, at);
    let last = position.last() as u64;
    let mut parts = vec![match position.at() {
        0 => counted(last, "step"),
        at => format!("step {} of {}", grouped(at as u64), grouped(last)),
    }];
    match &plan.trace {
        Trace::Combine(trace) => parts.push(combine::passes(Pass::at(position, trace)).to_owned()),
        Trace::Cut(_) | Trace::Pack(_) | Trace::Bins(_) | Trace::Hive(_) | Trace::Buckets(_) => {}
    }
    parts
}

/// How to read the picture of a plan, in paragraphs.
pub fn help(plan: &Plan) -> &'static [&'static str] {
    match plan.trace {
        Trace::Cut(_) => cut::HELP,
        Trace::Combine(_) => combine::HELP,
        Trace::Pack(_) => pack::HELP,
        Trace::Bins(_) => bins::HELP,
        Trace::Hive(_) => cut::HIVE_HELP,
        Trace::Buckets(_) => pack::BUCKETS_HELP,
    }
}
