//! Draws a frame, waits for events, and handles them.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use anyhow::{Result, bail};

use super::actions::LoopCommand;
use super::event::Event;
use super::lake::LakeLaunch;
use super::launch::{Exited, JobLaunch, Launch};
use super::session::Session;
use super::state::Explorer;
use super::terminal::Terminal;
use crate::support::platform;

pub fn explore(launch: Launch) -> Result<Exited> {
    let (sender, events) = mpsc::channel();
    let terminal = Terminal::open(launch.uses_mouse, &sender)?;
    let mut session = Session::new(None, &sender);
    session.explore(launch);
    run(session, terminal, &events)
}

pub fn explore_job(job: JobLaunch) -> Result<Exited> {
    let (sender, events) = mpsc::channel();
    let terminal = Terminal::open(job.uses_mouse, &sender)?;
    run(Session::new(Some(job), &sender), terminal, &events)
}

pub fn explore_lake(lake: LakeLaunch) -> Result<Exited> {
    let (sender, events) = mpsc::channel();
    let terminal = Terminal::open(lake.uses_mouse, &sender)?;
    run(Session::of_lake(lake, &sender), terminal, &events)
}

fn run(mut session: Session, mut terminal: Terminal, events: &Receiver<Event>) -> Result<Exited> {
    loop {
        let mut waiting = vec![];
        if let Some(opened) = session.take_opened_scan() {
            // Updates of files that are still queued belong to the previous scan, and are dropped.
            waiting.extend(
                events
                    .try_iter()
                    .filter(|event| !matches!(event, Event::Files(_))),
            );
            session.explore_scan(opened);
        }
        session.advance_lake()?;
        if let Some(explorer) = &mut session.explorer {
            explorer.advance();
            if let Some(snippet) = explorer.take_snippet_to_copy() {
                terminal.copy(&snippet)?;
            }
        }
        terminal.draw(|frame| session.draw(frame))?;
        if waiting.is_empty() {
            match events.recv_timeout(session.next_tick()) {
                Err(RecvTimeoutError::Timeout) => continue,
                received => waiting.push(received?),
            }
        }
        // Everything that is waiting is handled before the next frame, so a held key never builds a backlog.
        for event in waiting.into_iter().chain(events.try_iter()) {
            match session.handle(event) {
                None | Some(LoopCommand::PickScan | LoopCommand::LeaveDataset) => {}
                Some(LoopCommand::RequestSuspend) => platform::request_suspend()?,
                Some(LoopCommand::Suspend) => terminal.suspend()?,
                Some(LoopCommand::Repaint) => terminal.enter()?,
                Some(LoopCommand::Fail(error)) => bail!(error),
                Some(LoopCommand::Quit { signal }) => {
                    drop(terminal);
                    let explored = session.explorer.map(Explorer::finish);
                    return Ok(Exited {
                        explored,
                        dataset: session.dataset,
                        signal,
                    });
                }
            }
        }
    }
}
