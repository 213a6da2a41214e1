//! The lines below the panes: what most needs saying, and the keys.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::keys::BINDINGS;
use super::layout::Pane;
use super::state::{Overlay, Question, Scene, State, row_keys};
use super::widgets::wrapped;
use crate::findings::Severity;
use crate::plan::NoPlan;
use crate::settings::{Key, Reader, Unit};
use crate::source::Liveness;
use crate::text::{fit, printable};

const MOST_NOTICE_LINES: usize = 6;

pub fn lines(state: &State, width: u16) -> Vec<Line<'static>> {
    let mut notices: Vec<Line> = vec![];
    for (text, style, is_brief) in notices_of(state) {
        let text = if is_brief {
            fit(&text, usize::from(width - 2))
        } else {
            text
        };
        notices.extend(
            wrapped(&text, width - 2, style)
                .into_iter()
                .map(|line| Line::styled(format!(" {line}"), style)),
        );
    }
    notices.truncate(MOST_NOTICE_LINES);
    // One line is always kept, so that a passing message does not make the panes jump.
    notices.resize(notices.len().max(1), Line::default());
    notices.push(keys(state, usize::from(width)));
    notices
}

/// Each with its style, and whether one line of it is enough.
fn notices_of(state: &State) -> Vec<(String, Style, bool)> {
    let (theme, view) = (state.theme, &state.view);
    let (error, warning) = (
        theme.severity(Severity::Error),
        theme.severity(Severity::Warning),
    );
    if let Some(prompt) = &view.prompt {
        let help = match prompt.question {
            Question::Filter => {
                "Text, or a glob such as *.gz. Enter keeps it, Esc clears it.".to_owned()
            }
            Question::Goal => {
                "A count such as 16, or a size such as 128MiB. Esc cancels.".to_owned()
            }
            Question::Value(key) => {
                let form = match key.spec().unit {
                    Unit::Count => "a number",
                    Unit::Size => "64m or bytes",
                    Unit::Switch => "on or off",
                    Unit::Text => "text",
                };
                format!("{}: {form}; empty resets.", key.full_name())
            }
        };
        return vec![
            prompt
                .error
                .clone()
                .map_or((help, theme.faint(), false), |text| (text, error, false)),
        ];
    }
    let mut notices = vec![];
    notices.extend(
        view.message
            .iter()
            .map(|(message, _)| (message.clone(), theme.accent(), false)),
    );
    notices.extend(
        state
            .feed
            .error
            .iter()
            .map(|why| (format!("Showing the last good state: {why}"), error, false)),
    );
    let Some(scene) = state.scene.as_ref().filter(|_| view.overlay.is_none()) else {
        return notices;
    };

    let mut breaches = state
        .thresholds
        .breaches(&scene.analysis, &scene.request.readers());
    // One line for each limit, about the chosen reader if it is that one's too.
    breaches.sort_by_key(|breach| (breach.flag, breach.reader != Some(scene.request.reader)));
    breaches.dedup_by_key(|breach| breach.flag);
    notices.extend(
        breaches
            .iter()
            .map(|breach| (format!("LIMIT {}", breach.message), error, true)),
    );
    // Whoever has chosen a reader beyond the headline's two does not want those cured.
    let own_failure = scene
        .outcome()
        .result
        .as_ref()
        .err()
        .map(|failure| (scene.request.reader, failure));
    let failure = own_failure.or(scene
        .analysis
        .failures()
        .next()
        .filter(|_| Reader::HEADLINE.contains(&scene.request.reader)));
    notices.extend(failure.map(|(reader, failure)| (cure(scene, reader, failure), error, false)));
    if let Some(Liveness::Polling { why }) = state.feed.liveness {
        notices.push((format!("Polling for changes: {why}."), theme.faint(), true));
    }
    let alarms: Vec<_> = scene
        .outcome()
        .findings
        .iter()
        .filter(|finding| finding.severity != Severity::Info && !finding.is_failure())
        .collect();
    if let Some(worst) = alarms
        .first()
        .filter(|_| notices.is_empty() && !view.visible().contains(&Pane::Findings))
    {
        let style = if worst.severity == Severity::Error {
            error
        } else {
            warning
        };
        notices.push((
            format!(
                "! {} (f): {}",
                crate::text::counted(alarms.len() as u64, "finding"),
                worst.message
            ),
            style,
            true,
        ));
    }
    notices
}

fn cure(scene: &Scene, reader: Reader, failure: &NoPlan) -> String {
    let key = match failure.failure().and_then(|failure| failure.key) {
        Some(Key::Recursive | Key::RecursiveLookup) => " Here: press d.".to_owned(),
        Some(key) if row_keys(scene.request.reader, &scene.request.settings).contains(&key) => {
            format!(" Here: ←/→ to {}, then +, - or x.", key.label())
        }
        _ => String::new(),
    };
    format!("{}{key}", failure.sentence(reader))
}

fn keys(state: &State, width: usize) -> Line<'static> {
    let view = &state.view;
    if let Some(prompt) = &view.prompt {
        let label = match prompt.question {
            Question::Value(key) => key.label(),
            Question::Filter => "filter",
            Question::Goal => "target",
        };
        return Line::from(vec![
            Span::styled(format!(" {label}: "), state.theme.accent()),
            Span::raw(format!("{}█", printable(&prompt.text))),
        ]);
    }
    let hints = |is_own: bool| {
        let hints = BINDINGS.iter().filter_map(|binding| binding.hint);
        hints
            .filter(move |(_, panes)| {
                if is_own {
                    panes.contains(&view.focus)
                } else {
                    panes.is_empty()
                }
            })
            .map(|(text, _)| text)
    };
    let wanted: Vec<&str> = match view.overlay {
        Some(Overlay::Help) => vec!["↑/↓ scroll", "Esc close"],
        Some(Overlay::Snippet(_)) => vec!["y next language", "↑/↓ scroll", "Esc close"],
        None => hints(false)
            .take(2)
            .chain(hints(true))
            .chain(hints(false).skip(2))
            .collect(),
    };
    let always = ["? help", "q quit"];
    let mut room = width.saturating_sub(always.iter().map(|hint| hint.len() + 2).sum());
    let fitting = wanted.into_iter().filter(|hint| {
        room.checked_sub(hint.width() + 2)
            .map(|left| room = left)
            .is_some()
    });
    let spans = fitting.chain(always).flat_map(|hint| {
        let (key, meaning) = hint.split_once(' ').unwrap_or((hint, ""));
        [
            Span::styled(format!(" {key}"), Style::new().bold()),
            Span::styled(format!(" {meaning} "), state.theme.faint()),
        ]
    });
    spans.collect()
}
