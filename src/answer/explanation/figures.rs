//! A plan's figures as phrases.

use crate::spark::files::FileTotals;
use crate::spark::plan::Stats;
use crate::support::text::{counted, grouped, size};

pub fn skew(stats: &Stats) -> String {
    match stats.skew {
        _ if stats.count == 0 => "-".to_owned(),
        ..100.0 => format!("{:.1}×", stats.skew),
        ..=999.0 => format!("{:.0}×", stats.skew),
        _ => ">999×".to_owned(),
    }
}

pub(super) fn size_range(stats: &Stats) -> String {
    format!(
        "min {} · median {} · max {}",
        size(stats.min),
        size(stats.median),
        size(stats.max)
    )
}

pub fn waves(stats: &Stats, cores: i64) -> String {
    format!(
        "{} on {}",
        counted(stats.waves(cores), "wave"),
        counted(cores as u64, "core")
    )
}

pub fn small_share(small: FileTotals, all: FileTotals, small_size: u64) -> String {
    let percent = |part: u64, whole: u64| 100.0 * part as f64 / whole.max(1) as f64;
    format!(
        "{} of {} ({:.0}%) below {}: {}, {:.0}% of the bytes",
        grouped(small.files),
        counted(all.files, "file"),
        percent(small.files, all.files),
        size(small_size),
        size(small.bytes),
        percent(small.bytes, all.bytes)
    )
}
