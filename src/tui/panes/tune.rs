//! The sweep of the selected setting, what binds, the advice, and the pinned plan.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use strum::VariantArray;

use crate::explain;
use crate::findings::Severity;
use crate::plan::Stats;
use crate::settings::Key;
use crate::summary::{PlanSummary, before_and_after};
use crate::table::table;
use crate::text::{grouped, size};
use crate::tui::layout::Pane;
use crate::tui::state::{Pinned, Scene, State};
use crate::tui::widgets::{Columns, put, scrolled, split_bottom, wrapped};
use crate::tune::Sweep;

const PIN_WIDTH: u16 = 34;
const LEAST_CHART: u16 = 5;

pub fn draw(frame: &mut Frame, area: Rect, state: &mut State, scene: &Scene) {
    let pin_width = if state.tuning.pinned.is_some() {
        PIN_WIDTH
    } else {
        0
    };
    let columns = Layout::horizontal([Constraint::Fill(1), Constraint::Length(pin_width)])
        .spacing(pin_width.min(2));
    let words = words(state, scene, columns.areas::<2>(area)[0].width);
    let pinned = state
        .tuning
        .pinned
        .as_ref()
        .map(|pinned| comparison(pinned, scene))
        .unwrap_or_default();
    let [charts, bottom] = split_bottom(area, words.len().max(pinned.len()).max(5), LEAST_CHART);
    let [left, right] = columns.areas(bottom);
    put(frame, right, pinned);
    scrolled(
        frame,
        left,
        words,
        &mut state.view.scrolls[Pane::Tune as usize],
        state.theme,
    );

    let charts = Rect {
        height: charts
            .height
            .saturating_sub(u16::from(charts.height > LEAST_CHART)),
        ..charts
    };
    match state.tuning.sweep.latest().filter(|sweep| {
        (sweep.reader, sweep.key) == (state.request.reader, state.view.setting)
            && !sweep.points.is_empty()
    }) {
        Some(sweep) => draw_sweep(frame, charts, state, sweep),
        None => put(
            frame,
            charts,
            vec![Line::styled(
                format!("Sweeping {}…", state.view.setting.label()),
                state.theme.faint(),
            )],
        ),
    }
}

fn draw_sweep(frame: &mut Frame, area: Rect, state: &State, sweep: &Sweep) {
    let [left, right] = Layout::horizontal([Constraint::Length((area.width - 3) / 2); 2])
        .spacing(3)
        .areas(area);
    let (key, points) = (sweep.key, &sweep.points);
    let current = points
        .iter()
        .position(|point| Some(point.value) == sweep.current);
    let mut chart = |title: &str, area: Rect, value: fn(Stats) -> u64, show: fn(u64) -> String| {
        // The points share the columns; if there are too many, those around the current one are shown.
        let width = usize::from(area.width);
        let first = current
            .unwrap_or(0)
            .saturating_sub(width / 2)
            .min(points.len().saturating_sub(width));
        let shown = &points[first..points.len().min(first + width)];
        let values: Vec<_> = (0..width)
            .map(|column| shown[column * shown.len() / width].stats.map(value))
            .collect();
        let first_column = |index: usize| ((index - first) * width).div_ceil(shown.len());
        let marked = current.map(|at| {
            let result = points[at]
                .stats
                .map_or("no plan".to_owned(), |stats| show(value(stats)));
            (
                first_column(at)..first_column(at + 1),
                format!("{}: {result}", key.show(points[at].value)),
            )
        });
        let ends = [shown.first(), shown.last()]
            .map(|point| point.map(|point| key.show(point.value)).unwrap_or_default());
        Columns {
            title: title.to_owned(),
            values: &values,
            show,
            ends,
            marked,
        }
        .draw(frame, area, state.theme);
    };
    chart("partitions", left, |stats| stats.count as u64, grouped);
    chart("largest", right, |stats| stats.max, size);
}

fn words(state: &State, scene: &Scene, width: u16) -> Vec<Line<'static>> {
    let (theme, tuning) = (state.theme, &state.tuning);
    let mut texts = vec![];
    match (tuning.goal, tuning.advice(&state.request)) {
        (None, _) => texts.push((
            "Press a to ask for a count or a size.".to_owned(),
            theme.faint(),
        )),
        (Some(goal), None) => texts.push((format!("Searching for {goal}…"), theme.faint())),
        (_, Some(Err(failure))) => texts.push((
            format!("No advice: {}", failure.cause_and_remedy()),
            theme.severity(Severity::Error),
        )),
        (_, Some(Ok(advice))) => {
            let apply = if advice.changes.is_empty() {
                "y shows the code."
            } else {
                "A applies it."
            };
            texts.push((format!("{} {apply}", advice.sentence()), theme.accent()));
            texts.extend(
                advice
                    .shortfall
                    .clone()
                    .map(|shortfall| (shortfall, theme.severity(Severity::Warning))),
            );
        }
    }
    if let Some(PlanSummary { plan, binds, .. }) = scene.outcome().planned() {
        texts.push((binds.clone(), Style::new()));
        texts.extend(
            explain::no_effect(&explain::powerless(
                scene.tree(),
                &scene.request.settings,
                plan,
            ))
            .map(|text| (text, theme.faint())),
        );
    }
    texts.extend(
        tuning
            .pinned
            .as_ref()
            .and_then(|pinned| changes(pinned, scene))
            .map(|text| (text, Style::new())),
    );
    texts
        .iter()
        .flat_map(|(text, style)| wrapped(text, width, *style))
        .collect()
}

fn comparison(pinned: &Pinned, scene: &Scene) -> Vec<Line<'static>> {
    let now = scene
        .outcome()
        .planned()
        .map(|planned| (planned.stats, scene.request.settings.cores()));
    table(&before_and_after([
        ("pinned", Some((pinned.stats, pinned.settings.cores()))),
        ("now", now),
    ]))
    .into_iter()
    .map(Line::raw)
    .collect()
}

fn changes(pinned: &Pinned, scene: &Scene) -> Option<String> {
    let (request, listing) = (&scene.request, &*scene.tree().listing);
    let change = |&key: &Key| {
        let values = [&pinned.settings, &request.settings].map(|settings| {
            settings
                .on(listing)
                .value(key)
                .map_or("unset".to_owned(), |value| key.show(value))
        });
        (pinned.settings.get(key) != request.settings.get(key) && request.reader.uses(key))
            .then(|| format!("{} {}", key.label(), values.join(" → ")))
    };
    let reader = (pinned.reader != request.reader)
        .then(|| format!("{} → {}", pinned.reader.name(), request.reader.name()));
    let changes: Vec<String> = reader
        .into_iter()
        .chain(Key::VARIANTS.iter().filter_map(change))
        .collect();
    (!changes.is_empty()).then(|| format!("Since the pin: {}.", changes.join(", ")))
}
