//! A lake's report for people.

use std::io::Result;

use super::report::LakeReport;
use crate::answer::lake::Row;
use crate::support::text::counted;
use crate::ui::report::lines::{limit_messages, write_requests};
use crate::ui::report::page::Page;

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

pub fn write(report: &LakeReport, page: &mut Page) -> Result<()> {
    let survey = report.survey;
    page.title(report.title, &survey.overview())?;
    page.line(0, &survey.headline())?;
    write_requests(page, report.requests)?;
    if survey.rows.is_empty() {
        return write_limits(report, page);
    }
    page.gap()?;
    let mut table = vec![HEADINGS.map(str::to_owned).to_vec()];
    table.extend(survey.rows.iter().map(|row| cells(row, report.now)));
    page.table(0, table)?;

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
            page.section(0, &row.place().name)?;
        }
        for paragraph in paragraphs {
            page.line(2, &paragraph)?;
        }
    }
    page.gap()?;
    if unexplained > 0 {
        let datasets = counted(unexplained, "more dataset");
        page.line(0, &format!("--show small-files explains {datasets}."))?;
    }
    page.line(0,
        "For a dataset's partitions and the code that compacts it, plan it alone with --show small-files.",
    )?;
    write_limits(report, page)
}

fn write_limits(report: &LakeReport, page: &mut Page) -> Result<()> {
    for message in limit_messages(page, report.limits) {
        page.line(0, &message)?;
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
