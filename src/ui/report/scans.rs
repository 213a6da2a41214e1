//! The report of `splitscope scans`, and the lines on a scan that `plan` and `tune` start with.

use std::io::{Result, Write};

use serde::Serialize;

use super::json_line::write_line;
use super::json_parts::TotalsJson;
use super::lines::line;
use crate::answer::job::{self, CheckedScan, Job, Scan, ScanCheck};
use crate::spark::settings::{Settings, Spelled, spelled_settings};
use crate::support::text::{counted, grouped};

pub struct ScansReport<'a> {
    /// The log, as the user gave it.
    pub title: &'a str,
    pub job: &'a Job,
    /// Those that are shown, the slowest first.
    pub scans: &'a [CheckedScan],
}

#[derive(Serialize)]
struct JobJson<'a> {
    spark_version: &'a str,
    finished: bool,
    scans: Vec<ScanJson<'a>>,
}

#[derive(Serialize)]
struct ScanJson<'a> {
    scan: usize,
    path: Option<&'a str>,
    path_count: usize,
    name: Option<&'a str>,
    format: &'a str,
    filter: Option<&'a str>,
    query: Option<i64>,
    stages: &'a [u32],
    cores: Option<u32>,
    read: Option<TotalsJson>,
    observed_tasks: usize,
    tasks_run: usize,
    empty_tasks: usize,
    failed_attempts: usize,
    milliseconds: u64,
    time_skew: f64,
    records: u64,
    records_skew: f64,
    partition_count: Option<usize>,
    rows_compared: bool,
    verdict: &'static str,
    reason: &'a str,
    inferred: &'a [String],
    hints: Vec<String>,
}

/// What `plan` and `tune` add to their documents.
#[derive(Serialize)]
pub(super) struct StartJson<'a> {
    #[serde(flatten)]
    scan: ScanJson<'a>,
    settings: Vec<SettingJson>,
}

#[derive(Serialize)]
struct SettingJson {
    key: String,
    value: String,
    set_by: &'static str,
}

impl<'a> ScanJson<'a> {
    fn of(checked: &'a CheckedScan) -> Self {
        let scan = checked.scan();
        let check = &checked.check;
        let attempts = &scan.attempts;
        Self {
            scan: scan.number,
            path: scan.paths.named.first().map(String::as_str),
            path_count: scan.paths.named.len() + scan.paths.unnamed,
            name: scan.paths.name.as_deref(),
            format: &scan.format,
            filter: check.setup.filter.as_deref(),
            query: scan.query,
            stages: &scan.stages,
            cores: scan.cores,
            read: scan.files.map(TotalsJson::of),
            observed_tasks: scan.partitions,
            tasks_run: attempts.tasks_run(),
            empty_tasks: attempts.empty,
            failed_attempts: attempts.failed,
            milliseconds: attempts.time,
            time_skew: attempts.times.skew,
            records: attempts.total_rows,
            records_skew: attempts.rows.skew,
            partition_count: check.partition_count,
            rows_compared: check.rows_compared,
            verdict: check.verdict.name(),
            reason: &check.reason,
            inferred: &check.setup.inferred,
            hints: job::hints(scan),
        }
    }
}

impl<'a> StartJson<'a> {
    pub(super) fn of(checked: &'a CheckedScan, settings: &Settings) -> Self {
        Self {
            scan: ScanJson::of(checked),
            settings: settings_in_force(settings),
        }
    }
}

fn settings_in_force(settings: &Settings) -> Vec<SettingJson> {
    let with_author = |Spelled { key, value }| {
        Some(SettingJson {
            key: key.full_name(),
            value,
            set_by: settings.set_by(key)?.name(),
        })
    };
    spelled_settings(settings).filter_map(with_author).collect()
}

impl ScansReport<'_> {
    pub fn write_json(&self, out: &mut impl Write) -> Result<()> {
        let document = JobJson {
            spark_version: &self.job.spark_version,
            finished: self.job.is_finished,
            scans: self.scans.iter().map(ScanJson::of).collect(),
        };
        write_line(out, &document)
    }

    pub fn write_text(&self, out: &mut impl Write) -> Result<()> {
        let job = self.job;
        let count = counted(job.scans.len() as u64, "file scan");
        let heading = format!("{}: Spark {} · {count}", self.title, job.spark_version);
        line(out, 0, &heading)?;
        if !job.is_finished {
            line(
                out,
                0,
                "The log ends before the application does, so later tasks are missing.",
            )?;
        }
        for checked in self.scans {
            writeln!(out)?;
            write_scan(checked.scan(), &checked.check, out)?;
        }
        let others = job.scans.len() - self.scans.len();
        if others > 0 {
            writeln!(out)?;
            let others = grouped(others as u64);
            line(out, 0, &format!("--all shows the other {others}."))?;
        }
        Ok(())
    }
}

fn write_scan(scan: &Scan, check: &ScanCheck, out: &mut impl Write) -> Result<()> {
    line(
        out,
        0,
        &format!("Scan {}: {}", scan.number, scan.paths.title()),
    )?;
    line(out, 2, &job::origin(scan))?;
    if let Some(filter) = &check.setup.filter {
        line(out, 2, &format!("where {filter}"))?;
    }
    line(out, 2, &job::figures(scan))?;
    for sentence in check.sentences().iter().chain(&job::hints(scan)) {
        line(out, 2, sentence)?;
    }
    Ok(())
}

/// The scan as it ran, and who set each of the settings that the plan below it has.
pub fn write_start(checked: &CheckedScan, settings: &Settings, out: &mut impl Write) -> Result<()> {
    write_scan(checked.scan(), &checked.check, out)?;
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
