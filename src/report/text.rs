//! The report for people.

use std::io::{Result, Write};
use strum::VariantArray;

use super::{Records, Report, records_of};
use crate::explain::{self, Provenance};
use crate::findings::Finding;
use crate::listing::InputTree;
use crate::monitor::{self, Census, Compaction};
use crate::settings::{Reader, Settings};
use crate::summary::{COMPARISON_HEADS, PlanSummary, ReaderResult, comparison_cells};
use crate::table::table;
use crate::text::{counted, grouped, printable, size};

const SHOWN_FOLDERS: usize = 20;

/// Writes one line, with names made safe for a terminal.
pub(super) fn line(out: &mut impl Write, indent: usize, text: &str) -> Result<()> {
    writeln!(out, "{:indent$}{}", "", printable(text))
}

pub(super) fn heading(
    out: &mut impl Write,
    title: &str,
    tree: &InputTree,
    settings: &Settings,
) -> Result<()> {
    let provenance = Provenance::of(tree, settings);
    line(
        out,
        0,
        &format!(
            "{title}: {} · Spark {}",
            provenance.overview(tree),
            settings.version.name()
        ),
    )?;
    provenance
        .lines(80)
        .iter()
        .try_for_each(|known| line(out, 0, known))
}

pub fn write(report: &Report, out: &mut impl Write) -> Result<()> {
    let analysis = report.analysis;
    heading(out, report.title, &analysis.tree, &analysis.settings)?;
    let compares = analysis.outcomes.len() == Reader::VARIANTS.len();
    if compares {
        let rows = analysis
            .outcomes
            .iter()
            .map(|outcome| comparison_cells(outcome, analysis.settings.cores()));
        writeln!(out)?;
        table(
            &[
                vec![COMPARISON_HEADS.map(str::to_owned).to_vec()],
                rows.collect(),
            ]
            .concat(),
        )
        .iter()
        .try_for_each(|row| line(out, 0, row))?;
        let has_mark = analysis
            .outcomes
            .iter()
            .any(|outcome| outcome.late_failure().is_some());
        let legend = if has_mark {
            " ! marks a job that fails after planning."
        } else {
            ""
        };
        line(
            out,
            0,
            &format!(
                "Waves are on {}.{legend}",
                counted(analysis.settings.cores() as u64, "core")
            ),
        )?;
    }
    for (outcome, records) in report.outcomes() {
        if !compares
            || report.shows_partitions
            || report.shows_log
            || matches!(records, Some(Ok(_)))
        {
            write_outcome(report, outcome, records, out)?;
        }
    }
    write_findings(&analysis.outcomes, out)?;
    if let Some((census, compaction)) = &report.small_files {
        write_small_files(report, census, compaction, out)?;
    }
    if !report.breaches.is_empty() {
        writeln!(out)?;
    }
    report
        .breaches
        .iter()
        .try_for_each(|breach| line(out, 0, &breach.message))
}

fn write_outcome(
    report: &Report,
    outcome: &ReaderResult,
    records: Option<&Records>,
    out: &mut impl Write,
) -> Result<()> {
    let (tree, settings) = (&report.analysis.tree, &report.analysis.settings);
    writeln!(out, "\n{}", outcome.headline())?;
    let planned @ PlanSummary {
        plan, stats, why, ..
    } = match &outcome.result {
        Ok(planned) => planned,
        Err(failure) => {
            return [failure.message(), failure.remedy()]
                .iter()
                .try_for_each(|text| line(out, 2, text));
        }
    };
    if !plan.inputs.files.is_empty() {
        explain::formula(plan)
            .iter()
            .try_for_each(|formula| line(out, 2, formula))?;
        line(
            out,
            2,
            &format!(
                "{} · {}",
                explain::spread(stats),
                explain::waves(stats, settings.cores())
            ),
        )?;
    }
    line(out, 2, why)?;
    if stats.count > 0 {
        line(out, 2, &planned.binds)?;
    }
    match records {
        Some(Ok(counts)) => line(out, 2, &explain::records(counts))?,
        Some(Err(why)) => line(out, 2, &format!("Records unknown: {why}."))?,
        None => {}
    }
    if report.shows_partitions || matches!(records, Some(Ok(_))) {
        write_partitions(tree, planned, records, out)?;
    }
    if report.shows_log {
        writeln!(out, "\n  Allocation")?;
        plan.steps()
            .iter()
            .try_for_each(|&step| line(out, 2, &explain::step(tree, settings, plan, step)))?;
    }
    Ok(())
}

fn write_partitions(
    tree: &InputTree,
    planned: &PlanSummary,
    records: Option<&Records>,
    out: &mut impl Write,
) -> Result<()> {
    let (plan, width) = (
        &planned.plan,
        planned.stats.count.saturating_sub(1).to_string().len(),
    );
    writeln!(out, "\n  Partitions")?;
    for (partition, &bytes) in plan.sizes().iter().enumerate() {
        let mut head = format!("P{partition:<width$}  {:>10}", size(bytes));
        if records.is_some() {
            head += &format!(
                "  {:>15}",
                records_of(records, partition).map_or("records unknown".to_owned(), |count| {
                    counted(count, "record")
                })
            );
        }
        let hosts = if plan.reader.is_dataframe() {
            String::new()
        } else {
            format!("  on {}", explain::hosts(&plan.hosts(partition), 6))
        };
        let chunk = |chunk| explain::chunk(tree, plan, chunk);
        let mut chunks = plan.chunks(partition);
        match (chunks.len(), chunks.next()) {
            (1, Some(only)) => line(out, 2, &format!("{head}  {}{hosts}", chunk(only)))?,
            (count, first) => {
                line(
                    out,
                    2,
                    &format!("{head}  {}{hosts}", counted(count as u64, "chunk")),
                )?;
                first
                    .into_iter()
                    .chain(chunks)
                    .try_for_each(|each| line(out, width + 17, &chunk(each)))?;
            }
        }
    }
    Ok(())
}

/// A finding that several readers share is printed once.
fn write_findings(outcomes: &[ReaderResult], out: &mut impl Write) -> Result<()> {
    let mut merged: Vec<(&Finding, Vec<&str>)> = vec![];
    for outcome in outcomes {
        // A failure stands under its reader's name already, unless the readers are in a table.
        let is_shown =
            |finding: &&Finding| outcomes.len() == Reader::VARIANTS.len() || !finding.is_failure();
        for finding in outcome.findings.iter().filter(is_shown) {
            match merged.iter_mut().find(|(known, _)| *known == finding) {
                Some((_, readers)) => readers.push(outcome.reader.name()),
                None => merged.push((finding, vec![outcome.reader.name()])),
            }
        }
    }
    merged.sort_by_key(|(finding, _)| finding.rank());
    if !merged.is_empty() {
        writeln!(out, "\nFindings")?;
    }
    merged.iter().try_for_each(|(finding, readers)| {
        let readers = if readers.len() == outcomes.len() {
            String::new()
        } else {
            format!(" ({})", readers.join(", "))
        };
        line(
            out,
            2,
            &format!("{}{readers}: {}", finding.severity.name(), finding.message),
        )
    })
}

fn write_small_files(
    report: &Report,
    census: &Census,
    compaction: &Compaction,
    out: &mut impl Write,
) -> Result<()> {
    let analysis = report.analysis;
    writeln!(out, "\nSmall files, under {}", compaction.reader.name())?;
    if analysis.tree.data.files == 0 {
        return line(out, 2, "There are no files.");
    }
    line(
        out,
        2,
        &explain::small_share(analysis.small, analysis.tree.data, analysis.small_size()),
    )?;
    let histogram = monitor::HISTOGRAM_LABELS
        .iter()
        .zip(census.histogram)
        .map(|(&label, count)| vec![label.to_owned(), grouped(count)]);
    table(&histogram.collect::<Vec<_>>())
        .iter()
        .try_for_each(|row| line(out, 4, row))?;
    line(out, 2, &compaction.summary())?;
    let rows = census
        .by_small_files
        .iter()
        .take(SHOWN_FOLDERS)
        .map(|count| count.cells(&analysis.tree, Some(compaction)));
    table(
        &[
            vec![monitor::FOLDER_HEADS.map(str::to_owned).to_vec()],
            rows.collect(),
        ]
        .concat(),
    )
    .iter()
    .try_for_each(|row| line(out, 4, row))
}
