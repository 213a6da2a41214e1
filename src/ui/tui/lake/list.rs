//! The datasets as they were last read, the one that is selected, and what keys do to them.

use std::cmp::Reverse;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use crossterm::event::{Event as TerminalEvent, KeyEventKind};

use super::launch::LakeLaunch;
use crate::answer::lake::{Figures, Row, Survey};
use crate::input::PollStatus;
use crate::input::lake::{LakeUpdate, Place};
use crate::support::cancel::Cancel;
use crate::support::clock;
use crate::ui::tui::action::Action;
use crate::ui::tui::actions::LoopCommand;
use crate::ui::tui::cursor::{Cursor, Motion};
use crate::ui::tui::event::Event;
use crate::ui::tui::keys::action_for;
use crate::ui::tui::launch::Launch;

pub struct DatasetList {
    pub launch: LakeLaunch,
    wake: Sender<Event>,
    /// The newest update, which replaces any that was not taken while a dataset had the screen.
    inbox: Arc<Mutex<Option<LakeUpdate<Figures>>>>,
    stop: Cancel,
    pub survey: Survey,
    /// In the order shown.
    pub rows: Vec<Row>,
    /// `None` until every dataset has been read once.
    pub status: Option<PollStatus>,
    /// Why the last look at the lake failed.
    pub error: Option<String>,
    pub ranks_by_growth: bool,
    pub cursor: Cursor,
    /// Until a row is chosen, the cursor stays on whichever is worst.
    has_chosen: bool,
    opening: Option<Receiver<Result<Launch>>>,
    /// Why the selected dataset could not be opened.
    pub failure: Option<String>,
}

impl DatasetList {
    /// It reads the lake on other threads for as long as it lives.
    pub fn new(launch: LakeLaunch, wake: &Sender<Event>) -> Self {
        let list = Self {
            launch,
            wake: wake.clone(),
            inbox: Arc::default(),
            stop: Cancel::default(),
            survey: Survey::default(),
            rows: vec![],
            status: None,
            error: None,
            ranks_by_growth: false,
            cursor: Cursor::default(),
            has_chosen: false,
            opening: None,
            failure: None,
        };
        let rounds = list.launch.question.rounds(&list.launch.lake);
        let poll = list.launch.poll;
        let stop = list.stop.clone();
        let inbox = list.inbox.clone();
        let wake = wake.clone();
        let deliver = move |update| {
            *inbox.lock().expect("nothing panics under this lock") = Some(update);
            // Sending fails only once the explorer has ended.
            let _ = wake.send(Event::WorkEnded);
        };
        std::thread::spawn(move || rounds.follow(poll, &stop, deliver));
        list
    }

    pub fn selected(&self) -> Option<&Row> {
        self.rows.get(self.cursor.at)
    }

    pub fn is_opening(&self) -> bool {
        self.opening.is_some()
    }

    /// Takes in what has been read. It fails if the lake could never be listed.
    pub fn advance(&mut self) -> Result<()> {
        let update = self
            .inbox
            .lock()
            .expect("nothing panics under this lock")
            .take();
        let Some(update) = update else { return Ok(()) };
        if let Some(error) = update.fatal_error() {
            anyhow::bail!(error.to_owned());
        }
        self.status = update.status;
        self.error = update.error;
        self.survey = Survey::of(update.datasets);
        self.arrange();
        Ok(())
    }

    /// The dataset that has just been opened, which then takes the screen.
    pub fn take_opened(&mut self) -> Option<(Place, Launch)> {
        let result = self.opening.as_ref()?.try_recv().ok()?;
        self.opening = None;
        self.failure = result.as_ref().err().map(|error| format!("{error:#}"));
        Some((self.selected()?.place().clone(), result.ok()?))
    }

    fn arrange(&mut self) {
        let chosen = self.selected().filter(|_| self.has_chosen).cloned();
        self.rows.clone_from(&self.survey.rows);
        if self.ranks_by_growth {
            let now = clock::now();
            self.rows
                .sort_by_key(|row| Reverse(row.figures().map(|figures| figures.last_hour(now))));
        }
        let Some(chosen) = chosen else { return };
        if let Some(index) = self
            .rows
            .iter()
            .position(|row| row.place() == chosen.place())
        {
            self.cursor.follow_row(index);
        } else {
            self.go(Motion::Lines(0));
        }
    }

    fn go(&mut self, motion: Motion) {
        self.cursor.go(motion, self.rows.len());
        self.has_chosen = true;
        self.opening = None;
        self.failure = None;
    }

    fn open_selected(&mut self) {
        let Some(row) = self.selected() else { return };
        let place = row.place().clone();
        let open = self.launch.open.clone();
        let wake = self.wake.clone();
        let (sender, result) = mpsc::channel();
        std::thread::spawn(move || {
            // Sending fails only if the dataset is no longer wanted.
            let _ = sender.send(open(&place));
            let _ = wake.send(Event::WorkEnded);
        });
        self.has_chosen = true;
        self.opening = Some(result);
        self.failure = None;
    }

    pub fn handle(&mut self, input: &TerminalEvent) -> Option<LoopCommand> {
        match input {
            TerminalEvent::Key(key) if key.kind != KeyEventKind::Release => match action_for(*key)?
            {
                Action::Move(motion) => self.go(motion),
                Action::Enter if self.opening.is_none() => self.open_selected(),
                Action::Back => self.go(Motion::Lines(0)),
                Action::Sort => {
                    self.ranks_by_growth = !self.ranks_by_growth;
                    self.go(Motion::First);
                    self.has_chosen = false;
                    self.arrange();
                }
                Action::Quit => return Some(LoopCommand::Quit { signal: None }),
                Action::Suspend => return Some(LoopCommand::RequestSuspend),
                Action::Repaint => return Some(LoopCommand::Repaint),
                _ => {}
            },
            TerminalEvent::Mouse(mouse) => self.go(self.cursor.motion_for(*mouse)?),
            _ => {}
        }
        None
    }
}

impl Drop for DatasetList {
    fn drop(&mut self) {
        self.stop.request();
    }
}
