//! What it means for our answer to be Spark's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use serde_json::{Map, Value};

use super::answers::{Case, Chunk, Partition, Plan};
use crate::project_file;
use crate::support::items;

/// Spark's errors, each with the `error.kind` that splitscope must give: two where Spark has one
/// message for both. The first match counts.
static CAUSES: LazyLock<Vec<(Regex, Value)>> = LazyLock::new(|| {
    let text = fs::read_to_string(project_file("tests/conformance/causes.json")).unwrap();
    let causes: Map<String, Value> = serde_json::from_str(&text).unwrap();
    causes
        .into_iter()
        .map(|(pattern, kinds)| (Regex::new(&pattern).unwrap(), kinds))
        .collect()
});

pub fn kinds_of_error(spark_error: &str) -> Result<&'static [Value]> {
    let (_, kinds) = CAUSES
        .iter()
        .find(|(pattern, _)| pattern.is_match(spark_error))
        .with_context(|| format!("causes.json does not know Spark's error: {spark_error}"))?;
    Ok(items(kinds))
}

pub fn same_cause(plan: &Plan, status: i32, spark_error: &str) -> Result<()> {
    let kinds = kinds_of_error(spark_error)?;
    let ours = plan.error.as_ref().unwrap_or(&Value::Null);
    ensure!(
        status == 1 && kinds.contains(&ours["kind"]),
        "Spark fails with {kinds:?} ({spark_error}); we exit {status} with {ours}"
    );
    Ok(())
}

pub fn same_job_outcome(plan: &Plan, status: i32, job_fails: Option<bool>) -> Result<()> {
    if let Some(error) = &plan.error {
        bail!("Spark makes a plan; we say {error}");
    }
    let foreseen: Vec<&str> = plan
        .findings
        .iter()
        .filter(|finding| finding["severity"] == "error")
        .filter_map(|finding| finding["kind"].as_str())
        .collect();
    let we_foresee_failure = !foreseen.is_empty();
    if let Some(job_fails) = job_fails {
        ensure!(
            we_foresee_failure == job_fails,
            "Spark's job {}; we foresee {foreseen:?}",
            if job_fails { "fails" } else { "runs" }
        );
    }
    ensure!(
        status == i32::from(we_foresee_failure),
        "we exit {status} and foresee {foreseen:?}"
    );
    Ok(())
}

pub fn sorted_chunks(partitions: &[Partition]) -> Vec<&Chunk> {
    let mut chunks: Vec<&Chunk> = partitions
        .iter()
        .flat_map(|partition| &partition.chunks)
        .collect();
    chunks.sort();
    chunks
}

pub fn same_chunks(ours: &[Partition], theirs: &[Partition]) -> Result<()> {
    let ours = sorted_chunks(ours);
    let theirs = sorted_chunks(theirs);
    ensure!(
        ours == theirs,
        "the chunks are {ours:?}; in Spark {theirs:?}"
    );
    Ok(())
}

/// Equal chunks can be grouped in another way on this machine, so the total stands in for such partitions.
pub fn same_records(ours: &[Partition], theirs: &[Partition]) -> Result<()> {
    let counts: BTreeMap<&[Chunk], Option<u64>> = theirs
        .iter()
        .map(|partition| (partition.chunks.as_slice(), partition.records))
        .collect();
    for our in ours {
        if let Some(count) = counts.get(our.chunks.as_slice()) {
            ensure!(our.records == *count, "{our:?} has {count:?} rows in Spark");
        }
    }
    let our_total = total_records(ours);
    let their_total = total_records(theirs);
    ensure!(
        our_total == their_total,
        "{our_total:?} rows in all; in Spark {their_total:?}"
    );
    Ok(())
}

fn total_records(partitions: &[Partition]) -> Option<u64> {
    partitions.iter().map(|partition| partition.records).sum()
}

pub fn same_partitions(case: &Case, ours: &[Partition]) -> Result<()> {
    let theirs = &case.expected.partitions;
    ensure!(
        ours.len() == theirs.len(),
        "{} partitions; Spark makes {}",
        ours.len(),
        theirs.len()
    );
    same_chunks(ours, theirs)?;
    // Under another URL, a DataFrame reader's chunks of one length from two folders can swap.
    let folders: BTreeSet<Option<&Path>> = sorted_chunks(theirs)
        .iter()
        .map(|chunk| Path::new(&chunk.path).parent())
        .collect();
    let may_swap = case.api.starts_with("read.") && folders.len() > 1 && !case.knows_url();
    for (index, (our, their)) in ours.iter().zip(theirs).enumerate() {
        let chunks_agree = our.chunks == their.chunks || may_swap && lengths(our) == lengths(their);
        let hosts_agree = their.hosts.is_none() || our.hosts == their.hosts;
        ensure!(
            chunks_agree && hosts_agree,
            "partition {index} is {our:?}; in Spark {their:?}"
        );
    }
    Ok(())
}

fn lengths(partition: &Partition) -> Vec<u64> {
    partition.chunks.iter().map(|chunk| chunk.length).collect()
}
