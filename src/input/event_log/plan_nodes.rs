//! The scans of files in a query's plan. Mirrors what `SparkPlanInfo.fromSparkPlan` records.
//!
//! Only those nodes are parsed. The plan around them can be hundreds of levels deep.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Context, Result};
use memchr::memmem;
use serde::Deserialize;

use super::field::{Field, first_value};
use super::log::{FileScan, Query, ScanNode};
use crate::input::tables::{self, BatchScanText, LoggedAs};

static NODE_NAME: Field = Field::named("nodeName");

pub const ROWS_METRIC: &str = "number of output rows";
const FILES_METRIC: &str = "number of files read";
const BYTES_METRIC: &str = "size of files read";
/// A scan holds the plans of its subqueries, which are read again for their own scans. This bounds that work.
const MOST_PASSES: usize = 20;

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
}

/// A scan, with the ids by which later events report on it.
pub struct FoundNode {
    pub node: ScanNode,
    pub rows_metric: i64,
    pub files_metric: Option<i64>,
    pub bytes_metric: Option<i64>,
}

pub fn scans_in(plan: &[u8], query: &Arc<Query>) -> Result<Vec<FoundNode>> {
    let mut found = vec![];
    let mut is_under_limit = false;
    let mut budget = MOST_PASSES * plan.len();
    let mut rest = plan;
    while let Some(after_key) = NODE_NAME.after(rest) {
        rest = after_key;
        let name: Cow<str> = first_value(rest).context("its plan is damaged")?;
        is_under_limit |= name.ends_with("Limit");
        if !name.contains("Scan") || name.contains("InMemory") || name.contains("In-memory") {
            continue;
        }
        let before = &plan[..plan.len() - rest.len()];
        let start = memchr::memrchr(b'{', before).unwrap_or(0);
        let mut values = serde_json::Deserializer::from_slice(&plan[start..]).into_iter();
        let node = values.next().and_then(Result::ok);
        found.extend(file_scan_of(node.context("its plan is damaged")?, query));
        let left = budget.checked_sub(values.byte_offset());
        budget = left.context("its scans nest more than 20 deep, which is the limit")?;
    }
    for found in &mut found {
        found.node.is_under_limit = is_under_limit;
    }
    Ok(found)
}

/// Whether [`scans_in`] could find one, which is much quicker to tell.
pub fn may_have_scans(plan: &[u8]) -> bool {
    memmem::find(plan, b"\"Location\":").is_some() || memmem::find(plan, b"BatchScan").is_some()
}

fn file_scan_of(json: NodeJson, query: &Arc<Query>) -> Option<FoundNode> {
    let metric = |name: &str| {
        let mut metrics = json.metrics.iter();
        let found = metrics.find(|metric| metric.name == name)?;
        Some(found.accumulator_id)
    };
    let table_scan = tables::formats().find_map(|format| match format.logged_as()? {
        LoggedAs::BatchScan(text) => metric(text.files_metric()).map(|_| (format.kind(), text)),
        LoggedAs::FileScan { .. } => None,
    });
    let (table, text) = table_scan.unzip();
    let is_batch_of_files =
        json.node_name.starts_with("BatchScan") && json.simple_string.contains("Location: ");
    let has_location = !json.metadata.location.is_empty();
    if !(has_location || table.is_some() || is_batch_of_files) {
        return None;
    }
    Some(FoundNode {
        rows_metric: metric(ROWS_METRIC)?,
        files_metric: metric(text.map_or(FILES_METRIC, BatchScanText::files_metric)),
        bytes_metric: metric(text.map_or(BYTES_METRIC, BatchScanText::bytes_metric)),
        node: ScanNode {
            query: query.clone(),
            name: json.node_name,
            file_scan: has_location.then_some(json.metadata),
            description: if has_location {
                String::new()
            } else {
                json.simple_string
            },
            table,
            is_under_limit: false,
            files: None,
            bytes: None,
            cores: None,
        },
    })
}
