//! `--event-log` on `plan` and `tune`.

use serde_json::{Value, json};

use super::samples::{flags_for, job, scans};
use crate::support::Run;

fn set_by<'a>(report: &'a Value, key: &str) -> &'a Value {
    let mut settings = report["event_log"]["settings"].as_array().unwrap().iter();
    &settings.find(|setting| setting["key"] == key).unwrap()["set_by"]
}

#[test]
fn the_scan_gives_everything_and_flags_override_it() {
    let scratch = job("3.3");
    let slowest = scratch.run("plan --event-log log --format json").json();
    assert_eq!(
        slowest["event_log"]["path"],
        scans(&scratch)["scans"][0]["path"]
    );

    let plan = format!("plan {} --format json", flags_for(&scratch, "tables-4"));
    let report = scratch.run(&plan).json();
    assert_eq!(report["spark_version"], "3.3");
    assert_eq!(report["cores"], 2);
    assert_eq!(report["where"], "day IS NOT NULL AND day >= '2026-01-02'");
    assert_eq!(report["plans"][0]["api"], "read.text");
    assert_eq!(
        report["plans"][0]["partitions"].as_array().unwrap().len(),
        5
    );
    assert_eq!(
        set_by(&report, "spark.sql.files.maxPartitionBytes"),
        "event log"
    );

    // One core's share is all of the files.
    let flags = "--cores 1 --conf spark.sql.files.maxPartitionBytes=1g";
    let changed = scratch.run(&format!("{plan} {flags}")).json();
    assert_eq!(
        changed["plans"][0]["partitions"].as_array().unwrap().len(),
        1
    );
    assert_eq!(
        set_by(&changed, "spark.sql.files.maxPartitionBytes"),
        "--conf"
    );
    assert_eq!(
        set_by(&changed, "spark.sql.files.openCostInBytes"),
        "event log"
    );
    assert_eq!(changed["event_log"]["verdict"], "same");
}

#[test]
fn a_path_or_a_piped_listing_replaces_the_scans_own() {
    let scratch = job("4.3");
    let flags = flags_for(&scratch, "/union-a");
    scratch.rename("data/union-a", "copy");
    scratch
        .run(&format!("plan copy {flags}"))
        .prints("same: ")
        .prints("read.text 16 partitions");
    let listing = scratch.run("export copy").stdout;
    let mut piped = scratch.command(&format!("plan --listing - {flags}"));
    Run::of(&mut piped, listing.as_bytes())
        .prints("same: ")
        .prints("read.text 16 partitions");
}

#[test]
fn tune_starts_from_an_inferred_min_partitions() {
    let scratch = job("4.3");
    let flags = flags_for(&scratch, "/textFile");
    let report = scratch
        .run(&format!("tune {flags} --partitions 40 --format json"))
        .json();
    assert_eq!(report["event_log"]["partition_count"], 17);
    assert_eq!(set_by(&report, "--min-partitions"), &json!("inferred"));
    scratch.run(&format!("tune {flags}")).prints("(inferred)");
}
