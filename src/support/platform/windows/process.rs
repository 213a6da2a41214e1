//! Windows has no signals and no job control. Ctrl-C is a key in raw mode, and closing the console ends the program.

#![expect(clippy::unnecessary_wraps, reason = "these can fail on Unix")]

use std::io::{self, IsTerminal};

use crate::support::platform::types::Signal;

pub fn on_signal(_handle: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    Ok(())
}

pub fn request_suspend() -> io::Result<()> {
    Ok(())
}

pub fn stop_until_continued() -> io::Result<()> {
    Ok(())
}

pub fn is_hang_up(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Only the next write shows that a pipe has no reader.
pub fn on_output_closed(_handle: impl FnOnce() + Send + 'static) {}

/// Only a console is recognised.
pub fn lead_to_one_place(out: &io::Stdout, error: &io::Stderr) -> bool {
    out.is_terminal() && error.is_terminal()
}
