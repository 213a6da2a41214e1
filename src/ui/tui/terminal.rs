//! Takes the terminal over, and gives it back on every way out.

#![expect(
    clippy::disallowed_methods,
    reason = "frames and the clipboard are scrubbed here, before they are encoded"
)]

use std::io::{self, Stdout, stdout};
use std::mem::ManuallyDrop;
use std::sync::mpsc::Sender;

use anyhow::{Context, Result};
use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{
    Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::{Buffer, Cell};

use super::event::Event;
use crate::support::output::{scrubbed, secrets_in};
use crate::support::platform::{self, Signal};

/// The status with which Rust ends a program whose main thread panics.
const PANIC_STATUS: i32 = 101;

const UNUSABLE: &str = "cannot use the terminal; try `splitscope plan`";

pub struct Terminal {
    /// Never dropped: ratatui's `drop` prints on failure, and printing panics once the terminal has hung up.
    screen: ManuallyDrop<ratatui::Terminal<CrosstermBackend<Stdout>>>,
    uses_mouse: bool,
}

impl Terminal {
    /// From now on, keys and signals go to `events`.
    pub fn open(uses_mouse: bool, events: &Sender<Event>) -> Result<Self> {
        forward_signals(events)?;
        end_on_any_panic();
        let screen = ratatui::Terminal::new(CrosstermBackend::new(stdout())).context(UNUSABLE)?;
        let mut terminal = Self {
            screen: ManuallyDrop::new(screen),
            uses_mouse,
        };
        terminal.enter().context(UNUSABLE)?;
        forward_input(events.clone());
        Ok(terminal)
    }

    /// Also makes the next frame paint every cell.
    pub fn enter(&mut self) -> io::Result<()> {
        enable_raw_mode()?;
        execute!(
            stdout(),
            EnterAlternateScreen,
            EnableBracketedPaste,
            Clear(ClearType::All)
        )?;
        if self.uses_mouse {
            execute!(stdout(), EnableMouseCapture)?;
        }
        self.screen.swap_buffers();
        Ok(())
    }

    /// A terminal that has hung up is no error: its signal is on the way.
    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        let drawn = self.screen.draw(|frame| {
            draw(frame);
            cover_secrets(frame.buffer_mut());
        });
        match drawn {
            Err(error) if !platform::is_hang_up(&error) => Err(error),
            _ => Ok(()),
        }
    }

    #[expect(clippy::unused_self, reason = "it needs the terminal to be open")]
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(
            stdout(),
            CopyToClipboard::to_clipboard_from(scrubbed(text.as_bytes()))
        )
    }

    /// Returns once the shell continues the program.
    pub fn suspend(&mut self) -> io::Result<()> {
        restore();
        platform::stop_until_continued()?;
        self.enter()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// Overwrites each cell of a secret, so that the layout stays the same.
fn cover_secrets(screen: &mut Buffer) {
    let as_byte = |cell: &Cell| match cell.symbol().chars().next() {
        Some(c) if c.is_ascii() => c as u8,
        Some(c) if c.is_alphanumeric() => b'x',
        _ => b' ',
    };
    let width = usize::from(screen.area.width).max(1);
    for row in screen.content.chunks_mut(width) {
        let text: Vec<u8> = row.iter().map(as_byte).collect();
        for column in secrets_in(&text).into_iter().flatten() {
            row[column].set_char('*');
        }
    }
}

fn forward_signals(events: &Sender<Event>) -> io::Result<()> {
    let for_signals = events.clone();
    platform::on_signal(move |signal| send(&for_signals, Event::Signal(signal)))?;
    // A program in a session of its own, as under `setsid` or `su -c`, gets no signal when its terminal closes.
    let for_closing = events.clone();
    platform::on_output_closed(move || send(&for_closing, Event::Signal(Signal::HANG_UP)));
    Ok(())
}

/// The thread is never joined: on a closed terminal, crossterm's read may not return.
fn forward_input(events: Sender<Event>) {
    std::thread::spawn(move || {
        while let Ok(input) = crossterm::event::read() {
            send(&events, Event::Input(input));
        }
        send(&events, Event::Signal(Signal::HANG_UP));
    });
}

fn send(events: &Sender<Event>, event: Event) {
    // It fails only once the explorer has ended.
    let _ = events.send(event);
}

/// A worker's panic would otherwise leave a screen that looks live and is frozen.
fn end_on_any_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if crate::support::panics::is_panic_contained() {
            return;
        }
        // The lock is held until the exit, or the screen's thread would draw over the panic's report.
        let _screen = stdout().lock();
        restore();
        report(panic);
        std::process::exit(PANIC_STATUS);
    }));
}

fn restore() {
    // Each step is tried, since there is nothing better to do if one fails.
    let _ = execute!(
        stdout(),
        DisableMouseCapture,
        DisableBracketedPaste,
        LeaveAlternateScreen,
        cursor::Show
    );
    let _ = disable_raw_mode();
}

#[cfg(unix)]
#[cfg(test)]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    const IS_CHILD: &str = "SPLITSCOPE_TEST_PANICS";

    #[test]
    fn a_secret_on_the_screen_is_covered_in_place() {
        let mut screen = Buffer::with_lines(["│é s3a://id:pw@lake?sig=pw│a@b"]);
        cover_secrets(&mut screen);
        assert_eq!(
            screen,
            Buffer::with_lines(["│é s3a://*****@lake?sig=**│a@b"])
        );
    }

    /// The test runs itself again on a terminal, and that second run panics.
    #[test]
    fn a_workers_panic_ends_the_program_and_gives_the_terminal_back() {
        if std::env::var_os(IS_CHILD).is_some() {
            let (events, _receiver) = std::sync::mpsc::channel();
            let _terminal = Terminal::open(true, &events).unwrap();
            let _ = std::thread::spawn(|| panic!("the worker gave up")).join();
            return;
        }
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes_before = pair.master.get_termios().unwrap().local_flags;
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_workers_panic_ends_the_program", "--nocapture"]);
        command.env(IS_CHILD, "1");
        command.env("RUST_BACKTRACE", "0");
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let mut output = String::new();
        let mut reader = pair.master.try_clone_reader().unwrap();
        reader.read_to_string(&mut output).unwrap();

        assert_eq!(child.wait().unwrap().exit_code(), 101, "{output}");
        assert_eq!(pair.master.get_termios().unwrap().local_flags, modes_before);
        let mut emulator = vt100::Parser::default();
        emulator.process(output.as_bytes());
        let screen = emulator.screen();
        assert!(!screen.alternate_screen());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert!(screen.contents().contains("the worker gave up"), "{output}");
    }
}
