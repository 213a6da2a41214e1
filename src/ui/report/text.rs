//! The report of `splitscope plan` for people.

use std::io::{Result, Write};

use strum::VariantArray;

use super::findings::write_findings;
use super::lines::{heading, line, write_requests, write_table};
use super::plan_report::{PlanReport, SmallFileReport};
use super::scans::write_start;
use crate::answer::analysis::{
    Analysis, CompactionCode, ComparisonRow, PlanSummary, ReaderColumn, ReaderComparison,
    ReaderResult, StageTime, WriteForecast,
};
use crate::answer::explanation::{self, BeforeScan};
use crate::input::rows::CountMode;
use crate::support::text::{aligned_columns, counted, grouped, size};

const SHOWN_FOLDERS: usize = 20;
const SHOWN_HOSTS: usize = 6;
const FOLDER_HEADINGS: [&str; 5] = [
    "folder",
    "small",
    "new in 10 min",
    "files if compacted",
    "partitions if read alone",
];

pub fn write(report: &PlanReport, out: &mut impl Write) -> Result<()> {
    let analysis = report.analysis;
    if let Some(scan) = report.scan {
        write_start(scan, &analysis.settings, out)?;
    }
    heading(out, report.title, &analysis.tree, &analysis.settings)?;
    write_requests(out, report.requests)?;
    if let Some(note) = report.choice.note() {
        line(out, 0, &note)?;
    }
    if let Some(comparison) = report.comparison {
        write_comparison(comparison, out)?;
    }
    for result in analysis.results() {
        if is_shown(report, result) {
            write_section(report, result, out)?;
        }
    }
    write_findings(report, out)?;
    if let Some(small_files) = &report.small_files {
        write_small_files(analysis, small_files, out)?;
    }
    let limits = report.limits.iter().filter(|check| check.is_notable());
    for (place, check) in limits.enumerate() {
        if place == 0 {
            writeln!(out)?;
        }
        line(out, 0, &check.message())?;
    }
    Ok(())
}

/// Below a comparison, a reader has a section only for what the table cannot hold.
fn is_shown(report: &PlanReport, result: &ReaderResult) -> bool {
    let Some(comparison) = report.comparison else {
        return true;
    };
    let has_details = report.details.log || lists_partitions(report, result);
    has_details && comparison.row_of(result.reader).is_some()
}

/// Where every file was read to count its rows, each partition is listed without being asked for.
fn lists_partitions(report: &PlanReport, result: &ReaderResult) -> bool {
    let has_rows = result.summary().is_some_and(|summary| summary.rows.is_ok());
    report.details.partitions || (has_rows && report.count_mode == CountMode::Everything)
}

fn write_comparison(comparison: &ReaderComparison, out: &mut impl Write) -> Result<()> {
    let mut headings = vec!["reader".to_owned()];
    for column in ReaderColumn::VARIANTS {
        headings.push(column.heading().to_owned());
    }
    let mut cells = vec![headings];
    cells.extend(comparison.rows.iter().map(comparison_cells));
    let lines = aligned_columns(&cells);

    writeln!(out)?;
    line(out, 0, &lines[0])?;
    for (row, text) in comparison.rows.iter().zip(&lines[1..]) {
        line(out, 0, text)?;
        if let [_, others @ ..] = &row.readers[..]
            && !others.is_empty()
        {
            let names: Vec<&str> = others.iter().map(|reader| reader.name()).collect();
            line(out, 2, &format!("also {}", names.join(", ")))?;
        }
        for qualifier in row.brief.qualifiers() {
            line(out, 2, &format!("({})", qualifier.short()))?;
        }
    }

    let cores = counted(comparison.cores as u64, "core");
    line(out, 0, &format!("Waves are on {cores}."))?;
    let job_fails = |row: &ComparisonRow| row.brief.job_failure().is_some();
    if comparison.rows.iter().any(job_fails) {
        line(out, 0, "! marks a job that fails after planning.")?;
    }
    if let Some(note) = comparison.skew_note() {
        line(out, 0, &note)?;
    }
    for note in &comparison.filter_notes {
        line(out, 0, note)?;
    }
    if let Some(note) = comparison.unfit_note() {
        line(out, 0, &note)?;
    }
    Ok(())
}

/// Where there is no plan, the reason runs on in place of the figures.
fn comparison_cells(row: &ComparisonRow) -> Vec<String> {
    let mut cells = vec![row.brief.reader.name().to_owned()];
    for &column in ReaderColumn::VARIANTS {
        cells.extend(row.cell(column));
    }
    if let Err(no_plan) = &row.brief.figures {
        cells.push(format!("{}: {}", no_plan.verb(), no_plan.message()));
    }
    cells
}

fn write_section(report: &PlanReport, result: &ReaderResult, out: &mut impl Write) -> Result<()> {
    let tree = &report.analysis.tree;
    let settings = &report.analysis.settings;
    write!(out, "\n{}", result.qualified_headline())?;
    if result.job_failure().is_some() {
        write!(out, ", but the job fails")?;
    }
    writeln!(out)?;
    let summary = match &result.result {
        Ok(summary) => summary,
        Err(no_plan) => {
            line(out, 2, no_plan.message())?;
            return line(out, 2, no_plan.remedy());
        }
    };
    write_summary(report, summary, out)?;
    if let Some(forecast) = &summary.write {
        write_forecast(forecast, out)?;
    }
    let plan = &summary.plan;
    if lists_partitions(report, result) {
        write_partitions(report, summary, out)?;
    }
    if report.details.log {
        writeln!(out, "\n  Allocation")?;
        for step in 0..plan.step_count() {
            line(out, 2, &explanation::step(tree, settings, plan, step))?;
        }
    }
    Ok(())
}

fn write_summary(report: &PlanReport, summary: &PlanSummary, out: &mut impl Write) -> Result<()> {
    let stats = &summary.stats;
    for note in summary.filter_notes() {
        line(out, 2, &note)?;
    }
    if !summary.plan.inputs.files.is_empty() {
        for formula in explanation::formula(&summary.plan) {
            line(out, 2, &formula)?;
        }
        let sizes = explanation::size_spread(stats, summary.evenness());
        let waves = explanation::waves(stats, report.analysis.settings.cores());
        line(out, 2, &format!("{sizes} · {waves}"))?;
        write_rows(report, summary, out)?;
    }
    line(out, 2, &summary.why)?;
    if stats.count > 0 {
        line(out, 2, &summary.what_to_change)?;
    }
    for qualifier in &summary.qualifiers {
        line(out, 2, &qualifier.full())?;
    }
    let time = report.time_of(summary.plan.reader);
    for sentence in time.into_iter().flat_map(StageTime::sentences) {
        line(out, 2, &sentence)?;
    }
    for sentence in report
        .before_scan(summary)
        .iter()
        .flat_map(BeforeScan::sentences)
    {
        line(out, 2, &sentence)?;
    }
    Ok(())
}

fn write_rows(report: &PlanReport, summary: &PlanSummary, out: &mut impl Write) -> Result<()> {
    if let Ok(rows) = &summary.rows
        && rows.unknown < rows.by_partition.len()
    {
        if let Some(spread) = explanation::row_spread(rows) {
            line(out, 2, &spread)?;
        }
        line(out, 2, &explanation::row_totals(rows))?;
    }
    if let Some(note) = report.unknown_rows_note(summary) {
        line(out, 2, &note)?;
    }
    Ok(())
}

fn write_forecast(forecast: &WriteForecast, out: &mut impl Write) -> Result<()> {
    writeln!(out)?;
    line(out, 2, &forecast.title())?;
    for outcome in forecast.outcomes() {
        line(out, 4, &outcome)?;
    }
    line(out, 2, &forecast.why())?;
    line(out, 4, &forecast.code())?;
    for sentence in forecast.assumptions() {
        line(out, 2, &sentence)?;
    }
    Ok(())
}

fn write_partitions(
    report: &PlanReport,
    summary: &PlanSummary,
    out: &mut impl Write,
) -> Result<()> {
    let tree = &report.analysis.tree;
    let plan = &summary.plan;
    let digits = plan.partition_count().saturating_sub(1).to_string().len();
    // Chunks stand below the column that follows the sizes.
    let chunk_indent = digits + 17;
    writeln!(out, "\n  Partitions")?;
    for (partition, &bytes) in plan.sizes().iter().enumerate() {
        let mut cells = vec![format!("P{partition:<digits$}  {:>10}", size(bytes))];
        if let Ok(rows) = &summary.rows {
            let count = match rows.by_partition[partition] {
                Some(count) => explanation::row_count(count, rows.is_upper_bound),
                None => "rows unknown".to_owned(),
            };
            let width = if rows.is_upper_bound { 23 } else { 15 };
            cells.push(format!("{count:>width$}"));
        }
        let mut chunks = plan.chunks(partition);
        if chunks.len() == 1 {
            cells.extend(
                chunks
                    .next()
                    .map(|only| explanation::chunk(tree, plan, only)),
            );
        } else {
            cells.push(counted(chunks.len() as u64, "chunk"));
        }
        if plan.reader.has_input_format() {
            let hosts = explanation::hosts(&plan.hosts(partition), SHOWN_HOSTS);
            cells.push(format!("on {hosts}"));
        }
        line(out, 2, &cells.join("  "))?;
        for chunk in chunks {
            line(out, chunk_indent, &explanation::chunk(tree, plan, chunk))?;
        }
    }
    Ok(())
}

fn write_small_files(
    analysis: &Analysis,
    small_files: &SmallFileReport,
    out: &mut impl Write,
) -> Result<()> {
    let SmallFileReport {
        counts,
        diagnosis,
        compaction,
        code,
    } = small_files;
    let tree = &analysis.tree;
    writeln!(out, "\nSmall files, under {}", compaction.reader.name())?;
    if tree.data.files == 0 && counts.unread_folders == 0 {
        return line(out, 2, "There are no files.");
    }
    let share = explanation::small_share(counts.small, tree.data, analysis.small_size());
    line(out, 2, &share)?;
    for note in counts.left_out_notes() {
        line(out, 2, &note)?;
    }
    for paragraph in diagnosis.paragraphs() {
        line(out, 2, &paragraph)?;
    }

    let mut histogram = vec![];
    for bar in &counts.histogram {
        histogram.push(vec![bar.label.to_owned(), grouped(bar.files)]);
    }
    write_table(out, 4, &histogram)?;

    line(out, 2, &compaction.summary())?;
    let mut folders = vec![FOLDER_HEADINGS.map(str::to_owned).to_vec()];
    for count in counts.by_small_files.iter().take(SHOWN_FOLDERS) {
        let mut cells = vec![
            tree.short_path(tree.listing.folder(count.folder).entry),
            grouped(count.small.files),
            grouped(count.growth),
        ];
        if let Some(change) = compaction.folders.get(&count.folder) {
            cells.extend([change.files_text(), change.partitions_text()]);
        }
        folders.push(cells);
    }
    write_table(out, 4, &folders)?;
    match code {
        CompactionCode::None(why) => line(out, 2, why),
        CompactionCode::PySpark(code) => {
            writeln!(out, "\nPySpark that compacts them")?;
            // With no indent, so that it can be pasted.
            code.lines().try_for_each(|text| line(out, 0, text))
        }
    }
}
