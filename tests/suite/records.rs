//! `--records`. Live rounds of `compare` hold the counts against Spark.

use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, json};
use splitscope::cancel::Cancel;
use splitscope::plan::Planner;
use splitscope::settings::{Key, Reader, Settings, SparkVersion};
use splitscope::source::{Progress, Source, records};

use crate::generate::{plan, seeded};
use crate::support::{Scratch, items};

fn counted(scratch: &Scratch, arguments: &str) -> Value {
    items(&scratch.plan(&format!("{arguments} --api textFile --records"))["plans"][0]["partitions"])
        .iter()
        .map(|partition| partition["records"].clone())
        .collect()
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
        .prints("3 records; 7 of 10 partitions without a record");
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
        let (mut text, mut starts) = (String::new(), vec![]);
        for (line, ending) in &lines {
            starts.push(text.len() as u64);
            text += &format!("{line}{ending}");
        }
        let scratch = Scratch::new();
        scratch.write("data/a", if ends_bare { text.trim_end() } else { &text });
        let planner = Planner::new(Arc::new(Source::folders(&[scratch.path("data").display().to_string()]).unwrap().load(&Progress::default()).unwrap()));
        let plan = plan(&planner, Reader::TextFile, &Settings::new(SparkVersion::V4_3, 2).with(Key::MinPartitions, min_partitions)).unwrap();
        let counts = records::count(&planner.tree, &plan, &Progress::default(), &Cancel::default()).unwrap();
        for (partition, count) in counts.into_iter().enumerate() {
            let split = plan.chunks(partition).next().unwrap();
            let is_own = |start: u64| (start == 0 && partition == 0) || (split.offset < start && start <= split.offset + split.length);
            let own: Vec<&String> = starts.iter().zip(&lines).filter(|&(&start, _)| is_own(start)).map(|(_, (line, _))| line).collect();
            prop_assert_eq!(count, Some(own.len() as u64));
            let ends = own.first().zip(own.last()).map(|(&first, &last)| [first.clone(), last.clone()]);
            prop_assert_eq!(records::first_and_last(&planner.tree, &plan, partition).unwrap(), ends);
        }
    }
}
