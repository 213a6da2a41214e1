//! `--partition-by`. The counts follow by arithmetic from the rule that `compare --suite writes` holds against Spark.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::project_file;
use crate::support::columnar::{group, write_parquet};
use crate::support::terminal::Terminal;
use crate::support::{MIB, Scratch, items};

/// With these, every file is a task of its own.
const APART: &str = "--cores 1 --conf spark.sql.files.openCostInBytes=128m";
const ONE_TASK: &str = "--cores 1 --conf spark.sql.files.openCostInBytes=0";

/// Two days and three shops, with two files of 1,000 rows and 1 MiB for each pair.
fn sales() -> Scratch {
    let scratch = Scratch::new();
    for day in 1..=2 {
        for shop in 1..=3 {
            for name in ["a", "b"] {
                let path = format!("data/day={day}/shop={shop}/{name}.parquet");
                write_parquet(scratch.path(&path), &[group(MIB, 1000)]);
            }
        }
    }
    scratch
}

fn forecast(scratch: &Scratch, arguments: &str) -> Value {
    let run = scratch.run(&format!("plan --format json {arguments}"));
    assert_eq!(run.status, 0, "{run:?}");
    run.json()["plans"][0]["write"].clone()
}

/// As it is read, and with `repartition`.
fn exact_counts(scratch: &Scratch, arguments: &str) -> Value {
    let write = forecast(scratch, arguments);
    json!([write["files"], write["repartitioned"]["files"]])
}

fn ranges(scratch: &Scratch, arguments: &str) -> Value {
    let write = forecast(scratch, arguments);
    assert!(write["files"].is_null(), "{write}");
    let range = |files: &Value| json!([files["least_files"], files["most_files"]]);
    json!([range(&write), range(&write["repartitioned"])])
}

#[test]
fn a_task_writes_a_file_for_each_value_that_it_holds() {
    let scratch = sales();
    let limit = "--conf spark.sql.files.maxRecordsPerFile";
    for (flags, expected) in [
        (format!("{APART} --partition-by day"), [12, 2]),
        (format!("{APART} --partition-by SHOP"), [12, 3]),
        (format!("{ONE_TASK} --partition-by shop"), [3, 3]),
        (
            format!("{ONE_TASK} --partition-by '\"shop\", \"day\"'"),
            [6, 6],
        ),
        (
            format!("{APART} --partition-by day --where 'shop > 1'"),
            [8, 2],
        ),
        (
            format!("{APART} --partition-by day --where 'shop > 9'"),
            [0, 0],
        ),
        (format!("{APART} --partition-by day {limit}=999"), [24, 14]),
        (format!("{APART} --partition-by day {limit}=1000"), [12, 12]),
        (format!("{APART} --partition-by day {limit}=-1"), [12, 2]),
        (
            format!("{APART} --partition-by day {limit}=5000000000"),
            [12, 2],
        ),
    ] {
        assert_eq!(
            exact_counts(&scratch, &format!("data {flags}")),
            json!(expected),
            "{flags}"
        );
    }
}

#[test]
fn a_chunk_without_a_row_group_writes_nothing_and_one_with_it_writes_it_whole() {
    let scratch = Scratch::new();
    let size = write_parquet(
        scratch.path("data/day=1/a.parquet"),
        &[group(300 * MIB, 900)],
    );
    let flags = "data --cores 1 --partition-by day";
    let write = forecast(&scratch, flags);
    assert_eq!(write["files"], 1);
    assert_eq!(write["sizes"]["max"], size);
    assert_eq!(
        ranges(&scratch, &format!("{flags} --no-records")),
        json!([[1, 3], [1, 1]])
    );

    let write = forecast(
        &scratch,
        &format!("{flags} --conf spark.sql.files.maxRecordsPerFile=400"),
    );
    let full = size * 400 / 900;
    assert_eq!(
        write["sizes"],
        json!({"min": size - 2 * full, "median": full, "max": full})
    );
}

#[test]
fn folders_are_one_value_if_spark_reads_them_as_one() {
    let scratch = Scratch::new();
    for hour in ["7", "07", "8", "__HIVE_DEFAULT_PARTITION__"] {
        scratch.write(&format!("data/hour={hour}/a.csv"), "a\nb\n");
    }
    scratch.write("data/hour=9/a.csv", "\n");
    let flags = format!("data {ONE_TASK} --partition-by hour");
    assert_eq!(
        exact_counts(&scratch, &format!("{flags} --records")),
        json!([3, 3])
    );
    let as_text = "--conf spark.sql.sources.partitionColumnTypeInference.enabled=false";
    assert_eq!(
        exact_counts(&scratch, &format!("{flags} --records {as_text}")),
        json!([4, 4])
    );
    scratch
        .run(&format!("plan {flags}"))
        .prints("probably 4 files")
        .prints("Every file is taken to have a row");
}

#[test]
fn what_is_not_known_gives_a_range() {
    let scratch = sales();
    for (flags, expected) in [
        ("--partition-by city", json!([[12, 12_000], [1, 12_000]])),
        (
            "--partition-by city --no-records",
            json!([[12, null], [1, null]]),
        ),
        ("--partition-by city:40", json!([[40, 480], [40, 40]])),
        ("--partition-by day,city:40", json!([[40, 480], [40, 80]])),
        (
            "--partition-by city:5000",
            json!([[5000, 12_000], [5000, 5000]]),
        ),
        (
            "--partition-by day --recursive",
            json!([[12, 12_000], [1, 12_000]]),
        ),
        (
            "--partition-by day --no-records --conf spark.sql.files.maxRecordsPerFile=9",
            json!([[12, null], [2, null]]),
        ),
        (
            "--partition-by day --no-records --where 'id > 5'",
            json!([[0, 12], [0, 2]]),
        ),
    ] {
        assert_eq!(
            ranges(&scratch, &format!("data {APART} {flags}")),
            expected,
            "{flags}"
        );
    }
}

/// The files' paths show the values, apart from the log's own record of them.
#[test]
fn a_table_s_partitions_give_the_values() {
    let scratch = Scratch::new();
    for (table, key) in [("delta/partitioned", "city"), ("iceberg/pyiceberg", "city")] {
        let path = project_file("tests/tables").join(table);
        let report = scratch.plan(&format!(
            "'{}' --conf spark.default.parallelism=3 --partition-by {key}",
            path.display()
        ));
        let plan = &report["plans"][0];
        let mut pairs = BTreeSet::new();
        for (task, partition) in items(&plan["partitions"]).iter().enumerate() {
            for chunk in items(&partition["chunks"]) {
                let mut folders = chunk["path"].as_str().unwrap().split('/');
                pairs.insert((task, folders.find(|name| name.starts_with(key)).unwrap()));
            }
        }
        let values: BTreeSet<&str> = pairs.iter().map(|&(_, value)| value).collect();
        assert!(pairs.len() > values.len(), "{table}");
        // The samples lack their data, so the rows of a file that is cut are unknown.
        assert_eq!(plan["write"]["most_files"], pairs.len(), "{table}");
        assert_eq!(
            plan["write"]["repartitioned"]["most_files"],
            values.len(),
            "{table}"
        );
    }
    // Its first files were written before it had partitions.
    let evolved = project_file("tests/tables/iceberg/events");
    let run = scratch.run(&format!("plan '{}' --partition-by city", evolved.display()));
    run.prints("gives the values of city");
}

#[test]
fn names_stay_text_in_the_code_and_wrong_keys_are_refused() {
    let scratch = sales();
    let write = forecast(&scratch, r#"data --partition-by 'a.b,c"d'"#);
    assert_eq!(
        write["code"],
        r#"df.repartition("`a.b`", "c\"d").write.partitionBy("a.b", "c\"d")"#
    );
    for (flags, cause) in [
        ("day,,shop", "name the columns"),
        ("shop:1,000", "name the columns"),
        ("shop:0", "above 0"),
        ("day,DAY", "named twice"),
        ("'year(day)'", "is an expression"),
        ("day --format csv", "only as JSON"),
    ] {
        scratch
            .run(&format!("plan data --partition-by {flags}"))
            .fails(2, cause);
    }
}

#[test]
fn the_explorer_asks_for_the_keys_and_repeats_them() {
    let scratch = sales();
    let mut terminal = Terminal::explore(&scratch.path(""), &format!("data {APART}"), 80, 24);
    terminal.sees("12 partitions").press("bshop\r");
    terminal.sees_line(&["As it is read", "12 files of about 1"]);
    terminal.sees_line(&["With repartition", "3 files of about 4"]);
    terminal
        .sees(r#"df.repartition("shop").write.partitionBy("shop")"#)
        .press("q");
    assert_eq!(terminal.status(), 0);
    let text = terminal.sees("splitscope plan").screen().contents();
    assert!(text.contains("--partition-by shop"), "{text}");
}

#[test]
fn the_code_has_no_repartition_that_saves_no_file() {
    let write = forecast(&sales(), &format!("data {ONE_TASK} --partition-by shop"));
    assert_eq!(write["code"], r#"df.write.partitionBy("shop")"#);
}

#[test]
fn a_key_that_the_table_lacks_is_an_error() {
    let scratch = Scratch::new();
    for table in ["delta/partitioned", "iceberg/pyiceberg"] {
        let path = project_file("tests/tables").join(table);
        let plan = |key| scratch.run(&format!("plan '{}' --partition-by {key}", path.display()));
        for (key, remedy) in [
            ("ctiy", "Did you mean city?"),
            ("ctiy:5", "Did you mean city?"),
            ("quarter", "quarter:100"),
        ] {
            let run = plan(key);
            assert_eq!(run.status, 1, "{run:?}");
            assert!(format!("{run:?}").contains(remedy), "{run:?}");
        }
        plan("CITY").prints("With repartition");
        plan("quarter:4").prints("With repartition");
    }
}
