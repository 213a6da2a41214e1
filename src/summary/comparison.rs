//! Plans side by side, the same in the explorer and in the reports.

use super::{PlanSummary, ReaderResult};
use crate::plan::Stats;
use crate::text::{grouped, size};

pub const COMPARISON_HEADS: [&str; 8] = [
    "reader",
    "partitions",
    "files",
    "bytes",
    "left out",
    "largest",
    "skew",
    "waves",
];

/// Where there is no plan, two cells: the reader and why.
pub fn comparison_cells(outcome: &ReaderResult, cores: i64) -> Vec<String> {
    let name = outcome.reader.name().to_owned();
    match &outcome.result {
        Err(failure) => vec![name, format!("{}: {}", failure.verb(), failure.message())],
        Ok(PlanSummary {
            plan,
            stats,
            left_out,
            ..
        }) => vec![
            name,
            format!(
                "{}{}",
                if outcome.late_failure().is_some() {
                    "! "
                } else {
                    ""
                },
                grouped(stats.count as u64)
            ),
            grouped(plan.inputs.files.len() as u64),
            size(plan.inputs.bytes),
            if left_out.files == 0 {
                "0".to_owned()
            } else {
                format!("{} ({})", grouped(left_out.files), size(left_out.bytes))
            },
            size(stats.max),
            crate::explain::skew(stats),
            grouped(stats.waves(cores)),
        ],
    }
}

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
