//! What is the same for both table formats: rows from the log, new commits, exports and the compaction preview.

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::delta::NO_RETENTION_CHECK;
use crate::project_file;
use crate::support::columnar::{group, write_parquet};
use crate::support::terminal::Terminal;
use crate::support::{MIB, Scratch, items};

const SCHEMA: &str = r#"{"type":"struct","fields":[{"name":"id","type":"long","nullable":true,"metadata":{}},
    {"name":"day","type":"integer","nullable":true,"metadata":{}}]}"#;

/// A Delta table with no file yet, in the folder `data`.
fn empty_table() -> Scratch {
    let scratch = Scratch::new();
    let features = ["deletionVectors"];
    let protocol = json!({"protocol": {"minReaderVersion": 3, "minWriterVersion": 7,
        "readerFeatures": features, "writerFeatures": features}});
    let metadata = json!({"metaData": {"id": "t", "format": {"provider": "parquet"}, "schemaString": SCHEMA,
        "partitionColumns": ["day"], "configuration": {"token": "invented-secret"}}});
    commit(&scratch, 0, &[protocol, metadata]);
    scratch
}

fn commit(scratch: &Scratch, version: u32, actions: &[Value]) {
    let lines: Vec<String> = actions.iter().map(Value::to_string).collect();
    scratch.write("commit", lines.join("\n") + "\n");
    scratch.folder("data/_delta_log");
    scratch.rename("commit", &format!("data/_delta_log/{version:020}.json"));
}

/// Its ids run from 0.
fn add(day: u32, name: &str, size: u64, rows: u64) -> Value {
    let stats = json!({"numRecords": rows, "minValues": {"id": 0}, "maxValues": {"id": rows - 1}, "nullCount": {"id": 0}});
    json!({"add": {"path": format!("day={day}/{name}"), "partitionValues": {"day": day.to_string()}, "size": size,
        "modificationTime": 1, "dataChange": true, "stats": stats.to_string()}})
}

fn of_each_partition(report: &Value, field: &str) -> Value {
    let partitions = items(&report["plans"][0]["partitions"]);
    partitions
        .iter()
        .map(|partition| partition[field].clone())
        .collect()
}

#[test]
fn whole_files_get_their_rows_from_the_log_and_cut_ones_from_their_footers() {
    let scratch = empty_table();
    let groups = [group(30 * MIB, 100), group(30 * MIB, 300)];
    let size = write_parquet(scratch.path("data/day=1/cut.parquet"), &groups);
    let mut cut = add(1, "cut.parquet", size, 400);
    cut["add"]["deletionVector"] =
        json!({"storageType": "i", "pathOrInlineDv": "x", "sizeInBytes": 1, "cardinality": 150});
    // This one is not there to be opened.
    commit(&scratch, 1, &[cut, add(2, "whole.parquet", 20 * MIB, 7)]);

    let report = scratch.plan("data --records --conf spark.sql.files.maxPartitionBytes=32m");
    assert_eq!(
        of_each_partition(&report, "records"),
        json!([null, null, 7])
    );
    // Of the 150 deleted rows, the first group can hold up to 100, so the second holds at least 50.
    let ranges = json!([{"least": 0, "most": 100}, {"least": 150, "most": 250}, null]);
    assert_eq!(of_each_partition(&report, "records_range"), ranges);
    assert_eq!(report["plans"][0]["records"]["total"], 257);
}

#[test]
fn the_explorer_follows_a_new_commit_and_not_a_stray_file() {
    let scratch = empty_table();
    commit(&scratch, 1, &[add(1, "a.parquet", MIB, 10)]);
    let mut terminal = Terminal::explore(&scratch.path(""), "data --cores 2", 80, 24);
    terminal.sees("read.delta 1 partition").sees("version 1");
    scratch.file("data/day=1/uncommitted.parquet", 500 * MIB);
    commit(&scratch, 2, &[add(2, "b.parquet", MIB, 10)]);
    terminal.sees("read.delta 2 partitions").sees("version 2");
}

#[test]
fn an_export_gives_the_plans_of_its_version_and_refuses_another() {
    let scratch = empty_table();
    commit(
        &scratch,
        1,
        &[add(1, "a.parquet", MIB, 10), add(2, "b.parquet", MIB, 500)],
    );
    commit(&scratch, 2, &[add(3, "c.parquet", MIB, 900)]);
    let export = scratch.run("export data --option versionAsOf=1").stdout;
    assert!(!export.contains("invented-secret"));
    scratch.write("listing.json", export);

    let all = scratch.plan("--listing listing.json");
    assert_eq!(all["plans"][0]["api"], "read.delta");
    assert_eq!(all["plans"][0]["records"]["total"], 510);
    let skipping = scratch.plan("--listing listing.json --where 'id > 100'");
    assert_eq!(of_each_partition(&skipping, "records"), json!([500]));
    assert_eq!(skipping["plans"][0]["filter"]["skipped"]["files"], 1);
    scratch
        .run("plan --listing listing.json --option versionAsOf=2")
        .fails(2, "one version");
    scratch
        .run("plan --listing listing.json --api read.parquet")
        .fails(2, "not listed");
    scratch
        .run("plan day=1 --listing listing.json")
        .fails(2, "read whole");
}

#[test]
fn a_table_is_compacted_partition_by_partition_with_its_own_command() {
    let scratch = empty_table();
    let mut files = vec![
        add(1, "large.parquet", 50 * MIB, 10),
        add(3, "alone.parquet", MIB, 10),
    ];
    for number in 0..10 {
        files.push(add(
            1 + number % 2,
            &format!("{number}.parquet"),
            4 * MIB,
            10,
        ));
    }
    commit(&scratch, 1, &files);
    let report = scratch.plan("data --show small-files --compact-size 12m --summary");
    // Each day's five small files make one of three and one of two. The two others stay.
    assert_eq!(report["monitor"]["compaction"]["files"], 12);
    assert_eq!(report["monitor"]["compaction"]["files_after"], 6);
    let code = report["monitor"]["compaction_code"].as_str().unwrap();
    assert!(
        code.contains("maxFileSize\", 12582912") && code.contains("OPTIMIZE delta.`"),
        "{code}"
    );
    assert!(report["plans"][0].get("partitions").is_none());
}

#[test]
fn a_plain_reader_on_a_table_gets_no_code_that_moves_its_files() {
    let scratch = empty_table();
    for name in ["a", "b", "c"] {
        scratch.file(&format!("data/day=1/{name}.parquet"), 100);
    }
    let report = scratch.plan("data --api read.parquet --no-records --show small-files");
    assert_eq!(report["monitor"]["compaction"]["files_after"], 1);
    assert_eq!(report["monitor"]["compaction_code"], Value::Null);
}

#[test]
fn a_lower_bound_on_dead_files_is_marked_in_json_metrics_and_an_export() {
    let scratch = empty_table();
    commit(
        &scratch,
        1,
        &[add(1, "a.parquet", MIB, 10), add(1, "b.parquet", MIB, 10)],
    );
    let remove = |name| json!({"remove": {"path": format!("day=1/{name}"), "dataChange": true}});
    // The log never gave the size of the second.
    commit(&scratch, 2, &[remove("a.parquet"), remove("z.parquet")]);
    scratch.write("listing.json", scratch.run("export data").stdout);
    for input in ["data", "--listing listing.json"] {
        let dead = json!({"files": 2, "bytes": MIB, "at_least": true});
        assert_eq!(scratch.plan(input)["table"]["dead"], dead);
    }
    let metrics = scratch.run("plan data --format prometheus").stdout;
    assert!(metrics.contains("dead_files_at_least{") && !metrics.contains("dead_files{"));
}

#[test]
fn an_empty_commit_is_an_error_that_names_it() {
    let scratch = empty_table();
    scratch.write("data/_delta_log/00000000000000000001.json", "");
    scratch
        .run("plan data")
        .fails(2, "00000000000000000001.json");
}

#[test]
fn a_filter_that_skips_nothing_or_everything_gets_the_true_reason() {
    let scratch = empty_table();
    commit(
        &scratch,
        1,
        &[add(1, "a.parquet", MIB, 10), add(2, "b.parquet", MIB, 500)],
    );
    let run = |clause| scratch.run(&format!("plan data --cores 2 --where '{clause}'"));
    run("id >= 0").prints("sorting or clustering");
    run("id IN (-1, 9999)").prints("tests an IN as one range");
    run("id < 0 OR day = 1").prints("join no partition column");
    let nothing = run("id < 0");
    nothing.prints("rules out every file");
    assert!(!nothing.stdout.contains("infer a schema"));
}

#[test]
fn a_file_that_iceberg_cuts_by_size_gives_no_chunk_all_its_rows() {
    let stored = std::fs::read(project_file("tests/stored/v3-iceberg.json")).unwrap();
    let mut listing: Value = serde_json::from_slice(&stored).unwrap();
    // Iceberg does not trust an offset past the end, so it cuts the 1,097 bytes at 600.
    let file = &mut listing["table"]["files"][1];
    file["split_offsets"] = json!([5_000]);
    let path = file["path"].as_str().unwrap().to_owned();
    let scratch = Scratch::new();
    scratch.write("listing.json", listing.to_string());

    let report = scratch.plan("--listing listing.json --option split-size=600");
    let mut rows = vec![];
    for partition in items(&report["plans"][0]["partitions"]) {
        if path.ends_with(partition["chunks"][0]["path"].as_str().unwrap()) {
            rows.push(partition["records"].clone());
        }
    }
    assert_eq!(rows, [Value::Null, Value::Null]);
}

#[test]
fn an_option_that_only_sounds_like_time_travel_is_reported() {
    let scratch = empty_table();
    commit(&scratch, 1, &[add(1, "a.parquet", MIB, 10)]);
    scratch
        .run("plan data --option version=0")
        .prints("Did you mean versionAsOf?");
    scratch
        .run("plan data --option timestamp=2026-01-01")
        .prints("Did you mean timestampAsOf?");
}

#[test]
fn delta_4_travels_only_within_the_newest_versions_retention() {
    let scratch = empty_table();
    commit(&scratch, 1, &[add(1, "a.parquet", MIB, 10)]);
    let oldest = File::open(scratch.path("data/_delta_log/00000000000000000000.json")).unwrap();
    let newest = File::open(scratch.path("data/_delta_log/00000000000000000001.json")).unwrap();
    for (commit, days) in [(oldest, 9), (newest, 8)] {
        commit
            .set_modified(SystemTime::now() - Duration::from_hours(24 * days))
            .unwrap();
    }
    let travel = |flags: &str| scratch.run(&format!("plan data --option versionAsOf=1 {flags}"));
    travel("").prints("read.delta 1 partition");

    commit(&scratch, 2, &[add(2, "b.parquet", MIB, 10)]);
    travel("").fails(2, "version 1 is older than");
    travel("--spark-version 3.5").prints("read.delta 1 partition");
    travel(&format!("--conf {NO_RETENTION_CHECK}")).prints("read.delta 1 partition");

    let metadata = json!({"metaData": {"id": "t", "format": {"provider": "parquet"}, "schemaString": SCHEMA,
        "partitionColumns": ["day"], "configuration": {"delta.deletedFileRetentionDuration": "interval 30 days"}}});
    commit(&scratch, 3, &[metadata]);
    travel("").prints("read.delta 1 partition");
}
