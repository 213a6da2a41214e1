//! The lines of `splitscope watch`.

use std::io::{Result, Write};
use std::time::SystemTime;

use serde::Serialize;

use super::json_line::write_line;
use super::json_parts::{BriefJson, FindingJson, LimitJson, QualifierJson};
use super::json_rows::{FilterJson, RecordsJson};
use super::json_table::DeadJson;
use super::lake::json::DatasetJson;
use super::page::{Form, Page};
use super::worked_out::WorkedOut;
use crate::answer::analysis::{
    Amount, Analysis, LimitCheck, PlanSummary, ReaderChoice, ReaderResult,
};
use crate::answer::explanation;
use crate::answer::lake::{FolderFigures, Row, Survey};
use crate::input::rows::RowsUnknown;
use crate::spark::settings::Reader;
use crate::support::clock;
use crate::support::text::{counted, grouped, size};

const WORST_FOLDERS: usize = 5;
/// In a line of text. JSON has them all.
const MOST_EVENTS_SHOWN: usize = 5;

/// What is known of the input.
pub struct Watched<'a> {
    pub analysis: &'a Analysis,
    pub choice: &'a ReaderChoice,
    /// Why events are not relied on, if they are not.
    pub polling: Option<&'a str>,
    /// Why the last look failed. The analysis is then of an earlier one.
    pub error: Option<&'a str>,
}

/// The part of a line that stays the same while the input does.
#[derive(PartialEq)]
pub struct WatchLine {
    text: String,
    json: WatchJson,
}

/// The part of a line that the passing of time changes too.
#[derive(Default)]
pub struct LiveStatus<'a> {
    pub is_heartbeat: bool,
    /// The limits that were crossed or cleared since the line before.
    pub events: &'a [LimitCheck],
    pub limits: &'a [LimitCheck],
    pub arrivals_per_minute: Option<u64>,
    pub last_good_scan: Option<SystemTime>,
    pub lake: Option<&'a Survey>,
    pub worked_out: Option<&'a WorkedOut>,
}

#[derive(Serialize)]
struct TimedJson<'a> {
    time: &'a str,
    #[serde(flatten)]
    rest: &'a WatchJson,
    #[serde(flatten)]
    worked_out: Option<&'a WorkedOut>,
    arrivals_per_minute: Option<u64>,
    limits_exceeded: Vec<LimitJson>,
    limits_unknown: Vec<LimitJson>,
    events: Vec<EventJson<'a>>,
    heartbeat: bool,
    last_good_scan: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    datasets: Option<Vec<DatasetJson<'a>>>,
}

#[derive(Serialize)]
struct EventJson<'a> {
    kind: &'static str,
    limit: &'static str,
    value: Option<Amount>,
    threshold: Amount,
    #[serde(skip_serializing_if = "Option::is_none")]
    api: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    folder: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dataset: Option<&'a str>,
}

#[derive(Default, PartialEq, Serialize)]
struct WatchJson {
    files: u64,
    bytes: u64,
    small_files: u64,
    worst_folders: Vec<FolderJson>,
    unreadable_folders: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    dead: Option<DeadJson>,
    plans: Vec<WatchedPlanJson>,
    simulated: bool,
    polling: Option<String>,
    assumed: Vec<String>,
    api_from_files: bool,
    error: Option<String>,
}

#[derive(PartialEq, Serialize)]
struct FolderJson {
    path: String,
    files: u64,
    small_files: u64,
}

#[derive(PartialEq, Serialize)]
struct WatchedPlanJson {
    #[serde(flatten)]
    brief: BriefJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    job_failure: Option<FindingJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    qualifiers: Vec<QualifierJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    records: Option<RecordsJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    filter: Option<FilterJson>,
}

impl WatchLine {
    pub fn new(watched: &Watched) -> Self {
        let analysis = watched.analysis;
        let counts = &analysis.counts;
        let mut worst_folders = vec![];
        for count in counts.with_small_files.iter().take(WORST_FOLDERS) {
            worst_folders.push(FolderJson {
                path: count.full_path(&analysis.tree),
                files: count.files,
                small_files: count.small.files,
            });
        }
        let json = WatchJson {
            files: analysis.tree.data.files,
            bytes: analysis.tree.data.bytes,
            small_files: counts.small.files,
            worst_folders,
            unreadable_folders: counts.unread_folders,
            dead: counts.dead.map(DeadJson::of),
            plans: analysis.results().iter().map(plan_json).collect(),
            simulated: analysis.is_simulated(),
            polling: watched.polling.map(str::to_owned),
            assumed: analysis.assumptions(),
            api_from_files: watched.choice.is_from_files(),
            error: watched.error.map(str::to_owned),
        };
        let text = text_of(watched, &json);
        Self { text, json }
    }

    pub fn of_lake(survey: &Survey, error: Option<&str>) -> Self {
        let totals = &survey.totals;
        let folder_json = |folder: &FolderFigures| FolderJson {
            path: folder.path.clone(),
            files: folder.files,
            small_files: folder.small_files,
        };
        let json = WatchJson {
            files: totals.live.files,
            bytes: totals.live.bytes,
            small_files: totals.small_files,
            worst_folders: survey
                .worst_folders()
                .into_iter()
                .take(WORST_FOLDERS)
                .map(folder_json)
                .collect(),
            unreadable_folders: totals.unread_folders,
            api_from_files: true,
            error: error.map(str::to_owned),
            ..WatchJson::default()
        };
        let mut parts = vec![
            survey.overview(),
            format!("{} small", grouped(totals.small_files)),
        ];
        if let Some(worst) = survey.rows.first().filter(|row| row.saved() > 0) {
            let saved = counted(worst.saved(), "file");
            parts.push(format!(
                "worst: {} (compacting saves {saved})",
                worst.place().name
            ));
        }
        parts.extend(survey.why_too_low().map(|why| format!("INCOMPLETE {why}")));
        parts.extend(error.map(|error| format!("STALE {error}")));
        let text = parts.join(" · ");
        Self { text, json }
    }

    pub fn write(&self, live: &LiveStatus, as_json: bool, out: &mut impl Write) -> Result<()> {
        let time = &time_text(SystemTime::now());
        if as_json {
            let json = TimedJson {
                time,
                rest: &self.json,
                worked_out: live.worked_out,
                arrivals_per_minute: live.arrivals_per_minute,
                limits_exceeded: LimitJson::all(live.limits, LimitCheck::is_exceeded),
                limits_unknown: LimitJson::all(live.limits, LimitCheck::is_unknown),
                events: live.events.iter().map(event_json).collect(),
                heartbeat: live.is_heartbeat,
                last_good_scan: live.last_good_scan.map(time_text),
                datasets: live
                    .lake
                    .map(|survey| DatasetJson::all(survey, clock::now())),
            };
            write_line(out, &json)?;
        } else {
            let mut parts = vec![self.text.clone()];
            parts.extend(live_status_text(live));
            Page::new(Form::Plain, out).line(0, &format!("{time}  {}", parts.join(" · ")))?;
        }
        out.flush()
    }
}

fn time_text(time: SystemTime) -> String {
    format!("{:.3}", jiff::Timestamp::try_from(time).unwrap_or_default())
}

fn text_of(watched: &Watched, json: &WatchJson) -> String {
    let analysis = watched.analysis;
    let counts = &analysis.counts;
    let mut parts = vec![
        counted(json.files, "file"),
        size(json.bytes),
        format!("{} small", grouped(json.small_files)),
    ];
    parts.extend(analysis.results().iter().map(plan_text));
    if watched.choice.note().is_some() {
        parts.push("reader chosen from the files".to_owned());
    }
    if !json.assumed.is_empty() {
        parts.push(format!("assumed: {}", json.assumed.join(", ")));
    }
    if let Some(worst) = counts.with_small_files.first()
        && worst.folder != analysis.tree.base
    {
        let path = worst.short_path(&analysis.tree);
        let small = grouped(worst.small.files);
        parts.push(format!("worst: {path} ({small} small)"));
    }
    if let Some(dead) = counts.dead
        && dead.totals.files > 0
    {
        parts.push(format!("dead: {dead}"));
    }
    if let Some(why) = watched.polling {
        parts.push(format!("polling: {why}"));
    }
    if let Some(why) = &counts.why_too_low {
        parts.push(format!("INCOMPLETE {why}"));
    }
    if let Some(error) = watched.error {
        parts.push(format!("STALE {error}"));
    }
    parts.join(" · ")
}

fn live_status_text(live: &LiveStatus) -> Vec<String> {
    let mut parts = vec![];
    if let Some(clause) = live.worked_out.and_then(WorkedOut::short_clause) {
        parts.push(format!("where {clause}"));
    }
    if let Some(arrivals @ 1..) = live.arrivals_per_minute {
        let place = live.lake.and_then(busiest_dataset).unwrap_or_default();
        parts.push(format!(
            "{} new in the last minute{place}",
            grouped(arrivals)
        ));
    }
    let events = live.events;
    for check in events.iter().take(MOST_EVENTS_SHOWN) {
        let word = if check.is_exceeded() {
            "LIMIT"
        } else {
            "CLEARED"
        };
        parts.push(format!("{word} {}", check.message()));
    }
    if events.len() > MOST_EVENTS_SHOWN {
        let others = (events.len() - MOST_EVENTS_SHOWN) as u64;
        parts.push(counted(others, "more event"));
    }
    let mut unknown = live
        .limits
        .iter()
        .filter(|check| check.is_unknown() && check.is_notable());
    for check in unknown.by_ref().take(MOST_EVENTS_SHOWN) {
        parts.push(format!("UNKNOWN {}", check.message()));
    }
    if let others @ 1.. = unknown.count() as u64 {
        parts.push(counted(others, "more unknown limit"));
    }
    if live.is_heartbeat {
        let limits = live.limits.iter();
        let exceeded = limits.filter(|check| check.is_exceeded()).count() as u64;
        parts.push(match exceeded {
            0 => "no change".to_owned(),
            _ => format!("no change, still above {}", counted(exceeded, "limit")),
        });
    }
    parts
}

/// `, 24 of them in bronze/logs`.
fn busiest_dataset(survey: &Survey) -> Option<String> {
    let now = clock::now();
    let arrivals = |row: &Row| {
        row.figures()
            .map_or(0, |own| own.counts.arrivals_per_minute(now))
    };
    let row = survey.rows.iter().max_by_key(|row| arrivals(row))?;
    Some(format!(
        ", {} of them in {}",
        grouped(arrivals(row)),
        row.place().name
    ))
}

fn event_json(check: &LimitCheck) -> EventJson<'_> {
    let kind = if check.is_exceeded() {
        "crossed"
    } else {
        "cleared"
    };
    EventJson {
        kind,
        limit: check.flag,
        value: check.value,
        threshold: check.threshold,
        api: check.reader.map(Reader::name),
        folder: check.folder.as_deref(),
        dataset: check.dataset.as_deref(),
    }
}

fn plan_json(result: &ReaderResult) -> WatchedPlanJson {
    let counted = result
        .summary()
        .filter(|summary| has_tried_to_count(summary));
    WatchedPlanJson {
        brief: BriefJson::of(result),
        job_failure: result.job_failure().map(FindingJson::of),
        qualifiers: QualifierJson::all(result.qualifiers()),
        records: counted.map(RecordsJson::of),
        filter: result.summary().and_then(FilterJson::of),
    }
}

fn has_tried_to_count(summary: &PlanSummary) -> bool {
    !matches!(
        summary.rows,
        Err(RowsUnknown::NotAskedFor | RowsUnknown::OnlyListed)
    )
}

fn plan_text(result: &ReaderResult) -> String {
    let headline = result.qualified_headline();
    if let Some(no_plan) = result.no_plan() {
        format!("{headline}: {}", no_plan.message())
    } else if let Some(finding) = result.job_failure() {
        format!("{headline}, but the job fails: {}", finding.message)
    } else if let Some(details) = result.summary().and_then(rows_and_folders) {
        format!("{headline} ({details})")
    } else {
        headline
    }
}

/// `2 of 8 folders · 1,200 rows · 7 of 11 tasks empty`.
fn rows_and_folders(summary: &PlanSummary) -> Option<String> {
    let mut parts = vec![];
    if let Some(effect) = &summary.plan.inputs.filter_effect
        && effect.folders > 0
    {
        let all = counted(effect.folders as u64, "folder");
        parts.push(format!("{} of {all}", grouped(effect.folders_read as u64)));
    }
    match &summary.rows {
        Ok(rows) => parts.push(explanation::row_totals(rows)),
        Err(why) if has_tried_to_count(summary) => parts.push(format!("rows unknown: {why}")),
        Err(_) => {}
    }
    (!parts.is_empty()).then(|| parts.join(" · "))
}
