//! Reads footers, or counts lines, after the plan is on screen.

use std::sync::Arc;

use super::background::Background;
use super::choices::{Choices, Reading};
use super::job_queue::{JobQueue, Priority};
use super::scene::Scene;
use crate::input::Progress;
use crate::input::rows::{FirstAndLast, GroupedFormat};
use crate::spark::settings::Reader;
use crate::spark::sql::Clause;
use crate::support::cancel::Cancel;
use crate::support::text::{counted, grouped, size};

/// The choices whose change calls for another count.
#[derive(PartialEq)]
enum Scope {
    /// Row groups serve every plan of the same files. These are the choices that can bring in many other files.
    RowGroups {
        reader: Reader,
        clause: Option<Arc<Clause>>,
        /// The day for which a clause that reads the clock is worked out.
        day: Option<i32>,
        recursion: Option<i64>,
    },
    Lines(Box<Reading>),
}

impl Scope {
    fn of(choices: &Choices) -> Self {
        if GroupedFormat::of(choices.reader).is_none() {
            return Self::Lines(Box::new(choices.reading()));
        }
        Self::RowGroups {
            reader: choices.reader,
            clause: choices.settings.clause.clone(),
            day: choices.settings.day_of_clause(),
            recursion: choices.settings.get(choices.reader.recursion_key()),
        }
    }
}

#[derive(PartialEq)]
struct OnePartition {
    reading: Reading,
    partition: usize,
}

pub struct Counting {
    /// The work has no result of its own. It leaves the rows with the scene's counter.
    rows: Background<Scope, ()>,
    outer_lines: Background<OnePartition, Option<FirstAndLast>>,
    /// In files where the reader has row groups, and else in bytes.
    progress: Progress,
}

impl Counting {
    pub fn new(queue: &JobQueue) -> Self {
        Self {
            rows: Background::new(queue, Priority::High),
            outer_lines: Background::new(queue, Priority::High),
            progress: Progress::default(),
        }
    }

    /// Whether a count has just ended, so that the plan is worth analysing again.
    pub fn collect(&mut self) -> bool {
        self.outer_lines.collect();
        self.rows.collect().is_some()
    }

    /// `selected` is the partition whose first and last lines are shown. `revision` is that of the newest files.
    pub fn advance(&mut self, scene: &Scene, selected: Option<usize>, revision: u64) {
        if let Some(partition) = selected
            && scene.has_outer_lines()
        {
            let own = scene.clone();
            let work = move |_: &Cancel| read_outer_lines(&own, partition);
            let parameters = one_partition(scene, partition);
            self.outer_lines.want(scene.revision, parameters, work);
        }
        if !scene.awaits_rows() {
            self.rows.cancel();
            return;
        }
        // The next plan reads them itself, and no footer may be fetched twice.
        if scene.revision != revision && self.has_most_footers(&scene.choices) {
            return;
        }
        if !self.rows.is_pending() {
            self.progress = Progress::default();
        }
        let own = scene.clone();
        let progress = self.progress.clone();
        let work = move |cancel: &Cancel| {
            if let Some(plan) = own.plan() {
                let counter = &own.analyzer.counter;
                counter.count_ahead(own.tree(), &own.choices.settings, plan, &progress, cancel);
            }
        };
        self.rows
            .want(scene.revision, Scope::of(&scene.choices), work);
    }

    /// Whether all footers but those of new files have been read. A plan then waits for the rest, so that its rows do
    /// not vanish each time that a file arrives.
    pub fn has_most_footers(&self, choices: &Choices) -> bool {
        let scope = Scope::of(choices);
        matches!(scope, Scope::RowGroups { .. })
            && !self.is_running()
            && self.rows.latest_for(&scope).is_some()
    }

    /// How far the count has come: `counting rows… 120 of 800 files`.
    pub fn status(&self, scene: &Scene) -> String {
        let Some(plan) = scene.plan() else {
            return String::new();
        };
        let done = self.progress.get();
        if GroupedFormat::of(plan.reader).is_none() {
            let all = plan.inputs.bytes;
            return format!("counting rows… {} of {}", size(done.min(all)), size(all));
        }
        let all = plan.inputs.files.len() as u64;
        format!(
            "counting rows… {} of {}",
            grouped(done.min(all)),
            counted(all, "file")
        )
    }

    pub fn outer_lines(&self, scene: &Scene, partition: usize) -> Option<&FirstAndLast> {
        let parameters = one_partition(scene, partition);
        self.outer_lines.latest_for(&parameters)?.as_ref()
    }

    pub fn is_running(&self) -> bool {
        self.rows.is_pending()
    }
}

fn one_partition(scene: &Scene, partition: usize) -> OnePartition {
    OnePartition {
        reading: scene.choices.reading(),
        partition,
    }
}

/// A file that cannot be read also fails the count, which says why.
fn read_outer_lines(scene: &Scene, partition: usize) -> Option<FirstAndLast> {
    let contents = &scene.analyzer.counter.contents;
    contents
        .first_and_last(scene.tree(), scene.plan()?, partition)
        .ok()?
}
