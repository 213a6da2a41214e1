//! Numbered lines of bounded length, whatever ends them.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use memchr::{memchr, memchr_iter, memchr2};
use regex::bytes::Regex;

const MAX_LINE_BYTES: usize = 64 << 10;
const ESCAPE: u8 = 0x1b;
const CAPACITY: usize = 256 << 10;

/// Colours and cursor moves, window titles, and the choice of a character set.
static TERMINAL_CODE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?-u)\x1b(\[[0-9;:?]*[A-Za-z]|\][^\x07\x1b]*(\x07|\x1b\\)|\(B)";
    Regex::new(pattern).expect("the pattern is valid")
});

pub struct Line<'a> {
    pub number: u64,
    /// Without terminal codes, or the spaces that a terminal or a chat window adds at either end.
    pub text: Cow<'a, str>,
}

impl Line<'_> {
    /// A prompt may be in any encoding, but a name that was not decoded would be a wrong name.
    pub fn check_encoding(&self) -> Result<()> {
        let had_bytes_replaced = matches!(self.text, Cow::Owned(_));
        ensure!(
            !had_bytes_replaced,
            "it is not UTF-8; save the listing as UTF-8"
        );
        Ok(())
    }
}

pub struct Lines<R> {
    reader: Lookahead<R>,
    line: Vec<u8>,
    number: u64,
}

impl<R: Read> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader: Lookahead::new(reader),
            line: vec![],
            number: 0,
        }
    }

    /// Passes white space, and gives the number of the line that goes on there.
    pub fn skip_space(&mut self) -> io::Result<u64> {
        let ahead = self.ahead()?;
        let length = ahead.len() - ahead.trim_ascii_start().len();
        self.pass(length)?;
        Ok(self.number + 1)
    }

    /// At least the next 64 KiB, for formats whose lines can be of any length.
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        self.reader.at_least(MAX_LINE_BYTES)
    }

    /// Passes bytes that [`Self::ahead`] has shown.
    pub fn pass(&mut self, length: usize) -> io::Result<()> {
        let passed = &self.reader.fill_buf()?[..length];
        self.number += memchr_iter(b'\n', passed).count() as u64;
        self.reader.consume(length);
        Ok(())
    }

    /// What is left, behind one line feed for each line read, so that line numbers carry on.
    pub fn into_rest(self) -> impl Read {
        io::repeat(b'\n').take(self.number).chain(self.reader)
    }

    pub fn read_line(&mut self) -> Result<Option<Line<'_>>> {
        if self.peek()?.is_none() {
            return Ok(None);
        }
        self.number += 1;
        self.read_to_line_end()?;
        self.skip(b'\r')?;
        self.skip(b'\n')?;
        if memchr(ESCAPE, &self.line).is_some() {
            self.line = TERMINAL_CODE.replace_all(&self.line, b"").into_owned();
        }
        Ok(Some(Line {
            number: self.number,
            text: String::from_utf8_lossy(self.line.trim_ascii()),
        }))
    }

    fn read_to_line_end(&mut self) -> Result<()> {
        self.line.clear();
        loop {
            let buffer = self.reader.fill_buf()?;
            let line_end = memchr2(b'\n', b'\r', buffer);
            let length = line_end.unwrap_or(buffer.len());
            self.line.extend_from_slice(&buffer[..length]);
            self.reader.consume(length);
            ensure!(
                self.line.len() <= MAX_LINE_BYTES,
                "line {} is longer than 64 KiB, which is the limit for a listing",
                self.number
            );
            if line_end.is_some() || length == 0 {
                return Ok(());
            }
        }
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.reader.fill_buf()?.first().copied())
    }

    fn skip(&mut self, byte: u8) -> io::Result<()> {
        if self.peek()? == Some(byte) {
            self.reader.consume(1);
        }
        Ok(())
    }
}

/// A buffer that can show a whole entry before any of it is taken, however a pipe delivers the bytes.
pub struct Lookahead<R> {
    reader: R,
    buffer: Box<[u8]>,
    start: usize,
    end: usize,
    has_ended: bool,
}

impl<R: Read> Lookahead<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            buffer: vec![0; CAPACITY].into(),
            start: 0,
            end: 0,
            has_ended: false,
        }
    }

    /// At least `length` of the next bytes, or all that are left.
    pub fn at_least(&mut self, length: usize) -> io::Result<&[u8]> {
        if self.end - self.start < length && !self.has_ended {
            self.buffer.copy_within(self.start..self.end, 0);
            self.end -= self.start;
            self.start = 0;
            while self.end < length && !self.has_ended {
                let added = self.reader.read(&mut self.buffer[self.end..])?;
                self.end += added;
                self.has_ended = added == 0;
            }
        }
        Ok(&self.buffer[self.start..self.end])
    }
}

impl<R: Read> Read for Lookahead<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(into)?;
        self.consume(length);
        Ok(length)
    }
}

impl<R: Read> BufRead for Lookahead<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.at_least(1)
    }

    fn consume(&mut self, length: usize) {
        self.start += length;
    }
}
