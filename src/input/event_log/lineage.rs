//! Finds the RDDs of a stage that read files, and which of the stage's tasks read each.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde::Deserialize;

use super::log::StageInput;

/// The name of each class of RDD that reads files holds one of these, in Spark, Photon, RAPIDS and Hudi.
const FILE_RDDS: [&str; 5] = [
    "FileScanRDD",
    "HadoopRDD",
    "BinaryFileRDD",
    "ReliableCheckpointRDD",
    "Hoodie",
];
/// These count as input bytes that come from no file, or have no input at all.
const OTHER_RDDS: [&str; 4] = [
    "ParallelCollectionRDD",
    "LocalCheckpointRDD",
    "BlockRDD",
    "JDBCRDD",
];
/// The methods of `SparkContext` that read files.
const RDD_READERS: [&str; 8] = [
    "textFile",
    "wholeTextFiles",
    "binaryFiles",
    "binaryRecords",
    "sequenceFile",
    "objectFile",
    "hadoopFile",
    "newAPIHadoopFile",
];
/// How the readers of CSV and JSON name the RDD from which they infer a schema under `multiLine`.
const NAMED_FOR_PATHS: [&str; 2] = ["CSVFile: ", "JsonFile: "];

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

    pub fn is_parallelized(&self) -> bool {
        self.name == "ParallelCollectionRDD"
    }

    fn scope_name(&self) -> String {
        let scope: Scope = serde_json::from_str(&self.scope).unwrap_or_default();
        scope.name
    }

    /// Whether it is the union of a `HadoopRDD` for each partition of one table.
    fn is_hive_table(&self) -> bool {
        self.name == "UnionRDD" && self.scope_name().starts_with("Scan hive")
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
        if visit.rdd.parents.is_empty() || visit.rdd.is_hive_table() {
            inputs.extend(input_of(&visit));
            continue;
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
    let is_among = |classes: &[&str]| classes.iter().any(|class| rdd.name.contains(class));
    let scope = rdd.scope_name();
    let path = if scope == "wholeTextFiles" {
        // It names only the RDD that it returns.
        Some(visit.child.name.as_str())
    } else if RDD_READERS.contains(&scope.as_str()) {
        Some(rdd.name.as_str())
    } else if is_among(&OTHER_RDDS) {
        return None;
    } else {
        let mut prefixes = NAMED_FOR_PATHS.iter();
        prefixes.find_map(|prefix| rdd.name.strip_prefix(prefix))
    };
    // A stream's `MicroBatchScan` has the same class of RDD, and mostly reads Kafka.
    let is_batch_scan = rdd.name.ends_with("DataSourceRDD") && !scope.contains("Micro");
    Some(StageInput {
        rdd: rdd.id,
        is_known_reader: path.is_some()
            || is_batch_scan
            || is_among(&FILE_RDDS)
            || rdd.is_hive_table(),
        scope: if scope.is_empty() {
            rdd.name.clone()
        } else {
            scope
        },
        path: path.map(str::to_owned),
        partitions: rdd.partitions,
        read_by: visit.read_by.clone(),
        is_one_to_one: visit.is_one_to_one,
    })
}
