//! Reads a whole log, and recognises one that was given in place of something else.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::codec;
use super::collector::Collector;
use super::files::{self, ROLLING_PREFIX};
use super::lines::{self, Ending};
use super::log::EventLog;
use crate::input::stores::Store;
use crate::support::text::shell_word;

const FIRST_BYTES: &[u8] = br#"{"Event":"SparkListenerLogStart""#;

/// `path` is absolute in the store, and names a file, a rolling folder or a zip of either.
pub fn read(store: &dyn Store, path: &str) -> Result<EventLog> {
    let files = files::find(store, path)?;
    let mut collector = Collector::default();
    for (index, file) in files.iter().enumerate() {
        collector.is_in_compacted_file = file.is_compacted();
        let mut ending = lines::for_each(store, file, &mut |line| collector.take(line));
        if file.path != path || file.member.is_some() {
            ending = ending.with_context(|| file.name().to_owned());
        }
        ensure!(
            ending? == Ending::Whole || index + 1 == files.len(),
            "{} is cut off, although later files follow it",
            file.name()
        );
    }
    collector.finish()
}

/// `given_as` is what the path was given as, such as `a listing`.
pub fn check_is_no_event_log(path: &Path, given_as: &str) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_log = name.starts_with(ROLLING_PREFIX) || starts_as_a_log(path);
    let word = shell_word(&path.to_string_lossy());
    ensure!(
        !is_log,
        "{word} is a Spark event log, and not {given_as}. To list its scans, run splitscope scans {word}; \
         to start from one, give --event-log {word}"
    );
    Ok(())
}

fn starts_as_a_log(path: &Path) -> bool {
    // A pipe would lose what is read here.
    if !path.is_file() {
        return false;
    }
    let mut start = [0; FIRST_BYTES.len()];
    let text = File::open(path).and_then(|file| codec::unpacked(BufReader::new(file)));
    text.and_then(|mut text| text.read_exact(&mut start))
        .is_ok()
        && start == FIRST_BYTES
}
