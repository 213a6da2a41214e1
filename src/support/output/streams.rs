//! Standard output and standard error, with secrets taken out on the way.

#![expect(clippy::disallowed_methods, reason = "this is the one way out")]

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use super::secrets::{REDACTED, ends_url, secrets_in};
use crate::support::platform;

const BUFFER_BYTES: usize = 1 << 16;

/// It is buffered, until it is flushed or dropped.
pub fn stdout() -> impl Write {
    Scrubbing::new(io::stdout())
}

/// It is buffered, until it is flushed or dropped.
pub fn stderr() -> impl Write {
    Scrubbing::new(io::stderr())
}

pub fn is_stderr_terminal() -> bool {
    io::stderr().is_terminal()
}

pub fn is_stdout_terminal() -> bool {
    io::stdout().is_terminal()
}

pub fn are_streams_joined() -> bool {
    platform::lead_to_one_place(&io::stdout(), &io::stderr())
}

/// For text that leaves by another way than a stream: to the clipboard, or over HTTP.
pub fn scrubbed(text: &[u8]) -> Cow<'_, [u8]> {
    let secrets = secrets_in(text);
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut kept = Vec::with_capacity(text.len());
    let mut start = 0;
    for secret in secrets {
        kept.extend(&text[start..secret.start]);
        kept.extend(REDACTED.as_bytes());
        start = secret.end;
    }
    kept.extend(&text[start..]);
    Cow::Owned(kept)
}

struct Scrubbing<W: Write> {
    out: W,
    buffer: Vec<u8>,
}

impl<W: Write> Scrubbing<W> {
    fn new(out: W) -> Self {
        Self {
            out,
            buffer: vec![],
        }
    }

    /// Keeps the last word back, since the next write may continue it.
    #[cold]
    fn pass_on_whole_words(&mut self) -> io::Result<()> {
        match self.buffer.iter().rposition(|&byte| ends_url(byte)) {
            Some(last) => self.pass_on(last + 1),
            None => Ok(()),
        }
    }

    fn pass_on(&mut self, length: usize) -> io::Result<()> {
        let written = self.out.write_all(&scrubbed(&self.buffer[..length]));
        self.buffer.drain(..length);
        written
    }
}

impl<W: Write> Write for Scrubbing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes)?;
        Ok(bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() >= BUFFER_BYTES {
            self.pass_on_whole_words()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass_on(self.buffer.len())?;
        self.out.flush()
    }
}

impl<W: Write> Drop for Scrubbing<W> {
    fn drop(&mut self) {
        // Whoever cares about a failure has flushed.
        let _ = self.flush();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_found_however_the_writes_cut_it() {
        let line =
            r#"{"a":"s3a://id:p/w@x@lake/d","b":"at webhdfs://h:1/?op=A&delegation=pw: no"},me@x"#;
        let kept = r#"{"a":"s3a://REDACTED@lake/d","b":"at webhdfs://h:1/?op=A&delegation=REDACTED: no"},me@x"#;
        let lines = 3 * BUFFER_BYTES / line.len();
        let text = format!("{line}\n").repeat(lines);
        for length in [1, 7, 1_000, text.len()] {
            let mut written = vec![];
            let mut out = Scrubbing::new(&mut written);
            for piece in text.as_bytes().chunks(length) {
                out.write_all(piece).unwrap();
            }
            drop(out);
            assert!(written == format!("{kept}\n").repeat(lines).as_bytes());
        }
    }
}
