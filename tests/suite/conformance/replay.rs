//! Lays out each recorded case and puts it to the binary.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Deserialize;

use super::answers::{Case, Contents, Partition, Report};
use super::judge::{
    same_cause, same_chunks, same_job_outcome, same_partitions, same_records, sorted_chunks,
};
use crate::project_file;
use crate::support::{Run, Scratch};

/// Where `DescribedFileSystem.java` serves a listing to Spark.
const DESCRIBED_ROOT: &str = "described:/data";

pub fn replay(file: &str, fewest_cases: usize) {
    let path = project_file("tests/conformance/recorded").join(file);
    let recorded = fs::read_to_string(path).unwrap();
    let cases = recorded.lines().count();
    assert!(cases >= fewest_cases, "{file} has only {cases} cases");
    let wrong: Vec<String> = recorded
        .par_lines()
        .filter_map(|line| replay_case(line).err())
        .map(|error| format!("{error:#}"))
        .collect();
    assert!(
        wrong.is_empty(),
        "{} of {cases} cases differ:\n{}",
        wrong.len(),
        wrong.join("\n")
    );
}

fn replay_case(line: &str) -> Result<()> {
    let scratch = Scratch::new();
    let root = scratch.path("data");
    let case: Case = serde_json::from_str(&line.replace("$ROOT", root.to_str().unwrap()))?;
    check(&case, &scratch).context(case.name)
}

fn check(case: &Case, scratch: &Scratch) -> Result<()> {
    if let Some(listing) = &case.listing {
        let mut listing = listing.clone();
        if case.knows_url() {
            listing["root"] = DESCRIBED_ROOT.into();
        }
        scratch.write("listing.json", listing.to_string());
        let ours = plan(case, scratch, &case.paths(), "--listing listing.json")?;
        return same_partitions(case, &ours);
    }

    for (name, contents) in &case.tree {
        let contents = Contents::deserialize(contents)?;
        lay_out(scratch, &format!("data/{name}"), &contents);
    }
    let flags = if case.records { "--records" } else { "" };
    let ours = plan(case, scratch, &case.paths(), flags)?;
    if case.records {
        same_records(&ours, &case.expected.partitions)?;
    }
    let files_read: BTreeSet<&str> = sorted_chunks(&case.expected.partitions)
        .iter()
        .map(|chunk| chunk.path.as_str())
        .collect();
    if files_read.len() < 2 {
        return same_partitions(case, &ours);
    }

    // This machine may list a folder in another order than the one that recorded the answer. So the
    // folder settles only the chunks, and its export, put in the recorded order, the partitions.
    same_chunks(&ours, &case.expected.partitions)?;
    check_in_recorded_order(case, scratch).context("from the export")
}

fn lay_out(scratch: &Scratch, name: &str, contents: &Contents) {
    if name.ends_with('/') {
        return scratch.folder(name);
    }
    match contents {
        Contents::Text(text) => scratch.write(name, text),
        Contents::Sparse { size } => scratch.file(name, *size),
        Contents::Link { link } => scratch.link(name, link),
        Contents::Bytes { hex } => scratch.write(name, from_hex(hex)),
        Contents::Ends { size, head, tail } => {
            let tail = from_hex(tail);
            let mut bytes = from_hex(head);
            bytes.resize(size - tail.len(), 0);
            bytes.extend(tail);
            scratch.write(name, bytes);
        }
    }
}

fn from_hex(hex: &str) -> Vec<u8> {
    (0..hex.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap())
        .collect()
}

fn check_in_recorded_order(case: &Case, scratch: &Scratch) -> Result<()> {
    let mut listing = scratch.run("export data").json();
    let files = listing["files"].as_array_mut().unwrap();
    files.sort_by_key(|file| case.tree.keys().position(|name| file["path"] == *name));
    let root = scratch.path("data");
    let mut paths = case.paths();
    if let Some(recorded_root) = &case.recorded_root {
        listing["root"] = recorded_root.as_str().into();
        for path in &mut paths {
            *path = path.replace(root.to_str().unwrap(), recorded_root);
        }
    }
    scratch.write("listing.json", listing.to_string());

    let mut ours = plan(case, scratch, &paths, "--listing listing.json")?;
    for chunk in ours.iter_mut().flat_map(|partition| &mut partition.chunks) {
        chunk.path = root.join(&chunk.path).display().to_string();
    }
    same_partitions(case, &ours)
}

/// Our partitions, provided that we fail or succeed as Spark does.
fn plan(case: &Case, scratch: &Scratch, paths: &[String], flags: &str) -> Result<Vec<Partition>> {
    let mut command = scratch.command(&format!("plan --format json --cores 2 {flags}"));
    command.args(["--api", &case.api, "--spark-version", &case.spark]);
    command.args(paths);
    if let Some(clause) = &case.clause {
        command.args(["--where", clause]);
    }
    if let Some(now) = &case.expected.now {
        command.args(["--now", now]);
    }
    if let Some(count) = case.min_partitions {
        command.arg(format!("--min-partitions={count}"));
    }
    for (key, value) in &case.conf {
        command.arg(format!("--conf={key}={value}"));
    }
    for (key, value) in &case.options {
        command.arg(format!("--option={key}={value}"));
    }
    for pool in &case.pools {
        command.arg(format!("--pool={pool}"));
    }

    let run = Run::of(&mut command, b"");
    let mut report: Report =
        serde_json::from_str(&run.stdout).with_context(|| format!("{run:?}"))?;
    let plan = report.plans.remove(0);
    match &case.expected.error {
        Some(error) => same_cause(&plan, run.status, error)?,
        None => same_job_outcome(&plan, run.status, case.expected.job_fails)?,
    }
    Ok(plan.partitions)
}
