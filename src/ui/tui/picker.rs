//! The view of a whole job. A scan that is picked there opens in an explorer of its own.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::Result;
use crossterm::event::{Event as TerminalEvent, KeyEventKind};
use ratatui::Frame;

use super::action::Action;
use super::cursor::{Cursor, Motion};
use super::event::Event;
use super::keys::action_for;
use super::launch::{JobLaunch, OpenedScan};
use super::panes::scans::list;
use super::screen::hint_line;
use super::widgets::{Border, put, split_bottom};
use crate::answer::job::{self, Step, StepKind};

const HELP: &str = "These are the job's reads (scans), listings and writes, the slowest first. A change to a step can save at \
    most its time. Enter opens a scan, where you can try other settings on its files.";
const ONLY_SCANS_OPEN: &str =
    "Only a scan can be opened. All that the log says of this step is below.";

pub struct ScanPicker {
    launch: JobLaunch,
    steps: Vec<Step>,
    wake: Sender<Event>,
    pub is_shown: bool,
    cursor: Cursor,
    /// The scan that is being opened off the screen's thread.
    opening: Option<Receiver<Result<OpenedScan>>>,
    /// Why the selected scan could not be opened.
    failure: Option<String>,
    /// The answer to the last key, until the selection moves.
    note: Option<&'static str>,
}

impl ScanPicker {
    pub fn new(launch: JobLaunch, wake: &Sender<Event>) -> Self {
        let steps = job::steps_of(&launch.job);
        let first = launch.first.map(StepKind::Scan);
        let first = steps.iter().position(|step| Some(step.kind) == first);
        let mut picker = Self {
            launch,
            steps,
            wake: wake.clone(),
            is_shown: true,
            cursor: Cursor::default(),
            opening: None,
            failure: None,
            note: None,
        };
        if let Some(index) = first {
            picker.go(Motion::To(index));
            picker.open_selected();
        }
        picker
    }

    fn selected_scan(&self) -> Option<usize> {
        match self.steps[self.cursor.at].kind {
            StepKind::Scan(index) => Some(index),
            StepKind::Preparation(_) | StepKind::Write(_) => None,
        }
    }

    fn open_selected(&mut self) {
        self.note = None;
        let Some(index) = self.selected_scan() else {
            self.note = Some(ONLY_SCANS_OPEN);
            return;
        };
        let (sender, result) = mpsc::channel();
        let open = Arc::clone(&self.launch.open);
        let wake = self.wake.clone();
        std::thread::spawn(move || {
            // Sending fails only if the scan is no longer wanted.
            let _ = sender.send(open(index));
            let _ = wake.send(Event::WorkEnded);
        });
        self.opening = Some(result);
        self.failure = None;
    }

    /// The scan that has just been opened, which then takes the screen.
    pub fn collect(&mut self) -> Option<OpenedScan> {
        let result = self.opening.as_ref()?.try_recv().ok()?;
        self.opening = None;
        self.is_shown = result.is_err();
        self.failure = result.as_ref().err().map(|error| format!("{error:#}"));
        result.ok()
    }

    fn go(&mut self, motion: Motion) {
        self.cursor.go(motion, self.steps.len());
        self.opening = None;
        self.failure = None;
        self.note = None;
    }

    /// It gives back an action that means the same on every screen. `can_close` is whether an explorer lies behind.
    pub fn handle(&mut self, input: &TerminalEvent, can_close: bool) -> Option<Action> {
        match input {
            TerminalEvent::Key(key) if key.kind != KeyEventKind::Release => match action_for(*key)?
            {
                Action::Move(motion) => self.go(motion),
                Action::Enter if self.opening.is_none() => self.open_selected(),
                Action::Help => self.note = Some(HELP),
                Action::Back | Action::PickScan if can_close => {
                    self.opening = None;
                    self.is_shown = false;
                }
                action @ (Action::Quit | Action::Suspend | Action::Repaint) => return Some(action),
                _ => {}
            },
            TerminalEvent::Mouse(mouse) => self.go(self.cursor.motion_for(*mouse)?),
            _ => {}
        }
        None
    }

    pub fn draw(&mut self, frame: &mut Frame, can_close: bool) {
        let JobLaunch { job, theme, .. } = &self.launch;
        let [body, footer] = split_bottom(frame.area(), 1, 0);
        let mut details = job.facts();
        if !job.is_finished {
            details.insert(0, "in progress".to_owned());
        }
        let border = Border {
            title: job.name.as_deref().unwrap_or(&self.launch.title).to_owned(),
            details,
            has_focus: true,
            theme: *theme,
        };
        let inside = border.draw(frame, body);
        let status = match (self.note, &self.opening, &self.failure) {
            (Some(note), ..) => Some((note.to_owned(), theme.good())),
            (None, Some(_), _) => Some(("Listing its files…".to_owned(), theme.warning())),
            (None, None, failure) => failure.clone().map(|failure| (failure, theme.error())),
        };
        let props = list::Props {
            job,
            steps: &self.steps,
            status,
            theme: *theme,
        };
        list::draw(frame, inside, &props, &mut self.cursor);

        let mut hints = vec![("↑/↓", "step")];
        if self.selected_scan().is_some() {
            hints.push(("Enter", "list its files, and explore it"));
        }
        if can_close {
            hints.push(("Esc", "back"));
        }
        hints.push(("q", "quit"));
        put(frame, footer, vec![hint_line(hints, *theme)]);
    }
}
