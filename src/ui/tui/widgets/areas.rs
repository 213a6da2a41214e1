//! Parts of an area.

use ratatui::layout::{Constraint, Layout, Margin, Rect};

/// `height` rows at the top of an area, and the rest.
pub fn split_top(area: Rect, height: usize) -> [Rect; 2] {
    let height = height.min(area.height.into()) as u16;
    Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]).areas(area)
}

/// The rest of an area, which keeps at least `least` rows, and `height` rows at its bottom.
pub fn split_bottom(area: Rect, height: usize, least: u16) -> [Rect; 2] {
    let height = height.min(area.height.saturating_sub(least).into()) as u16;
    Layout::vertical([Constraint::Fill(1), Constraint::Length(height)]).areas(area)
}

/// The area without one column on either side, for text inside a border.
pub fn padded(area: Rect) -> Rect {
    area.inner(Margin::new(1, 0))
}
