//! Each way to make small files is named, with its writer and its remedy.

use serde_json::{Value, json};

use super::inputs::{DeltaLog, START, file_at, spark_write, uuid};
use crate::support::{MIB, Scratch};

fn monitor(scratch: &Scratch) -> Value {
    scratch.plan("data --no-records --show small-files")["monitor"].clone()
}

#[track_caller]
fn check(scratch: &Scratch, cause: &str, phrases: &[&str]) -> Value {
    let pile_up = monitor(scratch)["pile_up"].clone();
    assert_eq!(pile_up["cause"], cause, "{pile_up}");
    let text = ["explanation", "remedy"]
        .map(|field| pile_up[field].as_str().unwrap())
        .join(" ");
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase} is not in: {text}");
    }
    pile_up
}

#[test]
fn many_writes_are_counted_by_their_ids() {
    let scratch = Scratch::new();
    for write in 0..30 {
        spark_write(&scratch, "data/day=1", write, 2);
    }
    let phrases = [
        "day=1 has 60 small files from 30 writes of 2 tasks",
        "by Spark, about every 60 s",
        "less often",
    ];
    check(&scratch, "many_writes", &phrases);
}

#[test]
fn many_tasks_call_for_a_repartition_by_the_keys() {
    let scratch = Scratch::new();
    for write in 0..40 {
        spark_write(
            &scratch,
            &format!("data/day={}/region=eu", write % 2),
            write,
            24,
        );
    }
    let phrases = [
        "480 small files from 20 writes of 24 tasks",
        r#"repartition("day", "region")"#,
    ];
    let pile_up = check(&scratch, "many_tasks", &phrases);
    assert_eq!(pile_up["other_causes"], json!(["many_writes"]));
}

#[test]
fn fine_partitions_are_not_mended_by_compacting() {
    let scratch = Scratch::new();
    for folder in 0..60 {
        for write in 0..2 {
            spark_write(
                &scratch,
                &format!("data/day={}/user={}", folder / 20, folder % 20),
                write,
                1,
            );
        }
    }
    let phrases = [
        "60 partitions",
        "3 values of day and 20 values of user",
        "Compacting still leaves a small file",
    ];
    check(&scratch, "fine_partitions", &phrases);
}

#[test]
fn a_small_file_beside_large_ones_is_no_pile_up() {
    let scratch = Scratch::new();
    for day in 0..30 {
        spark_write(&scratch, &format!("data/day={day}"), day, 1);
        scratch.file(&format!("data/day={day}/large.json"), 100 * MIB);
    }
    assert_eq!(monitor(&scratch)["pile_up"], Value::Null);
}

#[test]
fn a_limit_on_rows_is_told_from_many_writes() {
    let scratch = Scratch::new();
    for counter in 0..30 {
        file_at(
            &scratch,
            &format!("data/part-00000-{}-c{counter:03}.json", uuid(1)),
            START,
        );
    }
    check(&scratch, "row_limit", &["maxRecordsPerFile"]);
}

#[test]
fn buckets_are_never_merged() {
    let scratch = Scratch::new();
    for bucket in 0..32 {
        file_at(
            &scratch,
            &format!("data/part-{bucket:05}-{}_{bucket:05}.c000.json", uuid(1)),
            START,
        );
    }
    check(
        &scratch,
        "fine_partitions",
        &["32 buckets", "fewer buckets"],
    );
}

#[test]
fn names_that_tell_nothing_leave_only_the_times() {
    let copied = Scratch::new();
    let trickled = Scratch::new();
    for number in 0..30 {
        file_at(&copied, &format!("data/{number}.json"), START);
        file_at(
            &trickled,
            &format!("data/{number}.json"),
            START + 10 * number,
        );
    }
    check(&copied, "unknown", &["do not tell"]);
    check(
        &trickled,
        "many_writes",
        &["about 30 writes", "about every 10 s"],
    );
}

#[test]
fn a_tables_commits_tell_the_engine_and_the_operation() {
    let streamed = Scratch::new();
    let mut log = DeltaLog::new(&streamed, "data");
    for _ in 0..30 {
        log.commit("STREAMING UPDATE", 1, 1000);
    }
    let phrases = [
        "about 30 writes",
        "Spark 3.5.3 (STREAMING UPDATE), about every 30 s",
        "trigger",
    ];
    check(&streamed, "many_writes", &phrases);

    let merged = Scratch::new();
    DeltaLog::new(&merged, "data")
        .commit("MERGE", 50, 4 * MIB)
        .commit("MERGE", 50, 4 * MIB);
    // Each write has 200 MiB, which fill two files of 128 MiB.
    check(
        &merged,
        "many_tasks",
        &["about 2 writes of 50 tasks", "(MERGE)", "repartition(2)"],
    );
}
