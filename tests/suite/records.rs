//! `--records`. Live rounds of `compare` hold the counts against Spark.

use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, json};
use splitscope::input::Progress;
use splitscope::input::rows::{CountMode, RowCount, RowCounter};
use splitscope::spark::plan::Planner;
use splitscope::spark::settings::{Key, Reader, Settings, SparkVersion};
use splitscope::support::cancel::Cancel;

use crate::generate::{plan, seeded};
use crate::support::{Scratch, items};

fn counted_by(scratch: &Scratch, reader: &str, arguments: &str) -> Value {
    let report = scratch.plan(&format!("{arguments} --api {reader} --records"));
    items(&report["plans"][0]["partitions"])
        .iter()
        .map(|partition| partition["records"].clone())
        .collect()
}

fn counted(scratch: &Scratch, arguments: &str) -> Value {
    counted_by(scratch, "textFile", arguments)
}

/// The counts are Spark 4.3's.
#[test]
fn csv_skips_blank_lines_and_comments_and_a_header_in_the_first_chunk() {
    let scratch = Scratch::new();
    scratch.write(
        "data/a.csv",
        "\u{feff}\n  \n#c\nh\r\n1\n\n \t\n2\r#x\n #y\n,\n\"a\nb\"\n\0z\n3",
    );
    let in_fives = "--conf spark.sql.files.maxPartitionBytes=5";
    for (options, whole, split) in [
        ("", 11, [0, 2, 1, 1, 2, 2, 1, 2]),
        ("--option header=true", 10, [0, 2, 1, 1, 2, 2, 1, 2]),
        (
            "--option header=true --option comment=#",
            8,
            [0, 1, 1, 1, 1, 2, 1, 2],
        ),
    ] {
        let rows = |more| counted_by(&scratch, "read.csv", &format!("data {options} {more}"));
        assert_eq!(rows(""), json!([whole]));
        assert_eq!(rows(in_fives), json!(split));
    }
}

#[test]
fn a_json_line_is_a_row_unless_it_is_blank_or_an_array() {
    let scratch = Scratch::new();
    scratch.write("data/a.json", "{}\n\n \t\n{}{}\r\njunk\n\x01\n");
    assert_eq!(counted_by(&scratch, "read.json", "data"), json!([4]));
    let dropping = "data --option mode=dropMalformed";
    assert_eq!(counted_by(&scratch, "read.json", dropping), json!([null]));
    scratch.write("data/a.json", "{}\n [{}, {}]\n");
    assert_eq!(counted_by(&scratch, "read.json", "data"), json!([null]));
}

#[test]
fn thirty_bytes_in_ten_partitions_leave_seven_without_a_record() {
    let scratch = Scratch::new();
    scratch.write("data/a", "123456789\n".repeat(3));
    assert_eq!(
        counted(&scratch, "data --min-partitions 10"),
        json!([1, 0, 0, 1, 0, 0, 1, 0, 0, 0])
    );
    scratch
        .run("plan data --min-partitions 10 --records")
        .prints("P9         3 B           0 rows");
}

#[test]
fn what_cannot_be_counted_is_unknown() {
    let scratch = Scratch::with(&[("a.gz", 10), ("b.bz2", 1)]);
    assert_eq!(counted(&scratch, "data"), json!([null, null]));
    assert_eq!(counted(&scratch, "metrics.csv --demo"), json!([null, null]));
    scratch.write("plain", "a\nb\n");
    assert_eq!(
        counted(
            &scratch,
            "plain --min-partitions 1 --conf spark.hadoop.textinputformat.record.delimiter=b"
        ),
        json!([null])
    );
}

#[test]
fn a_byte_order_mark_alone_is_no_line() {
    let scratch = Scratch::new();
    scratch.write("data/a", "\u{feff}");
    assert_eq!(counted(&scratch, "data --min-partitions 1"), json!([0]));
}

#[test]
fn crlf_counts_once_across_the_read_buffer() {
    let scratch = Scratch::new();
    scratch.write("data/a", "x\r\n".repeat(200_000));
    assert_eq!(
        counted(&scratch, "data --min-partitions 1"),
        json!([200_000])
    );
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn each_line_goes_to_the_split_in_which_it_starts(
        lines in prop::collection::vec(("[a-z]{1,9}", "\n|\r|\r\n"), 1..12),
        ends_bare: bool,
        min_partitions in 1..40_i64,
    ) {
        let mut text = String::new();
        let mut starts = vec![];
        for (line, ending) in &lines {
            starts.push(text.len() as u64);
            text.push_str(line);
            text.push_str(ending);
        }
        let scratch = Scratch::new();
        scratch.write("data/a", if ends_bare { text.trim_end() } else { &text });
        let source = scratch.source("data");
        let planner = Planner::new(Arc::new(source.load(&Progress::default()).unwrap()));
        let settings = Settings::new(SparkVersion::V4_3, 2).with(Key::MinPartitions, min_partitions);
        let plan = plan(&planner, Reader::TextFile, &settings).unwrap();
        let counter = RowCounter::new(&source, CountMode::Everything);
        let rows = counter.rows(&planner.tree, &settings, &plan, &Cancel::default()).unwrap();
        for (partition, count) in rows.by_partition.into_iter().enumerate() {
            let split = plan.chunks(partition).next().unwrap();
            let is_own = |start: u64| (start == 0 && partition == 0) || (split.offset < start && start <= split.offset + split.length);
            let own: Vec<&String> = starts.iter().zip(&lines).filter(|&(&start, _)| is_own(start)).map(|(_, (line, _))| line).collect();
            prop_assert_eq!(count, Some(RowCount::exactly(own.len() as u64)));
            let ends = counter.contents.first_and_last(&planner.tree, &plan, partition).unwrap();
            prop_assert_eq!(ends.as_ref().map(|ends| &ends.first), own.first().copied());
            prop_assert_eq!(ends.as_ref().map(|ends| &ends.last), own.last().copied());
        }
    }
}
