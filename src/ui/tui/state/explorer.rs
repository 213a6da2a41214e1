//! The explorer's whole state, and the step before each frame that collects and starts its background work.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use super::background::Background;
use super::choices::{Choices, ListOptions};
use super::counting::Counting;
use super::cursors::Cursors;
use super::feed::Feed;
use super::history::History;
use super::job_queue::{JobQueue, Priority};
use super::picturing::Picturing;
use super::playback::Playback;
use super::scene::{MissingRows, Scene};
use super::setting_lists::{candidates, header_keys};
use super::small_files::SmallFiles;
use super::stage_timing::StageTiming;
use super::tuning::Tuning;
use super::view::{NOTICE_TIME, Overlay, View};
use crate::answer::analysis::{
    Analyzer, OtherFormats, ReaderComparison, ReaderResult, Thresholds, compare,
};
use crate::answer::job::CheckedScan;
use crate::input::rows::CountMode;
use crate::spark::files::EntryId;
use crate::spark::settings::{Key, Reader, Settings};
use crate::support::cancel::Cancel;
use crate::support::text::counted;
use crate::ui::tui::cursor::Motion;
use crate::ui::tui::event::Event;
use crate::ui::tui::launch::{LastAnswer, Launch, Opening};
use crate::ui::tui::layout::Pane;
use crate::ui::tui::theme::Theme;

/// How often a count of names or bytes is drawn again.
const PROGRESS_TICK: Duration = Duration::from_millis(100);
/// How often ages and expiring marks are drawn again.
const CLOCK_TICK: Duration = Duration::from_secs(1);
const IDLE_TICK: Duration = Duration::from_hours(1);

pub struct Explorer {
    pub title: String,
    /// The scan of an event log that it started from.
    pub scan: Option<Arc<CheckedScan>>,
    /// Whether it was opened from a lake's list, to which Esc goes back.
    pub is_in_lake: bool,
    pub theme: Theme,
    pub thresholds: Thresholds,
    opening: Opening,
    /// The reader that it was started with, if one was named.
    launch_reader: Option<Reader>,
    pub feed: Feed,
    pub choices: Choices,
    planning: Background<Choices, Scene>,
    /// What is on screen. It is `None` until the first scan is planned.
    pub scene: Option<Scene>,
    scene_shown_at: Instant,
    pub cursors: Cursors,
    pub view: View,
    /// `Some` while pane 3 plays.
    pub playback: Option<Playback>,
    picturing: Picturing,
    pub comparing: Background<Settings, ReaderComparison>,
    pub small_files: SmallFiles,
    pub history: History,
    pub tuning: Tuning,
    pub counting: Counting,
    pub stage_timing: StageTiming,
}

impl Explorer {
    /// Background work sends to `wake` when it ends.
    pub fn new(launch: &Launch, wake: &Sender<Event>) -> Self {
        let focus = match launch.opening {
            Opening::ReaderComparison => Pane::Readers,
            _ if launch.count_mode == CountMode::Everything => Pane::Partitions,
            Opening::Lesson => Pane::Allocation,
            Opening::Files => Pane::Files,
        };
        let reader = launch.reader.unwrap_or(Reader::TextFile);
        let queue = &JobQueue::new(wake);
        let mut view = View::new(focus, reader.formula_keys()[0]);
        if launch.settings.partition_by.is_some() {
            view.open(Overlay::WriteForecast);
        }
        Self {
            title: launch.title.clone(),
            scan: None,
            is_in_lake: false,
            theme: launch.theme,
            thresholds: launch.thresholds,
            opening: launch.opening,
            launch_reader: launch.reader,
            feed: Feed::new(launch.input.files().clone(), launch.count_mode),
            choices: Choices {
                reader,
                reader_follows_files: launch.reader.is_none(),
                settings: launch.settings.clone(),
                list: ListOptions::default(),
            },
            planning: Background::new(queue, Priority::High),
            scene: None,
            scene_shown_at: Instant::now(),
            cursors: Cursors::default(),
            view,
            playback: None,
            picturing: Picturing::new(queue),
            comparing: Background::new(queue, Priority::Low),
            small_files: SmallFiles::new(queue),
            history: History::new(queue),
            tuning: Tuning::new(queue),
            counting: Counting::new(queue),
            stage_timing: StageTiming::new(queue),
        }
    }

    pub fn show_scan(&mut self, scan: Arc<CheckedScan>) {
        self.scan = Some(scan);
        self.view.open(Overlay::RealTasks);
    }

    /// Runs before each frame. It takes in finished work and starts what is missing, and never waits.
    pub fn advance(&mut self) {
        self.view.expire_messages();
        if let Some(new) = self.planning.collect().cloned() {
            self.show(new);
        }
        if self.counting.collect() {
            self.feed.note_changed_rows();
        }
        self.comparing.collect();
        self.small_files.collect();
        self.history.collect();
        self.tuning.collect();
        self.stage_timing.collect();
        if let Some(moved) = self.choices.settings.moved_to(jiff::Timestamp::now()) {
            self.choices.settings = moved;
        }
        self.plan();
        if let Some(scene) = self.scene.clone() {
            self.ask_for_replicas(&scene);
            self.play(&scene);
            self.picturing.advance(&scene, &self.view);
            self.stage_timing.advance(&scene, self.scan.as_ref());
            self.compare_readers(&scene);
            self.count_small_files(&scene);
            self.counting
                .advance(&scene, self.cursors.partition, self.feed.revision);
            self.tune(&scene);
            if scene.revision == self.feed.revision && !self.counting.is_running() {
                let has_failed = scene.analysis.has_failed_reads();
                self.feed.retry_failed_reads(has_failed);
            }
        }
    }

    /// Until the real replicas are fetched, the screen says that the replicas are simulated.
    fn ask_for_replicas(&self, scene: &Scene) {
        if scene.choices.reader.has_input_format() || self.view.shows(Pane::Readers) {
            self.feed.source.want_replicas();
        }
    }

    fn plan(&mut self) {
        let Some(analyzer) = self.feed.analyzer.clone() else {
            return;
        };
        let revision = self.feed.revision;
        let choices = self.choices.clone();
        let earlier = self.scene_of_these_files().cloned();
        let missing_rows = if self.counting.has_most_footers(&choices) {
            MissingRows::ReadFirst
        } else {
            MissingRows::Follow
        };
        let work = move |cancel: &Cancel| {
            Scene::build(
                revision,
                analyzer,
                choices,
                earlier.as_ref(),
                missing_rows,
                cancel,
            )
        };
        self.planning.want(revision, self.choices.clone(), work);
    }

    fn scene_of_these_files(&self) -> Option<&Scene> {
        let scene = self.scene.as_ref()?;
        (scene.revision == self.feed.revision).then_some(scene)
    }

    fn show(&mut self, new: Scene) {
        if self.choices.reader_follows_files && self.choices.reader != new.choices.reader {
            self.set_reader(new.choices.reader);
        }
        if let Some(old) = self.scene.take() {
            if old.tree().logged_format() != new.tree().logged_format() {
                self.go_back_to_launch_reader();
            }
            let file = self.selected_file_in(&old, &new);
            self.cursors.carry_over(&old, &new, file, self.view.focus);
            self.note_changed_counts(&old, &new);
            self.explain_unchanged_count(&old, &new);
        } else {
            self.cursors.open(&new, self.opening == Opening::Lesson);
        }
        self.feed.forget_renames_until(new.revision);
        self.history.record(&new);
        self.scene = Some(new);
        self.scene_shown_at = Instant::now();
    }

    /// An id holds only in its own listing, so the file is looked up by its path.
    fn selected_file_in(&self, old: &Scene, new: &Scene) -> Option<EntryId> {
        let path = old.tree().listing.absolute_path(self.cursors.file?);
        let path = self.feed.follow_renames(path, new.revision);
        new.tree().listing.find(&path)
    }

    fn note_changed_counts(&mut self, old: &Scene, new: &Scene) {
        for result in new.shown_results() {
            let former = old.analysis.result_of(result.reader);
            let former_count = former.and_then(ReaderResult::partition_count);
            if former_count != result.partition_count() {
                self.view.note_former_count(result.reader, former_count);
            }
        }
    }

    /// Says so where + or - leaves the count alone, so that the key is still seen to work.
    fn explain_unchanged_count(&mut self, old: &Scene, new: &Scene) {
        if !self.view.awaits_adjusted_plan || new.choices != self.choices {
            return;
        }
        self.view.awaits_adjusted_plan = false;
        self.view.message = None;
        if let Some(count) = new.result().partition_count()
            && old.result().partition_count() == Some(count)
        {
            let count = counted(count as u64, "partition");
            self.view.say(format!(
                "Still {count}. [ and ] jump to a value that changes that."
            ));
        }
    }

    fn play(&mut self, scene: &Scene) {
        let Some(playback) = &mut self.playback else {
            return;
        };
        if let Some(steps) = playback.steps_due(Instant::now()) {
            self.cursors
                .move_in_picture(scene, Motion::Lines(steps as isize));
        }
        if self.cursors.steps_taken >= scene.step_count() || !self.view.shows(Pane::Allocation) {
            self.playback = None;
        }
    }

    fn compare_readers(&mut self, scene: &Scene) {
        if !self.view.shows(Pane::Readers) {
            self.comparing.stop();
            return;
        }
        let analyzer = scene.analyzer.clone();
        let settings = scene.choices.settings.clone();
        self.comparing
            .want(scene.revision, settings.clone(), move |cancel| {
                compare(&analyzer, &settings, OtherFormats::OnlyName, cancel)
            });
    }

    fn count_small_files(&mut self, scene: &Scene) {
        let is_visible = self.view.shows(Pane::SmallFiles);
        self.small_files.advance(scene, is_visible);
        let report = self.small_files.report();
        let arrivals = report.and_then(|report| report.counts.arrival_times);
        self.history.advance(scene, arrivals, is_visible);
    }

    fn tune(&mut self, scene: &Scene) {
        let is_visible = self.view.shows(Pane::Tune);
        if let Some(message) = self.tuning.advance_jumps(scene, &mut self.choices) {
            self.view.say(message);
        }
        if let Some(message) = self
            .tuning
            .advance_advice(scene, &mut self.choices, is_visible)
        {
            self.view.say(message);
        }
        if let Some(key) = self.tuning.take_key_of_new_advice(&self.choices) {
            self.view.setting = key;
        }
        let charted = is_visible.then_some(self.view.setting);
        self.tuning.advance_sweep(scene, &self.choices, charted);
    }

    /// The user's choice. From now on, the reader no longer follows the files.
    pub fn choose_reader(&mut self, reader: Reader) {
        self.choices.reader_follows_files = false;
        self.set_reader(reader);
    }

    /// A reader that was picked for a folder has no plan for the table that takes its place, nor the other way round.
    fn go_back_to_launch_reader(&mut self) {
        match self.launch_reader {
            Some(reader) => self.choose_reader(reader),
            None => self.choices.reader_follows_files = true,
        }
    }

    fn set_reader(&mut self, reader: Reader) {
        self.choices.reader = reader;
        let selected = self.view.setting;
        if !reader.uses(selected) || !candidates(reader, &self.choices.settings).contains(&selected)
        {
            self.view.setting = reader.formula_keys()[0];
        }
    }

    /// The settings in the header, which ← and → go through.
    pub fn header_keys(&self) -> Vec<Key> {
        header_keys(&self.choices, self.scene.as_ref(), self.view.setting)
    }

    /// The open snippet, each time that it changes. It waits for the plan, so it is never for earlier settings.
    pub fn take_snippet_to_copy(&mut self) -> Option<String> {
        if self.is_stale() {
            return None;
        }
        let snippet = match self.view.overlay? {
            Overlay::Snippet(language) => self.scene.as_ref()?.spark_call()?.snippet(language),
            Overlay::CompactionCode => self.small_files.report()?.code.code()?.to_owned(),
            _ => return None,
        };
        if self.view.copied.as_ref() == Some(&snippet) {
            return None;
        }
        self.view.copied = Some(snippet.clone());
        Some(snippet)
    }

    /// Whether the scene on screen is for choices that have changed since.
    pub fn is_stale(&self) -> bool {
        let scene = self.scene.as_ref();
        scene.is_none_or(|scene| scene.choices != self.choices)
    }

    /// How long the screen stays right with no event.
    pub fn next_tick(&self) -> Duration {
        // The marks on new files go by whole seconds, so they can outlast their time a little.
        let has_marks = self.scene_shown_at.elapsed() <= NOTICE_TIME + 2 * CLOCK_TICK;
        let shows_age = self.feed.source.is_remote();
        let tick = if self.scene.is_none() || self.counting.is_running() {
            PROGRESS_TICK
        } else if has_marks
            || shows_age
            || self.choices.settings.follows_clock()
            || self.view.message.is_some()
            || self.view.shows(Pane::SmallFiles)
        {
            CLOCK_TICK
        } else {
            IDLE_TICK
        };
        match &self.playback {
            Some(playback) => tick.min(playback.time_to_next_picture()),
            None => tick,
        }
    }

    /// The answer that is printed on quitting. It is for the newest files and choices, like the command printed with it.
    pub fn finish(mut self) -> LastAnswer {
        self.feed.set_frozen(false);
        let earlier = self.scene_of_these_files();
        let build = |analyzer: &Arc<Analyzer>| {
            let choices = self.choices.clone();
            Scene::build(
                self.feed.revision,
                analyzer.clone(),
                choices,
                earlier,
                MissingRows::Follow,
                &Cancel::default(),
            )
        };
        let scene = self.feed.analyzer.as_ref().map(build);
        let named_reader = (!self.choices.reader_follows_files).then_some(self.choices.reader);
        let readers = match &scene {
            Some(scene) => scene.shown_readers(),
            None => Vec::from_iter(named_reader),
        };
        LastAnswer {
            has_default_readers: match &scene {
                Some(scene) => scene.default_readers == readers,
                None => readers.is_empty(),
            },
            readers,
            analysis: scene.map(|scene| scene.analysis),
            settings: self.choices.settings,
            scan: self.scan,
        }
    }
}
