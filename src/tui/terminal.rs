//! Takes the terminal over, and gives it back on every way out.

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
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;

use super::event::Event;

const PANIC_STATUS: i32 = 101;

pub struct Terminal {
    /// Its own drop prints on failure, which panics once the terminal has hung up.
    screen: ManuallyDrop<ratatui::Terminal<CrosstermBackend<Stdout>>>,
    uses_mouse: bool,
}

impl Terminal {
    pub fn open(uses_mouse: bool, events: &Sender<Event>) -> Result<Self> {
        let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT])?;
        // A worker's panic would leave a screen that looks live and is frozen, so any panic ends the program.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            // Held to the end, or the screen thread would draw another frame over the report.
            let _screen = stdout().lock();
            restore();
            report(panic);
            std::process::exit(PANIC_STATUS);
        }));
        let screen = ratatui::Terminal::new(CrosstermBackend::new(stdout()))
            .context("cannot use the terminal; try `splitscope plan`")?;
        let mut terminal = Self {
            screen: ManuallyDrop::new(screen),
            uses_mouse,
        };
        terminal
            .enter()
            .context("cannot use the terminal; try `splitscope plan`")?;

        let (for_signals, for_input) = (events.clone(), events.clone());
        std::thread::spawn(move || {
            signals
                .forever()
                .try_for_each(|signal| for_signals.send(Event::Signal(signal)))
        });
        // Never joined: on a closed terminal, crossterm's read may not return.
        std::thread::spawn(move || {
            while let Ok(input) = crossterm::event::read() {
                drop(for_input.send(Event::Input(input)));
            }
            drop(for_input.send(Event::Signal(SIGHUP)));
        });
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
        match self.screen.draw(draw) {
            Err(error) if error.raw_os_error() != Some(rustix::io::Errno::IO.raw_os_error()) => {
                Err(error)
            }
            _ => Ok(()),
        }
    }

    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(stdout(), CopyToClipboard::to_clipboard_from(text))
    }

    /// Returns once the shell continues the program.
    pub fn suspend(&mut self) -> io::Result<()> {
        restore();
        signal_hook::low_level::emulate_default_handler(SIGTSTP)?;
        self.enter()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// In raw mode Ctrl-Z is only a key. The whole pipeline must stop, as it would otherwise.
pub fn request_suspend() -> io::Result<()> {
    Ok(rustix::process::kill_current_process_group(
        rustix::process::Signal::TSTP,
    )?)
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
