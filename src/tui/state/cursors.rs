//! The one selection that links the panes: a file, a step of the log, and a partition.

use std::ops::Range;

use super::Scene;
use crate::listing::EntryId;
use crate::plan::FileFate;
use crate::tui::keys::Motion;
use crate::tui::layout::Pane;

/// A place in a list, and the part of the list that is in view.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub at: usize,
    top: usize,
    height: usize,
    length: usize,
}

impl Cursor {
    /// Scrolls just enough to keep the cursor in view, and returns the rows to build.
    pub fn window(&mut self, length: usize, height: usize) -> Range<usize> {
        (self.length, self.height, self.at) =
            (length, height, self.at.min(length.saturating_sub(1)));
        self.top = self
            .top
            .min(length.saturating_sub(height))
            .clamp((self.at + 1).saturating_sub(height.max(1)), self.at);
        self.top..length.min(self.top + height)
    }

    /// For text with no selected row, where the cursor is the top line.
    pub fn scroll(&mut self, length: usize, height: usize) -> Range<usize> {
        (self.length, self.height) = (length.saturating_sub(height) + 1, height);
        self.at = self.at.min(self.length - 1);
        self.at..length.min(self.at + height)
    }

    /// `length` is given where it may have changed since the list was drawn.
    pub fn go(&mut self, motion: Motion, length: Option<usize>) {
        let last = length.unwrap_or(self.length).saturating_sub(1);
        self.at = last.min(match motion {
            Motion::Lines(lines) => self.at.saturating_add_signed(lines),
            Motion::Pages(pages) => self
                .at
                .saturating_add_signed(pages * self.height.max(1) as isize),
            Motion::First => 0,
            Motion::Last => last,
        });
    }

    /// The motion to a row of the window.
    pub fn motion_to(&self, row: usize) -> Motion {
        Motion::Lines((self.top + row) as isize - self.at as isize)
    }
}

#[derive(Default)]
pub struct Cursors {
    /// It may be one that the filter hides, if another pane chose it.
    pub file: Option<EntryId>,
    pub rows: Cursor,
    pub steps: Cursor,
    pub partitions: Cursor,
}

impl Cursors {
    pub fn go(&mut self, scene: &Scene, pane: Pane, motion: Motion) {
        match (pane, scene.plan()) {
            (Pane::Allocation, Some(plan)) if !plan.steps().is_empty() => {
                self.steps.go(motion, Some(plan.steps().len()));
                self.follow_step(scene);
            }
            (Pane::Partitions, Some(plan)) if plan.partition_count() > 0 => {
                self.partitions.go(motion, Some(plan.partition_count()));
                self.steps.at = plan.step_of(self.partitions.at);
                self.follow_step(scene);
            }
            (Pane::Files | Pane::Chunks, _) => {
                self.rows.go(motion, Some(scene.rows.len()));
                self.file = scene.rows.get(self.rows.at).copied();
                self.follow_file(scene);
            }
            _ => {}
        }
    }

    /// Keeps the cursor on the same file in a new scene, or on the same row if that file is gone.
    pub fn carry_over(&mut self, old: Option<&Scene>, new: &Scene, focus: Pane) {
        if old.is_none_or(|old| !std::sync::Arc::ptr_eq(&old.rows, &new.rows)) {
            let path = old
                .zip(self.file)
                .map(|(old, file)| old.tree().listing.absolute_path(file));
            let row = path
                .and_then(|path| new.tree().listing.find(&path))
                .and_then(|file| new.rows.iter().position(|&id| id == file));
            // At the start, a file that is read has more to show than a marker.
            let has_data = |&id: &EntryId| {
                new.plan().map_or(new.tree().is_data_file(id), |plan| {
                    plan.inputs.fate(id) == FileFate::Read
                }) && new.tree().listing.size(id) > 0
            };
            let first_read = || {
                new.rows
                    .iter()
                    .take(10)
                    .position(has_data)
                    .filter(|_| old.is_none())
            };
            let at = row
                .or_else(first_read)
                .unwrap_or(self.rows.at.min(new.rows.len().saturating_sub(1)));
            // The row keeps its place on screen too.
            self.rows.top = if row.is_some() {
                (self.rows.top + at).saturating_sub(self.rows.at)
            } else {
                self.rows.top
            };
            self.rows.at = at;
            self.file = new.rows.get(at).copied();
        }
        let is_same_reader = old.is_some_and(|old| old.request.reader == new.request.reader);
        match focus {
            Pane::Allocation | Pane::Partitions if is_same_reader => self.keep_place(new, focus),
            _ => self.follow_file(new),
        }
    }

    /// A partition or a step has only its number, so it is kept for as long as it still holds the selected file.
    fn keep_place(&mut self, scene: &Scene, focus: Pane) {
        let Some(plan) = scene.plan().filter(|plan| plan.partition_count() > 0) else {
            return;
        };
        self.partitions.at = self.partitions.at.min(plan.partition_count() - 1);
        self.steps.at = if focus == Pane::Partitions {
            plan.step_of(self.partitions.at)
        } else {
            self.steps.at.min(plan.steps().len() - 1)
        };
        if self
            .file
            .is_some_and(|file| !plan.step_touches(plan.steps()[self.steps.at], file))
        {
            self.follow_file(scene);
        }
    }

    fn follow_file(&mut self, scene: &Scene) {
        let Some((plan, file)) = scene.plan().zip(self.file) else {
            return;
        };
        if let Some(partition) = plan
            .inputs
            .inputs_of(file)
            .find_map(|input| plan.file_chunks(input).partition(0))
        {
            (self.partitions.at, self.steps.at) = (partition, plan.step_of(partition));
        }
    }

    fn follow_step(&mut self, scene: &Scene) {
        let Some(plan) = scene.plan() else { return };
        let step = plan.steps()[self.steps.at];
        self.partitions.at = step.partition().unwrap_or(self.partitions.at);
        if let Some(chunk) = plan
            .step_chunks(step)
            .next()
            .filter(|_| self.file.is_none_or(|file| !plan.step_touches(step, file)))
        {
            self.file = Some(plan.file(chunk));
            self.rows.at = scene
                .rows
                .iter()
                .position(|&id| Some(id) == self.file)
                .unwrap_or(self.rows.at);
        }
    }
}
