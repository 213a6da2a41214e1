//! Rows of text as aligned columns: the first flush left, the others flush right. A short row's last cell runs on.

use unicode_width::UnicodeWidthStr;

use super::quoting::printable;
use super::width::fit;

const GAP: usize = 2;

pub fn aligned_columns(rows: &[Vec<String>]) -> Vec<String> {
    let widths = column_widths(rows);
    let mut lines = vec![];
    for row in rows {
        let mut line = fit(&row[0], widths[0]);
        for (cell, width) in row.iter().zip(&widths).skip(1) {
            let cell = printable(cell);
            line += &" ".repeat(GAP + width.saturating_sub(cell.width()));
            line += &cell;
        }
        lines.push(line.trim_end().to_owned());
    }
    lines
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
