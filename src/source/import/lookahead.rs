//! A buffer that can show a whole entry before any of it is taken, however a pipe delivers the bytes.

use std::io::{self, BufRead, Read};

const CAPACITY: usize = 256 << 10;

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
