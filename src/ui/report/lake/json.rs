//! A lake's document. It has the fields of any other folder's, with no plans, and `datasets` besides.

use std::io::{self, Write};

use serde::Serialize;

use super::report::LakeReport;
use crate::answer::analysis::LimitCheck;
use crate::answer::lake::{Row, Survey};
use crate::ui::report::json_line::write_line;
use crate::ui::report::json_monitor::{DiagnosisJson, MonitorJson};
use crate::ui::report::json_parts::LimitJson;
use crate::ui::report::json_table::DeadJson;

#[derive(Serialize)]
struct LakeJson<'a> {
    spark_version: &'static str,
    cores: i64,
    simulated: bool,
    assumed: [(); 0],
    #[serde(skip_serializing_if = "Option::is_none")]
    requests: Option<u64>,
    files: u64,
    bytes: u64,
    small_size: u64,
    small_files: u64,
    unreadable_folders: u64,
    limits_exceeded: Vec<LimitJson>,
    limits_unknown: Vec<LimitJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    monitor: Option<MonitorJson>,
    api_from_files: bool,
    plans: [(); 0],
    datasets: Vec<DatasetJson<'a>>,
}

/// Each figure is `null` for a dataset that could not be read.
#[derive(Serialize)]
pub struct DatasetJson<'a> {
    #[serde(flatten)]
    figures: FlatDataset,
    #[serde(skip_serializing_if = "Option::is_none")]
    dead: Option<DeadJson>,
    #[serde(flatten)]
    diagnosis: DiagnosisJson,
    error: Option<&'a str>,
}

/// The part of a dataset that fits in a row of CSV.
#[derive(Serialize)]
pub(super) struct FlatDataset {
    pub path: String,
    format: Option<String>,
    files: Option<u64>,
    bytes: Option<u64>,
    small_files: Option<u64>,
    median_size: Option<u64>,
    files_saved: Option<u64>,
    files_last_hour: Option<u64>,
}

impl FlatDataset {
    pub fn of(row: &Row, now: u32) -> Self {
        let figures = row.figures();
        Self {
            path: row.place().path.clone(),
            format: row.format().map(str::to_lowercase),
            files: figures.map(|own| own.live.files),
            bytes: figures.map(|own| own.live.bytes),
            small_files: figures.map(|own| own.counts.small.files),
            median_size: figures.map(|own| own.median_size),
            files_saved: figures.and_then(|own| own.saved),
            files_last_hour: figures.map(|own| own.last_hour(now)),
        }
    }
}

impl<'a> DatasetJson<'a> {
    pub fn all(survey: &'a Survey, now: u32) -> Vec<Self> {
        let json_of = |row: &'a Row| Self {
            figures: FlatDataset::of(row, now),
            dead: row
                .figures()
                .and_then(|own| own.counts.dead)
                .map(DeadJson::of),
            diagnosis: row
                .figures()
                .map(|own| DiagnosisJson::of(&own.diagnosis))
                .unwrap_or_default(),
            error: row.problem(),
        };
        survey.rows.iter().map(json_of).collect()
    }
}

pub fn write(report: &LakeReport, out: &mut impl Write) -> io::Result<()> {
    let survey = report.survey;
    let totals = &survey.totals;
    let document = LakeJson {
        spark_version: report.settings.version.name(),
        cores: report.settings.cores(),
        simulated: false,
        assumed: [],
        requests: report.requests,
        files: totals.live.files,
        bytes: totals.live.bytes,
        small_size: totals.small_size,
        small_files: totals.small_files,
        unreadable_folders: totals.unread_folders,
        limits_exceeded: LimitJson::all(report.limits, LimitCheck::is_exceeded),
        limits_unknown: LimitJson::all(report.limits, LimitCheck::is_unknown),
        monitor: report
            .shows_small_files
            .then(|| MonitorJson::of_lake(survey)),
        api_from_files: true,
        plans: [],
        datasets: DatasetJson::all(survey, report.now),
    };
    write_line(out, &document)
}
