//! `tune` for programs.

use std::collections::BTreeMap;
use std::io::{Result, Write};

use serde::Serialize;

use super::tune_report::{TuneOutcome, TuneReport, TuneTimes};
use crate::answer::explanation::Provenance;
use crate::answer::job::Estimate;
use crate::answer::tune::{
    Advice, Balance, Fastest, Language, LargeFile, LargeGroup, Point, Sweep,
};
use crate::spark::settings::Key;
use crate::ui::report::json_line::write_line;
use crate::ui::report::json_parts::{BriefJson, FindingJson, QualifierJson, SizesJson};
use crate::ui::report::json_time::{EstimateJson, StageTimeJson};
use crate::ui::report::scans::StartJson;
use crate::ui::report::worked_out::WorkedOut;

#[derive(Serialize)]
struct TuneJson<'a> {
    #[serde(flatten)]
    brief: BriefJson,
    binds: Option<&'a str>,
    no_effect: Vec<String>,
    tasks: Option<TasksJson>,
    records_unknown: Option<&'a str>,
    #[serde(flatten)]
    time: Option<StageTimeJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fastest: Option<FastestJson>,
    advice: Option<AdviceJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sweep: Option<SweepJson>,
    findings: Vec<FindingJson>,
    snippets: SnippetsJson,
    assumed: Vec<String>,
    #[serde(flatten)]
    worked_out: WorkedOut,
    #[serde(skip_serializing_if = "Option::is_none")]
    event_log: Option<StartJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    requests: Option<u64>,
    qualifiers: Vec<QualifierJson>,
}

#[derive(Serialize)]
struct FastestJson {
    helps: bool,
    message: String,
}

#[derive(Serialize)]
struct AdviceJson<'a> {
    min_partitions: Option<i64>,
    conf: BTreeMap<String, String>,
    options: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    table_properties: BTreeMap<&'static str, String>,
    partitions: usize,
    sizes: SizesJson,
    tasks: Option<TasksJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<EstimateJson>,
    reached: bool,
    shortfall: Option<&'a str>,
    skewed_by: Vec<FileJson<'a>>,
    large_row_groups: Vec<GroupJson<'a>>,
    qualifiers: Vec<QualifierJson>,
}

#[derive(Serialize)]
struct FileJson<'a> {
    path: &'a str,
    size: u64,
}

impl<'a> FileJson<'a> {
    fn of(file: &'a LargeFile) -> Self {
        Self {
            path: &file.path,
            size: file.size,
        }
    }
}

#[derive(Serialize)]
struct GroupJson<'a> {
    path: &'a str,
    size: u64,
    records: u64,
}

impl<'a> GroupJson<'a> {
    fn of(group: &'a LargeGroup) -> Self {
        Self {
            path: &group.path,
            size: group.size,
            records: group.rows,
        }
    }
}

#[derive(Serialize)]
struct TasksJson {
    with_records: usize,
    empty: usize,
    /// Among the tasks that have rows.
    records: SizesJson,
    upper_bound: bool,
}

impl TasksJson {
    fn of(balance: Balance) -> Option<Self> {
        let rows = balance.rows()?;
        Some(Self {
            with_records: rows.stats.count,
            empty: rows.empty,
            records: SizesJson::of(&rows.stats),
            upper_bound: rows.is_upper_bound,
        })
    }
}

#[derive(Serialize)]
struct SweepJson {
    setting: String,
    current: Option<i64>,
    points: Vec<PointJson>,
}

impl SweepJson {
    fn of(sweep: &Sweep, times: &TuneTimes) -> Self {
        let points = sweep.points.iter().enumerate();
        Self {
            setting: sweep.key.full_name(),
            current: sweep.current,
            points: points
                .map(|(place, point)| PointJson::of(point, times.at_point(place)))
                .collect(),
        }
    }
}

#[derive(Serialize)]
struct PointJson {
    value: i64,
    partitions: Option<usize>,
    sizes: Option<SizesJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<EstimateJson>,
    tasks: Option<TasksJson>,
}

impl PointJson {
    fn of(point: &Point, estimate: Option<&Estimate>) -> Self {
        Self {
            estimate: estimate.map(EstimateJson::of),
            value: point.value,
            partitions: point.stats.map(|stats| stats.count),
            sizes: point.stats.as_ref().map(SizesJson::of),
            tasks: TasksJson::of(point.balance),
        }
    }
}

#[derive(Serialize)]
struct SnippetsJson {
    pyspark: String,
    scala: String,
    spark_submit: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    sql: Option<String>,
}

impl TuneReport<'_> {
    pub fn write_json(&self, out: &mut impl Write) -> Result<()> {
        let (advice, sweep) = match self.outcome {
            TuneOutcome::Advice(advice) => (Some(self.advice_json(advice)), None),
            TuneOutcome::Sweep(sweep) => (None, Some(SweepJson::of(sweep, &self.times))),
        };
        let unknown_rows = match self.outcome {
            TuneOutcome::Advice(advice) => &advice.unknown_rows,
            TuneOutcome::Sweep(sweep) => &sweep.unknown_rows,
        };
        let no_effect = self.keys_with_no_effect();
        let has_sql = self.call.languages().contains(&Language::Sql);
        let document = TuneJson {
            brief: BriefJson::of(self.now),
            event_log: self.scan.map(|scan| StartJson::of(scan, self.settings)),
            binds: self
                .now
                .summary()
                .map(|summary| summary.what_to_change.as_str()),
            no_effect: no_effect.into_iter().map(Key::full_name).collect(),
            tasks: TasksJson::of(self.balance_now()),
            records_unknown: unknown_rows.as_ref().map(|unknown| unknown.cause.as_str()),
            time: self.times.now.as_ref().map(StageTimeJson::of),
            fastest: self.times.fastest.as_ref().map(|fastest| FastestJson {
                helps: matches!(fastest, Fastest::Advice(_)),
                message: fastest.sentence(),
            }),
            advice,
            sweep,
            findings: FindingJson::all(&self.after.findings),
            snippets: SnippetsJson {
                pyspark: self.call.snippet(Language::PySpark),
                scala: self.call.snippet(Language::Scala),
                spark_submit: self.call.snippet(Language::SparkSubmit),
                sql: has_sql.then(|| self.call.snippet(Language::Sql)),
            },
            assumed: Provenance::of(self.tree, self.settings).assumed,
            worked_out: WorkedOut::of(self.settings),
            requests: self.requests,
            qualifiers: QualifierJson::all(self.now.qualifiers()),
        };
        write_line(out, &document)
    }

    fn advice_json<'a>(&self, advice: &'a Advice) -> AdviceJson<'a> {
        let mut conf = BTreeMap::new();
        for entry in &self.call.conf {
            conf.insert(entry.name.clone(), entry.value.clone());
        }
        // A change back to a default is absent from the call, but a script needs it to override its own --conf.
        for change in advice.changes.iter().filter(|change| change.key.is_conf()) {
            conf.insert(change.key.full_name(), change.key.spell(change.value));
        }
        let mut options = BTreeMap::new();
        for option in &self.call.options {
            options.insert(option.name.clone(), option.value.clone());
        }
        let mut table_properties = BTreeMap::new();
        for property in &self.call.table_properties {
            table_properties.insert(property.name, property.value.clone());
        }
        let mut min_partitions = self.call.min_partitions;
        if min_partitions.is_none() && advice.reader.uses(Key::MinPartitions) {
            min_partitions = advice.settings.min_partitions().ok();
        }
        let large_files = advice.lasting_skew.iter().flat_map(|skew| &skew.largest);
        let large_groups = advice.large_groups.iter().flat_map(|found| &found.largest);
        AdviceJson {
            min_partitions,
            conf,
            options,
            table_properties,
            partitions: advice.stats.count,
            sizes: SizesJson::of(&advice.stats),
            tasks: TasksJson::of(advice.balance),
            estimate: self.times.after.as_ref().map(EstimateJson::of),
            reached: advice.shortfall.is_none(),
            shortfall: advice.shortfall.as_deref(),
            skewed_by: large_files.map(FileJson::of).collect(),
            large_row_groups: large_groups.map(GroupJson::of).collect(),
            qualifiers: QualifierJson::all(self.after.qualifiers()),
        }
    }
}
