//! A line over two labelled axes, with marks on it.

use std::cmp::Ordering;
use std::ops::Range;

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use crate::support::text::{grouped, size};
use crate::ui::tui::theme::Theme;

/// The fewest blanks between two labels of the horizontal axis.
const LABEL_GAP: u16 = 2;
/// The horizontal axis has a label about this often, in columns.
const LABEL_SPACING: u16 = 10;
/// A lower plot is labelled only at its ends, since a row between them would stand for too many values.
const ROWS_FOR_DETAIL: u16 = 5;

/// A point to draw attention to. A line below the chart says what it is.
pub struct ChartMark {
    pub sign: &'static str,
    pub style: Style,
    /// An index into [`LineChart::values`].
    pub index: usize,
    pub value: Option<u64>,
    pub legend: String,
}

/// What a vertical axis measures.
#[derive(Clone, Copy)]
pub enum Quantity {
    Count,
    Bytes,
}

impl Quantity {
    pub fn show(self, value: u64) -> String {
        match self {
            Self::Count => grouped(value),
            Self::Bytes => size(value),
        }
    }

    /// The top of an axis that holds this value. It is round, and so is its half.
    fn round_up(self, value: u64) -> u64 {
        match self {
            Self::Count => {
                let step = 2 * 10_u64.pow((value / 2).max(1).ilog10());
                value.checked_next_multiple_of(step).unwrap_or(value)
            }
            Self::Bytes => value.checked_next_power_of_two().unwrap_or(value),
        }
    }
}

/// A label of the horizontal axis.
pub struct Tick {
    /// An index into [`LineChart::values`].
    pub index: usize,
    pub label: String,
}

pub struct LineChart<'a> {
    pub title: &'a str,
    /// Evenly spaced from left to right. The line has a gap where there is none.
    pub values: &'a [Option<u64>],
    pub quantity: Quantity,
    /// The labels of a horizontal axis that has room for so many intervals. Where two collide, the earlier wins.
    pub ticks: &'a dyn Fn(usize) -> Vec<Tick>,
    pub marks: &'a [ChartMark],
    pub theme: Theme,
}

/// Where indexes and values land on the screen.
struct Scale {
    plot: Rect,
    last_index: usize,
    highest: u64,
}

impl Scale {
    fn row_of(&self, value: u64) -> u16 {
        let steps = f64::from(self.plot.height - 1);
        let mut above_bottom = (value as f64 / self.highest as f64 * steps).round() as u16;
        // A small value must not pass for 0.
        if value > 0 && self.plot.height >= ROWS_FOR_DETAIL {
            above_bottom = above_bottom.max(1);
        }
        self.plot.bottom() - 1 - above_bottom
    }

    fn column_of(&self, index: usize) -> u16 {
        let share = index as f64 / self.last_index.max(1) as f64;
        self.plot.x + (share * f64::from(self.plot.width - 1)).round() as u16
    }

    fn index_at(&self, column: u16) -> usize {
        let share = f64::from(column - self.plot.x) / f64::from(self.plot.width - 1);
        (share * self.last_index as f64).round() as usize
    }
}

impl LineChart<'_> {
    /// The title, two rows of plot, the axis and its labels. Each mark takes one more.
    pub const LEAST_HEIGHT: u16 = 5;

    pub fn draw(&self, frame: &mut Frame, area: Rect) {
        let marked = self.marks.iter().map(|mark| mark.value);
        let values = self.values.iter().copied().chain(marked);
        let highest = self.quantity.round_up(values.flatten().fold(1, u64::max));
        let ticks = [0, highest, highest / 2];
        let label_widths = ticks.map(|value| self.quantity.show(value).width() as u16);
        let left = label_widths.into_iter().fold(0, u16::max) + 2;
        let spare_rows = area.height.saturating_sub(Self::LEAST_HEIGHT);
        let legend_rows = spare_rows.min(self.marks.len() as u16);
        if area.height < Self::LEAST_HEIGHT || area.width < left + 2 || self.values.is_empty() {
            return;
        }
        let plot = Rect {
            x: area.x + left,
            y: area.y + 1,
            width: area.width - left,
            height: area.height - 3 - legend_rows,
        };
        let scale = Scale {
            plot,
            last_index: self.values.len() - 1,
            highest,
        };
        let buffer = frame.buffer_mut();
        let width = usize::from(area.width);
        buffer.set_stringn(area.x, area.y, self.title, width, Style::new().bold());
        let tick_count = if plot.height < ROWS_FOR_DETAIL {
            2
        } else {
            ticks.len()
        };
        self.draw_vertical_axis(buffer, &scale, &ticks[..tick_count]);
        self.draw_horizontal_axis(buffer, &scale);
        self.draw_line(buffer, &scale);
        for mark in self.marks {
            if let Some(value) = mark.value {
                let column = scale.column_of(mark.index);
                buffer.set_string(column, scale.row_of(value), mark.sign, mark.style);
            }
        }
        for (mark, row) in self.marks.iter().zip(plot.bottom() + 2..area.bottom()) {
            let legend = format!("{} {}", mark.sign, mark.legend);
            buffer.set_stringn(area.x, row, legend, width, mark.style);
        }
    }

    /// Of two ticks that fall on one row, the earlier is labelled.
    fn draw_vertical_axis(&self, buffer: &mut Buffer, scale: &Scale, ticks: &[u64]) {
        let axis = scale.plot.x - 1;
        for row in scale.plot.top()..scale.plot.bottom() {
            let tick = ticks.iter().find(|&&tick| scale.row_of(tick) == row);
            let text = match tick {
                Some(&tick) => format!("{} ┤", self.quantity.show(tick)),
                None => "│".to_owned(),
            };
            let start = axis + 1 - text.width() as u16;
            buffer.set_string(start, row, text, self.theme.faint());
        }
    }

    fn draw_horizontal_axis(&self, buffer: &mut Buffer, scale: &Scale) {
        let plot = scale.plot;
        let style = self.theme.faint();
        let axis = format!("└{}", "─".repeat(plot.width.into()));
        buffer.set_string(plot.x - 1, plot.bottom(), axis, style);

        let intervals = usize::from(plot.width / LABEL_SPACING).max(1);
        let mut taken: Vec<Range<u16>> = vec![];
        for Tick { index, label } in (self.ticks)(intervals) {
            let width = label.width() as u16;
            if width > plot.width {
                continue;
            }
            let column = scale.column_of(index);
            let centred = column.saturating_sub(width / 2);
            let start = centred.clamp(plot.x, plot.right() - width);
            let end = start + width + LABEL_GAP;
            if taken.iter().any(|own| own.start < end && start < own.end) {
                continue;
            }
            buffer.set_string(column, plot.bottom(), "┬", style);
            buffer.set_string(start, plot.bottom() + 1, label, style);
            taken.push(start..end);
        }
    }

    fn draw_line(&self, buffer: &mut Buffer, scale: &Scale) {
        let mut previous_row = None;
        for column in scale.plot.left()..scale.plot.right() {
            let row = self.values[scale.index_at(column)].map(|value| scale.row_of(value));
            if let Some(row) = row {
                draw_segment(buffer, column, previous_row.unwrap_or(row), row);
            }
            previous_row = row;
        }
    }
}

/// One column of the line, which comes in at the row `from` and goes on at the row `to`.
fn draw_segment(buffer: &mut Buffer, column: u16, from: u16, to: u16) {
    let mut set = |row: u16, sign: &str| buffer.set_string(column, row, sign, Style::new());
    for row in from.min(to) + 1..from.max(to) {
        set(row, "│");
    }
    match to.cmp(&from) {
        Ordering::Equal => set(to, "─"),
        Ordering::Less => {
            set(from, "╯");
            set(to, "╭");
        }
        Ordering::Greater => {
            set(from, "╮");
            set(to, "╰");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_ends_at_a_round_value() {
        let tops = [1, 7, 13, 282, 600, 9_000].map(|count| Quantity::Count.round_up(count));
        assert_eq!(tops, [2, 8, 14, 400, 600, 10_000]);
        assert_eq!(Quantity::Bytes.round_up(100 << 20), 128 << 20);
    }
}
