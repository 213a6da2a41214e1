//! A plan's figures beside those that advice would give.

use crate::plan::Stats;
use crate::text::{grouped, size};

/// A heading, and the plan's figures with its cores if there is a plan.
type Side<'a> = (&'a str, Option<(Stats, i64)>);

pub fn before_and_after(sides: [Side; 2]) -> Vec<Vec<String>> {
    let row = |label: &str, show: fn(Stats, i64) -> String| {
        let cells = sides.map(|(_, figures)| {
            figures.map_or("-".to_owned(), |(stats, cores)| show(stats, cores))
        });
        [label.to_owned()].into_iter().chain(cells).collect()
    };
    vec![
        vec![String::new(), sides[0].0.to_owned(), sides[1].0.to_owned()],
        row("partitions", |stats, _| grouped(stats.count as u64)),
        row("smallest", |stats, _| size(stats.min)),
        row("median", |stats, _| size(stats.median)),
        row("largest", |stats, _| size(stats.max)),
        row("skew", |stats, _| crate::explain::skew(&stats)),
        row("waves", |stats, cores| grouped(stats.waves(cores))),
    ]
}
