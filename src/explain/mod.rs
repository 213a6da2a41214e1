//! Words for what a plan recorded. Nothing here decides anything.

mod binding;
mod formula;
mod provenance;
mod steps;
mod why;

pub use binding::{cannot_change, no_effect, powerless, what_binds};
pub use formula::{cut_note, formula};
pub use provenance::Provenance;
pub use steps::{hosts, step};
pub use why::why;

use crate::listing::{FileTotals, InputTree, WhyUnlisted};
use crate::plan::{Chunk, FileFate, Plan, Stats};
use crate::settings::{Home, Key};
use crate::text::{counted, grouped, size};

/// A setting's name as Spark's documentation abbreviates it.
pub fn short_name(key: Key) -> String {
    let name = key.spec().name;
    match key.spec().home {
        Home::Flag if key == Key::BlockSize => "the block size".to_owned(),
        Home::Flag => key.label().to_owned(),
        _ => name
            .strip_prefix("mapreduce.input.fileinputformat.")
            .unwrap_or(name)
            .to_owned(),
    }
}

pub fn skew(stats: &Stats) -> String {
    match stats.skew {
        _ if stats.count == 0 => "-".to_owned(),
        ..100.0 => format!("{:.1}×", stats.skew),
        ..=999.0 => format!("{:.0}×", stats.skew),
        _ => ">999×".to_owned(),
    }
}

pub fn spread(stats: &Stats) -> String {
    format!(
        "min {} · median {} · max {} · skew {}",
        size(stats.min),
        size(stats.median),
        size(stats.max),
        skew(stats)
    )
}

pub fn waves(stats: &Stats, cores: i64) -> String {
    format!(
        "{} on {}",
        counted(stats.waves(cores), "wave"),
        counted(cores as u64, "core")
    )
}

/// `b.log`, or `b.log [40 MiB + 10 MiB]` for a part of it.
pub fn chunk(tree: &InputTree, plan: &Plan, chunk: Chunk) -> String {
    let (file, path) = (plan.file(chunk), tree.short_path(plan.file(chunk)));
    if chunk.length == tree.listing.size(file) {
        path
    } else {
        format!("{path} [{} + {}]", size(chunk.offset), size(chunk.length))
    }
}

pub fn records(counts: &[Option<u64>]) -> String {
    let how_many =
        |wanted: Option<u64>| counts.iter().filter(|&&count| count == wanted).count() as u64;
    let (total, empty, unknown) = (
        counts.iter().flatten().sum(),
        how_many(Some(0)),
        how_many(None),
    );
    let mut parts = vec![];
    parts.extend((unknown == 0 || unknown < counts.len() as u64).then(|| counted(total, "record")));
    parts.extend((empty > 0).then(|| {
        format!(
            "{} of {} without a record",
            grouped(empty),
            counted(counts.len() as u64, "partition")
        )
    }));
    parts.extend((unknown > 0).then(|| {
        format!(
            "{} with records unknown",
            counted(unknown, "compressed partition")
        )
    }));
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

/// A folder that has no entries to show.
pub fn folder_state(fault: Option<&WhyUnlisted>) -> &'static str {
    match fault {
        None => "empty folder",
        Some(WhyUnlisted::Unreadable(_)) => "unreadable folder",
        Some(WhyUnlisted::LinkCycle) => "link cycle",
        Some(WhyUnlisted::TooManyLinks) => "too many links",
        Some(WhyUnlisted::NotListed) => "contents not listed",
    }
}

/// Why a file is not read. `name` is its own.
pub fn skipped(fate: FileFate, name: &str) -> &'static str {
    match fate {
        FileFate::Read => "dropped: empty",
        FileFate::NotMatched => "skipped: not matched",
        FileFate::Hidden if name.starts_with('_') => "skipped: starts with _",
        FileFate::Hidden => "skipped: starts with .",
        FileFate::InHiddenFolder => "skipped: hidden folder",
        FileFate::InSubfolder => "skipped: subfolder",
        FileFate::BesideKeys => "skipped: no key=value",
        FileFate::Copying => "skipped: being copied",
        FileFate::Empty => "skipped: empty",
        FileFate::Filtered => "skipped: filtered out",
        FileFate::Uncommitted => "skipped: not committed",
        FileFate::BrokenLink => "skipped: broken link",
        FileFate::NotUtf8 => "skipped: not UTF-8",
    }
}
