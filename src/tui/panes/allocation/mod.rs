//! A picture of the plan that steps. Each kind of reader has its own, and all are rows of bars above a caption.

pub mod bar;
mod bins;
pub mod chart;
mod cluster;
mod open_bins;
mod page;
mod place_bars;
mod props;
mod ruler;
#[cfg(test)]
mod tests;

pub use page::draw;
pub use props::Props;

use crate::plan::{Formula, Plan};
use crate::replay::{Pass, Position};
use crate::text::{counted, grouped};

/// The parts of the pane's title, the most important first.
pub fn title(plan: &Plan, at: usize) -> Vec<String> {
    let position = Position::new(plan, at);
    let last = position.last() as u64;
    let mut parts = vec![match position.at() {
        0 => counted(last, "step"),
        at => format!("step {} of {}", grouped(at as u64), grouped(last)),
    }];
    let passes = match position.pass() {
        Some(Pass::Nodes) => "[nodes] ▸ racks ▸ leftovers",
        Some(Pass::Racks) => "nodes ▸ [racks] ▸ leftovers",
        Some(Pass::Leftovers) => "nodes ▸ racks ▸ [leftovers]",
        None => return parts,
    };
    parts.push(passes.to_owned());
    parts
}

/// How to read the picture of a plan, in paragraphs.
pub fn help(plan: &Plan) -> &'static [&'static str] {
    match plan.formula {
        Formula::Combine(_) => &[
            "Hadoop makes partitions in three passes: from what one node holds, then one rack, then the leftovers.",
            "A bar is what a node or a rack holds. [═] is a free file or chunk, █ has just become a partition, and × has just been taken \
             away, here or through a copy elsewhere. A bar that reaches ┆ fills a partition; : marks the minimum, if \
             one is set.",
            "Where the nodes do not fit, a rack is one row, with a small column for the free bytes of each node.",
        ],
        Formula::Cut(_) => &[
            "textFile splits each file alone, from its start. █ is a partition, [═] is still to do, and : marks the size \
             of a chunk.",
            "The close-up shows what was left of the current file. If that passes ┆, at 1.1 chunks, one chunk is split \
             off. Otherwise all of it is one partition.",
        ],
        Formula::Bins(_) => &[
            "Iceberg puts each row group, unsorted, in the oldest open bin that has room up to ┆, or else in a new one. \
             When more bins are open than the lookback, the heaviest closes and is the next partition.",
            "█ is data, and ╱ is what deletes or the open cost add to its weight. [═] is waiting.",
        ],
        Formula::Pack(_) => &[
            "Spark sorts all chunks, largest first, and fills one partition at a time.",
            "█ is data, and ╱ is the open cost that each chunk adds. [═] is waiting. A partition closes when the next \
             chunk would pass ┆.",
        ],
    }
}
