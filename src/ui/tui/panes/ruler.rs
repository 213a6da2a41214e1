//! One row of pane 2: the parts of a file, drawn to scale.

use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use crate::support::text::printable;

/// What is written in the stretch of a row that stands for one block, chunk or row group.
pub struct StretchLabel {
    /// The fullest first.
    pub names: Vec<String>,
    pub style: Style,
}

/// A file of `bytes` bytes over `width` columns.
#[derive(Clone, Copy)]
pub struct Ruler {
    pub width: usize,
    pub bytes: u64,
}

impl Ruler {
    /// The byte that a column shows.
    pub fn offset_at(self, column: usize) -> u64 {
        // The last column shows the last byte, so that a sliver at the end is seen.
        if column + 1 == self.width {
            return self.bytes.saturating_sub(1);
        }
        (u128::from(self.bytes) * column as u128 / self.width as u128) as u64
    }

    /// It asks which part lies under each column, so their number does not matter. Where none does is left blank.
    pub fn spans(
        self,
        part_at: impl Fn(u64) -> Option<u64>,
        label: impl Fn(u64) -> StretchLabel,
    ) -> Vec<Span<'static>> {
        let offsets = (0..self.width).map(|column| self.offset_at(column));
        let parts: Vec<Option<u64>> = offsets.map(part_at).collect();
        let mut spans = vec![];
        for columns in parts.chunk_by(|left, right| left == right) {
            spans.push(match columns[0] {
                Some(part) => stretch(&label(part), columns.len()),
                None => Span::raw(" ".repeat(columns.len())),
            });
        }
        spans
    }
}

/// `├─ name ─┤`, with the fullest name that fits.
fn stretch(label: &StretchLabel, width: usize) -> Span<'static> {
    let Some(inner) = width.checked_sub(2) else {
        return Span::styled("│", label.style);
    };
    let names = label.names.iter().map(|name| printable(name));
    let name = names
        .flat_map(|name| [format!(" {name} "), name.into_owned()])
        .find(|name| name.width() <= inner)
        .unwrap_or_default();
    let dashes = inner - name.width();
    let left = "─".repeat(dashes / 2);
    let right = "─".repeat(dashes.div_ceil(2));
    Span::styled(format!("├{left}{name}{right}┤"), label.style)
}
