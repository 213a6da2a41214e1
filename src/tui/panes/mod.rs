//! One file for each pane. A pane builds only the rows in view, so a frame costs the same for any number of files.

mod allocation;
mod chunks;
mod files;
mod findings;
mod help;
mod log;
mod partitions;
mod readers;
mod small_files;
mod snippet;
mod timeline;
mod tune;

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, BorderType};

use super::layout::Pane;
use super::state::{Overlay, Scene, State, Target};
use super::widgets::{Mark, put, wrapped};
use crate::findings::Severity;
use crate::summary::PlanSummary;
use crate::text::fit_path;

pub fn draw(frame: &mut Frame, area: Rect, state: &mut State, scene: &Scene, pane: Pane) {
    let (inside, reader) = (area.inner(Margin::new(1, 1)), scene.request.reader.name());
    let padded = inside.inner(Margin::new(1, 0));
    state.view.targets.push((area, Target::Pane(pane)));
    let subject = match pane {
        Pane::Files => files::subject(scene),
        Pane::Chunks => state
            .cursors
            .file
            .map(|file| scene.tree().short_path(file))
            .unwrap_or_default(),
        Pane::Readers => format!(
            "waves on {}",
            crate::text::counted(scene.request.settings.cores() as u64, "core")
        ),
        Pane::Tune => format!("{reader} by {}", state.view.setting.label()),
        _ => reader.to_owned(),
    };
    let title = format!(
        "{} {}{}{subject}",
        pane.number(),
        pane.name(),
        if subject.is_empty() { "" } else { ": " }
    );
    border(frame, area, state, &title, pane == state.view.focus);
    match (pane, &scene.outcome().result) {
        (Pane::Files, _) => files::draw(frame, inside, state, scene),
        (Pane::Chunks, _) => chunks::draw(frame, padded, state, scene),
        (Pane::SmallFiles, _) => small_files::draw(frame, padded, state, scene),
        (Pane::Findings, _) => findings::draw(frame, padded, state, scene),
        (Pane::Readers, _) => readers::draw(frame, inside, state),
        (Pane::Tune, _) => tune::draw(frame, padded, state, scene),
        (Pane::Allocation | Pane::Partitions, Err(failure)) => {
            let mut lines = wrapped(
                &format!("{reader} {}: {}", failure.verb(), failure.message()),
                padded.width,
                state.theme.severity(Severity::Error),
            );
            lines.extend(wrapped(failure.remedy(), padded.width, Style::new()));
            put(frame, padded, lines);
        }
        (Pane::Allocation | Pane::Partitions, Ok(PlanSummary { plan, why, .. }))
            if plan.steps().is_empty() =>
        {
            put(frame, padded, wrapped(why, padded.width, Style::new()))
        }
        (Pane::Allocation, Ok(planned)) => {
            log::draw(frame, inside, state, scene, &planned.plan)
        }
        (Pane::Partitions, Ok(planned)) => partitions::draw(frame, inside, state, scene, planned),
    }
}

pub fn draw_overlay(
    frame: &mut Frame,
    area: Rect,
    state: &mut State,
    scene: Option<&Scene>,
    overlay: Overlay,
) {
    let inside = area.inner(Margin::new(2, 1));
    let (title, lines) = match overlay {
        Overlay::Help => ("Help".to_owned(), help::lines(state.theme, inside.width)),
        Overlay::Snippet(language) => (
            format!("Code: {}", language.name()),
            snippet::lines(state, scene, language, inside.width),
        ),
    };
    border(frame, area, state, &title, true);
    super::widgets::scrolled(
        frame,
        inside,
        lines,
        &mut state.view.overlay_scroll,
        state.theme,
    );
}

fn border(frame: &mut Frame, area: Rect, state: &State, title: &str, has_focus: bool) {
    let (kind, style) = if has_focus {
        (BorderType::Thick, state.theme.accent())
    } else {
        (BorderType::Plain, state.theme.faint())
    };
    let title = format!(
        " {} ",
        fit_path(title, usize::from(area.width).saturating_sub(4)).trim_end()
    );
    frame.render_widget(
        Block::bordered()
            .border_type(kind)
            .border_style(style)
            .title(title),
        area,
    );
}

fn mark(state: &State, pane: Pane, is_selected: bool, is_linked: impl FnOnce() -> bool) -> Mark {
    match () {
        () if is_selected => Mark::Selected {
            has_focus: state.view.focus == pane,
        },
        () if is_linked() => Mark::Linked,
        () => Mark::None,
    }
}
