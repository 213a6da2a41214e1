//! Tells a person at a terminal how far a listing or a count of rows is, or why a store keeps it waiting.

use anyhow::Result;

use crate::input::rows::{CountMode, GroupedFormat, RowCounter};
use crate::input::{OpenInput, Progress, Source};
use crate::spark::files::InputTree;
use crate::spark::settings::Reader;
use crate::support::output::with_status_line;
use crate::support::text::{counted, size};

/// Looking for a table is the first thing that asks a store.
pub fn resolve_with_progress(input: &OpenInput) -> Result<Source> {
    if !input.files().is_remote() {
        return input.resolve();
    }
    while_showing(input.files(), || None, || input.resolve())
}

pub fn load_with_progress(source: &Source) -> Result<InputTree> {
    let names = Progress::default();
    if !source.is_remote() {
        return source.load(&names);
    }
    let status = {
        let source = source.clone();
        let names = names.clone();
        move || {
            let requests = counted(source.requests()?, "request");
            let names = counted(names.get(), "name");
            Some(format!("Listing: {names}, {requests}"))
        }
    };
    while_showing(source, status, || source.load(&names))
}

/// Runs `work`, which counts the rows of `readers` with `counter`.
pub fn while_counting<T>(
    source: &Source,
    counter: &RowCounter,
    readers: &[Reader],
    work: impl FnOnce() -> T,
) -> T {
    let progress = counter.progress.clone();
    let count_mode = counter.count_mode;
    let readers = readers.to_vec();
    let status = move || {
        let done = progress.get();
        (done > 0).then(|| describe(done, count_mode, &readers))
    };
    while_showing(source, status, work)
}

fn while_showing<T>(
    source: &Source,
    status: impl Fn() -> Option<String> + Clone + Send + Sync + 'static,
    work: impl FnOnce() -> T,
) -> T {
    let source = source.clone();
    let line = move || {
        let parts: Vec<String> = status().into_iter().chain(source.waiting()).collect();
        parts.join(". ")
    };
    with_status_line(line, work)
}

/// Row groups are counted file by file and lines byte by byte, so a mix of both has no figure.
fn describe(done: u64, count_mode: CountMode, readers: &[Reader]) -> String {
    let has_groups = |&reader: &Reader| GroupedFormat::of(reader).is_some();
    if count_mode == CountMode::Footers {
        format!(
            "Reading footers: {} (--no-records skips them)",
            counted(done, "file")
        )
    } else if readers.iter().all(has_groups) {
        format!("Counting rows: {}", counted(done, "file"))
    } else if readers.iter().any(has_groups) {
        "Counting rows".to_owned()
    } else {
        format!("Counting rows: {} read", size(done))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn progress_is_in_the_unit_that_the_readers_count_in() {
        let everything = |readers| describe(2048, CountMode::Everything, readers);
        assert_eq!(everything(&[Reader::Avro]), "Counting rows: 2,048 files");
        assert_eq!(everything(&[Reader::Csv]), "Counting rows: 2 KiB read");
        assert_eq!(everything(&[Reader::Csv, Reader::Orc]), "Counting rows");
        let footers = describe(2048, CountMode::Footers, &[Reader::Csv, Reader::Orc]);
        assert!(footers.starts_with("Reading footers: 2,048 files"));
    }
}
