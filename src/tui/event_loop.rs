//! Draws a frame, waits for events, and handles them.

use std::iter::once;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use anyhow::{Result, bail};

use super::actions::{self, LoopCommand};
use super::event::Event;
use super::launch::{LastAnswer, Launch};
use super::screen;
use super::state::Explorer;
use super::terminal::Terminal;
use crate::cancel::Cancel;
use crate::platform;
use crate::source::{Pace, Progress};

pub fn explore(launch: Launch) -> Result<LastAnswer> {
    let (sender, events) = mpsc::channel();
    let mut explorer = Explorer::new(&launch, &sender);
    let mut terminal = Terminal::open(launch.uses_mouse, &sender)?;
    follow_files(launch, explorer.feed.progress.clone(), sender);
    loop {
        explorer.advance();
        if let Some(snippet) = explorer.take_snippet_to_copy() {
            terminal.copy(&snippet)?;
        }
        terminal.draw(|frame| screen::draw(frame, &mut explorer))?;
        let first = match events.recv_timeout(explorer.next_tick()) {
            Err(RecvTimeoutError::Timeout) => continue,
            received => received?,
        };
        // Everything that is waiting is handled before the next frame, so a held key never builds a backlog.
        for event in once(first).chain(events.try_iter()) {
            match actions::handle(&mut explorer, event) {
                None => {}
                Some(LoopCommand::RequestSuspend) => platform::request_suspend()?,
                Some(LoopCommand::Suspend) => terminal.suspend()?,
                Some(LoopCommand::Repaint) => terminal.enter()?,
                Some(LoopCommand::Fail(error)) => bail!(error),
                Some(LoopCommand::Quit { signal }) => {
                    drop(terminal);
                    return Ok(explorer.finish(signal));
                }
            }
        }
    }
}

/// The thread runs until the program ends.
fn follow_files(launch: Launch, progress: Progress, events: Sender<Event>) {
    let pace = Pace {
        quiet: Duration::from_millis(8),
        patience: Duration::from_millis(200),
        poll: launch.poll,
    };
    // Sending fails only once the explorer has ended.
    let deliver = move |update| drop(events.send(Event::Files(update)));
    std::thread::spawn(move || {
        launch
            .source
            .follow(pace, &progress, &Cancel::default(), deliver);
    });
}
