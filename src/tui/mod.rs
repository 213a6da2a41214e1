//! The explorer. This thread only handles events and draws; scanning and planning happen on others.

mod actions;
mod event;
mod footer;
mod header;
mod keys;
mod layout;
mod panes;
mod screen;
mod state;
mod terminal;
mod theme;
mod widgets;

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Result, anyhow};

pub use keys::key_table;
pub use theme::Theme;

use crate::cancel::Cancel;
use crate::settings::{Reader, Settings};
use crate::source::{Pace, Source};
use crate::summary::{Analysis, Thresholds};
use actions::Effect;
use event::Event;
use state::State;
use terminal::Terminal;

pub struct Launch {
    pub title: String,
    pub source: Source,
    pub settings: Settings,
    pub reader: Reader,
    /// Whether to open on the comparison of all readers.
    pub compares: bool,
    pub thresholds: Thresholds,
    pub counts_records: bool,
    pub poll: Option<Duration>,
    pub theme: Theme,
    pub uses_mouse: bool,
}

pub struct LastState {
    pub settings: Settings,
    pub readers: Vec<Reader>,
    /// `None` if the first scan had not ended.
    pub analysis: Option<Arc<Analysis>>,
    pub signal: Option<i32>,
}

pub fn explore(launch: Launch) -> Result<LastState> {
    let (sender, events) = mpsc::channel();
    let mut state = State::new(&launch, sender.clone());
    let mut terminal = Terminal::open(launch.uses_mouse, &sender)?;
    let (progress, source) = (state.feed.progress.clone(), launch.source);
    let pace = Pace {
        quiet: Duration::from_millis(8),
        patience: Duration::from_millis(200),
        poll: launch.poll,
    };
    std::thread::spawn(move || {
        source.follow(pace, &progress, &Cancel::default(), |update| {
            drop(sender.send(Event::Files(update)))
        })
    });

    loop {
        state.advance();
        state
            .snippet_to_copy()
            .map_or(Ok(()), |snippet| terminal.copy(&snippet))?;
        terminal.draw(|frame| screen::draw(frame, &mut state))?;
        let first = match events.recv_timeout(state.next_tick()) {
            Err(RecvTimeoutError::Timeout) => continue,
            received => received?,
        };
        // Everything that is waiting is handled before the next frame, so a held key never builds a backlog.
        for event in [first].into_iter().chain(events.try_iter()) {
            match actions::handle(&mut state, event) {
                Effect::None => {}
                Effect::RequestSuspend => terminal::request_suspend()?,
                Effect::Suspend => terminal.suspend()?,
                Effect::Repaint => terminal.enter()?,
                Effect::Fail(error) => return Err(anyhow!(error)),
                Effect::Quit(signal) => {
                    drop(terminal);
                    return Ok(state.part(signal));
                }
            }
        }
    }
}
