//! The chosen reader's findings, the worst first.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;

use crate::tui::layout::Pane;
use crate::tui::state::{Scene, State};
use crate::tui::widgets::{hanging, scrolled};

pub fn draw(frame: &mut Frame, area: Rect, state: &mut State, scene: &Scene) {
    let mut lines = vec![];
    for finding in &scene.outcome().findings {
        lines.extend((!lines.is_empty()).then(Line::default));
        let text = format!("{:<8} {}", finding.severity.name(), finding.message);
        lines.extend(hanging(
            &text,
            area.width,
            "         ",
            state.theme.severity(finding.severity),
        ));
    }
    if lines.is_empty() {
        lines.push(Line::styled("Nothing to report.", state.theme.good()));
    }
    scrolled(
        frame,
        area,
        lines,
        &mut state.view.scrolls[Pane::Findings as usize],
        state.theme,
    );
}
