//! Moving in the pane that has the focus, or in the overlay that covers it.

use crate::tui::cursor::Motion;
use crate::tui::layout::Pane;
use crate::tui::state::{Explorer, Overlay, all_keys};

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
