//! A line of a recording, and the part of our JSON output that is held against it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Map, Value};

/// A question, with Spark's answer.
#[derive(Deserialize)]
pub struct Case {
    pub name: String,
    pub spark: String,
    pub api: String,
    #[serde(rename = "path")]
    pub paths: Option<Paths>,
    pub listing: Option<Value>,
    /// The files to lay out, in the order in which the recording machine listed them.
    /// Each value is a [`Contents`].
    #[serde(default)]
    pub tree: Map<String, Value>,
    /// Where the tree lay when Spark read it.
    pub recorded_root: Option<String>,
    #[serde(rename = "where")]
    pub clause: Option<String>,
    pub min_partitions: Option<i64>,
    #[serde(default)]
    pub conf: BTreeMap<String, String>,
    #[serde(default)]
    pub options: BTreeMap<String, String>,
    #[serde(default)]
    pub pools: Vec<String>,
    #[serde(default)]
    pub records: bool,
    pub expected: SparkAnswer,
}

impl Case {
    pub fn paths(&self) -> Vec<String> {
        match &self.paths {
            Some(Paths::One(path)) => vec![path.clone()],
            Some(Paths::Several(paths)) => paths.clone(),
            None => vec![],
        }
    }

    /// Whether the replay can give the URL that Spark was given, whose hash orders `key=value` folders.
    pub fn knows_url(&self) -> bool {
        self.clause.is_some() || self.recorded_root.is_some()
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Paths {
    One(String),
    Several(Vec<String>),
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Contents {
    Text(String),
    /// Both ends of a file, in hex, with zeros between them.
    Ends {
        size: usize,
        head: String,
        tail: String,
    },
    Sparse {
        size: u64,
    },
    Bytes {
        hex: String,
    },
    Link {
        link: String,
    },
}

#[derive(Deserialize)]
pub struct SparkAnswer {
    pub error: Option<String>,
    #[serde(default)]
    pub partitions: Vec<Partition>,
    /// Known where Spark also read the data.
    pub job_fails: Option<bool>,
    /// When Spark was asked, for a clause that can read the clock.
    pub now: Option<String>,
}

#[derive(Deserialize)]
pub struct Report {
    pub plans: Vec<Plan>,
}

#[derive(Deserialize)]
pub struct Plan {
    pub error: Option<Value>,
    #[serde(default)]
    pub findings: Vec<Value>,
    #[serde(default)]
    pub partitions: Vec<Partition>,
}

#[derive(Debug, Deserialize)]
pub struct Partition {
    pub chunks: Vec<Chunk>,
    /// Spark gives none for a DataFrame reader, or where it chooses among hosts by chance.
    pub hosts: Option<BTreeSet<String>>,
    pub records: Option<u64>,
}

#[derive(Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Chunk {
    pub path: String,
    pub offset: u64,
    pub length: u64,
}
