//! The scans and the write in a query's plan. Mirrors what `SparkPlanInfo.fromSparkPlan` records.
//!
//! Only those nodes are parsed. The plan around them can be hundreds of levels deep.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use regex::Regex;
use serde::Deserialize;

use super::field::{Field, first_value};
use super::log::{FileScan, Query, ScanNode, WriteTarget};
use super::task_event::TaskMetric;
use super::write_node;
use crate::input::tables::{self, BatchScanText, LoggedAs};

static PLAN: Field = Field::named("sparkPlanInfo");
static PLAN_TEXT: Field = Field::named("physicalPlanDescription");
static NODE_NAME: Field = Field::named("nodeName");
static NODE_TEXT: Field = Field::named("simpleString");

// Each metric under Spark's name, and then under those of Spark 2, Photon and RAPIDS.
const ROWS: [&str; 2] = ["number of output rows", "output rows"];
const FILES: [&str; 3] = ["number of files read", "number of files", "files read"];
const BYTES: [&str; 1] = ["size of files read"];
const FOLDERS: [&str; 2] = ["number of partitions read", "partitions read"];
const FILES_BEFORE_JOIN: [&str; 1] = ["static number of files read"];
const TIME: [&str; 2] = ["scan time", "cumulative time"];

/// Scans of what is in memory or in a database.
const NOT_OF_FILES: [&str; 6] = [
    "InMemory",
    "In-memory",
    "LocalTable",
    "ExistingRDD",
    "OneRowRelation",
    "JDBCRelation",
];
/// These can stand between a scan and its filter.
const PASSING_NODES: [&str; 5] = [
    "WholeStageCodegen",
    "InputAdapter",
    "ColumnarToRow",
    "Project",
    "EvalPython",
];
/// A filter with a long list of values is not kept.
const LONGEST_FILTER: usize = 2_000;
/// A scan holds the plans of its subqueries, which are read again for their own scans. This bounds that work.
const MOST_PASSES: usize = 20;

/// The labels in a scan's line, such as `, Location: `.
static LABEL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r",? ([A-Z][A-Za-z]+): ").expect("it is valid"));

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NodeJson {
    node_name: String,
    simple_string: String,
    #[serde(default)]
    metadata: FileScan,
    metrics: Vec<Metric>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metric {
    name: String,
    accumulator_id: i64,
    #[serde(default, rename = "metricType")]
    unit: String,
}

impl NodeJson {
    fn metric(&self, names: &[&str]) -> Option<&Metric> {
        let mut metrics = self.metrics.iter();
        metrics.find(|metric| names.contains(&metric.name.as_str()))
    }
}

/// A figure that the driver reports, with the key of its scan or the id of its query.
#[derive(Clone, Copy)]
pub enum DriverMetric {
    Files(i64),
    Bytes(i64),
    Folders(i64),
    FilesBeforeJoin(i64),
    FilesWritten(i64),
    BytesWritten(i64),
    FoldersWritten(i64),
}

/// What a plan holds, with the ids by which later events report on it.
#[derive(Default)]
pub struct FoundNodes {
    /// With the id of the metric that counts their rows.
    pub scans: Vec<(i64, ScanNode)>,
    pub write: Option<WriteTarget>,
    pub driver_metrics: Vec<(i64, DriverMetric)>,
    pub task_metrics: Vec<(i64, TaskMetric)>,
}

/// `event` starts a query, or plans it again.
pub fn nodes_in(event: &[u8], query: &Arc<Query>) -> Result<FoundNodes> {
    let plan = PLAN.after(event).unwrap_or_default();
    let mut found = FoundNodes::default();
    let mut is_under_limit = false;
    let mut last_filter = None;
    let mut budget = MOST_PASSES * plan.len();
    let mut rest = plan;
    while let Some(after_key) = NODE_NAME.after(rest) {
        rest = after_key;
        let name: Cow<str> = first_value(rest).context("its plan is damaged")?;
        let is_among = |names: &[&str]| names.iter().any(|part| name.contains(part));
        is_under_limit |= name.ends_with("Limit");
        if name.ends_with("Filter") {
            last_filter = Some(rest);
            continue;
        }
        let is_scan = name.contains("Scan") && !is_among(&NOT_OF_FILES);
        if !is_scan && is_among(&PASSING_NODES) {
            continue;
        }
        // A node's first child follows it at once, so any other node parts a filter from the scans below it.
        let filter = last_filter.take();
        if !is_scan && !write_node::is_write(&name) {
            continue;
        }
        let before = &plan[..plan.len() - rest.len()];
        let start = memchr::memrchr(b'{', before).unwrap_or(0);
        let mut values = serde_json::Deserializer::from_slice(&plan[start..]).into_iter();
        let node = values.next().and_then(Result::ok);
        let node = node.context("its plan is damaged")?;
        if is_scan {
            found.add_scan(node, filter.and_then(condition_of), query);
        } else {
            found.add_write(&node, event, query.id)?;
        }
        let left = budget.checked_sub(values.byte_offset());
        budget = left.context("its scans nest more than 20 deep, which is the limit")?;
    }
    for (_, node) in &mut found.scans {
        node.is_under_limit = is_under_limit;
    }
    Ok(found)
}

fn condition_of(filter_node: &[u8]) -> Option<String> {
    let text: String = NODE_TEXT.optional(filter_node).ok()??;
    let (_, condition) = text.split_once(' ')?;
    (condition.len() <= LONGEST_FILTER).then(|| condition.to_owned())
}

impl FoundNodes {
    fn expect(&mut self, json: &NodeJson, names: &[&str], metric: DriverMetric) {
        let id = json.metric(names).map(|found| found.accumulator_id);
        self.driver_metrics.extend(id.map(|id| (id, metric)));
    }

    fn add_scan(&mut self, json: NodeJson, filter_above: Option<String>, query: &Arc<Query>) {
        let Some(key) = json.metric(&ROWS).map(|rows| rows.accumulator_id) else {
            return;
        };
        let table_scan = tables::formats().find_map(|format| match format.logged_as()? {
            LoggedAs::BatchScan(text) => {
                json.metric(&[text.files_metric()])?;
                Some((format.kind(), text))
            }
            LoggedAs::FileScan { .. } => None,
        });
        let (table, text) = table_scan.unzip();
        let files = text.map_or(FILES.to_vec(), |text| vec![text.files_metric()]);
        let bytes = text.map_or(BYTES[0], BatchScanText::bytes_metric);
        self.expect(&json, &files, DriverMetric::Files(key));
        self.expect(&json, &[bytes], DriverMetric::Bytes(key));
        self.expect(&json, &FOLDERS, DriverMetric::Folders(key));
        self.expect(
            &json,
            &FILES_BEFORE_JOIN,
            DriverMetric::FilesBeforeJoin(key),
        );
        self.task_metrics.push((key, TaskMetric::Rows(key)));
        let time = json.metric(&TIME).map(|time| match &*time.unit {
            "nsTiming" => (time.accumulator_id, TaskMetric::Nanoseconds(key)),
            _ => (time.accumulator_id, TaskMetric::Milliseconds(key)),
        });
        self.task_metrics.extend(time);

        let counts_files = json.metric(&files).is_some();
        let mut description = json.simple_string;
        let file_scan = if json.metadata.location.is_empty() {
            file_scan_in(&description)
        } else {
            Some(json.metadata)
        };
        if file_scan.is_some() {
            description.truncate(description.find(']').map_or(0, |end| end + 1));
            description.shrink_to_fit();
        }
        let node = ScanNode {
            query: query.clone(),
            name: json.node_name,
            file_scan,
            description,
            filter_above,
            table,
            is_under_limit: false,
            counts_files,
            is_timed: time.is_some(),
            files: None,
            bytes: None,
            folders: None,
            files_before_join: None,
            cores: None,
        };
        self.scans.push((key, node));
    }

    fn add_write(&mut self, json: &NodeJson, event: &[u8], query: i64) -> Result<()> {
        for (name, metric) in [
            ("number of written files", DriverMetric::FilesWritten(query)),
            ("written output", DriverMetric::BytesWritten(query)),
            ("bytes of written output", DriverMetric::BytesWritten(query)),
            (
                "number of dynamic part",
                DriverMetric::FoldersWritten(query),
            ),
        ] {
            self.expect(json, &[name], metric);
        }
        let arguments = json.simple_string.strip_prefix(&json.node_name);
        let target = match arguments.unwrap_or(&json.simple_string).trim() {
            // A command that has a query below it is given its arguments only in the plan's text.
            "" => {
                let text: String = PLAN_TEXT.optional(event)?.unwrap_or_default();
                let (_, rest) = text.split_once("\nArguments: ").unwrap_or_default();
                write_node::target_in(rest.lines().next().unwrap_or_default())
            }
            arguments => write_node::target_in(arguments),
        };
        self.write.get_or_insert(target);
        Ok(())
    }
}

/// RAPIDS and the second version of the data source API log no `metadata`. Their lines have the same values, cut short.
fn file_scan_in(line: &str) -> Option<FileScan> {
    let mut scan = FileScan::default();
    let values = LABEL.split(line).skip(1);
    for (label, value) in LABEL.captures_iter(line).zip(values) {
        let field = match &label[1] {
            "Location" => &mut scan.location,
            "Format" => &mut scan.format,
            "PartitionFilters" => &mut scan.partition_filters,
            "DataFilters" => &mut scan.data_filters,
            "ReadSchema" => &mut scan.read_schema,
            _ => continue,
        };
        value.clone_into(field);
    }
    (!scan.location.is_empty()).then_some(scan)
}
