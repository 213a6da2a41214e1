//! One frame: the header, the panes and the footer.

use ratatui::Frame;
use ratatui::style::Style;

use super::layout::{self, SMALLEST};
use super::state::State;
use super::widgets::{put, split_bottom, split_top, wrapped};
use super::{footer, header, panes};
use crate::text::counted;

pub fn draw(frame: &mut Frame, state: &mut State) {
    let area = frame.area();
    state.view.size = area.as_size();
    state.view.targets.clear();
    if area.width < SMALLEST.width || area.height < SMALLEST.height {
        let headlines = state
            .scene
            .iter()
            .flat_map(|scene| &scene.analysis.outcomes)
            .map(|outcome| outcome.headline());
        let notice = format!(
            "The window is too small: it needs {}×{}. q quits.",
            SMALLEST.width, SMALLEST.height
        );
        return put(
            frame,
            area,
            [notice]
                .into_iter()
                .chain(headlines)
                .flat_map(|text| wrapped(&text, area.width, Style::new()))
                .collect(),
        );
    }

    let (top, bottom) = (
        header::lines(state, area.width),
        footer::lines(state, area.width),
    );
    let [top_area, rest] = split_top(area, top.len());
    let [body, bottom_area] = split_bottom(rest, bottom.len(), 3);
    put(frame, top_area, top);
    put(frame, bottom_area, bottom);
    match (state.scene.clone(), state.view.overlay) {
        (scene, Some(overlay)) => panes::draw_overlay(frame, body, state, scene.as_ref(), overlay),
        (Some(scene), None) => layout::arrange(body, state.view.visible())
            .into_iter()
            .for_each(|(pane, area)| panes::draw(frame, area, state, &scene, pane)),
        (None, None) => {
            let text = format!(
                " Scanning… {} so far. q quits.",
                counted(state.feed.progress.get(), "name")
            );
            put(
                frame,
                split_top(body, 1)[1],
                wrapped(&text, body.width, Style::new()),
            );
        }
    }
}
