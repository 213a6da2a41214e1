//! The help, made from the table of keys.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::text::fit;
use crate::tui::widgets::wrapped;
use crate::tui::{Theme, key_table};

const KEYS_WIDTH: usize = 15;
const COLUMN_WIDTH: usize = 76;
const LEGEND: &str = "▶ is selected, • belongs with the selection, + has just come or grown. A setting in (parentheses) cannot change \
                      the chosen reader's result from here. Skew is the largest partition over the median. The mouse wheel moves, \
                      and a click selects.";

pub fn lines(theme: Theme, width: u16) -> Vec<Line<'static>> {
    let entry = |(keys, help): (&str, &str)| {
        let keys = format!("{keys:<KEYS_WIDTH$} ");
        let help = fit(help, COLUMN_WIDTH.saturating_sub(keys.chars().count()));
        [Span::styled(keys, theme.accent()), Span::raw(help)]
    };
    let entries: Vec<_> = key_table().map(entry).collect();
    let rows = entries
        .len()
        .div_ceil((usize::from(width) / COLUMN_WIDTH).max(1));
    let mut lines: Vec<Line> = (0..rows)
        .map(|row| {
            entries
                .iter()
                .skip(row)
                .step_by(rows)
                .flatten()
                .cloned()
                .collect()
        })
        .collect();
    lines.push(Line::default());
    lines.extend(wrapped(LEGEND, width, Style::new()));
    lines
}
