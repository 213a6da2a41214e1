//! The lines that the text reports share.

use std::io::{Result, Write};

use super::worked_out::WorkedOut;
use crate::answer::explanation::Provenance;
use crate::spark::files::InputTree;
use crate::spark::settings::Settings;
use crate::support::text::{aligned_columns, counted, printable};

const USUAL_WIDTH: usize = 80;

/// Writes one line, with names made safe for a terminal.
pub(super) fn line(out: &mut impl Write, indent: usize, text: &str) -> Result<()> {
    writeln!(out, "{:indent$}{}", "", printable(text))
}

pub(super) fn write_table(out: &mut impl Write, indent: usize, rows: &[Vec<String>]) -> Result<()> {
    for row in aligned_columns(rows) {
        line(out, indent, &row)?;
    }
    Ok(())
}

/// The input, and what is known and assumed of it.
pub(super) fn heading(
    out: &mut impl Write,
    title: &str,
    tree: &InputTree,
    settings: &Settings,
) -> Result<()> {
    let provenance = Provenance::of(tree, settings);
    let overview = provenance.overview(tree);
    let version = settings.version.name();
    line(out, 0, &format!("{title}: {overview} · Spark {version}"))?;
    for text in provenance.lines(USUAL_WIDTH) {
        line(out, 0, &text)?;
    }
    if let Some(sentence) = WorkedOut::of(settings).sentence() {
        line(out, 0, &sentence)?;
    }
    Ok(())
}

/// The count is shown because requests cost money, and load a NameNode.
pub(super) fn write_requests(out: &mut impl Write, requests: Option<u64>) -> Result<()> {
    match requests {
        Some(requests) => line(
            out,
            0,
            &format!("{} sent to the store.", counted(requests, "request")),
        ),
        None => Ok(()),
    }
}
