//! The lines of `splitscope watch`.

use std::io::{Result, Write};

use serde::Serialize;

use super::json_line::write_line;
use super::json_parts::{BreachJson, BriefJson, FindingJson, QualifierJson};
use super::json_rows::{FilterJson, RecordsJson};
use super::lines::line;
use crate::contents::RowsUnknown;
use crate::explain;
use crate::summary::{Analysis, Breach, PlanSummary, ReaderChoice, ReaderResult};
use crate::text::{counted, grouped, size};

/// What a line says, apart from its time.
#[derive(PartialEq)]
pub struct WatchLine {
    text: String,
    json: WatchJson,
}

#[derive(Serialize)]
struct TimedJson<'a> {
    time: &'a str,
    #[serde(flatten)]
    rest: &'a WatchJson,
}

#[derive(PartialEq, Serialize)]
struct WatchJson {
    files: u64,
    bytes: u64,
    small_files: u64,
    plans: Vec<WatchedPlanJson>,
    limits_exceeded: Vec<BreachJson>,
    simulated: bool,
    polling: Option<String>,
    assumed: Vec<String>,
    api_from_files: bool,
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
    /// `polling` says why events are not relied on, if they are not.
    pub fn new(
        analysis: &Analysis,
        choice: &ReaderChoice,
        breaches: &[Breach],
        polling: Option<&str>,
    ) -> Self {
        let json = WatchJson {
            files: analysis.tree.data.files,
            bytes: analysis.tree.data.bytes,
            small_files: analysis.small.files,
            plans: analysis.results().iter().map(plan_json).collect(),
            limits_exceeded: BreachJson::all(breaches),
            simulated: analysis.is_simulated(),
            polling: polling.map(str::to_owned),
            assumed: analysis.assumptions(),
            api_from_files: choice.is_from_files(),
        };
        let mut parts = vec![
            counted(json.files, "file"),
            size(json.bytes),
            format!("{} small", grouped(json.small_files)),
        ];
        parts.extend(analysis.results().iter().map(plan_text));
        if choice.note().is_some() {
            parts.push("reader chosen from the files".to_owned());
        }
        if !json.assumed.is_empty() {
            parts.push(format!("assumed: {}", json.assumed.join(", ")));
        }
        if let Some(why) = polling {
            parts.push(format!("polling: {why}"));
        }
        for breach in breaches {
            parts.push(format!("LIMIT {}", breach.message));
        }
        let text = parts.join(" · ");
        Self { text, json }
    }

    pub fn write(&self, as_json: bool, out: &mut impl Write) -> Result<()> {
        let time = &format!("{:.3}", jiff::Timestamp::now());
        if as_json {
            let rest = &self.json;
            write_line(out, &TimedJson { time, rest })?;
        } else {
            line(out, 0, &format!("{time}  {}", self.text))?;
        }
        out.flush()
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
        Ok(rows) => parts.push(explain::row_totals(rows)),
        Err(why) if has_tried_to_count(summary) => parts.push(format!("rows unknown: {why}")),
        Err(_) => {}
    }
    (!parts.is_empty()).then(|| parts.join(" · "))
}
