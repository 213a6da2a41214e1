//! A bar made of named stretches. Each kind has a glyph of its own, so colour only tells partitions apart.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use crate::support::text::printable;

#[derive(Clone, Copy, PartialEq)]
pub enum Fill {
    /// In a partition.
    Solid,
    /// In none yet.
    Hollow,
    /// Taken somewhere else.
    Crossed,
    /// Open cost.
    Hatched,
    /// An idle core.
    Dotted,
}

impl Fill {
    fn glyph(self) -> &'static str {
        match self {
            Self::Solid => "█",
            Self::Hollow => "═",
            Self::Crossed => "×",
            Self::Hatched => "╱",
            Self::Dotted => "·",
        }
    }
}

pub struct Stretch {
    pub length: u64,
    pub fill: Fill,
    pub style: Style,
    pub name: String,
    /// Follows the name where there is room.
    pub detail: String,
}

impl Stretch {
    pub fn new(length: u64, fill: Fill, style: Style) -> Self {
        Self {
            length,
            fill,
            style,
            name: String::new(),
            detail: String::new(),
        }
    }

    pub fn named(self, name: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            detail: detail.into(),
            ..self
        }
    }

    /// A name that is too long loses its extensions, and then is left out.
    fn text(&self, room: usize) -> String {
        let name = printable(&self.name);
        if !self.detail.is_empty() && name.width() + 1 + self.detail.width() < room {
            return format!("{name} {}", self.detail);
        }
        let mut text = name.as_ref();
        while text.width() > room {
            text = text.rsplit_once('.').map_or("", |(stem, _)| stem);
        }
        text.to_owned()
    }
}

/// What the bars of one picture are measured against.
#[derive(Clone, Default)]
pub struct Scale {
    /// The length that fills the width. A longer bar ends in `»`.
    pub most: u64,
    /// Drawn as `┆`. A bar covers it exactly when it reaches it.
    pub limit: Option<u64>,
    /// Drawn as `:`, where no partition covers them.
    pub ticks: Vec<u64>,
}

impl Scale {
    /// The column in which a length falls. It can lie past the width.
    pub fn column(&self, length: u64, width: u16) -> u16 {
        let column = u128::from(length) * u128::from(width) / u128::from(self.most.max(1));
        column.min(u128::from(width) + 1) as u16
    }

    /// The column after a bar of this length.
    fn end(&self, length: u64, width: u16) -> u16 {
        let end = self.column(length, width);
        match self.limit {
            Some(limit) if length >= limit => end.max(self.column(limit, width) + 1),
            _ => end,
        }
    }
}

pub fn draw(buffer: &mut Buffer, area: Rect, stretches: &[Stretch], scale: &Scale, faint: Style) {
    let limit = scale.limit.map(|limit| scale.column(limit, area.width));
    let mut length = 0_u64;
    let mut start = 0;
    let mut last_fill = None;
    let mut drawn = vec![];
    for stretch in stretches.iter().filter(|stretch| stretch.length > 0) {
        length = length.saturating_add(stretch.length);
        let mut end = scale.end(length, area.width).max(start);
        // However little there is of a kind, it shows.
        if last_fill != Some(stretch.fill) {
            end = end.max(start + 1);
        }
        let columns = start..end.min(area.width);
        fill(buffer, area, columns.clone(), stretch);
        drawn.push((stretch, columns));
        start = end;
        last_fill = Some(stretch.fill);
    }
    for &tick in &scale.ticks {
        mark(buffer, area, scale.column(tick, area.width), ":", faint);
    }
    if let Some(column) = limit {
        mark(buffer, area, column, "┆", Style::reset());
    }
    if length > scale.most && area.width > 0 {
        let last = &mut buffer[(area.right() - 1, area.y)];
        last.set_symbol("»");
    }
    for (stretch, mut columns) in drawn {
        if let Some(limit) = limit.filter(|limit| columns.contains(limit)) {
            let before = columns.start..limit;
            let after = limit + 1..columns.end;
            columns = if before.len() >= after.len() {
                before
            } else {
                after
            };
        }
        name(buffer, area, columns, stretch);
    }
}

/// The ends of a stretch keep it apart from a neighbour of the same kind.
fn fill(buffer: &mut Buffer, area: Rect, columns: Range<u16>, stretch: &Stretch) {
    for column in columns.clone() {
        let is_last = column + 1 == columns.end;
        let glyph = match stretch.fill {
            Fill::Solid if is_last => "▉",
            Fill::Hollow if columns.len() == 1 => Fill::Hollow.glyph(),
            Fill::Hollow if is_last => "]",
            Fill::Hollow if column == columns.start => "[",
            other => other.glyph(),
        };
        let cell = &mut buffer[(area.x + column, area.y)];
        cell.set_symbol(glyph).set_style(stretch.style);
    }
}

fn mark(buffer: &mut Buffer, area: Rect, column: u16, glyph: &str, style: Style) {
    if column >= area.width {
        return;
    }
    let cell = &mut buffer[(area.x + column, area.y)];
    if matches!(cell.symbol(), "█" | "▉") {
        cell.set_symbol(glyph).set_style(Style::new().reversed());
    } else {
        cell.set_symbol(glyph).set_style(style);
    }
}

/// The brackets, or one column of another stretch, stay clear of text, so that its kind still shows.
fn name(buffer: &mut Buffer, area: Rect, columns: Range<u16>, stretch: &Stretch) {
    let kept_clear = if stretch.fill == Fill::Hollow { 2 } else { 1 };
    let text = stretch.text(columns.len().saturating_sub(kept_clear));
    if text.is_empty() {
        return;
    }
    let (start, style) = match stretch.fill {
        Fill::Solid => (columns.start, stretch.style.reversed()),
        Fill::Hollow => (columns.start + 1, Style::reset()),
        _ => (columns.start + 1, stretch.style),
    };
    buffer.set_string(area.x + start, area.y, text, style);
}
