//! A line on standard error that says how far some work is, and is erased when the work ends.

use std::fmt;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crossterm::cursor::{MoveDown, MoveLeft, MoveRight, MoveToColumn, MoveUp};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{Command, QueueableCommand};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle, TermLike};

use super::streams::{is_stderr_terminal, stderr};

/// Work that ends sooner than this shows nothing.
const INTERVAL: Duration = Duration::from_millis(400);
const USUAL_WIDTH: u16 = 80;

/// Runs `work`, and meanwhile shows what `status` says. Only a terminal is shown anything.
pub fn with_status_line<T>(
    status: impl Fn() -> String + Clone + Send + Sync + 'static,
    work: impl FnOnce() -> T,
) -> T {
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    if is_dumb || !is_stderr_terminal() {
        return work();
    }
    let write_status = move |state: &ProgressState, line: &mut dyn fmt::Write| {
        if state.elapsed() >= INTERVAL {
            // Progress that cannot be written is no reason to stop the work.
            let _ = line.write_str(&status());
        }
    };
    let style = ProgressStyle::with_template("{status}").expect("the template is valid");
    let target = ProgressDrawTarget::term_like(Box::<ScrubbedTerminal>::default());
    let line = ProgressBar::with_draw_target(None, target);
    line.set_style(style.with_key("status", write_status));
    line.enable_steady_tick(INTERVAL);
    let result = work();
    line.finish_and_clear();
    result
}

/// Collects a frame for [`stderr`]. Left to itself, indicatif would write past the scrubbing.
#[derive(Debug, Default)]
struct ScrubbedTerminal(Mutex<Vec<u8>>);

impl ScrubbedTerminal {
    fn frame(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn move_cursor<C: Command>(&self, command: fn(u16) -> C, cells: usize) -> io::Result<()> {
        // A terminal takes 0 for 1.
        if cells > 0 {
            self.frame().queue(command(cells as u16))?;
        }
        Ok(())
    }
}

impl TermLike for ScrubbedTerminal {
    fn width(&self) -> u16 {
        match terminal::size() {
            Ok((columns @ 1.., _)) => columns,
            _ => USUAL_WIDTH,
        }
    }

    fn move_cursor_up(&self, cells: usize) -> io::Result<()> {
        self.move_cursor(MoveUp, cells)
    }

    fn move_cursor_down(&self, cells: usize) -> io::Result<()> {
        self.move_cursor(MoveDown, cells)
    }

    fn move_cursor_right(&self, cells: usize) -> io::Result<()> {
        self.move_cursor(MoveRight, cells)
    }

    fn move_cursor_left(&self, cells: usize) -> io::Result<()> {
        self.move_cursor(MoveLeft, cells)
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        writeln!(self.frame(), "{text}")
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        self.frame().write_all(text.as_bytes())
    }

    fn clear_line(&self) -> io::Result<()> {
        self.frame()
            .queue(MoveToColumn(0))?
            .queue(Clear(ClearType::CurrentLine))?;
        Ok(())
    }

    fn flush(&self) -> io::Result<()> {
        let frame = std::mem::take(&mut *self.frame());
        stderr().write_all(&frame)
    }
}
