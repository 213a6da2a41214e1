//! Short names and phrases for settings, chunks, files and folders.

use crate::spark::files::{InputTree, WhyUnlisted};
use crate::spark::plan::{Chunk, FileFate, KeptWhole, Plan};
use crate::spark::settings::{Home, Key, Reader};
use crate::support::text::size;

/// A setting's name as Spark's documentation abbreviates it.
pub fn short_name(key: Key) -> String {
    let name = key.spec().name;
    let short = match key.spec().home {
        Home::Flag if key == Key::BlockSize => "the block size",
        Home::Flag => key.label(),
        _ => name.trim_start_matches("mapreduce.input.fileinputformat."),
    };
    short.to_owned()
}

/// `b.log`, or `b.log [40 MiB + 10 MiB]` for a part of it.
pub fn chunk(tree: &InputTree, plan: &Plan, chunk: Chunk) -> String {
    let file = plan.file(chunk);
    let path = tree.short_path(file);
    if plan.is_whole_file(chunk) {
        return path;
    }
    format!("{path} [{} + {}]", size(chunk.offset), size(chunk.length))
}

/// A clause with no full stop.
pub fn why_kept_whole(reader: Reader, cause: KeptWhole) -> String {
    match cause {
        KeptWhole::ByReader => format!("{} keeps files whole", reader.name()),
        KeptWhole::ByOption(key) => format!("the option {} keeps files whole", key.spec().name),
        KeptWhole::ByDeletionVectors => "deletion vectors keep files whole".to_owned(),
        KeptWhole::ByBucketedScan => "a bucketed scan keeps files whole".to_owned(),
        KeptWhole::ByCodec(codec) => format!("{} cannot be split", codec.name()),
    }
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
        FileFate::Pruned => "pruned by --where",
        FileFate::SkippedByStatistics => "skipped by statistics",
        FileFate::Uncommitted => "skipped: not committed",
        FileFate::NoSuchBucket => "skipped: no such bucket",
        FileFate::BrokenLink => "skipped: broken link",
        FileFate::NotUtf8 => "skipped: not UTF-8",
        FileFate::OldMarker => "skipped: folder marker",
        FileFate::DoubleSlash => "skipped: // in the key",
    }
}

/// `node1, node2 +3`.
pub fn hosts(names: &[&str], most: usize) -> String {
    match names.len() {
        0 => "none".to_owned(),
        count if count <= most => names.join(", "),
        count => format!("{} +{}", names[..most].join(", "), count - most),
    }
}
