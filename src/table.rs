//! Rows of text as aligned columns: the first flush left, the others flush right. A short row's last cell runs on.

use unicode_width::UnicodeWidthStr;

use crate::text::{fit_path, printable};

const NARROWEST_FIRST_COLUMN: usize = 8;

pub fn table(rows: &[Vec<String>]) -> Vec<String> {
    table_within(rows, usize::MAX)
}

/// Where [`table`] would be wider than `most_width`, the gaps shrink, and then the first column.
pub fn table_within(rows: &[Vec<String>], most_width: usize) -> Vec<String> {
    let widths = column_widths(rows);
    let gap = if table_width(rows, 2) > most_width {
        1
    } else {
        2
    };
    let excess = table_width(rows, gap).saturating_sub(most_width);
    let mut lines = vec![];
    for row in rows {
        let narrowed = widths[0].saturating_sub(excess).max(NARROWEST_FIRST_COLUMN);
        let mut line = fit_path(&row[0], narrowed.min(widths[0]));
        for (cell, width) in row.iter().zip(&widths).skip(1) {
            let cell = printable(cell);
            line += &" ".repeat(gap + width.saturating_sub(cell.width()));
            line += &cell;
        }
        lines.push(line.trim_end().to_owned());
    }
    lines
}

pub fn table_width(rows: &[Vec<String>], gap: usize) -> usize {
    let widths = column_widths(rows);
    widths.iter().sum::<usize>() + gap * widths.len().saturating_sub(1)
}

fn column_widths(rows: &[Vec<String>]) -> Vec<usize> {
    let mut widths = vec![0; rows.first().map_or(0, Vec::len)];
    for row in rows {
        let aligned_cells = if row.len() == widths.len() {
            row.len()
        } else {
            1
        };
        for (width, cell) in widths.iter_mut().zip(&row[..aligned_cells]) {
            *width = printable(cell).width().max(*width);
        }
    }
    widths
}
