//! Small pieces of drawing that the panes share.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Sparkline, SparklineBar};
use unicode_width::UnicodeWidthStr;

use super::Theme;
use super::state::Cursor;
use crate::text::{fit, printable};

pub fn put(frame: &mut Frame, area: Rect, lines: Vec<Line>) {
    frame.render_widget(Paragraph::new(lines), area);
}

/// Text of any origin as safe lines of at most `width` columns.
pub fn wrapped(text: &str, width: u16, style: Style) -> Vec<Line<'static>> {
    hanging(text, width, "", style)
}

/// Like [`wrapped`], with every line but the first indented.
pub fn hanging(text: &str, width: u16, indent: &str, style: Style) -> Vec<Line<'static>> {
    let options = textwrap::Options::new(usize::from(width).max(8))
        .subsequent_indent(indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options)
        .into_iter()
        .map(|line| Line::styled(line.into_owned(), style))
        .collect()
}

/// Text that may be longer than its area. The last row says so if it is.
pub fn scrolled(
    frame: &mut Frame,
    area: Rect,
    lines: Vec<Line>,
    cursor: &mut Cursor,
    theme: Theme,
) {
    let overflows = lines.len() > usize::from(area.height);
    let window = cursor.scroll(
        lines.len(),
        usize::from(area.height).saturating_sub(usize::from(overflows)),
    );
    let mut shown = lines[window.clone()].to_vec();
    shown.extend((window.end < lines.len()).then(|| {
        Line::styled(
            format!("↓ {} more", lines.len() - window.end),
            theme.faint(),
        )
    }));
    put(frame, area, shown);
}

/// The rest of an area, and `height` rows at its bottom; the rest keeps at least `least`.
pub fn split_bottom(area: Rect, height: usize, least: u16) -> [Rect; 2] {
    let height = (height as u16).min(area.height.saturating_sub(least));
    Layout::vertical([Constraint::Fill(1), Constraint::Length(height)]).areas(area)
}

pub fn split_top(area: Rect, height: usize) -> [Rect; 2] {
    Layout::vertical([Constraint::Length(height as u16), Constraint::Fill(1)]).areas(area)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    None,
    /// It belongs with what another pane has selected.
    Linked,
    Selected {
        has_focus: bool,
    },
}

/// A row of a list behind its one-column mark.
pub fn marked<'a>(mark: Mark, spans: impl IntoIterator<Item = Span<'a>>) -> Line<'a> {
    let (sign, style) = match mark {
        Mark::None => (" ", Style::new()),
        Mark::Linked => ("•", Style::new().bold()),
        Mark::Selected { has_focus: false } => ("▶", Style::new().bold()),
        Mark::Selected { has_focus: true } => ("▶", Style::new().bold().reversed()),
    };
    Line::from_iter([Span::raw(sign)].into_iter().chain(spans)).style(style)
}

/// A bar in eighths of a column. Anything above 0 shows.
pub fn bar(value: u64, most: u64, width: usize) -> String {
    let eighths =
        (u128::from(value) * 8 * width as u128).div_ceil(u128::from(most.max(1))) as usize;
    fit(
        &("█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]),
        width,
    )
}

pub struct Columns<'a> {
    pub title: String,
    /// One for each column of the screen.
    pub values: &'a [Option<u64>],
    /// Says what the tallest column stands for.
    pub show: fn(u64) -> String,
    /// The labels under both ends.
    pub ends: [String; 2],
    /// The columns to point at, and their label.
    pub marked: Option<(std::ops::Range<usize>, String)>,
}

impl Columns<'_> {
    pub fn draw(self, frame: &mut Frame, area: Rect, theme: Theme) {
        let [head, plot, axis] = Layout::vertical([
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(1),
        ])
        .areas(area);
        let most = self.values.iter().flatten().max().copied();
        let scale = most.map_or(String::new(), |most| format!("  max {}", (self.show)(most)));
        put(
            frame,
            head,
            vec![Line::from(vec![
                Span::raw(self.title),
                Span::styled(scale, theme.faint()),
            ])],
        );
        let is_marked = |column| {
            self.marked
                .as_ref()
                .is_some_and(|(columns, _)| columns.contains(&column))
        };
        // Scaled here, so that a small value still shows and a huge one cannot overflow.
        let levels = u64::from(plot.height) * 8;
        let bars = self.values.iter().enumerate().map(|(column, value)| {
            let level = value.map(|value| {
                (u128::from(value) * u128::from(levels))
                    .div_ceil(u128::from(most.unwrap_or(0).max(1))) as u64
            });
            SparklineBar::from(level).style(if is_marked(column) || self.marked.is_none() {
                theme.accent()
            } else {
                theme.faint()
            })
        });
        frame.render_widget(Sparkline::default().data(bars).max(levels), plot);

        let (width, [left, right]) = (self.values.len(), self.ends);
        let mut write = |column: usize, text: String, style| {
            let column = (column as u16).min(axis.width);
            frame.render_widget(
                Span::styled(text, style),
                Rect {
                    x: axis.x + column,
                    width: axis.width - column,
                    ..axis
                },
            );
        };
        let taken = self.marked.map_or(0..0, |(columns, label)| {
            let middle = columns.start.midpoint(columns.end - 1);
            let fits_after = middle + label.width() + 2 <= width;
            let (start, text) = if fits_after {
                (middle, format!("▲ {label}"))
            } else {
                (
                    middle.saturating_sub(label.width() + 1),
                    format!("{label} ▲"),
                )
            };
            write(start, text, theme.accent());
            start.saturating_sub(2)..start + label.width() + 5
        });
        for (column, text) in [(0, left), (width.saturating_sub(right.width()), right)] {
            if column + text.width() <= taken.start || column >= taken.end {
                write(column, text, theme.faint());
            }
        }
    }
}
