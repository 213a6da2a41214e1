//! Line counts for the textFile plan, made in the background.

use std::sync::mpsc::Sender;

use super::{Job, Scene};
use crate::settings::Settings;
use crate::source::{Progress, records};
use crate::tui::event::Event;

pub struct Counts {
    pub by_partition: Vec<Option<u64>>,
    pub summary: String,
}

pub struct Records {
    pub is_wanted: bool,
    counts: Job<Settings, Result<Counts, String>>,
    lines: Job<(Settings, usize), Option<[String; 2]>>,
    /// The bytes that the running count has read.
    pub progress: Progress,
}

impl Records {
    pub fn new(wake: &Sender<Event>, is_wanted: bool) -> Self {
        Self {
            is_wanted,
            counts: Job::new(wake),
            lines: Job::new(wake),
            progress: Progress::default(),
        }
    }

    pub fn why_unknown(scene: &Scene) -> Option<&'static str> {
        records::why_unknown(scene.tree(), scene.request.reader, &scene.request.settings)
    }

    pub fn advance(&mut self, scene: &Scene, partition: usize) {
        self.counts.collect();
        self.lines.collect();
        let Some(count) = scene
            .outcome()
            .partition_count()
            .filter(|_| self.is_wanted && Self::why_unknown(scene).is_none())
        else {
            self.counts.stop();
            return self.lines.stop();
        };
        if !self.counts.is_running() {
            self.progress = Progress::default();
        }
        let (settings, own, progress) = (
            &scene.request.settings,
            scene.clone(),
            self.progress.clone(),
        );
        self.counts
            .want(scene.revision, settings.clone(), move |cancel| {
                let counted = own.plan().map_or(Ok(vec![]), |plan| {
                    records::count(own.tree(), plan, &progress, cancel)
                });
                counted
                    .map(|by_partition| Counts {
                        summary: crate::explain::records(&by_partition),
                        by_partition,
                    })
                    .map_err(|error| format!("{error:#}"))
            });
        let own = scene.clone();
        // A file that cannot be read fails the count, which says why.
        self.lines
            .want(scene.revision, (settings.clone(), partition), move |_| {
                records::first_and_last(
                    own.tree(),
                    own.plan().filter(|_| partition < count)?,
                    partition,
                )
                .ok()?
            });
    }

    pub fn counts(&self, scene: &Scene) -> Option<&Result<Counts, String>> {
        self.counts.current(scene.revision, &scene.request.settings)
    }

    pub fn first_and_last(&self, scene: &Scene, partition: usize) -> Option<&[String; 2]> {
        self.lines
            .current(scene.revision, &(scene.request.settings.clone(), partition))?
            .as_ref()
    }

    pub fn is_counting(&self) -> bool {
        self.counts.is_running()
    }
}
