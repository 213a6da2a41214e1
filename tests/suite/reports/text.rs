//! The report for people, and the exit status.

use serde_json::json;

use crate::support::{MIB, Scratch, counts, items};

fn five_files() -> Scratch {
    Scratch::with(&[
        ("a.log", 30 * MIB),
        ("b.log", 50 * MIB),
        ("c.log", 20 * MIB),
        ("d.log.gz", 45 * MIB),
        ("e.log", 15 * MIB),
        ("_SUCCESS", 0),
    ])
}

#[test]
fn without_a_terminal_the_summary_is_printed() {
    five_files()
        .run("data --min-partitions 4 --nodes 1")
        .prints("5 files · 160 MiB · HDFS, 1 node in 1 rack (simulated)")
        .prints("textFile 6 partitions")
        .prints("splitSize = max(1 B, min(goal 40 MiB, block 128 MiB)) = 40 MiB")
        .prints("wholeTextFiles 3 partitions")
        .prints("Asked for 4, got 3");
}

#[test]
fn partitions_and_the_log_come_on_request() {
    let scratch = five_files();
    let plan = "plan data --min-partitions 4 --nodes 1";
    let summary = scratch.run(plan).stdout;
    assert!(!summary.contains("  Partitions\n") && !summary.contains("  Allocation\n"));
    scratch
        .run(&format!("{plan} --show partitions,log"))
        .prints("b.log [40 MiB + 10 MiB]")
        .prints("  Allocation\n")
        .prints("50 MiB / 40 MiB = 1.25 > 1.1")
        .prints("80 MiB reaches 40 MiB  → P0");
}

#[test]
fn the_demo_closes_a_partition_in_every_pass() {
    let run = Scratch::new().run("plan --demo --api wholeTextFiles --min-partitions 4 --show log");
    for pass in ["node", "rack", "leftovers"] {
        let closes = |line: &str| line.trim_start().starts_with(pass) && line.contains("→ P");
        assert!(run.stdout.lines().any(closes), "{pass}: {run:?}");
    }
}

#[test]
fn the_heading_names_the_file_system_or_says_what_is_assumed_of_it() {
    let scratch = Scratch::new();
    for (root, place) in [
        ("hdfs://namenode/d", "HDFS, 4 nodes in 1 rack (simulated)"),
        ("s3a://lake/d", "S3"),
        ("gs://lake/d", "GCS"),
        ("oss://lake/d", "unknown file system"),
    ] {
        let listing = format!("-rw-r--r-- 1 etl etl 100 2026-01-01 00:00 {root}/a\n");
        scratch.write("listing", listing);
        scratch
            .run("plan --listing listing")
            .prints(&format!("100 B · {place} · Spark"));
    }
    let assumed = scratch.plan("--listing listing")["assumed"].to_string();
    assert!(assumed.contains("unknown scheme oss://") && assumed.contains("32 MiB blocks"));
}

#[test]
fn a_local_folder_is_read_in_the_order_that_the_system_lists_it() {
    let scratch = Scratch::with_many(5000, 1);
    let entries = std::fs::read_dir(scratch.path("data")).unwrap();
    let listed: Vec<String> = entries
        .map(|entry| entry.unwrap().path().display().to_string())
        .collect();
    let planned_paths = |flags: &str| {
        let report = scratch.plan(&format!("data --api textFile {flags}"));
        let mut paths = vec![];
        for partition in items(&report["plans"][0]["partitions"]) {
            paths.push(partition["chunks"][0]["path"].as_str().unwrap().to_owned());
        }
        paths
    };
    assert_eq!(planned_paths(""), listed);
    assert!(planned_paths("--nodes 3").is_sorted());
}

#[test]
fn an_exceeded_limit_is_named_and_exits_3() {
    let scratch = Scratch::with(&[("a", 10), ("b", 10), ("c.gz", 40)]);
    for (flag, too_low, high_enough) in [
        ("--max-partitions", "2", "3"),
        ("--max-small-files", "2", "3"),
        ("--max-skew", "3.9", "4"),
    ] {
        let plan = format!("plan data --api textFile --cores 2 {flag}");
        scratch.run(&format!("{plan} {too_low}")).fails(3, flag);
        let report = scratch.run(&format!("{plan} {too_low} --format json"));
        assert_eq!(report.json()["limits_exceeded"][0]["limit"], flag);
        assert_eq!(scratch.run(&format!("{plan} {high_enough}")).status, 0);
    }
}

#[test]
fn a_job_that_fails_exits_1_and_keeps_its_partitions() {
    let scratch = Scratch::with(&[("10:30.txt", 100)]);
    let plan = "plan data --api textFile --cores 2";
    for format in ["text", "json", "csv"] {
        let run = scratch.run(&format!("{plan} --format {format}"));
        run.fails(1, "textFile has a plan, but the job fails");
        run.prints("10:30.txt");
    }
    let report = scratch.plan("data --api textFile");
    assert_eq!(counts(&report), [Some(2)]);
    assert_eq!(items(&report["plans"][0]["partitions"]).len(), 2);
    assert_eq!(report["plans"][0].get("error"), None);
    assert_eq!(scratch.run(&format!("{plan} --max-partitions 1")).status, 3);
}

#[test]
fn a_failure_has_a_kind() {
    let report = Scratch::with(&[("sub/a", 1)]).plan("data --api textFile");
    assert_eq!(report["plans"][0]["partition_count"], json!(null));
    assert_eq!(report["plans"][0]["error"]["kind"], "not_a_file");
}
