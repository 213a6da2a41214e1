//! What is a lake, what is a dataset in one, and how they are ranked.

use serde_json::json;

use super::inputs::{DeltaLog, lake, rows, spark_write};
use crate::project_file;
use crate::support::{MIB, Scratch, items};

#[test]
fn datasets_are_ranked_by_the_live_files_that_compacting_saves() {
    let report = lake().plan("data");
    assert_eq!(
        rows(
            &report,
            &[
                "format",
                "files",
                "small_files",
                "files_saved",
                "median_size"
            ]
        ),
        json!([
            ["bronze/messy", "json", 40, 40, 36, 1000],
            ["stream", "delta", 25, 25, 24, 1000],
            ["silver/tidy", "delta", 1, 0, 0, 200 * MIB],
        ])
    );
    assert_eq!(report["datasets"][2]["dead"]["files"], 90);
    assert_eq!(report["files"], 66);
    assert_eq!(report["small_files"], 65);
    assert_eq!(report["bytes"], 200 * MIB + 65_000);
}

#[test]
fn a_row_saves_what_the_preview_of_its_dataset_does() {
    let scratch = lake();
    scratch.link(
        "data/iceberg",
        project_file("tests/tables/iceberg").to_str().unwrap(),
    );
    scratch.link(
        "data/delta",
        project_file("tests/tables/delta").to_str().unwrap(),
    );
    let report = scratch.plan("data --compact-size 3k");
    assert!(items(&report["datasets"]).len() > 12);
    for dataset in items(&report["datasets"]) {
        let path = dataset["path"].as_str().unwrap();
        // Beside the tables lie Spark's recorded answers.
        if path.ends_with("/iceberg") || path.ends_with("/delta") {
            continue;
        }
        let alone = scratch.plan(&format!(
            "{path} --no-records --show small-files --compact-size 3k"
        ));
        let preview = &alone["monitor"]["compaction"];
        let saved = preview["files"].as_u64().unwrap() - preview["files_after"].as_u64().unwrap();
        assert_eq!(dataset["files_saved"], saved, "{path}");
        assert_eq!(dataset["files"], alone["files"], "{path}");
        assert_eq!(dataset["pile_up"], alone["monitor"]["pile_up"], "{path}");
    }
}

#[test]
fn a_plain_folder_is_still_planned() {
    for files in [
        &["a/1.txt", "b/2.txt"][..],
        &["jan/1.parquet", "feb/2.parquet"],
        &[
            "2026/01/_SUCCESS",
            "2026/01/a",
            "2027/01/_SUCCESS",
            "2027/01/a",
        ],
        &["day=1/hour=1/a", "day=2/hour=1/a"],
        &["only/day=1/a"],
    ] {
        let files: Vec<(&str, u64)> = files.iter().map(|&name| (name, 10)).collect();
        let report = Scratch::with(&files).plan("data --no-records");
        assert!(report.get("datasets").is_none(), "{files:?}");
        assert!(!items(&report["plans"]).is_empty(), "{files:?}");
    }
}

#[test]
fn a_question_about_one_read_plans_the_whole_folder() {
    let scratch = lake();
    for flags in [
        "--api textFile",
        "--recursive",
        "--where day=1",
        "--show partitions",
    ] {
        let report = scratch.plan(&format!("data --no-records {flags}"));
        assert!(report.get("datasets").is_none(), "{flags}");
    }
    let run = scratch.run("plan data --datasets --api textFile");
    run.fails(2, "--api is for one dataset");
    scratch
        .run("plan data data --datasets")
        .fails(2, "takes one folder");
    scratch
        .run("plan missing --datasets")
        .fails(2, "cannot list");
}

#[test]
fn datasets_are_found_at_any_depth_and_each_file_counts_once() {
    let scratch = Scratch::with(&[
        ("notes.txt", 5),
        ("a/b/c/d/e/f/g/h/i/deep/x.csv", 5),
        ("dated/2026/01/x.csv", 5),
        ("dated/2026/02/x.csv", 5),
        ("dated/_temporary/0/x.csv", 5),
        ("keyed/env=test/x.csv", 5),
        ("odd [a],{b}*/x.csv", 5),
        ("checkpoint/offsets/0", 5),
        ("checkpoint/commits/0", 5),
        ("finished/_SUCCESS", 0),
        (".Trash/old/x.csv", 5),
    ]);
    DeltaLog::new(&scratch, "data/keyed/env=prod/table")
        .commit("WRITE", 9, 5)
        .commit("OPTIMIZE", 1, 45);
    scratch.link("data/a/up", "..");
    scratch.link("data/alias", "dated");
    assert_eq!(
        rows(&scratch.plan("data --datasets"), &["files"]),
        json!([
            ["dated", 2],
            [".", 1],
            ["a/b/c/d/e/f/g/h/i/deep", 1],
            ["keyed", 1],
            ["keyed/env=prod/table", 1],
            ["odd [a],{b}*", 1],
        ])
    );
}

#[test]
fn a_log_is_found_among_more_names_than_one_glance_gives() {
    let scratch = Scratch::new();
    for table in ["data/a", "data/b", "data/c"] {
        DeltaLog::new(&scratch, table).commit("WRITE", 1, 5);
        for number in 0..2500 {
            scratch.file(&format!("{table}/orphan-{number}.parquet"), 5);
        }
    }
    let report = scratch.plan("data");
    assert_eq!(
        rows(&report, &["files"]),
        json!([["a", 1], ["b", 1], ["c", 1]])
    );
}

#[test]
fn only_the_files_that_a_stream_has_committed_count() {
    let scratch = lake();
    for name in ["committed", "abandoned"] {
        scratch.file(&format!("data/sink/{name}.json"), 5);
    }
    let entry = json!({"path": format!("file://{}", scratch.path("data/sink/committed.json").display()), "size": 5});
    scratch.write("data/sink/_spark_metadata/0", format!("v1\n{entry}"));
    assert_eq!(
        rows(&scratch.plan("data"), &["files"])[2],
        json!(["sink", 1])
    );
}

#[test]
fn a_dataset_that_cannot_be_read_is_a_row_that_says_so() {
    let scratch = lake();
    scratch.write("data/broken/_delta_log/00000000000000000000.json", "{");
    scratch.file("data/hudi/.hoodie/hoodie.properties", 5);
    scratch.file("data/hudi/europe/a.parquet", 5);
    scratch.file("data/acid/delta_0000001_0000001_0000/bucket_00000", 5);
    let report = scratch.plan("data");
    assert_eq!(report["files"], 66);
    assert_eq!(report["unreadable_folders"], 3);
    let unread = &items(&report["datasets"])[3..];
    assert_eq!(unread.len(), 3);
    for (dataset, word) in unread.iter().zip(["transactional", "damaged", "Hudi"]) {
        assert!(
            dataset["error"].as_str().unwrap().contains(word),
            "{dataset}"
        );
        assert!(dataset["files"].is_null());
    }
    scratch.run("plan data").prints("3 datasets cannot be read");
}

#[test]
fn growth_is_the_files_of_the_last_hour() {
    let scratch = Scratch::new();
    spark_write(&scratch, "data/old/day=1", 0, 3);
    spark_write(&scratch, "data/new/day=1", 0, 1);
    scratch.file("data/new/day=2/fresh.json", 5);
    let report = scratch.plan("data");
    assert_eq!(
        rows(&report, &["files_last_hour"]),
        json!([["old", 0], ["new", 1]])
    );
}

#[test]
fn csv_has_a_row_for_each_dataset() {
    let scratch = lake();
    let run = scratch.run("plan data --format csv");
    run.prints(
        "path,format,files,bytes,small_files,median_size,files_saved,files_last_hour,cause,error\n",
    );
    run.prints("/data/bronze/messy,json,40,40000,40,1000,36,0,many_tasks,\n");
}
