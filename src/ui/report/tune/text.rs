//! `tune` for people.

use std::io::{Result, Write};

use super::tune_report::{TuneOutcome, TuneReport, TuneTimes};
use crate::answer::analysis::StageTime;
use crate::answer::explanation;
use crate::answer::findings::{Finding, FindingKind};
use crate::answer::job::Estimate;
use crate::answer::tune::{Advice, Figure, Figures, Language, Point, Sweep, side_by_side};
use crate::ui::report::lines::{heading, line, write_requests, write_table};
use crate::ui::report::scans::write_start;

impl TuneReport<'_> {
    pub fn write_text(&self, out: &mut impl Write) -> Result<()> {
        if let Some(scan) = self.scan {
            write_start(scan, self.settings, out)?;
        }
        heading(out, self.title, self.tree, self.settings)?;
        write_requests(out, self.requests)?;
        if let Some(note) = self.choice.note() {
            line(out, 0, &note)?;
        }
        writeln!(out)?;
        self.write_plan_now(out)?;
        writeln!(out)?;
        match (&self.times.fastest, self.outcome) {
            (Some(fastest), _) => line(out, 0, &fastest.sentence())?,
            (None, TuneOutcome::Advice(advice)) => line(out, 0, &advice.sentence())?,
            (None, TuneOutcome::Sweep(_)) => {}
        }
        match self.outcome {
            TuneOutcome::Advice(advice) => self.write_advice(out, advice)?,
            TuneOutcome::Sweep(sweep) => write_sweep(out, sweep, &self.times)?,
        }
        write_findings(out, &self.findings_to_show())?;
        self.write_code(out)
    }

    fn write_code(&self, out: &mut impl Write) -> Result<()> {
        let possible = self.call.languages();
        for &language in self.languages {
            let code = if possible.contains(&language) {
                self.call.snippet(language)
            } else {
                "-- There is no table property to set.".to_owned()
            };
            writeln!(out, "\n# {}\n{code}", language.name())?;
        }
        if self.languages == [Language::PySpark] {
            let others = possible.into_iter().filter(|&own| own != Language::PySpark);
            let names: Vec<&str> = others.map(Language::name).collect();
            writeln!(out, "\n# For other forms, add --code {}", names.join(","))?;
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

    fn write_plan_now(&self, out: &mut impl Write) -> Result<()> {
        line(out, 0, &self.now.qualified_headline())?;
        match &self.now.result {
            Ok(summary) => line(out, 2, &summary.what_to_change)?,
            Err(no_plan) => line(out, 2, no_plan.message())?,
        }
        if let Some(text) = explanation::no_effect(&self.keys_with_no_effect()) {
            line(out, 2, &text)?;
        }
        for sentence in self.times.now.iter().flat_map(StageTime::sentences) {
            line(out, 2, &sentence)?;
        }
        Ok(())
    }

    fn write_advice(&self, out: &mut impl Write, advice: &Advice) -> Result<()> {
        for qualifier in self.after.qualifiers() {
            line(out, 2, &qualifier.full())?;
        }
        for note in advice.notes() {
            line(out, 2, &note)?;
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
        write_table(out, 2, &side_by_side("now", &now, "advised", &advised))?;
        if let Some(estimate) = &self.times.after {
            let range = estimate.range_on_cores();
            line(
                out,
                2,
                &format!("Estimated time with this advice: {range}."),
            )?;
            for doubt in &estimate.doubts {
                line(out, 2, doubt.sentence())?;
            }
        }
        Ok(())
    }
}

fn write_findings(out: &mut impl Write, findings: &[&Finding]) -> Result<()> {
    if !findings.is_empty() {
        writeln!(out, "\nFindings")?;
    }
    for finding in findings {
        let severity = finding.severity.name();
        line(out, 2, &format!("{severity}: {}", finding.message))?;
    }
    Ok(())
}

/// Values that give the same result share a row, so that the flat stretches show.
fn write_sweep(out: &mut impl Write, sweep: &Sweep, times: &TuneTimes) -> Result<()> {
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
    write_table(out, 0, &rows)?;
    if let Some(unknown) = &sweep.unknown_rows {
        line(out, 0, &unknown.sentence())?;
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
