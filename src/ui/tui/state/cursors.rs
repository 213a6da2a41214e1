//! The one selection that links panes 1 to 4: a file, a step and a partition.

use std::sync::Arc;

use super::file_rows::FileRow;
use super::scene::Scene;
use crate::answer::stepping::Position;
use crate::spark::files::EntryId;
use crate::spark::plan::{FileFate, Plan};
use crate::ui::tui::cursor::{Cursor, Motion};
use crate::ui::tui::layout::Pane;

/// How far down the list the explorer looks for a file to open on.
const ROWS_TO_OPEN_ON: usize = 10;
const STEPS_IN_A_PAGE: usize = 10;

#[derive(Default)]
pub struct Cursors {
    /// It may be one that the filter hides, if another pane chose it.
    pub file: Option<EntryId>,
    pub file_rows: Cursor,
    /// `None` where the selected step made none, or the selected file is in none.
    pub partition: Option<usize>,
    pub partition_rows: Cursor,
    /// How many of the plan's steps pane 3 has taken.
    pub steps_taken: usize,
    pub log_rows: Cursor,
    /// Whether the last move was in pane 3.
    is_stepping: bool,
}

impl Cursors {
    /// Whether the other panes show the plan as it is after [`Self::steps_taken`], and not as it ends.
    pub fn follow_steps(&self, focus: Pane) -> bool {
        self.is_stepping || focus == Pane::Allocation
    }

    pub fn is_on_fold(&self, scene: &Scene) -> bool {
        self.file.is_none() && scene.rows.row(self.file_rows.at) == Some(FileRow::Fold)
    }

    pub fn move_in_files(&mut self, scene: &Scene, motion: Motion) {
        self.is_stepping = false;
        self.file_rows.go(motion, scene.rows.count());
        self.file = scene.rows.entry(self.file_rows.at);
        self.follow_file(scene);
    }

    pub fn move_in_picture(&mut self, scene: &Scene, motion: Motion) {
        let Some(plan) = scene.plan() else { return };
        let positions = plan.step_count() + 1;
        self.is_stepping = true;
        self.steps_taken = motion.destination(self.steps_taken, positions, STEPS_IN_A_PAGE);
        self.follow_step(scene, plan);
    }

    /// The log has a row for each step, and none for the picture before the first.
    pub fn move_in_log(&mut self, scene: &Scene, motion: Motion) {
        let Some(plan) = scene.plan() else { return };
        let is_before_first_row = self.steps_taken == 0;
        if !(is_before_first_row && matches!(motion, Motion::Lines(_))) {
            self.log_rows.go(motion, plan.step_count());
        }
        self.move_in_picture(scene, Motion::To(self.log_rows.at + 1));
    }

    pub fn move_in_partitions(&mut self, scene: &Scene, motion: Motion) {
        let Some(plan) = scene.plan() else { return };
        if plan.partition_count() == 0 {
            return;
        }
        self.is_stepping = false;
        self.partition_rows.go(motion, plan.partition_count());
        self.steps_taken = Position::of_partition(plan, self.partition_rows.at).at();
        self.follow_step(scene, plan);
    }

    /// For the first scene. A file that is read has more to show than one that is skipped.
    pub fn open(&mut self, scene: &Scene, is_lesson: bool) {
        let tree = scene.tree();
        let has_data = |id| {
            let is_read = match scene.plan() {
                Some(plan) => plan.inputs.fate(id) == FileFate::Read,
                None => tree.is_data_file(id),
            };
            is_read && tree.listing.size(id) > 0
        };
        let row = (0..ROWS_TO_OPEN_ON).find(|&row| scene.rows.entry(row).is_some_and(has_data));
        self.move_in_files(scene, Motion::To(row.unwrap_or(0)));
        if is_lesson && let Some(plan) = scene.plan() {
            self.steps_taken = 0;
            self.follow_step(scene, plan);
        }
    }

    /// Moves the selection from one scene to the next. `file` is the selected file's id in the new one.
    pub fn carry_over(&mut self, old: &Scene, new: &Scene, file: Option<EntryId>, focus: Pane) {
        let step_had_file = old.plan().is_some_and(|plan| self.step_has_file(plan));
        if !Arc::ptr_eq(&old.rows, &new.rows) {
            self.find_row(old, new, file);
        }
        let Some(plan) = new.plan() else {
            self.partition = None;
            return;
        };
        self.steps_taken = self.steps_taken.min(plan.step_count());
        let is_same_reader = old.choices.reader == new.choices.reader;
        let keeps_step = if self.follow_steps(focus) {
            // When files come and go, a step's number says less than its file does.
            let has_lost_file = step_had_file && !self.step_has_file(plan);
            let is_overtaken = old.revision != new.revision && has_lost_file;
            self.steps_taken == 0 || (is_same_reader && !is_overtaken)
        } else {
            is_same_reader && focus == Pane::Partitions && self.step_has_file(plan)
        };
        if keeps_step {
            self.follow_step(new, plan);
        } else {
            self.follow_file(new);
        }
    }

    /// Stays on the same file, or on the same row if that file is gone.
    fn find_row(&mut self, old: &Scene, new: &Scene, file: Option<EntryId>) {
        let row = if self.is_on_fold(old) {
            new.rows.index_of_fold()
        } else {
            file.and_then(|file| new.rows.index_of(file))
        };
        match row {
            Some(row) => self.file_rows.follow_row(row),
            None => self.file_rows.go(Motion::Lines(0), new.rows.count()),
        }
        if new.rows.options.is_unfolded && !old.rows.options.is_unfolded {
            self.file_rows.show_what_follows();
        }
        self.file = new.rows.entry(self.file_rows.at);
    }

    fn step_has_file(&self, plan: &Plan) -> bool {
        let position = Position::new(plan, self.steps_taken);
        self.file.is_some_and(|file| position.touches(file))
    }

    fn follow_file(&mut self, scene: &Scene) {
        self.partition = None;
        let (Some(plan), Some(file)) = (scene.plan(), self.file) else {
            return;
        };
        let mut inputs = plan.inputs.inputs_of(file);
        if let Some(partition) = inputs.find_map(|input| plan.file_chunks(input).partition(0)) {
            self.select(Position::of_partition(plan, partition));
        }
    }

    fn follow_step(&mut self, scene: &Scene, plan: &Plan) {
        let position = Position::new(plan, self.steps_taken);
        self.select(position);
        if self.step_has_file(plan) {
            return;
        }
        if let Some(file) = position.file() {
            self.file = Some(file);
            if let Some(row) = scene.rows.index_of(file) {
                self.file_rows.at = row;
            }
        }
    }

    fn select(&mut self, position: Position) {
        self.steps_taken = position.at();
        self.log_rows.at = position.at().saturating_sub(1);
        self.partition = position.partition();
        // With none selected, the next to be made stays in view.
        self.partition_rows.at = position.partition().unwrap_or(position.made());
    }
}
