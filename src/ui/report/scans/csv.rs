//! The table of `splitscope scans --format csv`: one row for each step, the slowest first.

use std::io::{Result, Write};

use super::scans_report::{Extent, ScansReport};
use crate::answer::job::StepKind;
use crate::ui::report::csv::{into_io_error, safe_cell, writer_with};

const HEADER: [&str; 13] = [
    "kind",
    "scan",
    "name",
    "description",
    "stages",
    "milliseconds",
    "task_milliseconds",
    "tasks",
    "files",
    "bytes",
    "causes",
    "mend",
    "verdict",
];

impl ScansReport<'_> {
    pub fn write_csv(&self, is_terminal: bool, out: &mut impl Write) -> Result<()> {
        let mut writer = writer_with(&HEADER, out)?;
        let cell = |text: Option<&str>| safe_cell(text.unwrap_or("").to_owned(), "'", is_terminal);
        for step in self.steps {
            let checked = match step.kind {
                StepKind::Scan(index) => self.checked(index),
                _ => None,
            };
            if self.extent == Extent::Scans && checked.is_none() {
                continue;
            }
            let figures = step.figures;
            let row = (
                step.kind_name,
                checked.map(|checked| checked.scan().number),
                cell(Some(&step.subject)),
                cell(step.description.as_deref()),
                step.stages
                    .iter()
                    .map(u32::to_string)
                    .collect::<Vec<_>>()
                    .join(" "),
                figures.time,
                figures.task_time,
                figures.tasks,
                figures.files,
                figures.bytes,
                step.hints
                    .iter()
                    .map(|hint| hint.cause)
                    .collect::<Vec<_>>()
                    .join(" "),
                cell(step.hints.iter().find_map(|hint| hint.mend.as_deref())),
                checked.map(|checked| checked.check.verdict.name()),
            );
            writer.serialize(row).map_err(into_io_error)?;
        }
        writer.flush()
    }
}
