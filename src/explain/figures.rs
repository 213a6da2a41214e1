//! A plan's figures as phrases.

use crate::listing::FileTotals;
use crate::plan::Stats;
use crate::text::{counted, grouped, size};

pub fn skew(stats: &Stats) -> String {
    match stats.skew {
        _ if stats.count == 0 => "-".to_owned(),
        ..100.0 => format!("{:.1}×", stats.skew),
        ..=999.0 => format!("{:.0}×", stats.skew),
        _ => ">999×".to_owned(),
    }
}

pub fn spread(stats: &Stats) -> String {
    format!("{} · skew {}", size_range(stats), skew(stats))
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

/// `counts` has each partition's records, or `None` where they are unknown.
pub fn records(counts: &[Option<u64>]) -> String {
    let partitions = counts.len() as u64;
    let empty = counts.iter().filter(|&&count| count == Some(0)).count() as u64;
    let unknown = counts.iter().filter(|count| count.is_none()).count() as u64;
    let mut parts = vec![];
    if unknown == 0 || unknown < partitions {
        parts.push(counted(counts.iter().flatten().sum(), "record"));
    }
    if empty > 0 {
        let all = counted(partitions, "partition");
        parts.push(format!("{} of {all} without a record", grouped(empty)));
    }
    if unknown > 0 {
        let compressed = counted(unknown, "compressed partition");
        parts.push(format!("{compressed} with records unknown"));
    }
    parts.join("; ") + "."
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
