//! The lines of each `textFile` partition, as Hadoop's line reader assigns them.
//!
//! A line that starts at byte `s` belongs to the split with `offset < s <= offset + length`, and the line at 0 to the
//! first. So a split owns the lines that follow the line ends inside it.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result};
use memchr::{memchr_iter, memchr2, memchr2_iter};
use rayon::prelude::*;

use super::Progress;
use crate::cancel::Cancel;
use crate::listing::InputTree;
use crate::plan::{Chunk, Plan};
use crate::settings::{Reader, Settings};

const BUFFER: usize = 128 << 10;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const PREVIEW_BYTES: u64 = 400;
/// With either of these, a record is no longer a line.
const OTHER_RECORDS: [&str; 2] = [
    "spark.hadoop.textinputformat.record.delimiter",
    "spark.hadoop.mapreduce.input.linerecordreader.line.maxlength",
];

/// Why no partition of this plan can be counted.
pub fn why_unknown(tree: &InputTree, reader: Reader, settings: &Settings) -> Option<&'static str> {
    match reader {
        Reader::TextFile if !tree.listing.info.is_scanned() => Some("a listing holds no contents"),
        Reader::TextFile
            if OTHER_RECORDS
                .iter()
                .any(|&key| settings.other_conf().get(key).map(String::as_str).is_some()) =>
        {
            Some("a setting changes what a record is")
        }
        Reader::TextFile => None,
        _ => Some("lines are counted for textFile only"),
    }
}

/// The count for each partition: `None` in a compressed file. `progress` advances in bytes.
pub fn count(
    tree: &InputTree,
    plan: &Plan,
    progress: &Progress,
    cancel: &Cancel,
) -> Result<Vec<Option<u64>>> {
    let count_one = |buffer: &mut Vec<u8>, partition| {
        let count = || {
            with_split(tree, plan, partition, |split| {
                split.count(buffer, progress, cancel)
            })
        };
        (!is_compressed(tree, plan, partition))
            .then(count)
            .transpose()
    };
    (0..plan.partition_count())
        .into_par_iter()
        .map_init(|| vec![0; BUFFER + 1], count_one)
        .collect()
}

/// The starts of a partition's first and last lines, if it has any that can be read.
pub fn first_and_last(
    tree: &InputTree,
    plan: &Plan,
    partition: usize,
) -> Result<Option<[String; 2]>> {
    if is_compressed(tree, plan, partition) {
        Ok(None)
    } else {
        with_split(tree, plan, partition, |split| split.first_and_last())
    }
}

fn is_compressed(tree: &InputTree, plan: &Plan, partition: usize) -> bool {
    plan.chunks(partition)
        .any(|chunk| tree.listing.traits(plan.file(chunk)).looks_compressed())
}

/// An empty file is not opened, since it may be a pipe.
fn with_split<T: Default>(
    tree: &InputTree,
    plan: &Plan,
    partition: usize,
    read: impl FnOnce(Split) -> io::Result<T>,
) -> Result<T> {
    let Some(chunk) = plan.chunks(partition).find(|chunk| chunk.length > 0) else {
        return Ok(T::default());
    };
    let (path, size) = (
        tree.listing.absolute_path(plan.file(chunk)),
        tree.listing.size(plan.file(chunk)),
    );
    File::open(&path)
        .and_then(|file| read(Split { file, size, chunk }))
        .with_context(|| format!("cannot read {path}"))
}

struct Split {
    file: File,
    size: u64,
    chunk: Chunk,
}

impl Split {
    /// Line ends before this offset start a line of this split. One on the file's last byte starts none.
    fn end(&self) -> u64 {
        (self.chunk.offset + self.chunk.length).min(self.size - 1)
    }

    fn has_first_line(&self) -> io::Result<bool> {
        let is_only_a_mark = self.size == 3 && self.read(0, 3)? == BYTE_ORDER_MARK;
        Ok(self.chunk.offset == 0 && !is_only_a_mark)
    }

    fn read(&self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length.min(self.size - offset) as usize];
        self.file.read_exact_at(&mut bytes, offset)?;
        Ok(bytes)
    }

    fn count(&self, buffer: &mut [u8], progress: &Progress, cancel: &Cancel) -> io::Result<u64> {
        let mut lines = u64::from(self.has_first_line()?);
        for offset in (self.chunk.offset..self.end()).step_by(BUFFER) {
            if cancel.is_requested() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            // One byte more tells CR from CRLF.
            let length = (self.end() - offset).min(BUFFER as u64) as usize;
            let bytes = &mut buffer[..=length];
            self.file.read_exact_at(bytes, offset)?;
            let lone_returns = memchr_iter(b'\r', &bytes[..length])
                .filter(|&at| bytes[at + 1] != b'\n')
                .count();
            lines += (memchr_iter(b'\n', &bytes[..length]).count() + lone_returns) as u64;
            progress.add(length as u64);
        }
        Ok(lines)
    }

    fn first_and_last(&self) -> io::Result<Option<[String; 2]>> {
        let own_start = self.has_first_line()?.then_some(0);
        let first = if own_start.is_some() {
            own_start
        } else {
            self.line_start(false)?
        };
        let Some(first) = first else { return Ok(None) };
        Ok(Some([
            self.preview(first)?,
            self.preview(self.line_start(true)?.unwrap_or(first))?,
        ]))
    }

    /// The start of the first, or the last, line that follows a line end in this split.
    fn line_start(&self, last: bool) -> io::Result<Option<u64>> {
        let windows = self
            .end()
            .saturating_sub(self.chunk.offset)
            .div_ceil(BUFFER as u64);
        for window in (0..windows).map(|window| if last { windows - 1 - window } else { window }) {
            let offset = self.chunk.offset + window * BUFFER as u64;
            let bytes = self.read(offset, (self.end() - offset).min(BUFFER as u64) + 1)?;
            let mut ends = memchr2_iter(b'\n', b'\r', &bytes[..bytes.len() - 1])
                .filter(|&at| bytes[at..at + 2] != *b"\r\n");
            if let Some(at) = if last { ends.next_back() } else { ends.next() } {
                return Ok(Some(offset + at as u64 + 1));
            }
        }
        Ok(None)
    }

    fn preview(&self, start: u64) -> io::Result<String> {
        let bytes = self.read(start, PREVIEW_BYTES)?;
        let line = &bytes[..memchr2(b'\n', b'\r', &bytes).unwrap_or(bytes.len())];
        Ok(String::from_utf8_lossy(
            line.strip_prefix(BYTE_ORDER_MARK)
                .filter(|_| start == 0)
                .unwrap_or(line),
        )
        .into_owned())
    }
}
