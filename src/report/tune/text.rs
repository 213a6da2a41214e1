//! `tune` for people.

use std::io::{Result, Write};

use strum::VariantArray;

use super::contents::{TuneOutcome, TuneReport};
use crate::explain;
use crate::findings::Finding;
use crate::plan::Stats;
use crate::report::lines::{heading, line, write_table};
use crate::text::{grouped, size};
use crate::tune::{Advice, Language, Point, Sweep};

impl TuneReport<'_> {
    pub fn write_text(&self, out: &mut impl Write) -> Result<()> {
        heading(out, self.title, self.tree, self.settings)?;
        if let Some(note) = self.choice.note() {
            line(out, 0, &note)?;
        }
        writeln!(out)?;
        self.write_plan_now(out)?;
        writeln!(out)?;
        match self.outcome {
            TuneOutcome::Advice(advice) => self.write_advice(out, advice)?,
            TuneOutcome::Sweep(sweep) => write_table(out, 0, &sweep_rows(sweep))?,
        }
        write_findings(out, &self.after.findings)?;
        for &language in Language::VARIANTS {
            let snippet = self.call.snippet(language);
            writeln!(out, "\n# {}\n{snippet}", language.name())?;
        }
        Ok(())
    }

    fn write_plan_now(&self, out: &mut impl Write) -> Result<()> {
        line(out, 0, &self.now.qualified_headline())?;
        match &self.now.result {
            Ok(summary) => line(out, 2, &summary.what_to_change)?,
            Err(no_plan) => line(out, 2, no_plan.message())?,
        }
        if let Some(text) = explain::no_effect(&self.keys_with_no_effect()) {
            line(out, 2, &text)?;
        }
        Ok(())
    }

    fn write_advice(&self, out: &mut impl Write, advice: &Advice) -> Result<()> {
        line(out, 0, &advice.sentence())?;
        for qualifier in self.after.qualifiers() {
            line(out, 2, &qualifier.full())?;
        }
        for note in advice.notes() {
            line(out, 2, &note)?;
        }
        let now = self.now.summary().map(|summary| &summary.stats);
        let cores = self.settings.cores();
        write_table(out, 2, &now_and_advised_rows(now, &advice.stats, cores))
    }
}

fn write_findings(out: &mut impl Write, findings: &[Finding]) -> Result<()> {
    let mut shown = findings
        .iter()
        .filter(|finding| finding.matters_to_tuning())
        .peekable();
    if shown.peek().is_some() {
        writeln!(out, "\nFindings")?;
    }
    for finding in shown {
        let severity = finding.severity.name();
        line(out, 2, &format!("{severity}: {}", finding.message))?;
    }
    Ok(())
}

/// A dash stands for a figure where there is no plan.
fn cell(stats: Option<&Stats>, show: impl Fn(&Stats) -> String) -> String {
    stats.map_or_else(|| "-".to_owned(), show)
}

fn count(stats: &Stats) -> String {
    grouped(stats.count as u64)
}

fn now_and_advised_rows(now: Option<&Stats>, advised: &Stats, cores: i64) -> Vec<Vec<String>> {
    let row = |label: &str, show: &dyn Fn(&Stats) -> String| {
        vec![label.to_owned(), cell(now, show), show(advised)]
    };
    vec![
        vec![String::new(), "now".to_owned(), "advised".to_owned()],
        row("partitions", &count),
        row("smallest", &|stats| size(stats.min)),
        row("median", &|stats| size(stats.median)),
        row("largest", &|stats| size(stats.max)),
        row("skew", &explain::skew),
        row("waves", &|stats| grouped(stats.waves(cores))),
    ]
}

/// Values that give the same result share a row, so that the flat stretches show.
fn sweep_rows(sweep: &Sweep) -> Vec<Vec<String>> {
    let headings = [sweep.key.label(), "partitions", "largest", "skew", ""];
    let mut rows = vec![headings.map(str::to_owned).to_vec()];
    for points in sweep
        .points
        .chunk_by(|left, right| left.stats == right.stats)
    {
        rows.push(sweep_row(sweep, points));
    }
    rows
}

fn sweep_row(sweep: &Sweep, points: &[Point]) -> Vec<String> {
    let mut values = sweep.key.show(points[0].value);
    if let [_, .., last] = points {
        values = format!("{values} – {}", sweep.key.show(last.value));
    }
    let is_current = points
        .iter()
        .any(|point| Some(point.value) == sweep.current);
    let mark = if is_current { "← now" } else { "" };
    let stats = points[0].stats.as_ref();
    vec![
        values,
        cell(stats, count),
        cell(stats, |stats| size(stats.max)),
        cell(stats, explain::skew),
        mark.to_owned(),
    ]
}
