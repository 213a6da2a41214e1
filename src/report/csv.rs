//! One row for each partition, or for each chunk.

use std::io::{self, Write};

use super::{Report, records_of};
use crate::text::printable;

pub fn write(report: &Report, is_terminal: bool, out: &mut impl Write) -> io::Result<()> {
    let tree = &report.analysis.tree;
    // A spreadsheet runs a cell that starts like a formula. "./" keeps a path the same path.
    let as_text = |text: String, guard: &str| {
        let text = if is_terminal {
            printable(&text).into_owned()
        } else {
            text
        };
        if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            format!("{guard}{text}")
        } else {
            text
        }
    };
    let mut writer = csv::Writer::from_writer(out);
    let mut write = |row: &[&str]| {
        writer
            .write_record(row)
            .map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            })
    };
    write(&[
        "api",
        "partition",
        "bytes",
        "chunks",
        "records",
        "hosts",
        "path",
        "offset",
        "length",
    ])?;
    for (outcome, records) in report.outcomes() {
        let Some(plan) = outcome.planned().map(|planned| &planned.plan) else {
            continue;
        };
        for (partition, bytes) in plan.sizes().iter().enumerate() {
            let (chunks, hosts) = (
                plan.chunks(partition),
                as_text(plan.hosts(partition).join(" "), "'"),
            );
            let records = records_of(records, partition)
                .map(|count| count.to_string())
                .unwrap_or_default();
            let own = [
                partition.to_string(),
                bytes.to_string(),
                chunks.len().to_string(),
            ];
            for chunk in chunks.take(if report.shows_chunks { usize::MAX } else { 1 }) {
                let path = as_text(tree.full_path(plan.file(chunk)), "./");
                write(&[
                    plan.reader.name(),
                    &own[0],
                    &own[1],
                    &own[2],
                    &records,
                    &hosts,
                    &path,
                    &chunk.offset.to_string(),
                    &chunk.length.to_string(),
                ])?;
            }
        }
    }
    writer.flush()
}
