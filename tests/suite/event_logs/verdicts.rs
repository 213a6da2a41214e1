//! `splitscope scans`. The counts are those that Spark gave when it was asked for each scan's partitions.

use regex::Regex;
use serde_json::json;

use super::samples::{
    LONG_NAME, job, scan_of, scans, set_time, short_log, stored, unpacked, write_log,
};
use crate::hdfs::mock::MockHdfs;
use crate::support::Scratch;

#[test]
fn each_scan_has_the_tasks_that_spark_made() {
    for release in ["3.3", "4.3"] {
        let report = scans(&job(release));
        for (name, count) in [
            ("tables-0", 6),
            ("tables-1", 2),
            ("tables-2", 2),
            ("tables-3", 12),
            ("tables-4", 5),
            ("tables-5", 2),
            ("/textFile", 17),
            ("/union-a", 16),
            ("/union-b", 10),
            ("/join-a", 3),
            ("/join-b", 3),
            ("/retry", 7),
            ("/limit", 13),
            ("/coalesce", 6),
            ("/whole", 3),
            ("/in-list", 4),
            ("/glob", 6),
            ("/parquet", 10),
            ("tables-catalog", 26),
        ] {
            let scan = scan_of(&report, name);
            assert_eq!(scan["verdict"], "same", "{release}: {scan}");
            assert_eq!(scan["observed_tasks"], count, "{release}: {scan}");
            assert_eq!(scan["partition_count"], count, "{release}: {scan}");
        }
        assert_eq!(scan_of(&report, "/retry")["failed_attempts"], 1);
        assert_eq!(scan_of(&report, "/limit")["tasks_run"], 1);
        assert_eq!(scan_of(&report, "/coalesce")["tasks_run"], 1);
        assert_eq!(scan_of(&report, "/parquet")["records"], 12_000);
        assert!(
            scan_of(&report, "/textFile")["inferred"]
                .to_string()
                .contains("minPartitions=")
        );
        assert_eq!(
            scan_of(&report, "/unreadable-filter")["verdict"],
            "not_compared"
        );
        let all = report["scans"].as_array().unwrap();
        assert!(
            all.iter()
                .rev()
                .is_sorted_by_key(|scan| scan["milliseconds"].as_u64())
        );
    }
}

#[test]
fn changed_files_are_told_from_missing_ones() {
    let scratch = job("4.3");
    scratch.file("data/union-a/day=2026-01-01/late.txt", 5);
    scratch.file("data/textFile/day=2026-01-01/late.txt", 5);
    set_time(
        &scratch,
        "data/textFile/day=2026-01-01/late.txt",
        4_000_000_000_000,
    );
    // This folder is one that the job's filter ruled out.
    scratch.file(&format!("data/{LONG_NAME}-1/day=2026-01-01/late.json"), 5);
    scratch.remove("data/union-b");
    let report = scans(&scratch);
    assert_eq!(scan_of(&report, "/union-a")["verdict"], "files_changed");
    assert_eq!(scan_of(&report, "/textFile")["verdict"], "files_changed");
    assert_eq!(scan_of(&report, "tables-1")["verdict"], "same");
    let missing = scan_of(&report, "/union-b");
    assert_eq!(missing["verdict"], "unreachable");
    assert_eq!(missing["observed_tasks"], 10);
    assert!(missing["partition_count"].is_null());
}

#[test]
fn a_spark_with_another_rule_differs() {
    let scratch = job("4.3");
    // As if a vendor's Spark had ignored the setting.
    let log = unpacked("spark-4.3/log.zstd").replace("files.maxPartitionBytes", "files.other");
    write_log(&scratch, &log);
    let report = scans(&scratch);
    let scan = scan_of(&report, "/union-a");
    assert_eq!(scan["verdict"], "differs");
    assert!(
        scan["reason"]
            .to_string()
            .contains("Spark made 16 partitions where")
    );
}

#[test]
fn an_option_that_keeps_files_whole_is_inferred() {
    let scratch = job("4.3");
    // Each of the 8 files is larger than 100 bytes, and so has a partition to itself.
    let size = Regex::new(r#"(files.maxPartitionBytes":")\d+"#).unwrap();
    let log = short_log().replace("Partitions\":6", "Partitions\":8");
    write_log(&scratch, &size.replace_all(&log, "${1}100"));
    let report = scans(&scratch);
    assert_eq!(report["scans"][0]["verdict"], "same");
    assert_eq!(report["scans"][0]["inferred"], json!(["multiLine=true"]));
}

#[test]
fn a_filter_that_is_cut_short_gives_no_number() {
    let scratch = job("4.3");
    let log = unpacked("spark-4.3/log.zstd").replace(">= 2026-01-02)]", ">= 2026-0...");
    write_log(&scratch, &log);
    let report = scans(&scratch);
    let scan = scan_of(&report, "tables-1");
    assert_eq!(scan["verdict"], "not_compared");
    assert!(scan["partition_count"].is_null());
    let plan = format!("plan --event-log log --scan {}", scan["scan"]);
    scratch.run(&plan).fails(2, "Give the filter as --where");
    scratch
        .run(&format!("{plan} --where \"day >= '2026-01-02'\""))
        .prints("read.json 2 partitions");
}

#[test]
fn a_delta_table_is_taken_as_the_job_saw_it() {
    let scratch = Scratch::new();
    for version in 0..2 {
        let name = format!("_delta_log/{version:020}.json");
        let commit = stored(&format!("tables-3.5/{name}"));
        let first_line = serde_json::Deserializer::from_slice(&commit)
            .into_iter()
            .next();
        let first_line: serde_json::Value = first_line.unwrap().unwrap();
        scratch.write(&format!("data/delta/{name}"), &commit);
        let time = first_line["commitInfo"]["timestamp"].as_u64().unwrap();
        set_time(&scratch, &format!("data/delta/{name}"), time);
    }
    write_log(&scratch, &unpacked("tables-3.5/log.zstd"));
    let report = scans(&scratch);
    let delta = scan_of(&report, "/delta");
    assert_eq!(delta["verdict"], "same", "{delta}");
    assert_eq!(delta["partition_count"], 5);
    assert_eq!(delta["inferred"], json!(["versionAsOf=0"]));
    // Delta's reads of its own log are not among them.
    assert_eq!(report["scans"].as_array().unwrap().len(), 2);
    assert_eq!(scan_of(&report, "/iceberg")["observed_tasks"], 2);
}

#[test]
fn an_iceberg_table_outside_a_hadoop_catalog_needs_a_path() {
    let scratch = Scratch::new();
    write_log(
        &scratch,
        &unpacked("tables-3.5/log.zstd").replace("\"hadoop\"", "\"rest\""),
    );
    let report = scans(&scratch);
    let mut all = report["scans"].as_array().unwrap().iter();
    let scan = all.find(|scan| scan["name"] == "lake.iceberg").unwrap();
    assert_eq!(scan["verdict"], "unreachable");
    scratch
        .run(&format!("plan --event-log log --scan {}", scan["scan"]))
        .fails(2, "Give a PATH");
}

fn with_data_filters(log: &str, filters: &str) -> String {
    let filled = format!(r#""DataFilters":"[{filters}]""#);
    log.replace(r#""DataFilters":"[]""#, &filled)
}

#[test]
fn empty_tasks_are_blamed_on_the_chunks_under_a_join_and_not_under_a_filter() {
    let scratch = Scratch::new();
    let rows = Regex::new(r#""Update":"3\d{3}""#).unwrap();
    let log = rows
        .replace_all(&short_log(), r#""Update":"0""#)
        .into_owned();
    for (filters, has_hint) in [("isnotnull(value#1)", true), ("(value#1 = north)", false)] {
        write_log(&scratch, &with_data_filters(&log, filters));
        let hints = scans(&scratch)["scans"][0]["hints"].to_string();
        assert_eq!(
            hints.contains("5 of 6 tasks got no rows"),
            has_hint,
            "{hints}"
        );
    }
}

#[test]
fn the_test_for_null_that_spark_adds_to_an_equality_changes_no_plan() {
    let scratch = job("4.3");
    let log = with_data_filters(&short_log(), "isnotnull(value#1), (value#1 = north)");
    write_log(&scratch, &log);
    let scan = &scans(&scratch)["scans"][0];
    assert_eq!(scan["filter"], "value = 'north'");
    assert_eq!(scan["verdict"], "same", "{scan}");
}

#[test]
fn a_dataframe_scan_on_hdfs_is_checked_without_asking_for_replicas() {
    let hdfs = MockHdfs::new();
    hdfs.put("/data/a.csv", "1,2\n");
    let location = Regex::new(r"file:/data/[^\]]*").unwrap();
    let log = short_log();
    let scratch = Scratch::new();
    scratch.write(
        "log",
        &*location.replace_all(&log, "hdfs://127.0.0.1:1/data"),
    );
    let address = format!("spark.hadoop.dfs.namenode.http-address={}", hdfs.address());

    scratch
        .run(&format!("scans log --all --conf {address}"))
        .prints("Now there are 1 file");
    assert_eq!(hdfs.count_of("GET_BLOCK_LOCATIONS"), 0);
}
