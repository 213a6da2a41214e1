//! Divides the window, and has each part drawn.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{footer, header, linked_panes, other_panes, overlays};
use crate::support::text::counted;
use crate::ui::tui::layout::{self, Pane, PaneArea, SMALLEST};
use crate::ui::tui::state::{ClickArea, Clickable, Explorer, Scene};
use crate::ui::tui::widgets::{padded, put, put_wrapped, split_bottom, split_top, wrapped};

/// A border and one line.
const LEAST_BODY_ROWS: u16 = 3;

pub fn draw(frame: &mut Frame, explorer: &mut Explorer) {
    let area = frame.area();
    explorer.view.size = area.as_size();
    explorer.view.click_areas.clear();
    if area.width < SMALLEST.width || area.height < SMALLEST.height {
        draw_too_small(frame, explorer.scene.as_ref());
        return;
    }
    let header = header::build(explorer, area.as_size());
    let footer = footer::lines(explorer, area.width);
    let [top, rest] = split_top(area, header.lines.len());
    let [body, bottom] = split_bottom(rest, footer.len(), LEAST_BODY_ROWS);
    explorer.view.click_areas = header.click_areas;
    put(frame, top, header.lines);
    put(frame, bottom, footer);
    footer::place_caret(frame, explorer);

    if let Some(overlay) = explorer.view.overlay {
        overlays::draw(frame, body, explorer, overlay);
    } else if let Some(scene) = explorer.scene.clone() {
        let contents = linked_panes::contents(&scene);
        let areas = layout::arrange(body, explorer.view.visible_panes(), contents);
        for PaneArea { pane, area } in areas {
            let meaning = Clickable::Pane(pane);
            explorer.view.click_areas.push(ClickArea { area, meaning });
            draw_pane(frame, area, explorer, &scene, pane);
        }
    } else {
        let names = counted(explorer.feed.progress.get(), "name");
        let [_blank_row, below] = split_top(padded(body), 1);
        put_wrapped(
            frame,
            below,
            &format!("Scanning… {names} so far. q quits."),
            Style::new(),
        );
    }
}

fn draw_pane(frame: &mut Frame, area: Rect, explorer: &mut Explorer, scene: &Scene, pane: Pane) {
    let draw = match pane {
        Pane::Files => linked_panes::files,
        Pane::Chunks => linked_panes::chunks,
        Pane::Allocation => linked_panes::allocation,
        Pane::Partitions => linked_panes::partitions,
        Pane::SmallFiles => other_panes::small_files,
        Pane::Findings => other_panes::findings,
        Pane::Readers => other_panes::readers,
        Pane::Tune => other_panes::tune,
    };
    draw(frame, area, explorer, scene);
}

fn draw_too_small(frame: &mut Frame, scene: Option<&Scene>) {
    let area = frame.area();
    let notice = format!(
        "The window is too small: it needs {}×{}. q quits.",
        SMALLEST.width, SMALLEST.height
    );
    let mut lines = wrapped(&notice, area.width, Style::new());
    for result in scene.iter().flat_map(|scene| scene.shown_results()) {
        lines.extend(wrapped(
            &result.qualified_headline(),
            area.width,
            Style::new(),
        ));
    }
    put(frame, area, lines);
}
