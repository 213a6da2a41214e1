//! A job for programs.

use std::io::{Result, Write};

use serde::Serialize;

use super::scans_report::ScansReport;
use crate::answer::job::{self, CheckedScan, Hint, Job, Step, StepKind, WorthChanging};
use crate::spark::settings::{Settings, Spelled, spelled_settings};
use crate::ui::report::json_line::write_line;
use crate::ui::report::json_parts::TotalsJson;

#[derive(Serialize)]
struct JobJson<'a> {
    #[serde(flatten)]
    summary: SummaryJson<'a>,
    worth_changing: Vec<WorthChangingJson<'a>>,
    scans: Vec<ScanJson<'a>>,
    preparation: Vec<PreparationJson<'a>>,
    writes: Vec<WriteJson<'a>>,
}

#[derive(Serialize)]
pub(super) struct SummaryJson<'a> {
    spark_version: &'a str,
    finished: bool,
    name: Option<&'a str>,
    cores: Option<u32>,
    milliseconds: Option<u64>,
    task_milliseconds: TaskTimeJson,
}

#[derive(Serialize)]
struct TaskTimeJson {
    reading: u64,
    listing: u64,
    writing: u64,
    reading_and_writing: u64,
    other: u64,
}

#[derive(Serialize)]
struct WorthChangingJson<'a> {
    kind: &'static str,
    name: &'a str,
    stages: &'a [u32],
    count: usize,
    milliseconds: u64,
    cause: &'static str,
    hint: &'a str,
    mend: Option<&'a str>,
}

#[derive(Serialize)]
struct PreparationJson<'a> {
    kind: &'static str,
    path: Option<&'a str>,
    description: Option<&'a str>,
    stages: [u32; 1],
    observed_tasks: u32,
    listed_paths: Option<u64>,
    bytes_read: u64,
    milliseconds: u64,
    task_milliseconds: u64,
    #[serde(flatten)]
    hints: HintsJson,
}

#[derive(Serialize)]
struct WriteJson<'a> {
    path: Option<&'a str>,
    table: Option<&'a str>,
    description: Option<&'a str>,
    query: Option<i64>,
    stages: &'a [u32],
    partition_by: &'a [String],
    tasks: u64,
    files: Option<u64>,
    folders: Option<u64>,
    bytes: u64,
    records: u64,
    milliseconds: u64,
    task_milliseconds: u64,
    #[serde(flatten)]
    hints: HintsJson,
    mend: Option<&'a str>,
}

#[derive(Serialize)]
struct HintsJson {
    hints: Vec<String>,
    causes: Vec<&'static str>,
}

#[derive(Serialize)]
struct ScanJson<'a> {
    scan: usize,
    path: Option<&'a str>,
    path_count: usize,
    name: Option<&'a str>,
    table: Option<&'a str>,
    description: Option<&'a str>,
    format: &'a str,
    filter: Option<&'a str>,
    query: Option<i64>,
    stages: &'a [u32],
    cores: Option<u32>,
    read: Option<TotalsJson>,
    folders: Option<u64>,
    pruned_by_join: bool,
    observed_tasks: usize,
    tasks_run: usize,
    empty_tasks: usize,
    failed_attempts: usize,
    milliseconds: u64,
    task_milliseconds: u64,
    own_task_milliseconds: Option<u64>,
    time_skew: f64,
    records: u64,
    records_skew: f64,
    partition_count: Option<usize>,
    rows_compared: bool,
    verdict: &'static str,
    reason: &'a str,
    inferred: &'a [String],
    #[serde(flatten)]
    hints: HintsJson,
}

/// What `plan` and `tune` add to their documents.
#[derive(Serialize)]
pub struct StartJson<'a> {
    #[serde(flatten)]
    scan: ScanJson<'a>,
    settings: Vec<SettingJson>,
}

#[derive(Serialize)]
pub(super) struct SettingJson {
    pub key: String,
    pub value: String,
    pub set_by: &'static str,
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
            table: scan.table.as_deref(),
            description: scan.description.as_deref(),
            format: &scan.format,
            filter: check.setup.filter.as_deref(),
            query: scan.query,
            stages: &scan.stages,
            cores: scan.cores,
            read: scan.files.map(TotalsJson::of),
            folders: scan.pruning.folders,
            pruned_by_join: scan.is_pruned_by_join(),
            observed_tasks: scan.partitions,
            tasks_run: attempts.tasks_run(),
            empty_tasks: attempts.empty,
            failed_attempts: attempts.failed,
            milliseconds: attempts.time,
            task_milliseconds: attempts.task_time,
            own_task_milliseconds: scan.own_task_time,
            time_skew: attempts.times.skew,
            records: attempts.total_rows,
            records_skew: attempts.rows.skew,
            partition_count: check.partition_count,
            rows_compared: check.rows_compared,
            verdict: check.verdict.name(),
            reason: &check.reason,
            inferred: &check.setup.inferred,
            hints: HintsJson::of(&job::hints(scan)),
        }
    }
}

impl<'a> StartJson<'a> {
    pub fn of(checked: &'a CheckedScan, settings: &Settings) -> Self {
        Self {
            scan: ScanJson::of(checked),
            settings: settings_in_force(settings),
        }
    }
}

pub(super) fn settings_in_force(settings: &Settings) -> Vec<SettingJson> {
    let with_author = |Spelled { key, value }| {
        Some(SettingJson {
            key: key.full_name(),
            value,
            set_by: settings.set_by(key)?.name(),
        })
    };
    spelled_settings(settings).filter_map(with_author).collect()
}

impl HintsJson {
    fn of(hints: &[Hint]) -> Self {
        Self {
            hints: hints.iter().map(|hint| hint.text.clone()).collect(),
            causes: hints.iter().map(|hint| hint.cause).collect(),
        }
    }
}

impl<'a> SummaryJson<'a> {
    pub(super) fn of(job: &'a Job) -> Self {
        let time = job.task_time;
        Self {
            spark_version: &job.spark_version,
            finished: job.is_finished,
            name: job.name.as_deref(),
            cores: job.cores,
            milliseconds: job.time,
            task_milliseconds: TaskTimeJson {
                reading: time.reading,
                listing: time.listing,
                writing: time.writing,
                reading_and_writing: time.reading_and_writing,
                other: time.other,
            },
        }
    }
}

impl<'a> WorthChangingJson<'a> {
    fn of(group: &WorthChanging<'a>) -> Self {
        Self {
            kind: group.step.kind_name,
            name: &group.step.subject,
            stages: &group.step.stages,
            count: group.count,
            milliseconds: group.time,
            cause: group.hint.cause,
            hint: &group.hint.text,
            mend: group.hint.mend.as_deref(),
        }
    }
}

impl<'a> PreparationJson<'a> {
    /// One for each stage.
    fn of(preparation: &'a job::Preparation, step: &Step) -> impl Iterator<Item = Self> {
        preparation.stages.iter().map(|stage| Self {
            kind: preparation.kind.name(),
            path: preparation.path.as_deref(),
            description: preparation.description.as_deref(),
            stages: [stage.id],
            observed_tasks: stage.tasks,
            listed_paths: stage.paths,
            bytes_read: stage.totals.bytes_read,
            milliseconds: stage.totals.time(),
            task_milliseconds: stage.totals.task_time,
            hints: HintsJson::of(&step.hints),
        })
    }
}

impl<'a> WriteJson<'a> {
    fn of(write: &'a job::Write, step: &'a Step) -> Self {
        Self {
            path: write.target.path.as_deref(),
            table: write.target.table.as_deref(),
            description: write.description.as_deref(),
            query: write.query,
            stages: &write.stages,
            partition_by: &write.target.keys,
            tasks: write.tasks,
            files: write.files,
            folders: write.folders,
            bytes: write.bytes,
            records: write.rows,
            milliseconds: write.time,
            task_milliseconds: write.task_time,
            hints: HintsJson::of(&step.hints),
            mend: step.hints.iter().find_map(|hint| hint.mend.as_deref()),
        }
    }
}

impl ScansReport<'_> {
    pub fn write_json(&self, out: &mut impl Write) -> Result<()> {
        let job = self.job;
        let worth_changing = job::most_worth_changing(self.steps);
        let mut document = JobJson {
            summary: SummaryJson::of(job),
            worth_changing: worth_changing.iter().map(WorthChangingJson::of).collect(),
            scans: self.scans.iter().map(ScanJson::of).collect(),
            preparation: vec![],
            writes: vec![],
        };
        for step in self.steps {
            match step.kind {
                StepKind::Scan(_) => {}
                StepKind::Preparation(index) => {
                    let stages = PreparationJson::of(&job.preparation[index], step);
                    document.preparation.extend(stages);
                }
                StepKind::Write(index) => {
                    let write = WriteJson::of(&job.writes[index], step);
                    document.writes.push(write);
                }
            }
        }
        write_line(out, &document)
    }
}
