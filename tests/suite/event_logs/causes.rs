//! Why a read was large, and why a write made small files. `whole_job.rs` describes the job.

use serde_json::{Value, json};

use super::samples::short_log;
use super::whole_job::{in_job, nightly, report_of};

fn scan_of_orders<'a>(report: &'a Value, job: &str) -> &'a Value {
    let mut scans = in_job(&report["scans"], job).into_iter();
    let is_of_calendar = |scan: &&Value| scan["table"] == "spark_catalog.sales.calendar";
    scans.find(|scan| !is_of_calendar(scan)).unwrap()
}

#[test]
fn each_read_says_why_it_read_what_it_did() {
    for name in ["before-3.5", "before-4.3"] {
        let report = report_of(&nightly(name));
        for (job, cause, words) in [
            // day >= '2020-01-01'
            ("keeps all", "filter_keeps_all", "keeps all 40"),
            // day = '2026-01-05' OR shop = 3
            ("hidden key", "key_hidden", "a condition on day alone"),
            // Every seventh day of 40.
            ("by weekday", "pruned_by_join", "kept 18 of 120 files"),
            // The same join under the hint MERGE.
            ("no broadcast", "join_not_pruning", "Broadcast that side"),
        ] {
            let scan = scan_of_orders(&report, job);
            assert_eq!(scan["causes"][0], cause, "{scan}");
            assert!(scan["hints"][0].to_string().contains(words), "{scan}");
            assert_eq!(scan["pruned_by_join"], job == "by weekday");
        }
        assert_eq!(scan_of_orders(&report, "recent")["causes"], json!([]));
        assert_eq!(scan_of_orders(&report, "copy")["causes"][0], "read_again");
        let preparation = report["preparation"].to_string();
        assert!(preparation.contains("lists all 40 folders before the filter keeps 1."));
    }
    let report = report_of(&nightly("before-3.5"));
    let iceberg = scan_of_orders(&report, "from iceberg");
    assert_eq!(iceberg["pruned_by_join"], true);
}

#[test]
fn a_function_is_blamed_only_where_the_query_put_it_around_a_column() {
    let log = nightly("before-3.5");
    let logged = "Filter ((day#63 = 2026-01-05) OR (shop#62 = 3))";
    assert!(log.contains(logged));
    for (condition, causes) in [
        ("(shop#62 = 3)", &["filter_not_on_key", "small_files"][..]),
        (
            "(abs(shop#62) = 3)",
            &["filter_not_on_key", "function", "small_files"],
        ),
        (
            "might_contain(Subquery subquery#9, [id=#7], xxhash64(cast(shop#62 as bigint), 42))",
            &["small_files", "no_filter"],
        ),
    ] {
        let report = report_of(&log.replace(logged, &format!("Filter {condition}")));
        let scan = scan_of_orders(&report, "hidden key");
        assert_eq!(scan["causes"], json!(causes), "{condition}");
    }
}

#[test]
fn a_task_for_each_small_file_is_blamed_on_hives_reader() {
    let mut log = String::new();
    for line in short_log().lines() {
        let line = line
            .replace("Scan csv ", "Scan hive default.visits")
            .replace("FileScanRDD", "HadoopRDD")
            .replace("Location", "Other")
            .replace("Partitions\":6", "Partitions\":120");
        let copies = if line.contains("TaskEnd") { 20 } else { 1 };
        for copy in 0..copies {
            let mut event: Value = line.parse().unwrap();
            if let Some(partition) = event.pointer_mut("/Task Info/Partition ID") {
                *partition = json!(partition.as_u64().unwrap() * 20 + copy);
            }
            log.extend([event.to_string(), "\n".to_owned()]);
        }
    }
    let report = report_of(&log);
    assert_eq!(report["scans"][0]["tasks_run"], 120);
    assert_eq!(report["worth_changing"][0]["name"], "default.visits");
    assert_eq!(report["worth_changing"][0]["cause"], "hive_reader");
}

#[test]
fn a_write_of_small_files_gets_the_line_that_mends_it() {
    let by_shop = r#"df.repartition("shop").write.partitionBy("shop")"#;
    let report = report_of(&nightly("before-3.5"));
    for (job, cause, mend) in [
        ("by shop", "tasks_times_folders", by_shop),
        ("to delta", "tasks_times_folders", by_shop),
        ("spread", "many_tasks", "df.repartition(1).write"),
        // 128 MiB would hold 11 million of these rows.
        (
            "capped",
            "row_limit",
            r#"df.write.option("maxRecordsPerFile", 10000000)"#,
        ),
    ] {
        let write = in_job(&report["writes"], job)[0];
        assert_eq!(write["causes"], json!([cause]), "{write}");
        assert_eq!(write["mend"], mend);
    }

    // Spark ran that line.
    let mended = report_of(&nightly("after-3.5"));
    assert_eq!(mended["writes"][0]["files"], 10);
    assert_eq!(mended["writes"][0]["causes"], json!([]));
}

#[test]
fn no_repartition_is_advised_where_each_folder_has_one_file() {
    let folders = regex::Regex::new(r"(,120\].*\[\d+),10\]").unwrap();
    let report = report_of(&folders.replace_all(&nightly("before-4.3"), "$1,120]"));
    let write = in_job(&report["writes"], "by shop")[0];
    assert_eq!(write["folders"], 120);
    assert_eq!(write["causes"], json!(["fine_keys"]));
    assert_eq!(write["mend"], Value::Null);
}
