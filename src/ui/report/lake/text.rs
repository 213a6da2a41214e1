//! A lake's report for people.

use std::io::{Result, Write};

use super::report::LakeReport;
use crate::answer::lake::Row;
use crate::support::text::counted;
use crate::ui::report::lines::{line, write_requests, write_table};

const HEADINGS: [&str; 8] = [
    "dataset",
    "format",
    "files",
    "small",
    "median",
    "saves",
    "last hour",
    "cause",
];
/// Without `--show small-files`.
const EXPLAINED_DATASETS: usize = 5;

pub fn write(report: &LakeReport, out: &mut impl Write) -> Result<()> {
    let survey = report.survey;
    line(out, 0, &format!("{}: {}", report.title, survey.overview()))?;
    line(out, 0, &survey.headline())?;
    write_requests(out, report.requests)?;
    if survey.rows.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    let mut table = vec![HEADINGS.map(str::to_owned).to_vec()];
    table.extend(survey.rows.iter().map(|row| cells(row, report.now)));
    write_table(out, 0, &table)?;

    let mut explained = 0;
    let mut unexplained = 0;
    for row in &survey.rows {
        let mut paragraphs = row
            .figures()
            .map(|figures| figures.diagnosis.paragraphs())
            .unwrap_or_default();
        explained += usize::from(!paragraphs.is_empty());
        if explained > EXPLAINED_DATASETS && !report.shows_small_files {
            unexplained += u64::from(!paragraphs.is_empty());
            paragraphs.clear();
        }
        paragraphs.extend(row.problem_sentence());
        if !paragraphs.is_empty() {
            writeln!(out)?;
            line(out, 0, &row.place().name)?;
        }
        for paragraph in paragraphs {
            line(out, 2, &paragraph)?;
        }
    }
    writeln!(out)?;
    if unexplained > 0 {
        let datasets = counted(unexplained, "more dataset");
        line(out, 0, &format!("--show small-files explains {datasets}."))?;
    }
    line(
        out,
        0,
        "For a dataset's partitions and the code that compacts it, plan it alone with --show small-files.",
    )?;
    for check in report.limits.iter().filter(|check| check.is_notable()) {
        line(out, 0, &check.message())?;
    }
    Ok(())
}

fn cells(row: &Row, now: u32) -> Vec<String> {
    let texts = row.texts(now);
    vec![
        row.place().name.clone(),
        texts.format,
        texts.files,
        texts.small,
        texts.median,
        texts.saved,
        texts.last_hour,
        texts.cause.to_owned(),
    ]
}
