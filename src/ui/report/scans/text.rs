//! A job for people: what took its time, what to change, and then each step.

use std::io::Result;

use super::json::{SettingJson, settings_in_force};
use super::scans_report::{Extent, ScansReport};
use crate::answer::job::{self, CheckedScan, Hint, Step, StepKind, WorthChanging};
use crate::spark::settings::Settings;
use crate::support::text::{counted, grouped};
use crate::ui::report::page::{Page, TableRow};

/// Of the writes, and of the preparation.
const SHOWN_OF_A_KIND: usize = 5;

impl ScansReport<'_> {
    pub fn write_page(&self, page: &mut Page) -> Result<()> {
        self.write_heading(page)?;
        if self.extent != Extent::Scans {
            self.write_worth_changing(page)?;
        }
        let most = match self.extent {
            Extent::Scans => 0,
            Extent::Slowest => SHOWN_OF_A_KIND,
            Extent::All => usize::MAX,
        };
        let (mut preparations, mut writes, mut others) = (0, 0, 0);
        for step in self.steps {
            let count = match step.kind {
                StepKind::Scan(index) => {
                    if let Some(checked) = self.checked(index) {
                        page.gap()?;
                        write_scan(checked, page)?;
                    } else {
                        others += 1;
                    }
                    continue;
                }
                StepKind::Preparation(_) => &mut preparations,
                StepKind::Write(_) => &mut writes,
            };
            *count += 1;
            if *count > most {
                others += 1;
            } else {
                self.write_step(step, page)?;
            }
        }
        if others > 0 {
            page.gap()?;
            page.line(0, &format!("--all shows the other {}.", grouped(others)))?;
        }
        Ok(())
    }

    fn write_heading(&self, page: &mut Page) -> Result<()> {
        let job = self.job;
        let mut facts = Vec::from_iter(job.name.as_deref().map(str::to_owned));
        facts.extend(job.facts());
        facts.push(counted(job.scans.len() as u64, "file scan"));
        facts.push(counted(job.writes.len() as u64, "write"));
        page.title(self.title, &facts.join(" · "))?;
        page.line(0, &job.shares())?;
        if !job.is_finished {
            let note = "The log ends before the application does, so later tasks are missing.";
            page.line(0, note)?;
        }
        Ok(())
    }

    fn write_worth_changing(&self, page: &mut Page) -> Result<()> {
        let groups = job::most_worth_changing(self.steps);
        if groups.is_empty() {
            return Ok(());
        }
        page.section(0, "Most worth changing, by the time that it took")?;
        let times: Vec<_> = groups
            .iter()
            .map(|group| job::duration(group.time))
            .collect();
        let width = times.iter().map(String::len).max().unwrap_or(0);
        let mut table = vec![TableRow::headings(&["time", "step", "cause"])];
        for (group, time) in groups.iter().zip(times) {
            let name = self.name_of(group);
            let cause = group.hint.summary.clone();
            table.push(TableRow {
                lines: vec![(2, format!("{time:>width$}  {name}: {cause}"))],
                cells: vec![time, name, cause],
            });
        }
        page.laid_out_table(table)?;
        let total = groups
            .iter()
            .map(|group| group.time)
            .fold(0, u64::saturating_add);
        let most = job::duration(total);
        page.line(
            0,
            &format!("A change can save at most its step's time, so {most} in all."),
        )
    }

    /// `sales.orders (scan 3 and 2 more)`.
    fn name_of(&self, group: &WorthChanging) -> String {
        let title = &group.step.title;
        match (group.step.kind, group.count - 1) {
            (StepKind::Scan(index), 0) => {
                format!("{title} (scan {})", self.job.scans[index].number)
            }
            (StepKind::Scan(index), more) => {
                let number = self.job.scans[index].number;
                format!("{title} (scan {number} and {} more)", grouped(more as u64))
            }
            (_, 0) => title.clone(),
            _ => format!("{title} ({} times)", grouped(group.count as u64)),
        }
    }

    fn write_step(&self, step: &Step, page: &mut Page) -> Result<()> {
        let mut heading = step.heading();
        // The title starts with one of our own words.
        heading[..1].make_ascii_uppercase();
        page.section(0, &heading)?;
        page.line(2, &step.origin(self.job))?;
        write_hints(&step.hints, page)
    }
}

fn write_hints(hints: &[Hint], page: &mut Page) -> Result<()> {
    for hint in hints {
        page.line(2, &hint.text)?;
        if let Some(mend) = &hint.mend {
            page.code(4, "python", [mend])?;
        }
    }
    Ok(())
}

fn write_scan(checked: &CheckedScan, page: &mut Page) -> Result<()> {
    let scan = checked.scan();
    let title = job::with_job(&scan.title(), scan.description.as_deref());
    page.heading(0, &format!("Scan {}: {title}", scan.number))?;
    page.line(2, &job::origin(scan))?;
    if let Some(filter) = &checked.check.setup.filter {
        page.code(2, "sql", [format!("where {filter}")])?;
    }
    page.line(2, &job::figures(scan))?;
    write_hints(&job::hints(scan), page)?;
    for sentence in checked.check.sentences() {
        page.line(2, &sentence)?;
    }
    Ok(())
}

/// The scan as it ran, and who set each of the settings that the plan below it has.
pub fn write_start(checked: &CheckedScan, settings: &Settings, page: &mut Page) -> Result<()> {
    write_scan(checked, page)?;
    let setup = &checked.check.setup;
    if settings.clause == setup.settings.clause && !setup.unread_conditions.is_empty() {
        let unread = setup.unread_conditions.join(" AND ");
        page.line(2, &format!("Left out, since it cannot be read: {unread}."))?;
    }
    page.heading(0, "Settings")?;
    for SettingJson { key, value, set_by } in settings_in_force(settings) {
        page.line(2, &format!("{key} {value} ({set_by})"))?;
    }
    if let Some(clause) = &settings.clause {
        let is_logged = settings.clause == setup.settings.clause;
        let set_by = if is_logged { "event log" } else { "a flag" };
        page.line(2, &format!("--where {} ({set_by})", clause.text()))?;
    }
    page.gap()
}
