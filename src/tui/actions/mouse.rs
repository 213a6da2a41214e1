//! The wheel moves in the pane under it, and a click selects.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::moving::go;
use crate::tui::cursor::{Cursor, Motion};
use crate::tui::layout::Pane;
use crate::tui::state::{Clickable, Explorer, Overlay};

pub fn handle(explorer: &mut Explorer, event: MouseEvent) {
    let position = Position::new(event.column, event.row);
    match event.kind {
        MouseEventKind::ScrollUp => turn_wheel(explorer, position, Motion::Lines(-1)),
        MouseEventKind::ScrollDown => turn_wheel(explorer, position, Motion::Lines(1)),
        MouseEventKind::Down(MouseButton::Left) => click(explorer, position),
        _ => {}
    }
}

fn turn_wheel(explorer: &mut Explorer, position: Position, motion: Motion) {
    if explorer.view.overlay.is_some() {
        go(explorer, motion);
    } else if let Some(Clickable::Pane(pane)) = explorer.view.clickable_at(position) {
        explorer.view.focus_on(pane);
        go(explorer, motion);
    }
}

fn click(explorer: &mut Explorer, position: Position) {
    match explorer.view.clickable_at(position) {
        Some(Clickable::Pane(pane)) => explorer.view.focus_on(pane),
        Some(Clickable::Setting(key)) => explorer.view.setting = key,
        Some(Clickable::AllSettings) => explorer.view.toggle(Overlay::AllSettings),
        Some(Clickable::Reader(reader)) => explorer.choose_reader(reader),
        None => {}
    }
    if let Some(row) = focused_list(explorer).and_then(|list| list.row_at(position)) {
        go(explorer, Motion::To(row));
    }
}

fn focused_list(explorer: &Explorer) -> Option<&Cursor> {
    let view = &explorer.view;
    match (view.overlay, view.focus) {
        (Some(Overlay::AllSettings), _) => Some(&view.scrolls.overlay),
        (None, Pane::Files) => Some(&explorer.cursors.file_rows),
        (None, Pane::Allocation) if view.shows_log => Some(&explorer.cursors.log_rows),
        (None, Pane::Partitions) => Some(&explorer.cursors.partition_rows),
        (None, Pane::SmallFiles) => Some(&view.scrolls.folders),
        (None, Pane::Readers) => Some(&view.scrolls.readers),
        _ => None,
    }
}
