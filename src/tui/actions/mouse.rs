//! The wheel moves in the pane under it, and a click selects.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::{choose_reader, go};
use crate::tui::keys::Motion;
use crate::tui::layout::Pane;
use crate::tui::state::{State, Target};

pub fn handle(state: &mut State, event: MouseEvent) {
    let wheel = match event.kind {
        MouseEventKind::ScrollUp => Some(Motion::Lines(-1)),
        MouseEventKind::ScrollDown => Some(Motion::Lines(1)),
        MouseEventKind::Down(MouseButton::Left) => None,
        _ => return,
    };
    match (
        state.view.target_at(Position::new(event.column, event.row)),
        wheel,
    ) {
        (_, Some(motion)) if state.view.overlay.is_some() => go(state, motion),
        (Some((_, Target::Pane(pane) | Target::Rows(pane))), Some(motion)) => {
            state.view.focus_on(pane);
            go(state, motion);
        }
        (Some((area, Target::Rows(pane))), None) => {
            let cursor = match pane {
                Pane::Files => state.cursors.rows,
                Pane::Allocation => state.cursors.steps,
                Pane::Partitions => state.cursors.partitions,
                _ => state.view.scrolls[pane as usize],
            };
            state.view.focus_on(pane);
            go(state, cursor.motion_to(usize::from(event.row - area.y)));
        }
        (Some((_, Target::Pane(pane))), None) => state.view.focus_on(pane),
        (Some((_, Target::Setting(key))), None) => state.view.setting = key,
        (Some((_, Target::Reader(reader))), None) => choose_reader(state, reader),
        _ => {}
    }
}
