//! What a line of `splitscope watch` says. A piped listing cannot change, so the command ends after one line.

use serde_json::json;

use crate::support::{Run, Scratch};

fn watch(flags: &str, keys: &[&str]) -> Run {
    let line = |key: &&str| ["2026-01-01 00:00:00 1073741824 ", key, "\n"].concat();
    let listing: String = keys.iter().map(line).collect();
    let scratch = Scratch::new();
    let mut command = scratch.command(&format!("watch --listing - {flags}"));
    Run::of(&mut command, listing.as_bytes())
}

fn text_after_time(run: &Run) -> &str {
    let (time, text) = run.stdout.split_once("  ").unwrap();
    assert!(time.parse::<jiff::Timestamp>().is_ok(), "{run:?}");
    text
}

#[test]
fn a_line_has_the_files_the_counts_the_assumptions_and_the_limits() {
    let run = watch(
        "--api textFile,csv --num-executors 4 --max-partitions 10",
        &["a.csv"],
    );
    let expected = [
        "1 file",
        "1 GiB",
        "0 small",
        "textFile 32 partitions",
        "read.csv 8 partitions (assuming 4 cores; same for 1–8)",
        "assumed: 32 MiB blocks, 4 cores (4 executors of 1 core, once all have started)",
        "LIMIT --max-partitions 10 is exceeded: textFile 32 partitions\n",
    ];
    assert_eq!(text_after_time(&run), expected.join(" · "));
}

#[test]
fn json_has_the_assumptions_too() {
    let line = watch("--api csv --num-executors 4 --format json", &["a.csv"]).json();
    assert_eq!(line["assumed"][0], "32 MiB blocks");
    assert_eq!(line["plans"][0]["qualifiers"][0]["max_cores"], 8);

    let line = watch("--api csv --cores 4 --format json", &["a.csv"]).json();
    assert_eq!(
        line["plans"],
        json!([{ "api": "read.csv", "partition_count": 8 }])
    );
}

#[test]
fn a_line_says_why_a_reader_or_its_job_fails() {
    watch("--api textFile", &["a.csv", "old/b.csv"]).prints("textFile fails: Not a file: old");

    let flags = "--api binaryFile --cores 2 --conf spark.sql.sources.binaryFile.maxLength=10";
    watch(flags, &["a.bin"]).prints("read.binaryFile 1 partition, but the job fails: ");
    let line = watch(&format!("{flags} --format json"), &["a.bin"]).json();
    assert_eq!(line["plans"][0]["partition_count"], 1);
    assert_eq!(line["plans"][0]["job_failure"]["severity"], "error");
}

#[test]
fn with_no_api_the_reader_follows_the_files() {
    watch("--cores 2", &["a.parquet"])
        .prints("read.parquet 8 partitions · reader chosen from the files");
}
