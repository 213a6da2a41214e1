//! A place in a list, and the part of the list that is in view.

use std::ops::Range;

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    Lines(isize),
    Pages(isize),
    First,
    Last,
    /// To the row of this index, as by a click.
    To(usize),
}

impl Motion {
    /// Where it leads from `at`, among `length` places of which `page` make a page.
    pub fn destination(self, at: usize, length: usize, page: usize) -> usize {
        let last = length.saturating_sub(1);
        let wanted = match self {
            Self::Lines(lines) => at.saturating_add_signed(lines),
            Self::Pages(pages) => at.saturating_add_signed(pages * page as isize),
            Self::First => 0,
            Self::Last => last,
            Self::To(index) => index,
        };
        wanted.min(last)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub at: usize,
    /// The first row in view.
    top: usize,
    /// Where the rows were last drawn.
    area: Rect,
    /// How many places the cursor had then.
    length: usize,
}

impl Cursor {
    /// Scrolls just enough to keep the cursor in `area`, and returns the rows to build.
    pub fn window(&mut self, length: usize, area: Rect) -> Range<usize> {
        let height = usize::from(area.height);
        self.area = area;
        self.length = length;
        self.at = self.at.min(length.saturating_sub(1));
        let highest_top = (self.at + 1).saturating_sub(height.max(1));
        self.top = self.top.min(length.saturating_sub(height));
        self.top = self.top.clamp(highest_top, self.at);
        self.top..length.min(self.top + height)
    }

    /// For text with no selected row, where the cursor is the top line.
    pub fn scroll(&mut self, lines: usize, area: Rect) -> Range<usize> {
        let height = usize::from(area.height);
        self.area = area;
        self.length = lines.saturating_sub(height) + 1;
        self.at = self.at.min(self.length - 1);
        self.at..lines.min(self.at + height)
    }

    /// How many rows lay below those that were last drawn.
    pub fn rows_below(&self) -> usize {
        self.length.saturating_sub(self.top + self.page())
    }

    /// The rows in a page.
    pub fn page(&self) -> usize {
        usize::from(self.area.height).max(1)
    }

    pub fn go(&mut self, motion: Motion, length: usize) {
        self.at = motion.destination(self.at, length, self.page());
    }

    /// Like [`Self::go`], where only drawing tells the length.
    pub fn go_as_drawn(&mut self, motion: Motion) {
        self.go(motion, self.length);
    }

    /// Follows a row to its new index, and keeps it on the same line of the screen.
    pub fn follow_row(&mut self, index: usize) {
        self.top = (self.top + index).saturating_sub(self.at);
        self.at = index;
    }

    /// Scrolls so that as much as possible of what follows the cursor is in view.
    pub fn show_what_follows(&mut self) {
        self.top = self.at;
    }

    /// What the wheel or a click asks of a list that has the whole screen.
    pub fn motion_for(&self, mouse: MouseEvent) -> Option<Motion> {
        match mouse.kind {
            MouseEventKind::ScrollUp => Some(Motion::Lines(-1)),
            MouseEventKind::ScrollDown => Some(Motion::Lines(1)),
            MouseEventKind::Down(MouseButton::Left) => {
                let row = self.row_at(Position::new(mouse.column, mouse.row))?;
                Some(Motion::To(row))
            }
            _ => None,
        }
    }

    /// The row that was drawn at a position of the screen.
    pub fn row_at(&self, position: Position) -> Option<usize> {
        if !self.area.contains(position) {
            return None;
        }
        let index = self.top + usize::from(position.y - self.area.y);
        (index < self.length).then_some(index)
    }
}
