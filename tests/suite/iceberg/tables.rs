//! The recorded tables, copies of them, and Spark's answers.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::Value;

use crate::project_file;
use crate::support::{Scratch, items};

/// Where Spark wrote the tables. Everywhere else they are copies.
pub const WAREHOUSE: &str = "/tmp/warehouse/iceberg";
/// The newest of the table `events`.
pub const EVENTS_METADATA: &str = "data/metadata/v9.metadata.json";

#[derive(Deserialize)]
pub struct Case {
    pub path: String,
    pub spark: String,
    #[serde(rename = "where")]
    pub clause: Option<String>,
    pub conf: BTreeMap<String, String>,
    #[serde(default)]
    pub options: BTreeMap<String, String>,
    pub expected: Value,
}

pub fn cases_of(table: &str) -> Vec<Case> {
    let file = File::open(project_file("tests/tables/iceberg/answers.jsonl.gz")).unwrap();
    let text = std::io::read_to_string(GzDecoder::new(file)).unwrap();
    let cases = text.lines().map(|line| serde_json::from_str(line).unwrap());
    let folder = format!("{WAREHOUSE}/{table}");
    let cases: Vec<Case> = cases
        .filter(|case: &Case| case.path.starts_with(&folder))
        .collect();
    assert!(!cases.is_empty());
    cases
}

/// With the table as `data`.
pub fn copy_of(table: &str) -> Scratch {
    let scratch = Scratch::new();
    let root = project_file(&format!("tests/tables/iceberg/{table}"));
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let name = path.strip_prefix(&root).unwrap().display();
            scratch.write(&format!("data/{name}"), fs::read(&path).unwrap());
        }
    }
    scratch
}

/// In the order of their names.
pub fn metadata_files(scratch: &Scratch, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(scratch.path("data/metadata")).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| is_wanted(path.file_name().unwrap().to_str().unwrap()));
    paths.sort();
    paths
}

pub fn read_json(scratch: &Scratch, name: &str) -> Value {
    serde_json::from_slice(&fs::read(scratch.path(name)).unwrap()).unwrap()
}

/// Each partition's chunks, with each file by its name alone.
pub fn chunks(plan: &Value) -> Vec<Vec<String>> {
    let describe = |chunk: &Value| {
        let name = chunk["path"].as_str().unwrap().rsplit('/').next().unwrap();
        format!("{name} {}+{}", chunk["offset"], chunk["length"])
    };
    let of_partition =
        |partition: &Value| items(&partition["chunks"]).iter().map(describe).collect();
    items(&plan["partitions"])
        .iter()
        .map(of_partition)
        .collect()
}
