//! Rows of text as aligned columns: the first flush left, the others flush right. A short row's last cell runs on.

use unicode_width::UnicodeWidthStr;

use crate::text::{fit_path, printable};

const NARROWEST_FIRST_COLUMN: usize = 8;

pub fn table(rows: &[Vec<String>]) -> Vec<String> {
    table_within(rows, usize::MAX)
}

/// Where [`table`] would be wider than this, the gaps shrink, and then the first column.
pub fn table_within(rows: &[Vec<String>], most: usize) -> Vec<String> {
    let (widths, gap) = (
        column_widths(rows),
        if table_width(rows, 2) > most { 1 } else { 2 },
    );
    let excess = table_width(rows, gap).saturating_sub(most);
    let cell = |(column, cell): (usize, &String)| match column {
        0 => fit_path(
            cell,
            widths[0]
                .saturating_sub(excess)
                .max(NARROWEST_FIRST_COLUMN)
                .min(widths[0]),
        ),
        _ => {
            " ".repeat(gap + widths[column].saturating_sub(printable(cell).width()))
                + &printable(cell)
        }
    };
    rows.iter()
        .map(|row| {
            row.iter()
                .enumerate()
                .map(cell)
                .collect::<String>()
                .trim_end()
                .to_owned()
        })
        .collect()
}

pub fn table_width(rows: &[Vec<String>], gap: usize) -> usize {
    column_widths(rows)
        .iter()
        .map(|width| width + gap)
        .sum::<usize>()
        .saturating_sub(gap)
}

fn column_widths(rows: &[Vec<String>]) -> Vec<usize> {
    let columns = rows.first().map_or(0, Vec::len);
    let width = |column: usize| {
        let aligned = rows
            .iter()
            .filter(|row| row.len() == columns || column == 0);
        aligned
            .map(|row| printable(&row[column]).width())
            .max()
            .unwrap_or(0)
    };
    (0..columns).map(width).collect()
}
