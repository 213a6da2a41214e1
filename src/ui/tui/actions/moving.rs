//! Moving in a pane or an overlay. Keys move in the one that has the focus, and the mouse in the one under it.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use crate::ui::tui::cursor::{Cursor, Motion};
use crate::ui::tui::layout::Pane;
use crate::ui::tui::state::{Clickable, Explorer, Overlay, all_keys};

pub fn go(explorer: &mut Explorer, motion: Motion) {
    let scrolls = &mut explorer.view.scrolls;
    match (explorer.view.overlay, explorer.view.focus) {
        (Some(Overlay::AllSettings), _) => go_in_settings(explorer, motion),
        (Some(_), _) => scrolls.overlay.go_as_drawn(motion),
        (None, Pane::SmallFiles) => scrolls.folders.go_as_drawn(motion),
        (None, Pane::Findings) => scrolls.findings.go_as_drawn(motion),
        (None, Pane::Tune) => scrolls.tune.go_as_drawn(motion),
        (None, Pane::Readers) => go_in_readers(explorer, motion),
        (None, linked_pane) => go_in_linked_pane(explorer, linked_pane, motion),
    }
}

fn go_in_linked_pane(explorer: &mut Explorer, pane: Pane, motion: Motion) {
    let Some(scene) = &explorer.scene else { return };
    explorer.playback = None;
    let cursors = &mut explorer.cursors;
    match pane {
        Pane::Allocation if explorer.view.shows_log => cursors.move_in_log(scene, motion),
        Pane::Allocation => cursors.move_in_picture(scene, motion),
        Pane::Partitions => cursors.move_in_partitions(scene, motion),
        _ => cursors.move_in_files(scene, motion),
    }
}

fn go_in_settings(explorer: &mut Explorer, motion: Motion) {
    let view = &mut explorer.view;
    let keys = all_keys(explorer.choices.reader, &explorer.choices.settings);
    let at = keys
        .iter()
        .position(|&key| key == view.setting)
        .unwrap_or(0);
    view.setting = keys[motion.destination(at, keys.len(), view.scrolls.overlay.page())];
}

/// A row can stand for several readers. Moving onto it chooses the first.
fn go_in_readers(explorer: &mut Explorer, motion: Motion) {
    let Some(comparison) = explorer.comparing.latest() else {
        return;
    };
    let selected = comparison.row_of(explorer.choices.reader);
    let page = explorer.view.scrolls.readers.page();
    let index = match (selected, motion) {
        (None, Motion::Lines(_)) => 0,
        _ => motion.destination(selected.unwrap_or(0), comparison.rows.len(), page),
    };
    if selected != Some(index)
        && let Some(row) = comparison.rows.get(index)
    {
        explorer.choose_reader(row.readers[0]);
    }
}

pub fn handle_mouse(explorer: &mut Explorer, event: MouseEvent) {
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
