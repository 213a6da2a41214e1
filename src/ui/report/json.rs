//! The document of `splitscope plan --format json`.

use std::io::{self, Write};

use serde::Serialize;

use super::json_line::{Streamed, write_line};
use super::json_monitor::MonitorJson;
use super::json_parts::{BriefJson, FindingJson, LimitJson, QualifierJson, SizesJson, TotalsJson};
use super::json_rows::{FilterJson, RecordsJson};
use super::json_table::{PackingJson, TableJson};
use super::json_time::{BeforeScanJson, StageTimeJson};
use super::json_write::WriteJson;
use super::plan_report::PlanReport;
use super::scans::StartJson;
use super::worked_out::WorkedOut;
use crate::answer::analysis::{LimitCheck, PlanSummary, ReaderResult};
use crate::answer::explanation;
use crate::input::rows::RowCount;
use crate::spark::sql::Clause;

#[derive(Serialize)]
struct ReportJson<'a, Plans> {
    spark_version: &'static str,
    cores: i64,
    simulated: bool,
    assumed: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    event_log: Option<StartJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    requests: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<TableJson>,
    files: u64,
    bytes: Option<u64>,
    small_size: u64,
    small_files: Option<u64>,
    unreadable_folders: u64,
    limits_exceeded: Vec<LimitJson>,
    limits_unknown: Vec<LimitJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    monitor: Option<MonitorJson>,
    api_from_files: bool,
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    clause: Option<&'a str>,
    #[serde(flatten)]
    worked_out: WorkedOut,
    plans: Plans,
}

#[derive(Serialize)]
struct PlanJson<'a, Partitions, Log> {
    #[serde(flatten)]
    brief: BriefJson,
    #[serde(flatten)]
    summary: Option<SummaryJson<'a>>,
    findings: Vec<FindingJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<Log>,
    #[serde(skip_serializing_if = "Option::is_none")]
    partitions: Option<Partitions>,
}

#[derive(Serialize)]
struct SummaryJson<'a> {
    read: TotalsJson,
    left_out: TotalsJson,
    sizes: SizesJson,
    waves: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    records: Option<RecordsJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    filter: Option<FilterJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    packing: Option<PackingJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    write: Option<WriteJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    preparation: Option<BeforeScanJson>,
    #[serde(flatten)]
    time: Option<StageTimeJson>,
    formula: Vec<String>,
    why: &'a str,
    #[serde(rename = "binds")]
    what_to_change: &'a str,
    qualifiers: Vec<QualifierJson>,
}

#[derive(Serialize)]
struct PartitionJson<'a, Chunks> {
    bytes: u64,
    chunks: Chunks,
    hosts: Vec<&'a str>,
    #[serde(flatten)]
    records: Option<PartitionRecordsJson>,
}

#[derive(Serialize)]
struct PartitionRecordsJson {
    records: Option<u64>,
    /// Where a table's deletes leave the count uncertain.
    #[serde(skip_serializing_if = "Option::is_none")]
    records_range: Option<RangeJson>,
}

#[derive(Serialize)]
struct RangeJson {
    least: u64,
    most: u64,
}

impl PartitionRecordsJson {
    fn of(summary: &PlanSummary, partition: usize) -> Self {
        let rows = summary.rows.as_ref().ok();
        let count = rows.and_then(|rows| rows.by_partition[partition]);
        let uncertain = count.filter(|count| count.exact().is_none());
        Self {
            records: summary.rows_in(partition),
            records_range: uncertain.map(|RowCount { least, most }| RangeJson { least, most }),
        }
    }
}

#[derive(Serialize)]
struct ChunkJson {
    path: String,
    offset: u64,
    length: u64,
}

pub fn write(report: &PlanReport, out: &mut impl Write) -> io::Result<()> {
    let analysis = report.analysis;
    let tree = &analysis.tree;
    let small_files = report.small_files.as_ref();
    let unread_files = tree.unread_files();
    let document = ReportJson {
        spark_version: analysis.settings.version.name(),
        cores: analysis.settings.cores(),
        simulated: analysis.is_simulated(),
        assumed: analysis.assumptions(),
        event_log: report
            .scan
            .map(|scan| StartJson::of(scan, &analysis.settings)),
        requests: report.requests,
        table: tree
            .table
            .as_ref()
            .map(|table| TableJson::of(&table.snapshot)),
        files: tree.data.files + unread_files,
        bytes: (unread_files == 0).then_some(tree.data.bytes),
        small_size: analysis.small_size(),
        small_files: (unread_files == 0).then_some(analysis.counts.small.files),
        unreadable_folders: analysis.counts.unread_folders,
        limits_exceeded: LimitJson::all(report.limits, LimitCheck::is_exceeded),
        limits_unknown: LimitJson::all(report.limits, LimitCheck::is_unknown),
        monitor: small_files.map(|small_files| MonitorJson::of(tree, small_files)),
        api_from_files: report.choice.is_from_files(),
        clause: analysis.settings.clause.as_deref().map(Clause::text),
        worked_out: WorkedOut::of(&analysis.settings),
        plans: Streamed(|| {
            analysis
                .results()
                .iter()
                .map(|result| plan_json(report, result))
        }),
    };
    write_line(out, &document)
}

fn plan_json<'a>(report: &'a PlanReport, result: &'a ReaderResult) -> impl Serialize {
    let tree = &*report.analysis.tree;
    let settings = &report.analysis.settings;
    let summary = result.summary();
    let plan = summary.map(|summary| &summary.plan);
    let mut log = None;
    if let Some(plan) = plan
        && report.details.log
    {
        let describe = move |step| explanation::step(tree, settings, plan, step);
        log = Some(Streamed(move || (0..plan.step_count()).map(describe)));
    }
    let partitions = Streamed(move || {
        summary
            .into_iter()
            .flat_map(move |summary| partitions_json(report, summary))
    });
    PlanJson {
        brief: BriefJson::of(result),
        summary: summary.map(|summary| SummaryJson::of(report, summary)),
        findings: FindingJson::all(&result.findings),
        log,
        partitions: (!report.details.is_summary).then_some(partitions),
    }
}

impl<'a> SummaryJson<'a> {
    fn of(report: &PlanReport, summary: &'a PlanSummary) -> Self {
        let plan = &summary.plan;
        Self {
            read: TotalsJson {
                files: plan.inputs.files.len() as u64,
                bytes: plan.inputs.bytes,
            },
            left_out: TotalsJson::of(summary.left_out),
            sizes: SizesJson::of(&summary.stats),
            waves: summary.stats.waves(report.analysis.settings.cores()),
            records: report
                .asks_for_rows(plan.reader)
                .then(|| RecordsJson::of(summary)),
            filter: FilterJson::of(summary),
            packing: PackingJson::of(plan),
            write: summary.write.as_deref().map(WriteJson::of),
            preparation: report.before_scan(summary).as_ref().map(BeforeScanJson::of),
            time: report.time_of(plan.reader).map(StageTimeJson::of),
            formula: explanation::formula(plan),
            why: &summary.why,
            what_to_change: &summary.what_to_change,
            qualifiers: QualifierJson::all(&summary.qualifiers),
        }
    }
}

fn partitions_json<'a>(
    report: &'a PlanReport,
    summary: &'a PlanSummary,
) -> impl Iterator<Item = impl Serialize> {
    let tree = &*report.analysis.tree;
    let plan = &summary.plan;
    let chunk_json = move |chunk| ChunkJson {
        path: tree.full_path(plan.file(chunk)),
        offset: chunk.offset,
        length: chunk.length,
    };
    let counts_records = report.asks_for_rows(plan.reader);
    (0..plan.partition_count()).map(move |partition| PartitionJson {
        bytes: plan.sizes()[partition],
        chunks: Streamed(move || plan.chunks(partition).map(chunk_json)),
        hosts: plan.hosts(partition),
        records: counts_records.then(|| PartitionRecordsJson::of(summary, partition)),
    })
}
