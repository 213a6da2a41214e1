//! The report of `splitscope plan` for people.

use std::io::Result;
use std::iter::once;

use strum::VariantArray;

use super::findings::write_findings;
use super::lines::{heading, limit_messages, write_requests};
use super::page::{Page, TableRow, in_columns};
use super::plan_report::{PlanReport, SmallFileReport};
use super::scans::write_start;
use crate::answer::analysis::{
    Analysis, CompactionCode, ComparisonRow, PlanSummary, ReaderColumn, ReaderComparison,
    ReaderResult, StageTime, WriteForecast,
};
use crate::answer::explanation::{self, BeforeScan};
use crate::input::rows::CountMode;
use crate::spark::plan::NoPlan;
use crate::support::text::{counted, grouped, size};

const SHOWN_FOLDERS: usize = 20;
const SHOWN_HOSTS: usize = 6;
const FOLDER_HEADINGS: [&str; 5] = [
    "folder",
    "small",
    "new in 10 min",
    "files if compacted",
    "partitions if read alone",
];

pub fn write(report: &PlanReport, page: &mut Page) -> Result<()> {
    let analysis = report.analysis;
    if let Some(scan) = report.scan {
        write_start(scan, &analysis.settings, page)?;
    }
    heading(page, report.title, &analysis.tree, &analysis.settings)?;
    write_requests(page, report.requests)?;
    if let Some(note) = report.choice.note() {
        page.line(0, &note)?;
    }
    if let Some(comparison) = report.comparison {
        write_comparison(comparison, page)?;
    }
    for result in analysis.results() {
        if is_shown(report, result) {
            write_section(report, result, page)?;
        }
    }
    write_findings(report, page)?;
    if let Some(small_files) = &report.small_files {
        write_small_files(analysis, small_files, page)?;
    }
    let messages = limit_messages(page, report.limits);
    if !messages.is_empty() {
        page.gap()?;
    }
    for message in messages {
        page.line(0, &message)?;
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

fn write_comparison(comparison: &ReaderComparison, page: &mut Page) -> Result<()> {
    let mut headings = vec!["reader".to_owned()];
    for column in ReaderColumn::VARIANTS {
        headings.push(column.heading().to_owned());
    }
    let mut cells = vec![headings];
    cells.extend(
        comparison
            .rows
            .iter()
            .map(|row| comparison_cells(row, page)),
    );
    let mut table = in_columns(0, cells);
    table[0].cells.push("notes".to_owned());
    for (row, shown) in comparison.rows.iter().zip(&mut table[1..]) {
        add_notes(row, shown);
    }
    page.gap()?;
    page.laid_out_table(table)?;

    let cores = counted(comparison.cores as u64, "core");
    page.line(0, &format!("Waves are on {cores}."))?;
    let job_fails = |row: &ComparisonRow| row.brief.job_failure().is_some();
    if comparison.rows.iter().any(job_fails) {
        page.line(0, "! marks a job that fails after planning.")?;
    }
    if let Some(note) = comparison.skew_note() {
        page.line(0, &note)?;
    }
    for note in &comparison.filter_notes {
        page.line(0, note)?;
    }
    if let Some(note) = comparison.unfit_note() {
        page.line(0, &note)?;
    }
    Ok(())
}

/// Where there is no plan, the reason runs on in place of the figures.
fn comparison_cells(row: &ComparisonRow, page: &mut Page) -> Vec<String> {
    let mut cells = vec![row.brief.reader.name().to_owned()];
    for &column in ReaderColumn::VARIANTS {
        cells.extend(row.cell(column));
    }
    if let Err(no_plan) = &row.brief.figures {
        cells.push(failure_cell(no_plan, page));
    }
    cells
}

fn failure_cell(no_plan: &NoPlan, page: &mut Page) -> String {
    page.mark_told(no_plan.message());
    format!("{}: {}", no_plan.verb(), no_plan.message())
}

/// They stand below the row in plain text, and in a last column in Markdown.
fn add_notes(row: &ComparisonRow, shown: &mut TableRow) {
    let mut notes = vec![];
    if let Err(no_plan) = &row.brief.figures
        && !no_plan.remedy().is_empty()
    {
        notes.push(no_plan.remedy().to_owned());
    }
    for qualifier in row.brief.qualifiers() {
        notes.push(format!("({})", qualifier.short()));
    }
    let names: Vec<&str> = row.readers.iter().map(|reader| reader.name()).collect();
    if names.len() > 1 {
        shown
            .lines
            .push((2, format!("also {}", names[1..].join(", "))));
        shown.cells[0] = names.join(", ");
    }
    shown
        .lines
        .extend(notes.iter().map(|note| (2, note.clone())));

    if row.brief.figures.is_err() {
        let failure = shown.cells.pop().unwrap_or_default();
        notes.insert(0, failure + ".");
    }
    shown
        .cells
        .resize(1 + ReaderColumn::VARIANTS.len(), String::new());
    shown.cells.push(notes.join(" "));
}

/// A cause that several readers share is told under the first of them.
fn write_no_plan(
    report: &PlanReport,
    result: &ReaderResult,
    no_plan: &NoPlan,
    page: &mut Page,
) -> Result<()> {
    let cause = no_plan.message();
    page.mark_told(cause);
    if report.comparison.is_some() {
        return page.line(2, "The table above says why.");
    }
    let has_cause = |other: &&ReaderResult| {
        other
            .result
            .as_ref()
            .is_err_and(|own| own.message() == cause)
    };
    let first = report.analysis.results().iter().find(has_cause);
    if let Some(first) = first.filter(|first| first.reader != result.reader) {
        return page.line(
            2,
            &format!("For the same reason as {}.", first.reader.name()),
        );
    }
    page.line(2, cause)?;
    page.line(2, no_plan.remedy())
}

fn write_section(report: &PlanReport, result: &ReaderResult, page: &mut Page) -> Result<()> {
    let tree = &report.analysis.tree;
    let settings = &report.analysis.settings;
    let mut headline = result.qualified_headline();
    if result.job_failure().is_some() {
        headline += ", but the job fails";
    }
    page.section(0, &headline)?;
    let summary = match &result.result {
        Ok(summary) => summary,
        Err(no_plan) => return write_no_plan(report, result, no_plan, page),
    };
    write_summary(report, summary, page)?;
    if let Some(forecast) = &summary.write {
        write_forecast(forecast, page)?;
    }
    let plan = &summary.plan;
    if lists_partitions(report, result) {
        write_partitions(report, summary, page)?;
    }
    if report.details.log {
        page.section(2, "Allocation")?;
        let step = |step| explanation::step(tree, settings, plan, step);
        page.code(2, "text", (0..plan.step_count()).map(step))?;
    }
    Ok(())
}

fn write_summary(report: &PlanReport, summary: &PlanSummary, page: &mut Page) -> Result<()> {
    let stats = &summary.stats;
    for note in summary.filter_notes() {
        page.line(2, &note)?;
    }
    if !summary.plan.inputs.files.is_empty() {
        for formula in explanation::formula(&summary.plan) {
            page.line(2, &formula)?;
        }
        let sizes = explanation::size_spread(stats, summary.evenness());
        let waves = explanation::waves(stats, report.analysis.settings.cores());
        page.line(2, &format!("{sizes} · {waves}"))?;
        write_rows(report, summary, page)?;
    }
    page.line(2, &summary.why)?;
    if stats.count > 0 {
        page.line(2, &summary.what_to_change)?;
    }
    for qualifier in &summary.qualifiers {
        page.line(2, &qualifier.full())?;
    }
    let time = report.time_of(summary.plan.reader);
    for sentence in time.into_iter().flat_map(StageTime::sentences) {
        page.line(2, &sentence)?;
    }
    for sentence in report
        .before_scan(summary)
        .iter()
        .flat_map(BeforeScan::sentences)
    {
        page.line(2, &sentence)?;
    }
    Ok(())
}

fn write_rows(report: &PlanReport, summary: &PlanSummary, page: &mut Page) -> Result<()> {
    if let Ok(rows) = &summary.rows
        && rows.unknown < rows.by_partition.len()
    {
        if let Some(spread) = explanation::row_spread(rows) {
            page.line(2, &spread)?;
        }
        page.line(2, &explanation::row_totals(rows))?;
    }
    if let Some(note) = report.unknown_rows_note(summary) {
        page.line(2, &note)?;
    }
    Ok(())
}

fn write_forecast(forecast: &WriteForecast, page: &mut Page) -> Result<()> {
    page.section(2, &forecast.title())?;
    for outcome in forecast.outcomes() {
        page.line(4, &outcome)?;
    }
    page.line(2, &forecast.why())?;
    page.code(4, "python", [forecast.code()])?;
    for sentence in forecast.assumptions() {
        page.line(2, &sentence)?;
    }
    Ok(())
}

fn write_partitions(report: &PlanReport, summary: &PlanSummary, page: &mut Page) -> Result<()> {
    let headings = TableRow::headings(&["partition", "size", "rows", "chunks", "hosts"]);
    let partitions = 0..summary.plan.partition_count();
    let rows = partitions.flat_map(|partition| partition_rows(report, summary, partition));
    page.section(2, "Partitions")?;
    page.laid_out_table(once(headings).chain(rows))
}

/// The partition's own row, and one for each chunk if it has several.
fn partition_rows(report: &PlanReport, summary: &PlanSummary, partition: usize) -> Vec<TableRow> {
    let tree = &report.analysis.tree;
    let plan = &summary.plan;
    let digits = plan.partition_count().saturating_sub(1).to_string().len();
    let bytes = size(plan.sizes()[partition]);
    let mut parts = vec![format!("P{partition:<digits$}  {bytes:>10}")];

    let mut row_count = String::new();
    if let Ok(rows) = &summary.rows {
        row_count = match rows.by_partition[partition] {
            Some(count) => explanation::row_count(count, rows.is_upper_bound),
            None => "rows unknown".to_owned(),
        };
        let width = if rows.is_upper_bound { 23 } else { 15 };
        parts.push(format!("{row_count:>width$}"));
    }
    let describe = |chunk| explanation::chunk(tree, plan, chunk);
    let mut chunks: Vec<String> = plan.chunks(partition).map(describe).collect();
    let content = match chunks.len() {
        1 => chunks.remove(0),
        count => counted(count as u64, "chunk"),
    };
    parts.push(content.clone());
    let mut hosts = String::new();
    if plan.reader.has_input_format() {
        hosts = explanation::hosts(&plan.hosts(partition), SHOWN_HOSTS);
        parts.push(format!("on {hosts}"));
    }

    let own = TableRow {
        cells: vec![format!("P{partition}"), bytes, row_count, content, hosts],
        lines: vec![(2, parts.join("  "))],
    };
    // Chunks stand below the column that follows the sizes.
    let below = chunks.into_iter().map(|chunk| TableRow {
        cells: vec![String::new(), String::new(), String::new(), chunk.clone()],
        lines: vec![(digits + 17, chunk)],
    });
    once(own).chain(below).collect()
}

fn write_small_files(
    analysis: &Analysis,
    small_files: &SmallFileReport,
    page: &mut Page,
) -> Result<()> {
    let SmallFileReport {
        counts,
        diagnosis,
        compaction,
        code,
    } = small_files;
    let tree = &analysis.tree;
    page.section(
        0,
        &format!("Small files, under {}", compaction.reader.name()),
    )?;
    if tree.data.files == 0 && counts.unread_folders == 0 {
        return page.line(2, "There are no files.");
    }
    let share = explanation::small_share(counts.small, tree.data, analysis.small_size());
    page.line(2, &share)?;
    for note in counts.left_out_notes() {
        page.line(2, &note)?;
    }
    for paragraph in diagnosis.paragraphs() {
        page.line(2, &paragraph)?;
    }

    let mut histogram = vec![];
    for bar in &counts.histogram {
        histogram.push(vec![bar.label.to_owned(), grouped(bar.files)]);
    }
    let headings = TableRow::headings(&["size", "files"]);
    page.laid_out_table(once(headings).chain(in_columns(4, histogram)))?;

    page.line(2, &compaction.summary())?;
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
    page.table(4, folders)?;
    match code {
        CompactionCode::None(why) => page.line(2, why),
        CompactionCode::PySpark(code) => {
            page.section(0, "PySpark that compacts them")?;
            // With no indent, so that it can be pasted.
            page.code(0, "python", code.lines())
        }
    }
}
