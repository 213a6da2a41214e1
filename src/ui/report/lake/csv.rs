//! A lake as CSV: one row for each dataset.

use std::io::{self, Write};

use super::json::FlatDataset;
use super::report::LakeReport;
use crate::ui::report::csv::{into_io_error, safe_cell, writer_with};

const HEADER: [&str; 10] = [
    "path",
    "format",
    "files",
    "bytes",
    "small_files",
    "median_size",
    "files_saved",
    "files_last_hour",
    "cause",
    "error",
];

pub fn write(report: &LakeReport, is_terminal: bool, out: &mut impl Write) -> io::Result<()> {
    let mut writer = writer_with(&HEADER, out)?;
    let safe = |text: &str| safe_cell(text.to_owned(), "'", is_terminal);
    for row in &report.survey.rows {
        let mut dataset = FlatDataset::of(row, report.now);
        dataset.path = safe(&dataset.path);
        let cause = row.pile_up().map(|pile_up| pile_up.cause().id());
        let record = (dataset, cause, row.problem().map(safe));
        writer.serialize(record).map_err(into_io_error)?;
    }
    writer.flush()
}
