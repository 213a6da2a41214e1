//! A log that lacks its start or its executors says so, and gives no count of cores.

use serde_json::Value;

use super::samples::short_log;
use crate::support::Scratch;

fn databricks_start(number: u32) -> String {
    format!(
        r#"{{"Event":"DBCEventLoggingListenerMetadata","Spark Version":"3.5.0","Rollover Number":{number}}}"#
    )
}

fn first_scan(scratch: &Scratch, log: &str) -> Value {
    scratch.run(&format!("scans {log} --format json")).json()["scans"][0].clone()
}

#[test]
fn a_later_part_of_a_databricks_log_is_read_only_with_the_earlier_ones() {
    let scratch = Scratch::new();
    let log = short_log();
    scratch.write("whole", &log);
    let query = log.find(r#"{"Event":"org.apache.spark.sql"#).unwrap();
    let (start, rest) = log.split_at(query);
    let first = format!("{}\n{start}", databricks_start(0));
    scratch.write("parts/eventlog-2026-01-01--10-00", first);
    scratch.write("parts/eventlog", format!("{}\n{rest}", databricks_start(1)));
    assert_eq!(first_scan(&scratch, "parts")["observed_tasks"], 6);
    assert_eq!(first_scan(&scratch, "parts"), first_scan(&scratch, "whole"));

    let alone = scratch.run("scans parts/eventlog");
    assert_eq!(alone.status, 2);
    assert!(alone.stderr.contains("without part 0"), "{alone:?}");
}

#[test]
fn cores_are_unknown_where_executors_can_be_missing() {
    let scratch = Scratch::new();
    let log = short_log();
    scratch.write("eventlog_v2_app/events_3_app.compact", &log);
    scratch.file("data/a.csv", 100);
    scratch.write("dropped", log.replace("ExecutorAdded", "Other"));
    for name in ["eventlog_v2_app", "dropped"] {
        assert_eq!(first_scan(&scratch, name)["cores"], Value::Null, "{name}");
        let text = scratch.run(&format!("scans {name}"));
        text.prints("6 tasks on unknown cores");
        let plan = format!("plan data --event-log {name}");
        assert!(scratch.run(&plan).stderr.contains("Give them as --cores"));
        let given = scratch.run(&format!("{plan} --cores 2"));
        given.prints("not compared: The cores are unknown");
    }
}
