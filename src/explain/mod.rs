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

use crate::listing::{Dataset, Fault, Tally};
use crate::plan::{Chunk, Plan, Stats, Verdict};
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
pub fn chunk(dataset: &Dataset, plan: &Plan, chunk: Chunk) -> String {
    let (file, path) = (plan.file(chunk), dataset.short_path(plan.file(chunk)));
    if chunk.length == dataset.listing.size(file) {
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

pub fn small_share(small: Tally, all: Tally, small_size: u64) -> String {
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
pub fn folder_state(fault: Option<&Fault>) -> &'static str {
    match fault {
        None => "empty folder",
        Some(Fault::Unreadable(_)) => "unreadable folder",
        Some(Fault::LinkCycle) => "link cycle",
        Some(Fault::TooManyLinks) => "too many links",
        Some(Fault::NotListed) => "contents not listed",
    }
}

/// Why a file is not read. `name` is its own.
pub fn skipped(verdict: Verdict, name: &str) -> &'static str {
    match verdict {
        Verdict::Read => "dropped: empty",
        Verdict::NotMatched => "skipped: not matched",
        Verdict::Hidden if name.starts_with('_') => "skipped: starts with _",
        Verdict::Hidden => "skipped: starts with .",
        Verdict::InHiddenFolder => "skipped: hidden folder",
        Verdict::InSubfolder => "skipped: subfolder",
        Verdict::BesideKeys => "skipped: no key=value",
        Verdict::Copying => "skipped: being copied",
        Verdict::Empty => "skipped: empty",
        Verdict::Filtered => "skipped: filtered out",
        Verdict::Uncommitted => "skipped: not committed",
        Verdict::BrokenLink => "skipped: broken link",
        Verdict::NotUtf8 => "skipped: not UTF-8",
    }
}
