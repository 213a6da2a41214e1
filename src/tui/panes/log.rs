//! The formula, and the log of each decision.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::mark;
use crate::explain;
use crate::plan::Plan;
use crate::text::fit;
use crate::tui::layout::Pane;
use crate::tui::state::{Scene, State, Target};
use crate::tui::widgets::{hanging, marked, put, split_bottom, split_top};

/// The log keeps at least this many rows.
const LEAST_ROWS: u16 = 3;

pub fn draw(frame: &mut Frame, area: Rect, state: &mut State, scene: &Scene, plan: &Plan) {
    let (theme, width) = (state.theme, usize::from(area.width) - 1);
    let formula: Vec<Line> = explain::formula(plan)
        .iter()
        .flat_map(|line| hanging(line, area.width - 2, "  ", Style::new()))
        .collect();
    let [top, rest] = split_top(
        area,
        formula
            .len()
            .min(area.height.saturating_sub(LEAST_ROWS).into()),
    );
    put(frame, top.inner(Margin::new(1, 0)), formula);

    let words = |index: usize| {
        explain::step(
            scene.tree(),
            &scene.request.settings,
            plan,
            plan.steps()[index],
        )
    };
    // A selected line that does not fit is given in full below the log.
    let selected = words(state.cursors.steps.at.min(plan.steps().len() - 1));
    let is_cut = selected.width() > width && state.view.focus == Pane::Allocation;
    let detail = if is_cut {
        hanging(&selected, area.width - 2, "  ", theme.faint())
    } else {
        vec![]
    };
    let [list, bottom] = split_bottom(rest, detail.len(), LEAST_ROWS);
    put(frame, bottom.inner(Margin::new(1, 0)), detail);

    state
        .view
        .targets
        .push((list, Target::Rows(Pane::Allocation)));
    let window = state
        .cursors
        .steps
        .window(plan.steps().len(), list.height.into());
    let row = |index: usize| {
        let step = plan.steps()[index];
        let is_linked = || {
            state
                .cursors
                .file
                .is_some_and(|file| plan.step_touches(step, file))
        };
        let style = step
            .partition()
            .map_or(theme.faint(), |partition| theme.partition(partition));
        marked(
            mark(
                state,
                Pane::Allocation,
                index == state.cursors.steps.at,
                is_linked,
            ),
            [Span::styled(fit(&words(index), width), style)],
        )
    };
    put(frame, list, window.map(row).collect());
}
