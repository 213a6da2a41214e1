//! Rows in the text, JSON and CSV, and what is said where they are unknown.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::columnar::{group, write_encrypted_parquet, write_parquet};
use crate::support::{MIB, Scratch, items};

const SMALL_CHUNKS: &str = "--conf spark.sql.files.maxPartitionBytes=1m";

/// In chunks of 1 MiB, the groups' middles lie in the second and fourth, and the fifth holds the footer.
fn two_row_groups() -> Scratch {
    let scratch = Scratch::new();
    let groups = [group(3 * MIB, 90), group(MIB, 40)];
    write_parquet(scratch.path("data/a.parquet"), &groups);
    scratch
}

fn records(plan: &Value) -> Vec<Option<u64>> {
    let partitions = items(&plan["partitions"]).iter();
    partitions
        .map(|partition| partition["records"].as_u64())
        .collect()
}

fn plan_of<'a>(report: &'a Value, api: &str) -> &'a Value {
    let mut plans = items(&report["plans"]).iter();
    plans.find(|plan| plan["api"] == api).unwrap()
}

#[test]
fn parquet_has_its_rows_in_every_format_without_a_flag() {
    let scratch = two_row_groups();
    let plan = &scratch.plan(&format!("data {SMALL_CHUNKS}"))["plans"][0];
    assert_eq!(records(plan), [0, 90, 0, 40, 0].map(Some));
    let expected = json!({
        "total": 130,
        "per_partition": { "min": 0, "median": 0, "max": 90, "skew": null },
        "empty_partitions": 3,
        "unknown_partitions": 0,
        "upper_bound": false,
        "why_unknown": null,
    });
    assert_eq!(plan["records"], expected);
    assert_eq!(plan["sizes"]["skew"], 1.0);

    let run = |flags: &str| scratch.run(&format!("plan data --cores 2 {SMALL_CHUNKS} {flags}"));
    let text = run("--show partitions");
    text.prints("max 90 rows · skew >999× by rows\n  130 rows · 3 of 5 tasks empty\n");
    text.prints("90 rows  a.parquet");
    assert!(!text.stdout.contains("skew 1.0×"), "{text:?}");
    run("--format csv").prints("read.parquet,1,1048576,1,90,");
}

#[test]
fn split_files_with_unknown_rows_have_no_skew() {
    let scratch = two_row_groups();
    scratch.write("listing.json", scratch.run("export data").stdout);
    write_encrypted_parquet(scratch.path("locked/a.parquet"), 4 * MIB);
    for (input, reason) in [
        ("data --no-records", "they were not counted"),
        ("--listing listing.json", "a listing holds no contents"),
        ("locked", "encrypted"),
    ] {
        let run =
            |flags: &str| scratch.run(&format!("plan {input} --cores 2 {SMALL_CHUNKS} {flags}"));
        let text = run("");
        text.prints("skew unknown").prints(reason);
        assert!(!text.stdout.contains("1.0×"), "{text:?}");
        assert!(!text.stdout.contains("for more partitions"), "{text:?}");
        run("--api all").prints("Files are split and their rows are unknown for read.parquet.");
        assert!(run("--format csv").stderr.contains(reason));
    }
}

#[test]
fn whole_files_with_unknown_rows_keep_their_skew_by_bytes() {
    let run = two_row_groups().run("plan data --cores 1 --no-records");
    run.prints("skew 1.0×");
    assert!(!run.stdout.contains("unknown"), "{run:?}");
}

#[test]
fn of_records_and_no_records_the_last_counts() {
    let scratch = two_row_groups();
    let plan = &scratch.plan("data --records --no-records")["plans"][0];
    assert_eq!(plan.get("records"), None);
    assert_eq!(plan["partitions"][0].get("records"), None);
    let plan = &scratch.plan("data --no-records --records")["plans"][0];
    assert_eq!(plan["records"]["total"], 130);
}

#[test]
fn the_limit_on_skew_goes_by_rows_where_they_are_known() {
    let scratch = two_row_groups();
    let command = format!("plan data --cores 2 {SMALL_CHUNKS} --max-skew 2");
    scratch
        .run(&command)
        .fails(3, "most tasks of read.parquet get no rows");
    assert_eq!(scratch.run(&format!("{command} --no-records")).status, 2);
}

#[test]
fn compressed_text_leaves_the_total_unknown() {
    let scratch = Scratch::with(&[("b.txt.gz", 4)]);
    scratch.write("data/a.txt", "1\n2\n");
    let flags = "data --api textFile --min-partitions 1 --records";
    let plan = &scratch.plan(flags)["plans"][0];
    assert_eq!(plan["records"]["total"], Value::Null);
    assert_eq!(plan["records"]["unknown_partitions"], 1);
    scratch
        .run(&format!("plan {flags}"))
        .prints("2 rows in 1 of 2 tasks")
        .prints("compressed");
}

#[test]
fn a_comparison_counts_rows_only_for_readers_that_suit_the_files() {
    let scratch = two_row_groups();
    let report = scratch.plan("data --api all --records");
    assert_eq!(plan_of(&report, "read.parquet")["records"]["total"], 130);
    for api in ["textFile", "read.csv", "read.orc", "read.avro"] {
        let why = &plan_of(&report, api)["records"]["why_unknown"];
        assert_eq!(why, "they were not counted", "{api}");
    }
    scratch
        .run("plan data --api all --cores 2")
        .prints("Skew is by rows for read.parquet.");
}

#[test]
fn a_comparison_does_not_take_files_with_no_suffix_for_damaged_parquet() {
    let scratch = Scratch::with(&[("part-00000", 100)]);
    for format in ["text", "json"] {
        let run = scratch.run(&format!("plan data --api all --format {format}"));
        assert_eq!(run.status, 0, "{run:?}");
    }
}

#[test]
fn a_file_that_cannot_be_read_is_an_error_only_under_records() {
    let scratch = two_row_groups();
    let path = scratch.path("data/a.parquet");
    fs::set_permissions(&path, Permissions::from_mode(0o000)).unwrap();
    // Root reads any file.
    if fs::File::open(&path).is_ok() {
        return;
    }
    scratch.run("plan data").prints("Rows are unknown");
    for api in ["parquet", "textFile"] {
        scratch
            .run(&format!("plan data --api {api} --records"))
            .fails(2, "cannot read");
    }
}

#[test]
fn watch_has_the_rows_of_each_state_of_the_folder() {
    let scratch = two_row_groups();
    let mut command = scratch.command(&format!("watch data --cores 2 {SMALL_CHUNKS}"));
    let mut watch = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watch.stdout.take().unwrap()).lines();
    let first = lines.next().unwrap().unwrap();
    write_parquet(scratch.path("b.parquet"), &[group(100, 7)]);
    scratch.rename("b.parquet", "data/b.parquet");
    let second = lines.next().unwrap().unwrap();
    watch.kill().unwrap();
    watch.wait().unwrap();
    assert!(
        first.contains("5 partitions (130 rows · 3 of 5 tasks empty)"),
        "{first}"
    );
    assert!(second.contains("(137 rows"), "{second}");
}
