//! The lines in each partition of the `textFile` plan, counted in the background.

use std::sync::mpsc::Sender;

use super::background::Background;
use super::scene::Scene;
use crate::cancel::Cancel;
use crate::explain;
use crate::settings::Settings;
use crate::source::{Progress, records};
use crate::tui::event::Event;

pub struct CountedLines {
    /// `None` for a partition of a compressed file.
    pub by_partition: Vec<Option<u64>>,
    pub summary: String,
}

/// How a partition's first and last lines begin.
pub struct OuterLines {
    pub first: String,
    pub last: String,
}

/// What is known of the lines so far.
#[derive(Clone, Copy)]
pub enum LineStatus<'a> {
    /// They cannot be counted, for this reason.
    Unknowable(&'static str),
    Counting {
        bytes_read: u64,
    },
    Failed(&'a str),
    Counted(&'a CountedLines),
}

#[derive(PartialEq)]
struct OnePartition {
    settings: Settings,
    partition: usize,
}

pub struct LineCounts {
    pub is_wanted: bool,
    counts: Background<Settings, Result<CountedLines, String>>,
    outer_lines: Background<OnePartition, Option<OuterLines>>,
    bytes_read: Progress,
}

impl LineCounts {
    pub fn new(wake: &Sender<Event>, is_wanted: bool) -> Self {
        Self {
            is_wanted,
            counts: Background::new(wake),
            outer_lines: Background::new(wake),
            bytes_read: Progress::default(),
        }
    }

    /// `selected` is the partition whose first and last lines are shown.
    pub fn advance(&mut self, scene: &Scene, selected: Option<usize>) {
        self.counts.collect();
        self.outer_lines.collect();
        if !self.is_wanted || scene.plan().is_none() || why_unknowable(scene).is_some() {
            self.counts.stop();
            self.outer_lines.stop();
            return;
        }
        if !self.counts.is_running() {
            self.bytes_read = Progress::default();
        }
        let settings = &scene.choices.settings;
        let own = scene.clone();
        let bytes_read = self.bytes_read.clone();
        let work = move |cancel: &Cancel| count(&own, &bytes_read, cancel);
        self.counts.want(scene.revision, settings.clone(), work);

        if let Some(partition) = selected {
            let own = scene.clone();
            let work = move |_: &Cancel| read_outer_lines(&own, partition);
            let parameters = one_partition(scene, partition);
            self.outer_lines.want(scene.revision, parameters, work);
        }
    }

    /// `None` unless the lines are wanted.
    pub fn status(&self, scene: &Scene) -> Option<LineStatus<'_>> {
        if !self.is_wanted {
            return None;
        }
        if let Some(why) = why_unknowable(scene) {
            return Some(LineStatus::Unknowable(why));
        }
        let result = self.counts.current(scene.revision, &scene.choices.settings);
        Some(match result {
            Some(Ok(counted)) => LineStatus::Counted(counted),
            Some(Err(why)) => LineStatus::Failed(why),
            None => LineStatus::Counting {
                bytes_read: self.bytes_read.get(),
            },
        })
    }

    pub fn outer_lines(&self, scene: &Scene, partition: usize) -> Option<&OuterLines> {
        let parameters = one_partition(scene, partition);
        self.outer_lines
            .current(scene.revision, &parameters)?
            .as_ref()
    }

    pub fn is_counting(&self) -> bool {
        self.counts.is_running()
    }
}

fn one_partition(scene: &Scene, partition: usize) -> OnePartition {
    OnePartition {
        settings: scene.choices.settings.clone(),
        partition,
    }
}

fn why_unknowable(scene: &Scene) -> Option<&'static str> {
    records::why_unknown(scene.tree(), scene.choices.reader, &scene.choices.settings)
}

fn count(scene: &Scene, bytes_read: &Progress, cancel: &Cancel) -> Result<CountedLines, String> {
    let plan = scene.plan().ok_or("there is no plan")?;
    let by_partition = records::count(scene.tree(), plan, bytes_read, cancel)
        .map_err(|error| format!("{error:#}"))?;
    Ok(CountedLines {
        summary: explain::records(&by_partition),
        by_partition,
    })
}

/// A file that cannot be read also fails the count, which says why.
fn read_outer_lines(scene: &Scene, partition: usize) -> Option<OuterLines> {
    let [first, last] = records::first_and_last(scene.tree(), scene.plan()?, partition).ok()??;
    Some(OuterLines { first, last })
}
