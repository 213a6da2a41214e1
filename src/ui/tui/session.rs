//! What has the screen: the explorer, or the list of a job's scans or a lake's datasets from which one is opened.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use ratatui::Frame;

use super::action::Action;
use super::actions::{self, LoopCommand};
use super::event::Event;
use super::lake::{self, DatasetList, LakeLaunch};
use super::launch::{JobLaunch, Launch, OpenedScan};
use super::picker::ScanPicker;
use super::screen;
use super::state::Explorer;
use crate::input::lake::Place;
use crate::input::{Liveness, Pace, Source, Update};
use crate::support::cancel::Cancel;

/// How often the ages and the requests in a lake's list are drawn again.
const LAKE_TICK: Duration = Duration::from_secs(1);
const IDLE_TICK: Duration = Duration::from_hours(1);

pub struct Session {
    events: Sender<Event>,
    /// `None` until a scan or a dataset is opened.
    pub explorer: Option<Explorer>,
    picker: Option<ScanPicker>,
    /// It has the screen while there is no explorer.
    lake: Option<DatasetList>,
    /// The one of the lake that is being explored.
    pub dataset: Option<Place>,
    /// Ends the thread that follows the explorer's files. Updates are sent under this lock, so none comes later.
    following: Arc<Mutex<Cancel>>,
}

impl Session {
    pub fn new(job: Option<JobLaunch>, events: &Sender<Event>) -> Self {
        Self {
            events: events.clone(),
            explorer: None,
            picker: job.map(|job| ScanPicker::new(job, events)),
            lake: None,
            dataset: None,
            following: Arc::default(),
        }
    }

    pub fn of_lake(launch: LakeLaunch, events: &Sender<Event>) -> Self {
        Self {
            lake: Some(DatasetList::new(launch, events)),
            ..Self::new(None, events)
        }
    }

    /// Takes in what has been read of the lake, and gives the screen to a dataset that has just been opened.
    pub fn advance_lake(&mut self) -> Result<()> {
        let Some(list) = self.lake.as_mut().filter(|_| self.explorer.is_none()) else {
            return Ok(());
        };
        list.advance()?;
        if let Some((place, launch)) = list.take_opened() {
            self.dataset = Some(place);
            self.explore(launch);
        }
        Ok(())
    }

    fn leave_dataset(&mut self) {
        self.stop_following();
        self.explorer = None;
        self.dataset = None;
    }

    fn stop_following(&self) {
        let stop = self
            .following
            .lock()
            .expect("nothing panics under this lock");
        stop.request();
    }

    pub fn explore(&mut self, launch: Launch) {
        let explorer = self.explorer.insert(Explorer::new(&launch, &self.events));
        explorer.is_in_lake = self.lake.is_some();
        let progress = explorer.feed.progress.clone();
        let pace = Pace {
            quiet: Duration::from_millis(8),
            patience: Duration::from_millis(200),
            poll: launch.poll,
        };
        let stop = Cancel::default();
        self.following = Arc::new(Mutex::new(stop.clone()));
        let following = self.following.clone();
        let events = self.events.clone();
        let deliver = move |update| {
            let stop = following.lock().expect("nothing panics under this lock");
            if !stop.is_requested() {
                // Sending fails only once the explorer has ended.
                let _ = events.send(Event::Files(update));
            }
        };
        let Launch { input, source, .. } = launch;
        std::thread::spawn(move || input.follow(source, pace, &progress, &stop, deliver));
    }

    /// The scan that has just been opened. From now on, no update of the earlier files is sent.
    pub fn take_opened_scan(&mut self) -> Option<OpenedScan> {
        let opened = self.picker.as_mut()?.collect()?;
        self.stop_following();
        Some(opened)
    }

    pub fn explore_scan(&mut self, opened: OpenedScan) {
        // A listing may have come through a pipe, which cannot be read again.
        if matches!(opened.launch.source, Source::Listing { .. }) {
            self.explorer = Some(Explorer::new(&opened.launch, &self.events));
        } else {
            self.explore(opened.launch);
        }
        if let Some(explorer) = &mut self.explorer {
            explorer.show_scan(opened.scan);
            explorer.feed.receive(Update {
                tree: Ok(opened.tree),
                liveness: Liveness::Fixed,
                renames: vec![],
            });
        }
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        match (&mut self.picker, &mut self.explorer) {
            (Some(picker), explorer) if picker.is_shown => picker.draw(frame, explorer.is_some()),
            (_, Some(explorer)) => screen::draw(frame, explorer),
            _ => {
                if let Some(list) = &mut self.lake {
                    lake::draw(frame, list);
                }
            }
        }
    }

    pub fn next_tick(&self) -> Duration {
        let of_list = if self.lake.is_some() {
            LAKE_TICK
        } else {
            IDLE_TICK
        };
        self.explorer.as_ref().map_or(of_list, Explorer::next_tick)
    }

    pub fn handle(&mut self, event: Event) -> Option<LoopCommand> {
        let command = match (event, &mut self.picker, &mut self.explorer) {
            (Event::Input(input), Some(picker), explorer) if picker.is_shown => {
                match picker.handle(&input, explorer.is_some())? {
                    Action::Suspend => LoopCommand::RequestSuspend,
                    Action::Quit => LoopCommand::Quit { signal: None },
                    _ => LoopCommand::Repaint,
                }
            }
            (Event::Input(input), _, None) => self.lake.as_mut()?.handle(&input)?,
            (Event::Signal(signal), ..) => actions::on_signal(signal),
            (event, _, explorer) => actions::handle(explorer.as_mut()?, event)?,
        };
        if let (LoopCommand::PickScan, Some(picker)) = (&command, &mut self.picker) {
            picker.is_shown = true;
        }
        match (command, &mut self.lake) {
            // One dataset that cannot be read is no reason to end.
            (LoopCommand::Fail(error), Some(list)) => list.failure = Some(error),
            (LoopCommand::LeaveDataset, _) => {}
            (command, _) => return Some(command),
        }
        self.leave_dataset();
        None
    }
}
