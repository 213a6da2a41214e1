//! The table of `splitscope plan --format csv`: one row for each partition, or for each chunk.

use std::io::{self, Write};

use serde::Serialize;

use super::plan_report::PlanReport;
use crate::support::text::printable;

const HEADER: [&str; 9] = [
    "api",
    "partition",
    "bytes",
    "chunks",
    "records",
    "hosts",
    "path",
    "offset",
    "length",
];

#[derive(Serialize)]
struct CsvRow<'a> {
    api: &'static str,
    partition: usize,
    bytes: u64,
    chunks: usize,
    records: Option<u64>,
    hosts: &'a str,
    path: &'a str,
    offset: u64,
    length: u64,
}

pub fn write(report: &PlanReport, is_terminal: bool, out: &mut impl Write) -> io::Result<()> {
    let tree = &report.analysis.tree;
    let rows_per_partition = if report.details.chunks { usize::MAX } else { 1 };
    let mut writer = writer_with(&HEADER, out)?;
    for result in report.analysis.results() {
        let Some(summary) = result.summary() else {
            continue;
        };
        let plan = &summary.plan;
        for (partition, &bytes) in plan.sizes().iter().enumerate() {
            let hosts = safe_cell(plan.hosts(partition).join(" "), "'", is_terminal);
            for chunk in plan.chunks(partition).take(rows_per_partition) {
                // With "./" in front, a path is still the same path.
                let path = safe_cell(tree.full_path(plan.file(chunk)), "./", is_terminal);
                let row = CsvRow {
                    api: plan.reader.name(),
                    partition,
                    bytes,
                    chunks: plan.chunks(partition).len(),
                    records: summary.rows_in(partition),
                    hosts: &hosts,
                    path: &path,
                    offset: chunk.offset,
                    length: chunk.length,
                };
                writer.serialize(row).map_err(into_io_error)?;
            }
        }
    }
    writer.flush()
}

/// The header is written here, so that a table with no rows still has one.
pub(super) fn writer_with<W: Write>(header: &[&str], out: W) -> io::Result<csv::Writer<W>> {
    let mut writer = csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(out);
    writer.write_record(header).map_err(into_io_error)?;
    Ok(writer)
}

/// A spreadsheet runs a cell that starts like a formula, so such a cell gets `prefix` in front.
pub(super) fn safe_cell(mut text: String, prefix: &str, is_terminal: bool) -> String {
    if is_terminal {
        text = printable(&text).into_owned();
    }
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        text.insert_str(0, prefix);
    }
    text
}

/// The library's own conversion hides the error's kind, by which a closed pipe is known.
pub(super) fn into_io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
