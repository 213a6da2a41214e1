//! The logs of small Delta tables, which Spark and delta-rs wrote, against Spark's recorded answers.

mod other_writers;

use std::fs;

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::project_file;
use crate::support::{Run, Scratch, items};

pub const NO_RETENTION_CHECK: &str =
    "spark.databricks.delta.vacuum.enforceTimeTravelWithinDeletedFileRetentionDuration=false";

fn table(name: &str) -> String {
    project_file("tests/tables/delta")
        .join(name)
        .display()
        .to_string()
}

fn plan(scratch: &Scratch, input: &[&str], flags: &str) -> Run {
    let mut command = scratch.command(&format!(
        "plan --api read.delta --cores 2 --format json {flags}"
    ));
    // The logs are as old as the checkout. Spark's answers are from the day on which they were written.
    command.args(["--conf", NO_RETENTION_CHECK]);
    Run::of(command.args(input), b"")
}

/// Each partition's chunks, as `[path below the table, offset, length]`.
fn partitions(plan: &Value, folder: &str) -> Value {
    let chunk = |chunk: &Value| {
        let path = chunk["path"].as_str().unwrap();
        json!([
            path.trim_start_matches(folder).trim_start_matches('/'),
            chunk["offset"],
            chunk["length"]
        ])
    };
    let chunks = |partition: &Value| {
        items(&partition["chunks"])
            .iter()
            .map(chunk)
            .collect::<Value>()
    };
    items(&plan["partitions"]).iter().map(chunks).collect()
}

fn difference(scratch: &Scratch, case: &Value) -> Option<String> {
    let folder = table(case["table"].as_str().unwrap());
    let mut words = vec![folder.as_str()];
    words.extend(
        items(&case["arguments"])
            .iter()
            .map(|word| word.as_str().unwrap()),
    );
    let run = plan(scratch, &words, "--no-records");
    let Ok(report) = serde_json::from_str::<Value>(&run.stdout) else {
        return Some(format!("{words:?}: {}", run.stderr));
    };
    let ours = &report["plans"][0];
    let agrees = if case["error"].is_null() {
        ours["error"].is_null() && partitions(ours, &folder) == case["partitions"]
    } else {
        ours["error"]["kind"] == case["error"]
    };
    (!agrees).then(|| format!("{words:?}: {} {}", ours["error"], ours["partitions"]))
}

#[test]
fn tables_are_planned_as_spark_planned_them() {
    let recorded = fs::read_to_string(table("answers.jsonl")).unwrap();
    assert!(recorded.lines().count() >= 80);
    let scratch = Scratch::new();
    let wrong: Vec<String> = recorded
        .par_lines()
        .filter_map(|line| difference(&scratch, &serde_json::from_str(line).unwrap()))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_export_skips_as_its_table_does_and_its_indexes_are_checked() {
    let scratch = Scratch::new();
    let folder = table("types");
    let mut export = Run::of(scratch.command("export").arg(&folder), b"").json();
    scratch.write("export.json", export.to_string());
    let clause = "--where \"price > 30.5 AND text LIKE 't4%'\"";
    let direct = plan(&scratch, &[&folder], clause).json();
    let exported = plan(&scratch, &["--listing", "export.json"], clause).json();
    let chunks = partitions(&direct["plans"][0], &folder);
    assert_eq!(items(&chunks).len(), 1);
    assert_eq!(partitions(&exported["plans"][0], &folder), chunks);

    export["table"]["details"]["delta"]["files"][0]["partition"] = 7.into();
    scratch.write("export.json", export.to_string());
    plan(&scratch, &["--listing", "export.json"], "").fails(2, "no partition 7");
}

#[test]
fn vectors_keep_files_whole_where_delta_cannot_number_the_rows_of_a_chunk() {
    let scratch = Scratch::new();
    let is_any_cut = |name: &str, flags: &str| {
        let flags = format!("--no-records --conf spark.sql.files.maxPartitionBytes=10000 {flags}");
        let report = plan(&scratch, &[&table(name)], &flags).json();
        let all = items(&report["plans"][0]["partitions"]).iter();
        all.flat_map(|partition| items(&partition["chunks"]))
            .any(|chunk| chunk["offset"] != 0)
    };
    let no_row_index = "--conf spark.databricks.delta.deletionVectors.useMetadataRowIndex=false";
    assert!(is_any_cut("vectors", "--spark-version 3.5"));
    assert!(!is_any_cut("vectors", "--spark-version 3.4"));
    assert!(!is_any_cut("vectors", no_row_index));
    assert!(is_any_cut(
        "vectors",
        &format!("{no_row_index} --option versionAsOf=1")
    ));
    assert!(is_any_cut("parts", no_row_index));
}
