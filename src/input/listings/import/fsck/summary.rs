//! The summary that ends an fsck report, which shows whether every file was listed.

use anyhow::{Result, bail, ensure};

use super::syntax::COMMAND;
use crate::input::listings::import::words::{first_word, split_word, whole_number};
use crate::support::text::counted;

/// Without `-files`, a dot for each file can stand before it.
pub fn starts_at(line: &str) -> bool {
    line.trim_start_matches('.').starts_with("Status: ")
}

/// Whether the line is one of a summary's, with the tables of `-storagepolicies`.
pub fn continues_at(line: &str) -> bool {
    const STARTS: [&str; 7] = [
        "Replicated Blocks:",
        "Erasure Coded Block Groups:",
        "Blocks satisfying ",
        "Blocks NOT satisfying ",
        "Storage Policy ",
        "All blocks satisfy ",
        "FSCK ended at ",
    ];
    let is_last = line.starts_with("The filesystem under path ")
        && (line.ends_with(" is HEALTHY") || line.ends_with(" is CORRUPT"));
    is_last
        || is_figure(line)
        || STARTS.iter().any(|start| line.starts_with(start))
        || line.bytes().all(|byte| byte == b'*')
}

/// Such as `Total size: 5 B`, `Missing replicas: 0 (0.0 %)`, or a storage policy's `DISK:3(HOT)  2  100.0000%`.
fn is_figure(line: &str) -> bool {
    let Some((_label, value)) = line.split_once(':') else {
        return false;
    };
    let (number, rest) = split_word(value);
    let rest = rest.strip_prefix('B').unwrap_or(rest).trim_start();
    let is_lone_number =
        number.parse::<f64>().is_ok() && (rest.is_empty() || rest.starts_with('('));
    is_lone_number || (number.ends_with(')') && line.ends_with('%'))
}

/// The files that the summaries count. Hadoop 3 counts replicated and erasure-coded files apart.
#[derive(Default)]
pub struct CountedFiles(u64);

impl CountedFiles {
    pub fn read_line(&mut self, line: &str, listed_files: u64) -> Result<()> {
        if let Some(files) = number_after("Total files:", line) {
            self.0 = self.0.saturating_add(files);
            ensure!(
                listed_files > 0 || self.0 == 0,
                "this fsck report lists no files; run {COMMAND}"
            );
            ensure!(
                listed_files >= self.0,
                "the summary counts {} and the listing has {listed_files}: part of it is cut off",
                counted(self.0, "file")
            );
        }
        if let Some(open @ 1..) = number_after("Files currently being written:", line) {
            bail!(
                "the listing is incomplete: fsck left out {} being written, which Spark reads; run it again with -openforwrite",
                counted(open, "file")
            );
        }
        Ok(())
    }
}

fn number_after(label: &str, line: &str) -> Option<u64> {
    let (_, rest) = line.split_once(label)?;
    whole_number(first_word(rest).trim_end_matches(')'))
}
