//! Tells a person at a terminal that a store is being listed or rows are being counted, where that takes a while.

use std::io::Write;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::Result;

use crate::contents::{Effort, GroupedFormat, RowCounter};
use crate::listing::InputTree;
use crate::output::{is_stderr_terminal, stderr};
use crate::settings::Reader;
use crate::source::{Progress, Source};
use crate::text::{counted, size};

/// Work that ends sooner than this shows nothing.
const INTERVAL: Duration = Duration::from_millis(400);

pub fn load_with_progress(source: &Source) -> Result<InputTree> {
    let names = Progress::default();
    if source.requests().is_none() {
        return source.load(&names);
    }
    let status = || {
        let requests = counted(source.requests()?, "request");
        Some(format!(
            "Listing: {}, {requests}",
            counted(names.get(), "name")
        ))
    };
    while_showing(status, || source.load(&names))
}

/// Runs `work`, which counts the rows of `readers` with `counter`.
pub fn while_counting<T>(counter: &RowCounter, readers: &[Reader], work: impl FnOnce() -> T) -> T {
    let status = || {
        let done = counter.progress.get();
        (done > 0).then(|| describe(done, counter.effort, readers))
    };
    while_showing(status, work)
}

fn while_showing<T>(status: impl Fn() -> Option<String> + Send, work: impl FnOnce() -> T) -> T {
    if !is_stderr_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        // Dropping the sender ends the other thread, after a panic too.
        let (_working, ended) = mpsc::channel();
        scope.spawn(move || show_until(&ended, status));
        work()
    })
}

fn show_until(ended: &Receiver<()>, status: impl Fn() -> Option<String>) {
    let mut width = 0;
    // Progress that cannot be written is no reason to stop the work.
    while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
        if let Some(text) = status() {
            width = width.max(text.len());
            let _ = write!(stderr(), "\r{text:width$}");
        }
    }
    if width > 0 {
        let _ = write!(stderr(), "\r{:width$}\r", "");
    }
}

/// Row groups are counted file by file and lines byte by byte, so a mix of both has no figure.
fn describe(done: u64, effort: Effort, readers: &[Reader]) -> String {
    let has_groups = |&reader: &Reader| GroupedFormat::of(reader).is_some();
    if effort == Effort::Footers {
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
        let everything = |readers| describe(2048, Effort::Everything, readers);
        assert_eq!(everything(&[Reader::Avro]), "Counting rows: 2,048 files");
        assert_eq!(everything(&[Reader::Csv]), "Counting rows: 2 KiB read");
        assert_eq!(everything(&[Reader::Csv, Reader::Orc]), "Counting rows");
        let footers = describe(2048, Effort::Footers, &[Reader::Csv, Reader::Orc]);
        assert!(footers.starts_with("Reading footers: 2,048 files"));
    }
}
