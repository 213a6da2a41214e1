//! `--where` on the command line, and what the reports say of it.

use serde_json::{Value, json};

use crate::support::columnar::{group, write_parquet};
use crate::support::{Run, Scratch, items};

fn three_days() -> Scratch {
    Scratch::with(&[
        ("day=2026-01-01/n=1/a.csv", 100),
        ("day=2026-01-02/n=1/a.csv", 200),
        ("day=2026-01-02/n=1/b.csv", 300),
        ("day=2026-01-03/n=2/a.csv", 400),
    ])
}

#[test]
fn the_reports_say_what_the_filter_did() {
    let scratch = three_days();
    let flags = r#"data --where "day > '2026-01-02' AND price > 5""#;
    let report = scratch.plan(flags);
    assert_eq!(report["where"], "day > '2026-01-02' AND price > 5");
    let expected = json!({
        "folders": 3,
        "folders_read": 1,
        "pruned": { "files": 3, "bytes": 600 },
        "partition_columns": [{ "name": "day", "type": "date" }, { "name": "n", "type": "int" }],
        "data_columns": ["price"],
    });
    assert_eq!(report["plans"][0]["filter"], expected);

    let pruning = "keeps 1 of 3 folders, and prunes 3 files (600 B)";
    let run = |format: &str| scratch.run(&format!("plan {flags} --cores 2 {format}"));
    run("")
        .prints(pruning)
        .prints("day (date), n (int)")
        .prints("row by row: price")
        .prints("perCore = (400 B + 1 × 4 MiB) / 2")
        .prints("Spark prunes first");
    run("--api all").prints(pruning);
    assert!(run("--format csv").stderr.contains(pruning));
}

#[test]
fn a_filter_that_leaves_no_file_says_so() {
    let run = three_days().run("plan data --where n=7");
    run.prints("0 partitions")
        .prints("The filter leaves no file");
}

#[test]
fn several_clauses_must_all_hold() {
    let scratch = three_days();
    let report = scratch.plan(r#"data --where "n = 1 OR n = 2" --where "day = '2026-01-02'""#);
    assert_eq!(
        report["plans"][0]["read"],
        json!({ "files": 2, "bytes": 500 })
    );
    scratch
        .run("plan data --where 'n = 1) OR (n = 2' --where n=1")
        .fails(2, "--where");
}

#[test]
fn rows_are_an_upper_bound_only_where_the_clause_names_a_data_column() {
    let scratch = Scratch::new();
    write_parquet(scratch.path("data/n=1/a.parquet"), &[group(100, 30)]);
    write_parquet(scratch.path("data/n=2/a.parquet"), &[group(100, 50)]);
    for (clause, is_upper_bound) in [("n=2", false), ("n=2 AND id<5", true)] {
        let flags = format!("data --where '{clause}'");
        let records = &scratch.plan(&flags)["plans"][0]["records"];
        assert_eq!(records["total"], 50);
        assert_eq!(records["upper_bound"], is_upper_bound);
        let text = scratch.run(&format!("plan {flags}")).stdout;
        assert_eq!(text.contains("at most 50 rows"), is_upper_bound, "{text}");
        let notes = scratch.run(&format!("plan {flags} --format csv")).stderr;
        assert_eq!(notes.contains("upper bound"), is_upper_bound, "{notes}");
    }
}

#[test]
fn a_clause_that_cannot_be_read_is_a_wrong_call() {
    let scratch = three_days();
    for command in ["", "plan", "watch", "tune"] {
        for clause in ["n =", ""] {
            scratch
                .run(&format!("{command} data --where '{clause}'"))
                .fails(2, "--where: ");
        }
    }
}

#[test]
fn a_clause_that_spark_rejects_is_a_failure_of_spark() {
    let run = three_days().run("plan data --where day=20260102 --format json");
    assert_eq!(run.status, 1);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(report["plans"][0]["error"]["kind"], "bad_filter");
}

#[test]
fn an_rdd_reader_refuses_a_clause() {
    let scratch = Scratch::with(&[("a.txt", 100)]);
    for command in ["plan", "tune", "tune --partitions 4"] {
        let run = scratch.run(&format!("{command} data --api textFile --where n=1"));
        run.fails(2, "--where does not apply to textFile");
    }

    let all = scratch.run("plan data --api all --where n=1 --show small-files");
    all.prints("--where does not apply to RDD readers.")
        .prints("Small files, under read.");
    assert_eq!(all.status, 0);
    let report = scratch.plan("data --api all --where n=1");
    for plan in items(&report["plans"]) {
        let is_rdd = !plan["api"].as_str().unwrap().starts_with("read.");
        assert_eq!(plan["error"]["kind"] == "bad_filter", is_rdd, "{plan}");
    }
}

#[test]
fn with_no_api_a_clause_chooses_a_dataframe_reader() {
    Scratch::with(&[("a.csv", 100)])
        .run("plan data --where n=1")
        .prints("read.csv was chosen for the filter")
        .prints("The filter prunes nothing");
}

#[test]
fn a_listing_is_exported_whole_and_filtered_when_it_is_read() {
    let scratch = three_days();
    scratch
        .run("export data --where n=1")
        .fails(2, "export takes no --where");
    let listing = scratch.run("export data").stdout;
    let mut watch = scratch.command("watch --listing - --where n=2 --cores 2");
    Run::of(&mut watch, listing.as_bytes()).prints("1 partition (1 of 3 folders)");
}
