//! The lines of one file of a log. Another thread fetches and unpacks it meanwhile.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::sync::mpsc::{self, Receiver, SyncSender};

use anyhow::{Context, Result, ensure};
use serde::de::IgnoredAny;

use super::files::LogFile;
use super::{codec, zipped};
use crate::input::stores::{SequentialReader, Store};

/// The longest event that is read. Those with the plan of a large query take a few MiB.
const MAX_LINE: usize = 64 << 20;
/// Small enough to stay in the processor's cache between the two threads.
const BATCH: usize = 256 << 10;
const BATCHES_AHEAD: usize = 8;
/// From a store across the network, each read is a request.
const REMOTE_READ: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Whole,
    /// Inside a line or a compressed block, as a file that is still being written does.
    CutOff,
}

pub fn for_each(
    store: &dyn Store,
    file: &LogFile,
    on_line: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<Ending> {
    let (filled, batches) = mpsc::sync_channel(BATCHES_AHEAD);
    let (emptied, spare) = mpsc::channel();
    let mut lines = Lines {
        on_line,
        begun: vec![],
        number: 1,
    };
    let unpacked = std::thread::scope(|scope| -> Result<io::Result<()>> {
        let unpacking = scope.spawn(move || unpack(store, file, &filled, &spare));
        for batch in batches {
            lines.split(&batch)?;
            // It fails only once the other thread has sent its last batch.
            let _ = emptied.send(batch);
        }
        let joined = unpacking.join();
        Ok(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    match unpacked {
        Ok(()) => lines.finish(),
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(Ending::CutOff),
        Err(error) => Err(error.into()),
    }
}

fn unpack(
    store: &dyn Store,
    file: &LogFile,
    filled: &SyncSender<Vec<u8>>,
    spare: &Receiver<Vec<u8>>,
) -> io::Result<()> {
    let stored = store.open(&file.path)?;
    let is_remote = store.is_remote();
    let read_size = if is_remote { REMOTE_READ } else { BATCH };
    let bytes = BufReader::with_capacity(read_size, SequentialReader::new(&*stored, file.size));
    match &file.member {
        Some(name) => zipped::with_member(bytes, name, |member| {
            send_text(BufReader::with_capacity(BATCH, member), filled, spare)
        }),
        None => send_text(bytes, filled, spare),
    }
}

fn send_text(
    bytes: impl BufRead,
    filled: &SyncSender<Vec<u8>>,
    spare: &Receiver<Vec<u8>>,
) -> io::Result<()> {
    let mut text = codec::unpacked(bytes)?;
    loop {
        let mut batch = spare.try_recv().unwrap_or_default();
        batch.resize(BATCH, 0);
        let mut length = 0;
        let mut last_read = Ok(1);
        while length < BATCH && matches!(last_read, Ok(1..)) {
            last_read = text.read(&mut batch[length..]);
            length += last_read.as_ref().unwrap_or(&0);
        }
        batch.truncate(length);
        // What came before an error is sent first, since a log in progress ends in one.
        let is_wanted = filled.send(batch).is_ok();
        if last_read? == 0 || !is_wanted {
            return Ok(());
        }
    }
}

struct Lines<'a> {
    on_line: &'a mut dyn FnMut(&[u8]) -> Result<()>,
    /// The start of a line that goes on in the next batch.
    begun: Vec<u8>,
    number: u64,
}

impl Lines<'_> {
    fn split(&mut self, batch: &[u8]) -> Result<()> {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', batch) {
            if self.begun.is_empty() {
                self.deliver(&batch[start..end])?;
            } else {
                self.keep(&batch[start..end])?;
                let line = std::mem::take(&mut self.begun);
                self.deliver(&line)?;
            }
            start = end + 1;
        }
        self.keep(&batch[start..])
    }

    fn keep(&mut self, part: &[u8]) -> Result<()> {
        ensure!(
            self.begun.len() + part.len() <= MAX_LINE,
            "line {} is longer than 64 MiB, which is the limit",
            self.number
        );
        self.begun.extend_from_slice(part);
        Ok(())
    }

    fn deliver(&mut self, line: &[u8]) -> Result<()> {
        let line = line.trim_ascii();
        if !line.is_empty() {
            (self.on_line)(line).with_context(|| format!("line {}", self.number))?;
        }
        self.number += 1;
        Ok(())
    }

    fn finish(mut self) -> Result<Ending> {
        let last = std::mem::take(&mut self.begun);
        if !last.trim_ascii().is_empty() && serde_json::from_slice::<IgnoredAny>(&last).is_err() {
            return Ok(Ending::CutOff);
        }
        self.deliver(&last)?;
        Ok(Ending::Whole)
    }
}
