//! Hudi and Paimon tables, which make other tasks than a plain reader of their files would.

use serde_json::Value;

use crate::churn::watchers::Watch;
use crate::support::Scratch;
use crate::support::terminal::Terminal;

/// Each format's name, and a file that marks it.
const FORMATS: [(&str, &str); 2] = [
    ("Hudi", ".hoodie/hoodie.properties"),
    ("Paimon", "schema/schema-0"),
];

fn table(marker: &str) -> Scratch {
    Scratch::with(&[
        (marker, 10),
        ("day=1/a.parquet", 100),
        ("day=1/b.parquet", 100),
    ])
}

#[test]
fn no_command_gives_a_count_or_advice() {
    for (name, marker) in FORMATS {
        let scratch = table(marker);
        for command in ["plan", "tune --partitions 1"] {
            for path in ["data", "data/day=1", "data/*/*.parquet", "."] {
                let run = scratch.run(&format!("{command} {path} --cores 2"));
                run.fails(2, &format!("a {name} table"));
            }
        }
    }
}

#[test]
fn a_named_reader_still_counts_the_files() {
    for (_, marker) in FORMATS {
        let report = table(marker).plan("data/day=1 --api parquet --no-records");
        assert_eq!(report["plans"][0]["partition_count"], 2);
    }
}

#[test]
fn a_small_table_beside_the_data_refuses_nothing() {
    let scratch = table(FORMATS[0].1);
    for number in 0..5 {
        scratch.file(&format!("plain/{number}.parquet"), 100);
    }
    let report = scratch.plan("plain --no-records");
    assert_eq!(report["plans"][0]["api"], "read.parquet");
}

#[test]
fn small_files_are_upper_bounds_and_get_no_code() {
    for (name, marker) in FORMATS {
        let run = table(marker).run("plan data --show small-files");
        run.prints("upper bounds")
            .prints(&format!("may compact a {name} table"));
        assert!(!run.stdout.contains("spark.read"), "{}", run.stdout);
    }
}

#[test]
fn watch_and_the_explorer_refuse_once_the_table_is_there() {
    let scratch = Scratch::with(&[("a.parquet", 100)]);
    let mut watch = Watch::start(&scratch, "data --no-records", "");
    let mut terminal = Terminal::explore(&scratch.path(""), "data --no-records", 80, 24);
    terminal.sees("read.parquet 1 partition");
    scratch.file("data/.hoodie/hoodie.properties", 10);
    watch.until(|line| line["plans"][0]["api"] == "read.hudi");
    assert_eq!(watch.latest["plans"][0]["partition_count"], Value::Null);
    terminal.sees("read.hudi not planned");
}
