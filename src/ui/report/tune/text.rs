//! `tune` for people.

use std::io::Result;

use super::tune_report::{TuneOutcome, TuneReport, TuneTimes};
use crate::answer::analysis::StageTime;
use crate::answer::explanation;
use crate::answer::findings::{Finding, FindingKind};
use crate::answer::job::Estimate;
use crate::answer::tune::{Advice, Figure, Figures, Language, Point, Sweep, side_by_side};
use crate::ui::report::lines::{heading, write_finding_list, write_requests};
use crate::ui::report::page::Page;
use crate::ui::report::scans::write_start;

impl TuneReport<'_> {
    pub fn write_page(&self, page: &mut Page) -> Result<()> {
        if let Some(scan) = self.scan {
            write_start(scan, self.settings, page)?;
        }
        heading(page, self.title, self.tree, self.settings)?;
        write_requests(page, self.requests)?;
        if let Some(note) = self.choice.note() {
            page.line(0, &note)?;
        }
        page.gap()?;
        self.write_plan_now(page)?;
        page.gap()?;
        match (&self.times.fastest, self.outcome) {
            (Some(fastest), _) => page.line(0, &fastest.sentence())?,
            (None, TuneOutcome::Advice(advice)) => page.line(0, &advice.sentence())?,
            (None, TuneOutcome::Sweep(_)) => {}
        }
        match self.outcome {
            TuneOutcome::Advice(advice) => self.write_advice(page, advice)?,
            TuneOutcome::Sweep(sweep) => write_sweep(page, sweep, &self.times)?,
        }
        let findings = self.findings_to_show().into_iter();
        let labelled = findings.map(|finding| (finding.severity.name().to_owned(), finding));
        write_finding_list(page, labelled.collect())?;
        self.write_code(page)
    }

    fn write_code(&self, page: &mut Page) -> Result<()> {
        let possible = self.call.languages();
        for &language in self.languages {
            let code = if possible.contains(&language) {
                self.call.snippet(language)
            } else {
                "-- There is no table property to set.".to_owned()
            };
            page.gap()?;
            page.comment_mark()?;
            page.heading(0, language.name())?;
            page.code(0, syntax_of(language), code.split('\n'))?;
        }
        if self.languages == [Language::PySpark] {
            let others = possible.into_iter().filter(|&own| own != Language::PySpark);
            let names: Vec<&str> = others.map(Language::name).collect();
            page.gap()?;
            page.comment_mark()?;
            page.line(
                0,
                &format!("For other forms, add --code {}", names.join(",")),
            )?;
        }
        Ok(())
    }

    fn findings_to_show(&self) -> Vec<&Finding> {
        let mut shown: Vec<&Finding> = self.after.findings.iter().collect();
        shown.retain(|finding| finding.matters_to_tuning());
        // The advice already names these files, and its size of row group also fits the target.
        if let TuneOutcome::Advice(advice) = self.outcome
            && advice.large_groups.is_some()
        {
            shown.retain(|finding| finding.kind != FindingKind::RowGroupTooLarge);
        }
        shown
    }

    fn write_plan_now(&self, page: &mut Page) -> Result<()> {
        page.heading(0, &self.now.qualified_headline())?;
        match &self.now.result {
            Ok(summary) => page.line(2, &summary.what_to_change)?,
            Err(no_plan) => page.line(2, no_plan.message())?,
        }
        if let Some(text) = explanation::no_effect(&self.keys_with_no_effect()) {
            page.line(2, &text)?;
        }
        for sentence in self.times.now.iter().flat_map(StageTime::sentences) {
            page.line(2, &sentence)?;
        }
        Ok(())
    }

    fn write_advice(&self, page: &mut Page, advice: &Advice) -> Result<()> {
        for qualifier in self.after.qualifiers() {
            page.line(2, &qualifier.full())?;
        }
        for note in advice.notes() {
            page.line(2, &note)?;
        }
        let cores = self.settings.cores();
        let now = Figures {
            stats: self.now.summary().map(|summary| summary.stats),
            balance: self.balance_now(),
            cores,
        };
        let advised = Figures {
            stats: Some(advice.stats),
            balance: advice.balance,
            cores,
        };
        page.table(2, side_by_side("now", &now, "advised", &advised))?;
        if let Some(estimate) = &self.times.after {
            let range = estimate.range_on_cores();
            page.line(2, &format!("Estimated time with this advice: {range}."))?;
            for doubt in &estimate.doubts {
                page.line(2, doubt.sentence())?;
            }
        }
        Ok(())
    }
}

/// The name by which Markdown highlights it.
fn syntax_of(language: Language) -> &'static str {
    match language {
        Language::PySpark => "python",
        Language::Scala => "scala",
        Language::SparkSubmit => "sh",
        Language::Sql => "sql",
    }
}

/// Values that give the same result share a row, so that the flat stretches show.
fn write_sweep(page: &mut Page, sweep: &Sweep, times: &TuneTimes) -> Result<()> {
    let columns: &[Figure] = if sweep.has_rows() {
        &[
            Figure::Partitions,
            Figure::TasksWithRows,
            Figure::EmptyTasks,
            Figure::MostRows,
            Figure::Skew,
        ]
    } else {
        &[Figure::Partitions, Figure::Largest, Figure::Skew]
    };
    let mut headings = vec![sweep.key.label().to_owned()];
    for column in columns {
        headings.push(column.label(sweep.has_rows()).to_owned());
    }
    if !times.along_sweep.is_empty() {
        headings.push("estimated time".to_owned());
    }
    headings.push(String::new());

    let mut rows = vec![headings];
    let time_at = |place| {
        times
            .at_point(place)
            .map_or("-".to_owned(), Estimate::range)
    };
    let places: Vec<usize> = (0..sweep.points.len()).collect();
    let are_alike = |&one: &usize, &other: &usize| {
        sweep.points[one].has_same_result(&sweep.points[other]) && time_at(one) == time_at(other)
    };
    for alike in places.chunk_by(are_alike) {
        let mut row = sweep_row(sweep, &sweep.points[alike[0]..][..alike.len()], columns);
        if !times.along_sweep.is_empty() {
            row.insert(1 + columns.len(), time_at(alike[0]));
        }
        rows.push(row);
    }
    page.table(0, rows)?;
    if let Some(unknown) = &sweep.unknown_rows {
        page.line(0, &unknown.sentence())?;
    }
    Ok(())
}

fn sweep_row(sweep: &Sweep, points: &[Point], columns: &[Figure]) -> Vec<String> {
    let mut values = sweep.key.show(points[0].value);
    if let [_, .., last] = points {
        values = format!("{values} – {}", sweep.key.show(last.value));
    }
    let is_current = points
        .iter()
        .any(|point| Some(point.value) == sweep.current);
    let mark = if is_current { "← now" } else { "" };
    let figures = Figures {
        stats: points[0].stats,
        balance: points[0].balance,
        // A sweep shows no waves.
        cores: 1,
    };
    let mut row = vec![values];
    row.extend(columns.iter().map(|&column| figures.show(column)));
    row.push(mark.to_owned());
    row
}
