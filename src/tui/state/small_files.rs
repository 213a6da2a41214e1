//! The background work and the history behind the Small files pane.

use std::sync::mpsc::Sender;

use super::{Job, Scene};
use crate::clock;
use crate::monitor::{self, Census, Compaction, SPANS, Sample, Samples};
use crate::settings::{Reader, Settings};
use crate::tui::event::Event;

/// Growth ages even while nothing changes, so it is counted again this often.
const RECOUNT_SECONDS: u32 = 30;

pub struct Count {
    pub census: Census,
    /// The table's rows, by small files and by growth.
    pub rankings: [Vec<Vec<String>>; 2],
    pub compaction: String,
}

pub struct SmallFiles {
    pub count: Job<(Reader, Settings, u32), Count>,
    past: Job<(Reader, Settings, u32), Vec<Sample>>,
    seen: Samples,
    pub ranks_by_growth: bool,
    chosen_window: Option<usize>,
}

impl SmallFiles {
    pub fn new(wake: &Sender<Event>) -> Self {
        Self {
            count: Job::new(wake),
            past: Job::new(wake),
            seen: Samples::default(),
            ranks_by_growth: false,
            chosen_window: None,
        }
    }

    /// Counts under other settings cannot share a chart, so a change starts the history again from file times.
    pub fn observe(&mut self, old: Option<&Scene>, new: &Scene) {
        if old.is_some_and(|old| {
            (old.request.reader, &old.request.settings)
                != (new.request.reader, &new.request.settings)
        }) {
            self.seen = Samples::default();
            self.past.stop();
        }
        self.seen.push(Sample {
            time: clock::now(),
            files: new.tree().data.files,
            partitions: new.outcome().partition_count(),
        });
    }

    pub fn advance(&mut self, scene: &Scene, is_visible: bool) {
        self.count.collect();
        self.past.collect();
        if !is_visible {
            return self.count.stop();
        }
        let (reader, settings, now) = (scene.request.reader, &scene.request.settings, clock::now());
        let is_ageing = self.count.latest().is_some_and(|count| {
            count
                .census
                .by_growth
                .first()
                .is_some_and(|folder| folder.growth > 0)
        });
        let own = scene.clone();
        self.count.want(
            scene.revision,
            (
                reader,
                settings.clone(),
                if is_ageing { now / RECOUNT_SECONDS } else { 0 },
            ),
            move |cancel| {
                let census = Census::take(own.tree(), own.analysis.small_size(), now);
                let compaction = Compaction::preview(
                    &own.analyzer.planner,
                    reader,
                    &own.request.settings,
                    census.ranked_folders(),
                    cancel,
                );
                let rows = |ranking: &[monitor::FolderCount]| {
                    ranking
                        .iter()
                        .map(|count| count.cells(own.tree(), compaction.as_ref().ok()))
                        .collect()
                };
                let rankings = [rows(&census.by_small_files), rows(&census.by_growth)];
                Count {
                    census,
                    rankings,
                    compaction: compaction
                        .map_or_else(|error| error.to_string(), |compaction| compaction.summary()),
                }
            },
        );
        if let Some(first_seen) = self.seen.as_slice().first().map(|sample| sample.time) {
            // It is worked out once, so that files which go later do not vanish from it.
            let (tree, own_settings) = (scene.analysis.tree.clone(), settings.clone());
            self.past
                .want(0, (reader, settings.clone(), first_seen), move |cancel| {
                    monitor::past(&tree, reader, &own_settings, first_seen, cancel)
                });
        }
    }

    /// Unless one was chosen, the shortest span in which a file came.
    fn window(&self, now: u32) -> usize {
        let newest = self
            .count
            .latest()
            .and_then(|count| count.census.times)
            .map_or(now, |(_, last)| last);
        self.chosen_window.unwrap_or_else(|| {
            SPANS
                .partition_point(|&window| window <= now.saturating_sub(newest))
                .min(SPANS.len() - 1)
        })
    }

    /// Returns the new span's name.
    pub fn next_window(&mut self) -> &'static str {
        let window = *self
            .chosen_window
            .insert((self.window(clock::now()) + 1) % SPANS.len());
        [
            "the last ten minutes",
            "the last hour",
            "the last day",
            "all the time since the oldest file",
        ][window]
    }

    /// When the history begins, once that is known.
    pub fn start(&self, now: u32) -> Option<u32> {
        let first_seen = self.seen.as_slice().first()?.time;
        let oldest = self
            .count
            .latest()?
            .census
            .times
            .map_or(first_seen, |(first, _)| first.min(first_seen));
        let whole = oldest.saturating_sub(1).min(now.saturating_sub(60));
        let window = SPANS[self.window(now)];
        Some(if self.chosen_window.is_some() && window != u32::MAX {
            now - window
        } else {
            whole.max(now.saturating_sub(window))
        })
    }

    /// The state at a moment.
    pub fn sample_at(&self, time: u32) -> Option<Sample> {
        let latest_in = |samples: &[Sample]| {
            samples[..samples.partition_point(|sample| sample.time <= time)]
                .last()
                .copied()
        };
        latest_in(self.seen.as_slice())
            .or_else(|| latest_in(self.past.latest()?).or(self.past.latest()?.first().copied()))
    }
}
