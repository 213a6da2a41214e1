//! All that a job did. Real Spark wrote the logs in `nightly/`, and each step of the job has a description.
//!
//! The tables hold 4,000 rows of 10 shops and 40 days, and three tasks wrote them. So `sales.orders` has 120 files,
//! and `sales.visits`, a Hive table of 6 days, has 18. The counts of written files are those that lay on the disk.

use serde_json::{Value, json};

use super::samples::{scans, short_log, unpacked, write_log};
use crate::support::Scratch;

pub fn nightly(name: &str) -> String {
    unpacked(&format!("nightly/{name}.zstd"))
}

pub fn report_of(log: &str) -> Value {
    let scratch = Scratch::new();
    write_log(&scratch, log);
    scans(&scratch)
}

/// Those of a list that ran in the job with this description.
pub fn in_job<'a>(list: &'a Value, description: &str) -> Vec<&'a Value> {
    let all = list.as_array().unwrap().iter();
    all.filter(|own| own["description"] == description)
        .collect()
}

fn events(log: &str, name: &str) -> Vec<Value> {
    let lines = log.lines().filter(|line| line.contains(name));
    lines.map(|line| line.parse().unwrap()).collect()
}

#[test]
fn every_stage_that_read_files_is_listed() {
    for name in ["before-3.5", "before-4.3"] {
        let log = nightly(name);
        let report = report_of(&log);
        let entries = ["scans", "preparation"].map(|list| report[list].as_array().unwrap());
        let listed = entries.into_iter().flatten();
        let listed: Vec<_> = listed
            .flat_map(|own| own["stages"].as_array().unwrap())
            .collect();
        for event in events(&log, "SparkListenerStageSubmitted") {
            let text = event.to_string();
            let signs = ["FileScanRDD", "HadoopRDD", "DataSourceRDD", "Listing leaf"];
            if signs.iter().any(|sign| text.contains(sign)) {
                let id = &event["Stage Info"]["Stage ID"];
                assert!(listed.contains(&id), "{name}: stage {id}");
            }
        }

        // Four of the six days, with a task for each file.
        let hive = in_job(&report["scans"], "visits")[0];
        assert_eq!(hive["table"], "spark_catalog.sales.visits");
        assert_eq!(hive["format"], "hive");
        assert_eq!(hive["observed_tasks"], 12);
        assert_eq!(hive["records"], 400);
        let mut prices = in_job(&report["scans"], "prices").into_iter();
        let rdd = prices.find(|scan| scan["format"] == "csv").unwrap();
        assert_eq!(rdd["records"], 4000);

        let listing = report["preparation"].as_array().unwrap().iter();
        let mut listing = listing.filter(|own| own["kind"] == "listing");
        assert!(listing.all(|own| own["observed_tasks"] == 40 && own["listed_paths"] == 40));
        for job in ["clicks", "prices", "keeps all"] {
            assert_eq!(in_job(&report["preparation"], job)[0]["kind"], "inference");
        }
    }
}

#[test]
fn other_engines_and_sources_are_listed_with_their_rows() {
    let plain = report_of(&short_log());
    for replacements in [
        // RAPIDS
        &[
            ("FileScanRDD", "GpuDataSourceRDD"),
            ("Scan csv", "GpuScan csv"),
            ("number of output rows", "output rows"),
            ("\"metadata\"", "\"other\""),
        ][..],
        // Photon, and Spark 2, give the RDD the scope of another node.
        &[
            ("FileScanRDD", "PhotonFileScanRDD"),
            ("\\\"Scan csv ", "\\\"PhotonShuffleMapStage"),
            ("Scan csv", "PhotonScan csv"),
            ("number of files read", "files read"),
        ],
        &[("FileScanRDD", "HoodieMergeOnReadRDD")],
        &[("FileScanRDD", "SomeVendorsRDD")],
    ] {
        let mut log = short_log();
        for (old, new) in replacements {
            assert!(log.contains(old), "{old}");
            log = log.replace(old, new);
        }
        let report = report_of(&log);
        for field in ["observed_tasks", "records", "read", "format"] {
            let (found, right) = (&report["scans"][0][field], &plain["scans"][0][field]);
            assert_eq!(found, right, "{field} with {replacements:?}");
        }
    }
    let database = report_of(&short_log().replace("FileScanRDD", "JDBCRDD"));
    assert_eq!(database["scans"], json!([]));
}

#[test]
fn each_write_has_the_files_that_it_made() {
    for name in ["before-3.5", "before-4.3"] {
        let report = report_of(&nightly(name));
        for (job, files, tasks) in [
            ("by shop", json!(120), 12),
            ("copy", json!(20), 2),
            ("capped", json!(40), 1),
            ("spread", json!(40), 40),
            ("to hive", json!(4), 2),
            ("text", json!(null), 3),
        ] {
            let write = in_job(&report["writes"], job)[0];
            assert_eq!(write["files"], files, "{write}");
            assert_eq!(write["tasks"], tasks, "{write}");
        }
        let copy = in_job(&report["writes"], "copy")[0];
        assert_eq!(copy["table"], "spark_catalog.sales.copy");
        assert!(copy["path"].as_str().unwrap().ends_with("/sales/copy"));
        assert_eq!(in_job(&report["writes"], "spread")[0]["bytes"], 46_890);
    }
    let report = report_of(&nightly("before-3.5"));
    let delta = in_job(&report["writes"], "to delta")[0];
    assert_eq!(delta["files"], 120);
    assert_eq!(delta["bytes"], 75_098);
    assert_eq!(delta["partition_by"], json!(["shop"]));
    for iceberg in in_job(&report["writes"], "to iceberg") {
        assert!(iceberg["table"].as_str().unwrap().ends_with("db.facts"));
        assert_eq!(iceberg["records"], 4000);
    }
}

#[test]
fn the_shares_add_up_to_the_time_of_all_tasks() {
    let log = nightly("before-3.5");
    let report = report_of(&log);
    let tasks = events(&log, "SparkListenerTaskEnd");
    let time_in = |is_wanted: &dyn Fn(&Value) -> bool| -> u64 {
        let moment = |task: &Value, name: &str| task["Task Info"][name].as_u64().unwrap();
        let wanted = tasks.iter().filter(|task| is_wanted(&task["Stage ID"]));
        let times = wanted.map(|task| moment(task, "Finish Time") - moment(task, "Launch Time"));
        times.sum()
    };
    let shares = report["task_milliseconds"].as_object().unwrap();
    let sum: u64 = shares.values().map(|time| time.as_u64().unwrap()).sum();
    assert_eq!(sum, time_in(&|_| true));
    // Three listings, and Delta's read of its log.
    let listing = time_in(&|stage| [10, 11, 17, 48].iter().any(|id| stage == id));
    assert_eq!(shares["listing"], listing);
    // `textFile` has no time of its own, and `saveAsTextFile` follows in the same stage.
    assert_eq!(shares["reading_and_writing"], time_in(&|stage| stage == 46));
}

#[test]
fn a_slow_write_is_not_charged_to_its_scan() {
    let log = nightly("before-3.5");
    let tasks = events(&log, "SparkListenerTaskEnd");
    let tasks = tasks.iter().filter(|task| task["Stage ID"] == 40);
    let metrics = tasks.flat_map(|task| task["Task Info"]["Accumulables"].as_array().unwrap());
    let times = metrics.filter(|metric| metric["Name"] == "scan time");
    let own: u64 = times
        .map(|metric| metric["Update"].as_str().unwrap().parse::<u64>().unwrap())
        .sum();

    let scratch = Scratch::new();
    write_log(&scratch, &log);
    let report = scans(&scratch);
    let scan = in_job(&report["scans"], "copy")[0];
    assert_eq!(scan["own_task_milliseconds"], own);
    let table = scratch.run("scans log --format csv").stdout;
    let rows = table.lines().map(|row| row.split(',').collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| row[3] == "copy").collect();
    assert_eq!((rows[0][0], rows[1][0]), ("write", "scan"));
    let [write_time, scan_time] = [0, 1].map(|row| rows[row][5].parse::<u64>().unwrap());
    assert!(write_time > 5 * scan_time, "{table}");
    assert_eq!(scan["milliseconds"], write_time + scan_time);
}

#[test]
fn the_text_starts_with_the_shares_and_what_is_most_worth_changing() {
    let scratch = Scratch::new();
    write_log(&scratch, &nightly("before-3.5"));
    let text = scratch.run("scans log").stdout;
    let lines: Vec<_> = text.lines().collect();
    assert!(lines[0].starts_with("log: nightly · Spark 3.5.10 · 2 cores"));
    assert!(lines[1].contains(": reading "), "{text}");
    assert!(lines[4].ends_with("/by_shop: 120 files of 619 B: 12 tasks × 10 folders"));
    assert!(text.contains("sales.visits, in the job \"visits\""));
    // The catalog gave 8 days, and another scan shows that there are 40.
    assert!(text.contains("24 files (55.3 KiB) · 8 of 40 folders"));
}

#[test]
fn a_description_is_shown_on_one_line_and_without_its_secrets() {
    let log = nightly("after-3.5");
    for (given, shown) in [
        ("\\n  load\\n  the visits", json!("load the visits")),
        ("dedupe by key", json!("dedupe by key")),
        ("OPTIONS (password 'hunter2')", json!(null)),
        ("read s3a://me:hunter2@lake/a", json!("read s3a://lake/a")),
    ] {
        let report = report_of(&log.replace(":\"visits\"", &format!(":\"{given}\"")));
        assert!(!report.to_string().contains("hunter2"));
        let mut all = report["scans"].as_array().unwrap().iter();
        let hive = all.find(|scan| scan["format"] == "hive").unwrap();
        assert_eq!(hive["description"], shown);
    }
    let with_option = log.replace("path=/data/by_shop", "path=/data/by_shop, sas=hunter2");
    assert!(!report_of(&with_option).to_string().contains("hunter2"));
}

/// The second run gives a schema to `clicks`, repartitions `by shop`, and stops there.
#[test]
fn against_shows_what_a_change_did() {
    let scratch = Scratch::new();
    scratch.write("old", nightly("before-3.5"));
    let same_path = nightly("after-3.5");
    let dated_path = same_path.replace("/by_shop", "/by_shop_0102");
    let renamed_job = same_path.replace("\"by shop\"", "\"by shop, 2 Jan\"");
    for new in [dated_path, renamed_job, same_path] {
        scratch.write("new", new);
        let report = scratch.run("scans new --against old --format json").json();
        let write = &report["changes"][0];
        assert_eq!(write["kind"], "write");
        assert_eq!(write["old"]["files"], 120);
        assert_eq!(write["new"]["files"], 10);
        let clicks = in_job(&report["changes"], "clicks");
        let kind = |kind| *clicks.iter().find(|own| own["kind"] == kind).unwrap();
        assert_eq!(kind("inference")["new"], Value::Null);
        assert_eq!(kind("scan")["old"]["bytes"], kind("scan")["new"]["bytes"]);
    }
    let text = scratch.run("scans new --against old");
    text.prints("tasks 12 → 1 · files 120 → 10");
    text.prints("only in the old run");
    scratch
        .run("scans old --against new --format csv")
        .prints("write,/data/spread,spread,,,,,,");
    scratch
        .run("scans new --against missing")
        .fails(2, "the event log missing");
}
