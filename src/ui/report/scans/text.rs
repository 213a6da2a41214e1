//! A job for people: what took its time, what to change, and then each step.

use std::io::{Result, Write};

use super::json::{SettingJson, settings_in_force};
use super::scans_report::{Extent, ScansReport};
use crate::answer::job::{self, CheckedScan, Hint, Step, StepKind, WorthChanging};
use crate::spark::settings::Settings;
use crate::support::text::{counted, grouped};
use crate::ui::report::lines::line;

/// Of the writes, and of the preparation.
const SHOWN_OF_A_KIND: usize = 5;

impl ScansReport<'_> {
    pub fn write_text(&self, out: &mut impl Write) -> Result<()> {
        self.write_heading(out)?;
        if self.extent != Extent::Scans {
            self.write_worth_changing(out)?;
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
                        writeln!(out)?;
                        write_scan(checked, out)?;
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
                self.write_step(step, out)?;
            }
        }
        if others > 0 {
            writeln!(out)?;
            line(
                out,
                0,
                &format!("--all shows the other {}.", grouped(others)),
            )?;
        }
        Ok(())
    }

    fn write_heading(&self, out: &mut impl Write) -> Result<()> {
        let job = self.job;
        let mut facts = Vec::from_iter(job.name.as_deref().map(str::to_owned));
        facts.extend(job.facts());
        facts.push(counted(job.scans.len() as u64, "file scan"));
        facts.push(counted(job.writes.len() as u64, "write"));
        line(out, 0, &format!("{}: {}", self.title, facts.join(" · ")))?;
        line(out, 0, &job.shares())?;
        if !job.is_finished {
            let note = "The log ends before the application does, so later tasks are missing.";
            line(out, 0, note)?;
        }
        Ok(())
    }

    fn write_worth_changing(&self, out: &mut impl Write) -> Result<()> {
        let groups = job::most_worth_changing(self.steps);
        if groups.is_empty() {
            return Ok(());
        }
        writeln!(out)?;
        line(out, 0, "Most worth changing, by the time that it took")?;
        let times: Vec<_> = groups
            .iter()
            .map(|group| job::duration(group.time))
            .collect();
        let width = times.iter().map(String::len).max().unwrap_or(0);
        for (group, time) in groups.iter().zip(times) {
            let text = format!("{}: {}", self.name_of(group), group.hint.summary);
            line(out, 2, &format!("{time:>width$}  {text}"))?;
        }
        Ok(())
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

    fn write_step(&self, step: &Step, out: &mut impl Write) -> Result<()> {
        let mut heading = step.heading();
        // The title starts with one of our own words.
        heading[..1].make_ascii_uppercase();
        writeln!(out)?;
        line(out, 0, &heading)?;
        line(out, 2, &step.origin(self.job))?;
        write_hints(&step.hints, out)
    }
}

fn write_hints(hints: &[Hint], out: &mut impl Write) -> Result<()> {
    for hint in hints {
        line(out, 2, &hint.text)?;
        if let Some(mend) = &hint.mend {
            line(out, 4, mend)?;
        }
    }
    Ok(())
}

fn write_scan(checked: &CheckedScan, out: &mut impl Write) -> Result<()> {
    let scan = checked.scan();
    let title = job::with_job(&scan.title(), scan.description.as_deref());
    line(out, 0, &format!("Scan {}: {title}", scan.number))?;
    line(out, 2, &job::origin(scan))?;
    if let Some(filter) = &checked.check.setup.filter {
        line(out, 2, &format!("where {filter}"))?;
    }
    line(out, 2, &job::figures(scan))?;
    write_hints(&job::hints(scan), out)?;
    for sentence in checked.check.sentences() {
        line(out, 2, &sentence)?;
    }
    Ok(())
}

/// The scan as it ran, and who set each of the settings that the plan below it has.
pub fn write_start(checked: &CheckedScan, settings: &Settings, out: &mut impl Write) -> Result<()> {
    write_scan(checked, out)?;
    let setup = &checked.check.setup;
    if settings.clause == setup.settings.clause && !setup.unread_conditions.is_empty() {
        let unread = setup.unread_conditions.join(" AND ");
        line(
            out,
            2,
            &format!("Left out, since it cannot be read: {unread}."),
        )?;
    }
    line(out, 0, "Settings")?;
    for SettingJson { key, value, set_by } in settings_in_force(settings) {
        line(out, 2, &format!("{key} {value} ({set_by})"))?;
    }
    if let Some(clause) = &settings.clause {
        let is_logged = settings.clause == setup.settings.clause;
        let set_by = if is_logged { "event log" } else { "a flag" };
        line(out, 2, &format!("--where {} ({set_by})", clause.text()))?;
    }
    writeln!(out)
}
