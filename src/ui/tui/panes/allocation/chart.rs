//! Rows of bars between a column of names and two of figures. Every picture of the steps is made of these.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use super::bar::{self, Scale, Stretch};
use crate::support::text::{fit, fit_path, fit_paths};
use crate::ui::tui::theme::Theme;

/// Room for `1023.9 MiB` and a space.
const FIGURE_WIDTH: u16 = 11;
/// Room for two spaces and `too little`, or `→ P1234567`.
const NOTE_WIDTH: u16 = 12;

#[derive(Default)]
pub enum Body {
    #[default]
    Nothing,
    Bar(Vec<Stretch>, Scale),
    /// Words at lengths along the scale. One that would touch an earlier one is left out.
    Axis(Vec<AxisLabel>, Scale),
    /// A small column for each value, from 0 to 1.
    Levels(Vec<f64>),
    /// Runs on over the figure and the note.
    Remark(String),
}

pub struct AxisLabel {
    pub at: u64,
    /// The glyph of the mark that it explains.
    pub mark: &'static str,
    pub text: String,
}

#[derive(Default)]
pub struct Row {
    /// The rack that holds a node, and its share of the bracket.
    pub group: String,
    pub name: String,
    pub name_style: Style,
    pub is_current: bool,
    pub body: Body,
    pub figure: String,
    pub note: Span<'static>,
}

impl Row {
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    pub fn remark(text: impl Into<String>) -> Self {
        Self {
            body: Body::Remark(text.into()),
            ..Self::default()
        }
    }
}

/// The widths of the left columns, which all rows of a picture share.
#[derive(Clone, Copy)]
pub struct Margins {
    pub group: u16,
    pub name: u16,
    pub has_notes: bool,
}

impl Margins {
    /// The columns that a bar has in an area of this width.
    pub fn bar_width(self, width: u16) -> u16 {
        width.saturating_sub(self.left() + FIGURE_WIDTH + self.note())
    }

    /// The name has the current row's mark before it, and a space after it.
    fn left(self) -> u16 {
        self.group + self.name + 2
    }

    fn note(self) -> u16 {
        if self.has_notes { NOTE_WIDTH } else { 0 }
    }
}

pub fn draw(buffer: &mut Buffer, area: Rect, rows: &[Row], margins: Margins, theme: Theme) {
    let columns = Layout::horizontal([
        Constraint::Length(margins.left()),
        Constraint::Fill(1),
        Constraint::Length(FIGURE_WIDTH),
        Constraint::Length(margins.note()),
    ]);
    let labels = short_names(rows, margins);
    for ((row, name), line) in rows.iter().zip(labels).zip(area.rows()) {
        let [left, middle, figure, note] = columns.areas(line);
        let is_heading = matches!(row.body, Body::Axis(..));
        let style = match (is_heading, row.is_current) {
            (true, _) => theme.faint(),
            (false, true) => Style::new().bold(),
            (false, false) => Style::new(),
        };
        names(row, &name, margins, style, theme).render(left, buffer);
        let figures = Line::from(Span::styled(&row.figure, style));
        figures.right_aligned().render(figure, buffer);
        // A note that is too long is visibly shortened, since a clipped number would read as a different one.
        let words = fit(&format!("  {}", row.note.content), note.width.into());
        Span::styled(words, row.note.style).render(note, buffer);
        match &row.body {
            Body::Nothing => {}
            Body::Bar(stretches, scale) => {
                bar::draw(buffer, middle, stretches, scale, theme.faint());
            }
            Body::Axis(labels, scale) => axis(buffer, middle, labels, scale),
            Body::Levels(levels) => {
                let columns: String = levels.iter().map(|&level| level_glyph(level)).collect();
                Span::styled(columns, theme.faint()).render(middle, buffer);
            }
            Body::Remark(text) => {
                Span::styled(text, theme.faint()).render(middle.union(note), buffer);
            }
        }
    }
}

/// Each row's name. Those of the bars that fill both left columns are shortened together, so that they stay apart.
fn short_names(rows: &[Row], margins: Margins) -> Vec<String> {
    let is_plain_bar = |row: &Row| row.group.is_empty() && matches!(row.body, Body::Bar(..));
    let bars = rows.iter().filter(|row| is_plain_bar(row));
    let whole: Vec<&str> = bars.map(|row| row.name.as_str()).collect();
    let mut shortened = fit_paths(&whole, (margins.group + margins.name).into()).into_iter();
    let name = |row: &Row| {
        if is_plain_bar(row) {
            shortened.next().unwrap_or_default()
        } else {
            row.name.clone()
        }
    };
    rows.iter().map(name).collect()
}

fn names(row: &Row, name: &str, margins: Margins, style: Style, theme: Theme) -> Line<'static> {
    // The name of a row with no group also fills the group's column.
    let group = if row.group.is_empty() {
        0
    } else {
        margins.group
    };
    let room = margins.group + margins.name - group;
    let mark = if row.is_current { "▶" } else { " " };
    Line::from(vec![
        Span::styled(fit(&row.group, group.into()), theme.faint()),
        Span::styled(mark, theme.accent()),
        Span::styled(fit_path(name, room.into()), style.patch(row.name_style)),
    ])
}

fn axis(buffer: &mut Buffer, area: Rect, labels: &[AxisLabel], scale: &Scale) {
    let width = usize::from(area.width);
    let mut taken: Vec<Range<usize>> = vec![];
    for label in labels {
        let column = usize::from(scale.column(label.at, area.width)).min(width.saturating_sub(1));
        let length = label.text.width() + 2;
        let is_clear = |start: usize| {
            let end = start + length;
            end <= width
                && taken
                    .iter()
                    .all(|other| end <= other.start || other.end < start)
        };
        let before = (column + 1).checked_sub(length);
        let (start, text) = if is_clear(column) {
            (column, format!("{} {}", label.mark, label.text))
        } else if let Some(start) = before.filter(|&start| is_clear(start)) {
            (start, format!("{} {}", label.text, label.mark))
        } else {
            continue;
        };
        buffer.set_string(area.x + start as u16, area.y, text, Style::new());
        taken.push(start..start + length);
    }
}

/// Anything above 0 shows.
fn level_glyph(level: f64) -> char {
    const GLYPHS: [char; 9] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    GLYPHS[((level * 8.0).ceil() as usize).min(8)]
}

/// At most `room` of `count` rows, with `current` near the middle.
pub fn window(count: usize, current: usize, room: usize) -> Range<usize> {
    let start = current
        .saturating_sub(room / 2)
        .min(count.saturating_sub(room));
    start..count.min(start + room)
}

/// Puts an empty row between the rows, if all then still fit.
pub fn spaced(rows: Vec<Row>, room: usize) -> Vec<Row> {
    if rows.len() * 2 > room {
        return rows;
    }
    rows.into_iter()
        .flat_map(|row| [row, Row::default()])
        .collect()
}
