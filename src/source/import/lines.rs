//! Numbered lines of bounded length, whatever ends them.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use memchr::memchr2;
use regex::bytes::Regex;

const MAX_LINE: usize = 64 << 10;

static TERMINAL_CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]").expect("the pattern is valid"));

pub struct Line<'a> {
    pub number: u64,
    /// Without the spaces that a terminal or a chat window adds at either end.
    pub text: Cow<'a, str>,
}

impl Line<'_> {
    /// Noise may be in any encoding, but a name that was not decoded would be a wrong name.
    pub fn check_encoding(&self) -> Result<()> {
        ensure!(
            matches!(self.text, Cow::Borrowed(_)),
            "it is not UTF-8; save the listing as UTF-8"
        );
        Ok(())
    }
}

pub struct Lines<R> {
    reader: BufReader<R>,
    line: Vec<u8>,
    number: u64,
}

impl<R: Read> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader: BufReader::with_capacity(1 << 16, reader),
            line: vec![],
            number: 0,
        }
    }

    /// Whether the next line opens a JSON object. That line may be of any length, so it is not read.
    pub fn is_at_json(&mut self) -> Result<bool> {
        while matches!(self.reader.fill_buf()?.first(), Some(b' ' | b'\t')) {
            self.reader.consume(1);
        }
        Ok(self.reader.fill_buf()?.first() == Some(&b'{'))
    }

    /// What is left, behind one line feed for each line read, so that line numbers carry on.
    pub fn into_rest(self) -> impl BufRead {
        BufReader::new(std::io::repeat(b'\n').take(self.number).chain(self.reader))
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>> {
        self.line.clear();
        self.number += 1;
        loop {
            let buffer = self.reader.fill_buf()?;
            let end = memchr2(b'\n', b'\r', buffer);
            let (taken, ending) = (end.unwrap_or(buffer.len()), end.map(|end| buffer[end]));
            if buffer.is_empty() && self.line.is_empty() {
                return Ok(None);
            }
            self.line.extend_from_slice(&buffer[..taken]);
            ensure!(
                self.line.len() <= MAX_LINE,
                "line {} is longer than 64 KiB, which is the limit for a listing",
                self.number
            );
            self.reader.consume(taken + usize::from(ending.is_some()));
            if ending == Some(b'\r') && self.reader.fill_buf()?.first() == Some(&b'\n') {
                self.reader.consume(1);
            }
            if ending.is_some() || taken == 0 {
                // Only a line that starts with one was coloured by a terminal; elsewhere it may be part of a name.
                if self.line.trim_ascii_start().starts_with(b"\x1b[") {
                    self.line = TERMINAL_CODE.replace_all(&self.line, b"").into_owned();
                }
                return Ok(Some(Line {
                    number: self.number,
                    text: String::from_utf8_lossy(self.line.trim_ascii()),
                }));
            }
        }
    }
}
