//! The charts above, and the words and the pinned plan below.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use strum::VariantArray;

use super::charts;
use crate::answer::analysis::ReaderResult;
use crate::answer::explanation;
use crate::answer::tune::{Advice, Balance, Figures, Goal, Sweep, side_by_side};
use crate::spark::files::{InputTree, Listing};
use crate::spark::plan::NoPlan;
use crate::spark::settings::{Key, Settings};
use crate::support::text::aligned_columns;
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::state::{Pinned, value_text};
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{LineChart, put, put_wrapped, scrolled, split_bottom, wrapped};

pub const HELP: &[&str] = &[
    "The charts show the plan for each value of the selected setting, with all others as they are: on the left the \
     number of partitions, on the right the size of the largest. Where rows are known, they show the tasks that get \
     rows, and the most rows in one. ● is the value now, and ◆ the advice.",
    "a asks for a count, a size or rows, and A applies the advice. p pins today's plan, to compare others with it.",
];

/// With a line each for now and for the advice.
const LEAST_CHART_ROWS: u16 = LineChart::LEAST_HEIGHT + 2;
const MOST_CHART_ROWS: u16 = 26;
/// The words get at least this many rows, so that the charts keep their size as the words change.
const LEAST_WORD_ROWS: usize = 4;

pub struct Props<'a> {
    pub tree: &'a InputTree,
    pub settings: &'a Settings,
    pub result: &'a ReaderResult,
    /// The setting on the horizontal axis.
    pub key: Key,
    /// `None` while it is being worked out.
    pub sweep: Option<&'a Sweep>,
    pub goal: Option<Goal>,
    /// `None` without a goal, and while it is being searched for.
    pub advice: Option<&'a Result<Advice, NoPlan>>,
    pub pinned: Option<&'a Pinned>,
    pub theme: Theme,
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props, cursor: &mut Cursor) {
    let figures = match props.pinned {
        Some(pin) => figures(pin, props.result, props.settings),
        None => vec![],
    };
    let figures_width = figures.iter().map(Line::width).max().unwrap_or(0) as u16;
    let widths = [Constraint::Fill(1), Constraint::Length(figures_width)];
    let columns = Layout::horizontal(widths).spacing(figures_width.min(3));
    let [words_column, _] = columns.areas(area);
    let words = words(props, words_column.width);

    let left_by_charts = usize::from(area.height.saturating_sub(MOST_CHART_ROWS));
    let word_rows = words.len().max(figures.len()).max(LEAST_WORD_ROWS);
    // In a very low window, the marks lose their lines before the advice does.
    let chart_rows = LEAST_CHART_ROWS.min(area.height.saturating_sub(3));
    let [top, bottom] = split_bottom(area, word_rows.max(left_by_charts), chart_rows);
    let [left, right] = columns.areas(bottom);
    scrolled(frame, left, &words, cursor, props.theme);
    put(frame, right, figures);

    let [chart_area, _blank_row] = split_bottom(top, 1, LEAST_CHART_ROWS + 2);
    let label = props.key.label();
    let faint = props.theme.faint();
    match props.sweep {
        None => put_wrapped(frame, top, &format!("Trying values of {label}…"), faint),
        Some(sweep) if sweep.points.is_empty() => {
            put_wrapped(
                frame,
                top,
                &format!("{label} has no values to chart."),
                faint,
            );
        }
        Some(sweep) => {
            let advice = props.advice.and_then(|advice| advice.as_ref().ok());
            charts::draw(frame, chart_area, sweep, advice, props.theme);
        }
    }
}

fn words(props: &Props, width: u16) -> Vec<Line<'static>> {
    let mut lines = advice_lines(props, width);
    // With a goal, the advice already has this note.
    if props.goal.is_none()
        && let Some(unknown) = props.sweep.and_then(|sweep| sweep.unknown_rows.as_ref())
    {
        lines.extend(wrapped(&unknown.sentence(), width, props.theme.warning()));
    }
    if let Some(summary) = props.result.summary() {
        lines.extend(wrapped(&summary.what_to_change, width, Style::new()));
        let powerless = explanation::powerless(props.tree, props.settings, &summary.plan);
        if let Some(text) = explanation::no_effect(&powerless) {
            lines.extend(wrapped(&text, width, props.theme.faint()));
        }
    }
    if let Some(pin) = props.pinned
        && let Some(text) = changes(pin, props.result, props.settings, &props.tree.listing)
    {
        lines.extend(wrapped(&text, width, Style::new()));
    }
    lines
}

fn advice_lines(props: &Props, width: u16) -> Vec<Line<'static>> {
    let theme = props.theme;
    let Some(goal) = props.goal else {
        let hint = if props.sweep.is_some_and(Sweep::has_rows) {
            "Press a to ask for a count, a size or rows."
        } else {
            "Press a to ask for a count or a size."
        };
        return wrapped(hint, width, theme.faint());
    };
    match props.advice {
        None => wrapped(&format!("Searching for {goal}…"), width, theme.faint()),
        Some(Err(no_plan)) => {
            let text = format!("No advice: {}", no_plan.cause_and_remedy());
            wrapped(&text, width, theme.error())
        }
        Some(Ok(advice)) => {
            let next = if advice.changes.is_empty() {
                "y shows the code."
            } else {
                "A applies it."
            };
            let mut lines = wrapped(
                &format!("{} {next}", advice.sentence()),
                width,
                theme.accent(),
            );
            for note in advice.notes() {
                lines.extend(wrapped(&note, width, theme.warning()));
            }
            lines
        }
    }
}

pub fn figures(pinned: &Pinned, result: &ReaderResult, settings: &Settings) -> Vec<Line<'static>> {
    let then = Figures {
        balance: pinned.balance,
        stats: Some(pinned.stats),
        cores: pinned.reading.settings.cores(),
    };
    let now = Figures {
        balance: result.summary().map_or(Balance::Bytes, |summary| {
            Balance::of(&summary.plan, summary.rows.as_ref().ok())
        }),
        stats: result.summary().map(|summary| summary.stats),
        cores: settings.cores(),
    };
    let rows = side_by_side("pinned", &then, "now", &now);
    aligned_columns(&rows).into_iter().map(Line::raw).collect()
}

/// What was changed since the pin, if anything.
pub fn changes(
    pinned: &Pinned,
    result: &ReaderResult,
    settings: &Settings,
    listing: &Listing,
) -> Option<String> {
    let then = &pinned.reading;
    let reader = result.reader;
    let plan = result.summary().map(|summary| &summary.plan);
    let mut changes = vec![];
    if then.reader != reader {
        changes.push(format!("{} → {}", then.reader.name(), reader.name()));
    }
    for &key in Key::VARIANTS {
        let is_changed = then.settings.get(key) != settings.get(key)
            || then.settings.text(key) != settings.text(key);
        if is_changed && reader.uses(key) {
            let before = value_text(&then.settings, listing, plan, key);
            let after = value_text(settings, listing, plan, key);
            changes.push(format!("{} {before} → {after}", key.label()));
        }
    }
    if changes.is_empty() {
        return None;
    }
    Some(format!("Since the pin: {}.", changes.join(", ")))
}
