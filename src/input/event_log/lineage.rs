//! Finds the RDDs of a stage that read files, and which of the stage's tasks read each.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde::Deserialize;

use super::log::StageInput;

/// The RDDs behind a DataFrame's scan, in the two versions of the data source API.
const SCAN_RDDS: [&str; 2] = ["FileScanRDD", "DataSourceRDD"];
/// The methods of `SparkContext` that read files.
const RDD_READERS: [&str; 6] = [
    "textFile",
    "wholeTextFiles",
    "binaryFiles",
    "sequenceFile",
    "hadoopFile",
    "newAPIHadoopFile",
];

#[derive(Deserialize)]
pub struct Rdd {
    #[serde(rename = "RDD ID")]
    id: u32,
    #[serde(rename = "Name")]
    name: String,
    /// JSON inside a string.
    #[serde(rename = "Scope", default)]
    scope: String,
    #[serde(rename = "Parent IDs")]
    parents: Vec<u32>,
    #[serde(rename = "Number of Partitions")]
    partitions: u32,
    #[serde(rename = "Storage Level", default)]
    storage: StorageLevel,
}

#[derive(Default, Deserialize)]
struct StorageLevel {
    #[serde(rename = "Use Disk")]
    uses_disk: bool,
    #[serde(rename = "Use Memory")]
    uses_memory: bool,
}

#[derive(Default, Deserialize)]
struct Scope {
    name: String,
}

impl Rdd {
    pub fn is_cached(&self) -> bool {
        self.storage.uses_disk || self.storage.uses_memory
    }
}

struct Visit<'a> {
    rdd: &'a Rdd,
    /// The RDD through which it was reached.
    child: &'a Rdd,
    read_by: Range<u32>,
    is_one_to_one: bool,
}

/// In the order in which Spark made them. The stage's own RDD comes first in `rdds`, as `StageInfo.fromStage` has it.
pub fn inputs_of(rdds: &[Rdd]) -> Vec<StageInput> {
    let by_id: HashMap<u32, &Rdd> = rdds.iter().map(|rdd| (rdd.id, rdd)).collect();
    let mut waiting = Vec::from_iter(rdds.first().map(|last| Visit {
        rdd: last,
        child: last,
        read_by: 0..last.partitions,
        is_one_to_one: true,
    }));
    let mut seen = HashSet::new();
    let mut inputs = vec![];
    while let Some(visit) = waiting.pop() {
        if !seen.insert(visit.rdd.id) {
            continue;
        }
        if visit.rdd.parents.is_empty() {
            inputs.extend(input_of(&visit));
        }
        // A union's partitions are those of its parents, end to end.
        let is_union = visit.rdd.name == "UnionRDD" && visit.is_one_to_one;
        let mut next = visit.read_by.start;
        for &parent in visit.rdd.parents.iter().filter_map(|id| by_id.get(id)) {
            let mut read_by = visit.read_by.clone();
            if is_union {
                read_by = next..next.saturating_add(parent.partitions);
                next = read_by.end;
            }
            let is_in_order = is_union || visit.rdd.name != "CoalescedRDD";
            waiting.push(Visit {
                rdd: parent,
                child: visit.rdd,
                is_one_to_one: visit.is_one_to_one
                    && is_in_order
                    && read_by.len() == parent.partitions as usize,
                read_by,
            });
        }
    }
    inputs.sort_by_key(|input| input.rdd);
    inputs
}

fn input_of(visit: &Visit) -> Option<StageInput> {
    let rdd = visit.rdd;
    let scope: Scope = serde_json::from_str(&rdd.scope).unwrap_or_default();
    let path = if SCAN_RDDS.contains(&rdd.name.as_str()) {
        None
    } else if scope.name == "wholeTextFiles" {
        // It names only the RDD that it returns.
        Some(visit.child.name.clone())
    } else if RDD_READERS.contains(&scope.name.as_str()) {
        Some(rdd.name.clone())
    } else {
        return None;
    };
    Some(StageInput {
        rdd: rdd.id,
        scope: scope.name,
        path,
        partitions: rdd.partitions,
        read_by: visit.read_by.clone(),
        is_one_to_one: visit.is_one_to_one,
    })
}
