//! The figures of two plans, side by side.

use crate::explain;
use crate::plan::Stats;
use crate::text::{grouped, size};

/// One column of the table.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub heading: &'a str,
    /// `None` where there is no plan.
    pub stats: Option<Stats>,
    pub cores: i64,
}

pub fn before_and_after(before: Side, after: Side) -> Vec<Vec<String>> {
    let row = |label: &str, show: fn(&Stats, i64) -> String| {
        let cell = |side: Side| match &side.stats {
            Some(stats) => show(stats, side.cores),
            None => "-".to_owned(),
        };
        vec![label.to_owned(), cell(before), cell(after)]
    };
    vec![
        vec![
            String::new(),
            before.heading.to_owned(),
            after.heading.to_owned(),
        ],
        row("partitions", |stats, _| grouped(stats.count as u64)),
        row("smallest", |stats, _| size(stats.min)),
        row("median", |stats, _| size(stats.median)),
        row("largest", |stats, _| size(stats.max)),
        row("skew", |stats, _| explain::skew(stats)),
        row("waves", |stats, cores| grouped(stats.waves(cores))),
    ]
}
