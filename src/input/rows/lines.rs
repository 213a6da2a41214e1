//! The lines of one chunk. Mirrors Hadoop's `LineRecordReader`.
//!
//! A line is read by the chunk that holds the newline before it, and a file's first line by its first chunk. So a
//! chunk inside a long line reads nothing.

use std::io;

use memchr::{memchr_iter, memchr2, memchr2_iter};

use super::line_format::LineFormat;
use crate::input::Progress;
use crate::input::stores::StoreFile;
use crate::spark::plan::Chunk;
use crate::support::cancel::Cancel;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const PREVIEW_BYTES: u64 = 400;
/// How much is read at a time.
pub const WINDOW: u64 = 128 << 10;
/// Larger, since each read of a store is a request.
pub const WINDOW_ON_A_STORE: u64 = 4 << 20;

/// The starts of a partition's first and last lines.
#[derive(Clone, Debug, PartialEq)]
pub struct FirstAndLast {
    pub first: String,
    pub last: String,
}

/// A chunk that has bytes, in its open file.
pub struct OpenChunk<'a> {
    pub file: &'a dyn StoreFile,
    pub file_size: u64,
    pub chunk: Chunk,
    pub window: u64,
}

/// Some of a chunk's bytes, and one more, which tells CR from CRLF.
struct Window<'a> {
    bytes: &'a [u8],
}

impl Window<'_> {
    fn own_bytes(&self) -> &[u8] {
        &self.bytes[..self.bytes.len() - 1]
    }

    /// The index at which each line starts that follows a newline in the window.
    fn line_starts(&self) -> impl DoubleEndedIterator<Item = usize> {
        memchr2_iter(b'\n', b'\r', self.own_bytes())
            .filter(|&at| self.bytes[at..at + 2] != *b"\r\n")
            .map(|at| at + 1)
    }

    /// The same count as [`Self::line_starts`] gives, at the speed of `wc -l`.
    fn line_count(&self) -> u64 {
        let returns = memchr_iter(b'\r', self.own_bytes());
        let lone_returns = returns.filter(|&at| self.bytes[at + 1] != b'\n').count();
        (memchr_iter(b'\n', self.own_bytes()).count() + lone_returns) as u64
    }
}

impl OpenChunk<'_> {
    /// `buffer` is only room to work in. `progress` advances in bytes. `None` if a line holds a JSON array.
    pub fn count_rows(
        &self,
        format: LineFormat,
        buffer: &mut Vec<u8>,
        progress: &Progress,
        cancel: &Cancel,
    ) -> io::Result<Option<u64>> {
        let mut rows = 0;
        if let Some(start) = self.start_of_files_first_line()? {
            let Some(in_line) = self.rows_in_line(format, start, &[])? else {
                return Ok(None);
            };
            rows += in_line;
        }
        for offset in self.window_offsets() {
            if cancel.is_requested() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            let window = self.read_window(offset, buffer)?;
            if format.skips_blank_lines {
                for start in window.line_starts() {
                    let in_file = offset + start as u64;
                    let Some(in_line) =
                        self.rows_in_line(format, in_file, &window.bytes[start..])?
                    else {
                        return Ok(None);
                    };
                    rows += in_line;
                }
            } else {
                rows += window.line_count();
            }
            progress.add(window.own_bytes().len() as u64);
        }
        let has_header = format.has_header && self.chunk.offset == 0;
        Ok(Some(rows.saturating_sub(has_header.into())))
    }

    /// `None` if the chunk reads no line.
    pub fn first_and_last(&self) -> io::Result<Option<FirstAndLast>> {
        let mut buffer = vec![];
        let mut first = self.start_of_files_first_line()?;
        let mut offsets = self.window_offsets();
        while first.is_none()
            && let Some(offset) = offsets.next()
        {
            let window = self.read_window(offset, &mut buffer)?;
            first = window.line_starts().next().map(|at| offset + at as u64);
        }
        let Some(first) = first else { return Ok(None) };
        let mut last = first;
        for offset in self.window_offsets().rev() {
            let window = self.read_window(offset, &mut buffer)?;
            if let Some(at) = window.line_starts().next_back() {
                last = offset + at as u64;
                break;
            }
        }
        Ok(Some(FirstAndLast {
            first: self.preview(first)?,
            last: self.preview(last)?,
        }))
    }

    /// Newlines before this offset start a line of this chunk. One on the file's last byte starts none.
    fn end(&self) -> u64 {
        (self.chunk.offset + self.chunk.length).min(self.file_size - 1)
    }

    fn window_offsets(&self) -> impl DoubleEndedIterator<Item = u64> {
        let count = self
            .end()
            .saturating_sub(self.chunk.offset)
            .div_ceil(self.window);
        (0..count).map(|index| self.chunk.offset + index * self.window)
    }

    fn read_window<'b>(&self, offset: u64, buffer: &'b mut Vec<u8>) -> io::Result<Window<'b>> {
        let length = (self.end() - offset).min(self.window) as usize + 1;
        buffer.resize(length.max(buffer.len()), 0);
        let bytes = &mut buffer[..length];
        self.file.read_exact_at(offset, bytes)?;
        Ok(Window { bytes })
    }

    /// As many of these bytes as the file has.
    fn read(&self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        self.file
            .read_range(offset, length.min(self.file_size - offset))
    }

    /// After any byte-order mark. `None` if this is not the first chunk, or if the mark is all that the file holds.
    fn start_of_files_first_line(&self) -> io::Result<Option<u64>> {
        if self.chunk.offset > 0 {
            return Ok(None);
        }
        let mark_length = BYTE_ORDER_MARK.len() as u64;
        let has_mark = self.read(0, mark_length)? == BYTE_ORDER_MARK;
        let start = if has_mark { mark_length } else { 0 };
        Ok((start < self.file_size).then_some(start))
    }

    /// 0 or 1 for the line at `start`, or `None` for a JSON array. `buffered` is what has been read from there on.
    fn rows_in_line(
        &self,
        format: LineFormat,
        start: u64,
        buffered: &[u8],
    ) -> io::Result<Option<u64>> {
        if !format.skips_blank_lines {
            return Ok(Some(1));
        }
        let mut offset = start;
        let mut read_later;
        let mut bytes = buffered;
        loop {
            for &byte in bytes {
                let is_comment = offset == start && Some(byte) == format.comment;
                if is_comment || byte == b'\n' || byte == b'\r' {
                    return Ok(Some(0));
                }
                if format.is_json && byte == b'[' {
                    return Ok(None);
                }
                if !format.is_blank(byte) {
                    return Ok(Some(1));
                }
                offset += 1;
            }
            if offset == self.file_size {
                return Ok(Some(0));
            }
            read_later = self.read(offset, PREVIEW_BYTES)?;
            bytes = &read_later;
        }
    }

    fn preview(&self, start: u64) -> io::Result<String> {
        let bytes = self.read(start, PREVIEW_BYTES)?;
        let length = memchr2(b'\n', b'\r', &bytes).unwrap_or(bytes.len());
        Ok(String::from_utf8_lossy(&bytes[..length]).into_owned())
    }
}
