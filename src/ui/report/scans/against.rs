//! The report of `splitscope scans NEW --against OLD`.

use std::io::{Result, Write};

use serde::Serialize;

use super::json::SummaryJson;
use crate::answer::job::{self, Change, Figures, Job};
use crate::support::text::{grouped, size};
use crate::ui::report::csv::{into_io_error, safe_cell, writer_with};
use crate::ui::report::json_line::write_line;
use crate::ui::report::page::{Page, TableRow};

const SHOWN_CHANGES: usize = 20;
const CSV_HEADER: [&str; 13] = [
    "kind",
    "name",
    "description",
    "old_milliseconds",
    "old_task_milliseconds",
    "old_tasks",
    "old_files",
    "old_bytes",
    "new_milliseconds",
    "new_task_milliseconds",
    "new_tasks",
    "new_files",
    "new_bytes",
];

pub struct ComparisonReport<'a> {
    /// The old log and the new, as the user gave them.
    pub titles: [&'a str; 2],
    pub jobs: [&'a Job; 2],
    pub changes: &'a [Change<'a>],
    /// Whether the text shows them all.
    pub shows_all: bool,
}

#[derive(Serialize)]
struct ComparisonJson<'a> {
    old: SummaryJson<'a>,
    new: SummaryJson<'a>,
    changes: Vec<ChangeJson<'a>>,
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    kind: &'static str,
    name: &'a str,
    description: Option<&'a str>,
    old: Option<FiguresJson>,
    new: Option<FiguresJson>,
}

#[derive(Default, Serialize)]
struct FiguresJson {
    milliseconds: Option<u64>,
    task_milliseconds: Option<u64>,
    tasks: Option<u64>,
    files: Option<u64>,
    bytes: Option<u64>,
}

impl FiguresJson {
    fn of(figures: Figures) -> Self {
        Self {
            milliseconds: Some(figures.time),
            task_milliseconds: Some(figures.task_time),
            tasks: Some(figures.tasks),
            files: figures.files,
            bytes: figures.bytes,
        }
    }
}

impl<'a> ChangeJson<'a> {
    fn of(change: &Change<'a>) -> Self {
        Self {
            kind: change.step.kind_name,
            name: &change.step.subject,
            description: change.description,
            old: change.old.map(FiguresJson::of),
            new: change.new.map(FiguresJson::of),
        }
    }
}

impl ComparisonReport<'_> {
    pub fn write_json(&self, out: &mut impl Write) -> Result<()> {
        let [old, new] = self.jobs.map(SummaryJson::of);
        let changes = self.changes.iter().map(ChangeJson::of).collect();
        write_line(out, &ComparisonJson { old, new, changes })
    }

    pub fn write_csv(&self, is_terminal: bool, out: &mut impl Write) -> Result<()> {
        let mut writer = writer_with(&CSV_HEADER, out)?;
        let cell = |text: &str| safe_cell(text.to_owned(), "'", is_terminal);
        for change in self.changes.iter().map(ChangeJson::of) {
            let row = (
                change.kind,
                cell(change.name),
                change.description.map(cell),
                change.old.unwrap_or_default(),
                change.new.unwrap_or_default(),
            );
            writer.serialize(row).map_err(into_io_error)?;
        }
        writer.flush()
    }

    pub fn write_page(&self, page: &mut Page) -> Result<()> {
        page.caption("Two runs compared")?;
        for ((side, title), job) in ["Old", "New"].iter().zip(self.titles).zip(self.jobs) {
            let mut facts = job.facts();
            if !job.is_finished {
                facts.push("in progress".to_owned());
            }
            page.line(0, &format!("{side}: {title} · {}", facts.join(" · ")))?;
        }
        let [old, new] = self.jobs.map(|job| job.task_time);
        let total = old_to_new([old, new].map(|time| Some(time.total())), job::duration);
        let mut parts = vec![];
        for ((name, old), (_, new)) in old.parts().into_iter().zip(new.parts()) {
            if old > 0 || new > 0 {
                let times = old_to_new([Some(old), Some(new)], job::duration);
                parts.push(format!("{name} {times}"));
            }
        }
        page.line(0, &format!("Task time {total}"))?;
        page.line(2, &parts.join(" · "))?;

        let most = if self.shows_all {
            usize::MAX
        } else {
            SHOWN_CHANGES
        };
        let (shown, others) = self.changes.split_at(most.min(self.changes.len()));
        let differences: Vec<_> = shown.iter().map(difference).collect();
        let widths = differences.iter().map(|text| text.chars().count());
        let width = widths.max().unwrap_or(0);
        page.gap()?;
        let mut table = vec![TableRow::headings(&["change", "step", "old → new"])];
        for (change, difference) in shown.iter().zip(differences) {
            let heading = job::with_job(&change.step.title, change.description);
            let figures = figures_of(change);
            table.push(TableRow {
                lines: vec![
                    (0, format!("{difference:>width$}  {heading}")),
                    (width + 2, figures.clone()),
                ],
                cells: vec![difference, heading, figures],
            });
        }
        page.laid_out_table(table)?;
        if !others.is_empty() {
            let others = grouped(others.len() as u64);
            page.line(0, &format!("--all shows the other {others}."))?;
        }
        Ok(())
    }
}

fn difference(change: &Change) -> String {
    let [old, new] = change.times();
    let sign = if new < old { '-' } else { '+' };
    format!("{sign}{}", job::duration(old.abs_diff(new)))
}

/// `14 min 0 s → 2 min 5 s · tasks 200 → 240 · files 48,000 → 240 · 4.1 GiB`.
fn figures_of(change: &Change) -> String {
    let (sides, note) = match (change.old, change.new) {
        (None, new) => ([new, new], Some("only in the new run")),
        (old, None) => ([old, old], Some("only in the old run")),
        (old, new) => ([old, new], None),
    };
    let mut parts = Vec::from_iter(note.map(str::to_owned));
    let mut add = |label: &str, figure: fn(Figures) -> Option<u64>, words: fn(u64) -> String| {
        let values = sides.map(|side| side.and_then(figure));
        if values != [None, None] {
            parts.push(format!("{label}{}", old_to_new(values, words)));
        }
    };
    add("", |figures| Some(figures.time), job::duration);
    add("tasks ", |figures| Some(figures.tasks), grouped);
    add("files ", |figures| figures.files, grouped);
    add("", |figures| figures.bytes, size);
    parts.join(" · ")
}

/// Only one of them where both read the same.
fn old_to_new(values: [Option<u64>; 2], words: fn(u64) -> String) -> String {
    let [old, new] = values.map(|value| value.map_or_else(|| "unknown".to_owned(), words));
    if old == new {
        old
    } else {
        format!("{old} → {new}")
    }
}
