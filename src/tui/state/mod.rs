//! The explorer's state. Keys change what is asked for; [`State::advance`] starts the work that this calls for.

mod cursors;
mod feed;
mod job;
mod records;
mod scene;
mod small_files;
mod tuning;
mod view;

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};
use strum::VariantArray;

pub use cursors::Cursor;
pub use records::Records;
pub use scene::{Request, Scene};
pub use tuning::Pinned;
pub use view::{MOMENT, Overlay, Question, Target, View, row_keys};

use super::event::Event;
use super::layout::Pane;
use super::{LastState, Launch, Theme};
use crate::cancel::Cancel;
use crate::settings::{Reader, Settings};
use crate::summary::{Thresholds, comparison_cells};
use job::Job;

/// A reader's cells in the comparison, and the sentence on what binds it.
pub type ComparisonRow = (Vec<String>, String);

pub struct State {
    pub title: String,
    pub theme: Theme,
    pub thresholds: Thresholds,
    pub feed: feed::Feed,
    pub request: Request,
    planning: Job<Request, Scene>,
    pub scene: Option<Scene>,
    scene_came: Instant,
    pub cursors: cursors::Cursors,
    pub view: View,
    pub small_files: small_files::SmallFiles,
    pub comparison: Job<Settings, Vec<ComparisonRow>>,
    pub tuning: tuning::Tuning,
    pub records: Records,
}

impl State {
    pub fn new(launch: &Launch, wake: Sender<Event>) -> Self {
        let focus = match (launch.compares, launch.counts_records) {
            (true, _) => Pane::Readers,
            (_, true) => Pane::Partitions,
            _ => Pane::Files,
        };
        Self {
            title: launch.title.clone(),
            theme: launch.theme,
            thresholds: launch.thresholds,
            feed: Default::default(),
            request: Request {
                settings: launch.settings.clone(),
                reader: launch.reader,
                sort: Default::default(),
                filter: String::new(),
            },
            planning: Job::new(&wake),
            scene: None,
            scene_came: Instant::now(),
            cursors: Default::default(),
            view: View::new(focus, launch.reader.formula_keys()[0]),
            small_files: small_files::SmallFiles::new(&wake),
            comparison: Job::new(&wake),
            tuning: tuning::Tuning::new(&wake),
            records: Records::new(&wake, launch.counts_records),
        }
    }

    pub fn advance(&mut self) {
        self.view
            .message
            .take_if(|(_, since)| since.elapsed() > MOMENT);
        self.view
            .former_counts
            .retain(|(.., since)| since.elapsed() <= MOMENT);
        if let Some(new) = self
            .planning
            .collect()
            .then(|| self.planning.latest().cloned())
            .flatten()
        {
            self.show(new);
        }
        if let Some(scene) = self.scene.clone() {
            let is_visible = |pane| self.view.visible().contains(&pane);
            let (small_files, readers, tune) = (
                is_visible(Pane::SmallFiles),
                is_visible(Pane::Readers),
                is_visible(Pane::Tune),
            );
            self.small_files.advance(&scene, small_files);
            self.records.advance(&scene, self.cursors.partitions.at);
            self.compare(&scene, readers);
            if let Some(message) =
                self.tuning
                    .advance(&scene, &mut self.request, self.view.setting, tune)
            {
                self.view.say(message);
            }
        }
        if let Some(analyzer) = self.feed.analyzer.clone() {
            let (revision, request) = (self.feed.revision, self.request.clone());
            let earlier = self
                .scene
                .clone()
                .filter(|scene| scene.revision == revision);
            self.planning
                .want(revision, request.clone(), move |cancel| {
                    Scene::build(revision, analyzer, request, earlier, cancel)
                });
        }
    }

    fn show(&mut self, new: Scene) {
        let old = self.scene.take();
        self.cursors.carry_over(old.as_ref(), &new, self.view.focus);
        self.small_files.observe(old.as_ref(), &new);
        for outcome in &new.analysis.outcomes {
            let former = old
                .as_ref()
                .and_then(|old| old.analysis.outcome(outcome.reader)?.partition_count());
            if former != outcome.partition_count() {
                self.view
                    .former_counts
                    .retain(|&(reader, ..)| reader != outcome.reader);
                self.view
                    .former_counts
                    .extend(former.map(|count| (outcome.reader, count, Instant::now())));
            }
        }
        (self.scene, self.scene_came) = (Some(new), Instant::now());
    }

    /// Each plan is dropped once its row is made, so nine readers cost the memory of one.
    fn compare(&mut self, scene: &Scene, is_visible: bool) {
        self.comparison.collect();
        if !is_visible {
            return self.comparison.stop();
        }
        let (analyzer, settings) = (scene.analyzer.clone(), scene.request.settings.clone());
        self.comparison
            .want(scene.revision, settings.clone(), move |cancel| {
                let row = |reader| {
                    let outcome = analyzer.outcome(reader, &settings, cancel);
                    let remark = match (&outcome.result, outcome.late_failure()) {
                        (Err(failure), _) => failure.cause_and_remedy(),
                        (_, Some(finding)) => format!("! {}", finding.message),
                        (Ok(planned), None) => planned.binds.clone(),
                    };
                    (comparison_cells(&outcome, settings.cores()), remark)
                };
                Reader::VARIANTS
                    .iter()
                    .copied()
                    .take_while(|_| !cancel.is_requested())
                    .map(row)
                    .collect()
            });
    }

    /// The open snippet, each time that it changes. It waits for the plan, so it is never for earlier settings.
    pub fn snippet_to_copy(&mut self) -> Option<String> {
        let Some(Overlay::Snippet(language)) = self.view.overlay else {
            return None;
        };
        let snippet = self
            .scene
            .as_ref()
            .filter(|_| !self.is_stale())?
            .spark_call()?
            .snippet(language);
        (self.view.copied.replace(snippet.clone()).as_ref() != Some(&snippet)).then_some(snippet)
    }

    /// Whether the scene on screen is for settings that have changed since.
    pub fn is_stale(&self) -> bool {
        self.scene
            .as_ref()
            .is_none_or(|scene| scene.request != self.request)
    }

    /// How long the screen stays right with no event.
    pub fn next_tick(&self) -> Duration {
        let is_marked = self.scene_came.elapsed() <= MOMENT + Duration::from_secs(2)
            || self.view.message.is_some();
        match () {
            () if self.scene.is_none() || self.records.is_counting() => Duration::from_millis(100),
            () if is_marked || self.view.visible().contains(&Pane::SmallFiles) => {
                Duration::from_secs(1)
            }
            () => Duration::from_secs(3_600),
        }
    }

    /// The headline that is printed must be the printed command's, even if a key has just changed that or froze the files.
    pub fn part(mut self, signal: Option<i32>) -> LastState {
        let (settings, readers) = (self.request.settings.clone(), self.request.readers());
        if self.feed.is_frozen {
            self.feed.toggle_freeze();
        }
        let analysis = match (&self.scene, &self.feed.analyzer) {
            (Some(scene), _) if !self.is_stale() && scene.revision == self.feed.revision => {
                Some(scene.analysis.clone())
            }
            (_, analyzer) => analyzer.as_ref().map(|analyzer| {
                Arc::new(analyzer.analyze(&readers, &settings, &Cancel::default()))
            }),
        };
        LastState {
            settings,
            readers,
            analysis,
            signal,
        }
    }
}
