//! The lines above the panes: the input, the headline, the settings and the tabs.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::layout::Pane;
use super::state::{State, Target, row_keys};
use super::widgets::wrapped;
use crate::explain::{Provenance, cannot_change};
use crate::findings::Severity;

use crate::settings::{Key, Reader};
use crate::source::Liveness;
use crate::text::{fit, fit_path, printable};

/// A span that a click may land on.
type Part = (Span<'static>, Option<Target>);

pub fn lines(state: &mut State, width: u16) -> Vec<Line<'static>> {
    let provenance = state.scene.as_ref().map(|scene| {
        (
            Provenance::of(scene.tree(), &scene.request.settings),
            scene.tree(),
        )
    });
    let overview = provenance
        .as_ref()
        .map(|(provenance, tree)| provenance.overview(tree))
        .unwrap_or_default();
    let columns = usize::from(width);
    let known = provenance
        .map(|(provenance, _)| provenance.lines(columns - 1))
        .unwrap_or_default();

    let mut lines = vec![input(state, &overview, columns)];
    let add = |state: &mut State, lines: &mut Vec<Line>, parts: Vec<Part>| {
        let mut column = 0;
        for (span, target) in &parts {
            state.view.targets.extend(target.map(|target| {
                (
                    Rect::new(column, lines.len() as u16, span.width() as u16, 1),
                    target,
                )
            }));
            column += span.width() as u16;
        }
        lines.push(parts.into_iter().map(|(span, _)| span).collect());
    };
    for parts in [headline(state, columns), settings(state, columns)] {
        add(state, &mut lines, parts);
    }
    for line in known
        .iter()
        .flat_map(|known| wrapped(known, width - 1, state.theme.faint()))
        .take(3)
    {
        lines.push(Line::styled(format!(" {line}"), line.style));
    }
    let tabs = tabs(state, columns);
    add(state, &mut lines, tabs);
    lines
}

fn width_of(parts: &[Part]) -> usize {
    parts.iter().map(|(span, _)| span.width()).sum()
}

fn gap(width: usize) -> Part {
    (Span::raw(" ".repeat(width)), None)
}

fn input(state: &State, overview: &str, width: usize) -> Line<'static> {
    let (feed, theme) = (&state.feed, state.theme);
    let (status, style) = match feed.liveness {
        _ if feed.is_frozen => (
            if feed.held.is_some() {
                "‖ frozen, changed"
            } else {
                "‖ frozen"
            },
            theme.severity(Severity::Warning),
        ),
        None => ("scanning", theme.faint()),
        _ if feed.error.is_some() => ("✗ stale", theme.severity(Severity::Error)),
        Some(Liveness::Live) => ("● live", theme.good()),
        Some(Liveness::Polling { .. }) => ("◌ polling", theme.severity(Severity::Warning)),
        Some(Liveness::Fixed) => ("○ fixed", theme.faint()),
    };
    // The name gives way first, then the path, so that "simulated" is never cut.
    let room = width.saturating_sub(overview.width() + status.width() + 6);
    let name = if room >= 11 + printable(&state.title).width().min(16) {
        " splitscope"
    } else {
        ""
    };
    let title = fit_path(
        &state.title,
        printable(&state.title).width().min(room - name.len()),
    );
    let middle = fit(
        &format!("  {overview}"),
        width.saturating_sub(name.len() + title.width() + status.width() + 2),
    );
    Line::from(vec![
        Span::styled(name, theme.accent()),
        Span::styled(format!(" {title}"), Style::new().bold()),
        Span::raw(middle),
        Span::styled(status, style),
    ])
}

#[derive(Clone, Copy, PartialEq)]
enum Spacing {
    Roomy,
    Tight,
    /// A third reader loses its noun.
    Terse,
}

/// The fullest form that fits. The two standing readers always keep their words.
fn headline(state: &State, width: usize) -> Vec<Part> {
    let Some(scene) = &state.scene else {
        return vec![];
    };
    let form = |shows_change: bool, spacing: Spacing| {
        let mut parts = vec![];
        for outcome in &scene.analysis.outcomes {
            let (reader, is_chosen) = (outcome.reader, outcome.reader == scene.request.reader);
            let mut text = outcome.headline();
            if spacing == Spacing::Terse && !Reader::HEADLINE.contains(&reader) {
                text.truncate(text.find(" partition").unwrap_or(text.len()));
            }
            let style = match outcome.result {
                Err(_) => state.theme.severity(Severity::Error),
                Ok(_) if is_chosen => state.theme.accent(),
                Ok(_) => Style::new().bold(),
            };
            let sign = match (is_chosen, spacing) {
                (true, _) => "▶ ",
                (false, Spacing::Roomy) => "  ",
                (false, _) => "",
            };
            parts.extend([
                gap(1),
                (
                    Span::styled(format!("{sign}{text}"), style),
                    Some(Target::Reader(reader)),
                ),
            ]);
            let former = state
                .view
                .former_counts
                .iter()
                .find(|(changed, ..)| *changed == reader)
                .filter(|_| shows_change);
            if let Some(((_, former, _), now)) = former.zip(outcome.partition_count()) {
                parts.push((
                    Span::styled(
                        format!(" ({former} → {now})"),
                        state.theme.severity(Severity::Warning),
                    ),
                    None,
                ));
            }
            parts.push(gap(usize::from(spacing != Spacing::Terse)));
        }
        parts.pop();
        parts.extend(
            state
                .is_stale()
                .then(|| (Span::styled("  planning…", state.theme.faint()), None)),
        );
        parts
    };
    [
        (true, Spacing::Roomy),
        (true, Spacing::Tight),
        (false, Spacing::Tight),
        (true, Spacing::Terse),
    ]
    .into_iter()
    .map(|(shows_change, spacing)| form(shows_change, spacing))
    .find(|parts| width_of(parts) <= width)
    .unwrap_or_else(|| form(false, Spacing::Terse))
}

/// As many as fit around the selected one. Those that cannot change the result stand in parentheses.
fn settings(state: &State, width: usize) -> Vec<Part> {
    let request = &state.request;
    let listing = &*state.feed.listing();
    let is_powerless = |key| {
        let scene = state.scene.as_ref();
        scene
            .and_then(|scene| {
                Some(cannot_change(
                    scene.tree(),
                    &scene.request.settings,
                    scene.plan()?,
                    key,
                ))
            })
            .unwrap_or(!request.reader.uses(key))
    };
    let part = |key: Key| {
        let value = match (
            request.settings.bad_value(key),
            request.settings.on(listing).value(key),
        ) {
            (Some(_), _) => "invalid".to_owned(),
            (None, Some(value)) => key.show(value),
            (None, None) => if key == Key::Nodes { "off" } else { "unset" }.to_owned(),
        };
        let (text, style) = match key == state.view.setting {
            true => (
                format!("{} [{value}]", key.label()),
                state.theme.accent().reversed(),
            ),
            false => (
                format!("{} {value}", key.label()),
                if is_powerless(key) {
                    state.theme.faint()
                } else {
                    Style::new()
                },
            ),
        };
        [
            (
                Span::styled(
                    if is_powerless(key) {
                        format!("({text})")
                    } else {
                        text
                    },
                    style,
                ),
                Some(Target::Setting(key)),
            ),
            gap(2),
        ]
    };
    let keys = row_keys(request.reader, &request.settings);
    let (all, selected): (Vec<_>, _) = (
        keys.iter().map(|&key| part(key)).collect(),
        keys.iter()
            .position(|&key| key == state.view.setting)
            .unwrap_or(0),
    );
    let fits = |range: std::ops::Range<usize>| width_of(all[range].as_flattened()) + 4 <= width;
    let first = (0..selected)
        .find(|&first| fits(first..selected + 1))
        .unwrap_or(selected);
    let end = (selected + 1..=all.len())
        .take_while(|&end| fits(first..end))
        .last()
        .unwrap_or(selected + 1);
    let more = |sign: &'static str| (Span::styled(sign, state.theme.faint()), None);
    let mut parts = vec![more(if first > 0 { " ‹ " } else { " " })];
    parts.extend_from_slice(all[first..end].as_flattened());
    parts.extend((end < all.len()).then(|| more("›")));
    parts
}

fn tabs(state: &State, width: usize) -> Vec<Part> {
    let form = |spacing: usize, name: fn(Pane) -> &'static str| {
        let tab = |pane: Pane| {
            let style = if pane == state.view.focus {
                state.theme.accent().reversed()
            } else {
                state.theme.faint()
            };
            let label = format!(
                "{} {}",
                pane.number(),
                if pane == state.view.focus && width < 80 {
                    pane.name()
                } else {
                    name(pane)
                }
            );
            [
                gap(if pane == Pane::Files { 1 } else { spacing }),
                (Span::styled(label, style), Some(Target::Pane(pane))),
            ]
        };
        Pane::ALL.into_iter().flat_map(tab).collect::<Vec<_>>()
    };
    let first_word = |pane: Pane| pane.name().split(' ').next().unwrap_or_default();
    let forms = [
        form(3, Pane::name),
        form(2, Pane::name),
        form(1, first_word),
    ];
    forms
        .into_iter()
        .find(|parts| width_of(parts) <= width)
        .unwrap_or_else(|| form(1, |pane| &pane.name()[..3]))
}
