//! Rows that are counted through a store.

use serde_json::Value;

use super::{command, explore, finding, lake, plan, run};
use crate::churn::watchers::Running;
use crate::support::cloud::{Fault, MockStore};
use crate::support::columnar::{footer, group, parquet_with_footer, write_parquet};
use crate::support::{Scratch, items};

fn reads(mock: &MockStore) -> Vec<String> {
    let requests = mock.server.received().into_iter();
    let ranged = requests.filter(|request| !request.header("range").is_empty());
    ranged.map(|request| request.path).collect()
}

#[test]
fn lines_are_counted_in_few_requests() {
    let mock = lake(&[]);
    mock.put("t/large", "123456789\n".repeat(1_000_000));
    mock.put("t/small", "a\nb\nc");
    let report = plan(&mock, "s3a://lake/t --api textFile --records");
    let partitions = items(&report["plans"][0]["partitions"]).iter();
    let rows: Vec<u64> = partitions
        .map(|partition| partition["records"].as_u64().unwrap())
        .collect();
    // The first chunk is 5,000,002 bytes, and reads to the end of the line that it has begun.
    assert_eq!(rows, [500_001, 499_999, 3]);
    // Each file's first bytes for its format and for its lines, and each chunk in reads of 4 MiB.
    assert_eq!(reads(&mock).len(), 2 + 2 + 2 + 2 + 1);
}

/// 1,110 files of 3 rows. The last by name is the largest.
fn many_parquet_files() -> MockStore {
    let scratch = Scratch::new();
    let contents = |bytes| {
        write_parquet(scratch.path("file"), &[group(bytes, 3)]);
        std::fs::read(scratch.path("file")).unwrap()
    };
    let mock = lake(&[]);
    let small = contents(10);
    for number in 0..1_109 {
        mock.put(&format!("t/{number}.parquet"), small.clone());
    }
    mock.put("t/largest.parquet", contents(1_000));
    mock
}

#[test]
fn only_the_largest_and_smallest_files_footers_are_fetched_unless_all_are_asked_for() {
    let mock = many_parquet_files();
    run(&mock, "plan s3a://lake/t --cores 2").prints("the 1,000 largest files");
    let fetched = reads(&mock);
    assert_eq!(fetched.len(), 1_100);
    assert!(fetched.contains(&"/lake/t/largest.parquet".to_owned()));

    run(&mock, "plan s3a://lake/t --cores 2 --records").prints("3,330 rows");
}

#[test]
fn the_explorer_fetches_the_other_footers_on_request() {
    let mock = many_parquet_files();
    let mut terminal = explore(&mock, &[], "s3a://lake/t --cores 2 --poll 3600");
    terminal
        .sees("read.parquet")
        .press("4")
        .sees("fetch all footers");
    terminal.press("L").sees("3,330 rows");
    assert_eq!(reads(&mock).len(), 1_110);
}

#[test]
fn files_whose_footers_were_not_fetched_do_not_pass_as_sound() {
    let mock = many_parquet_files();
    let call = "plan s3a://lake/t --cores 2 --max-skew 10";
    let report = run(&mock, &format!("{call} --format json"));
    assert_eq!(report.status, 2);
    let report = report.json();
    assert_eq!(finding(&report, "footers_not_fetched"), Some("warning"));
    assert_eq!(report["limits_unknown"][0]["limit"], "--max-skew");
    run(&mock, "plan s3a://lake/t --format prometheus")
        .prints("splitscope_unchecked_files{path=\"s3a://lake/t\",api=\"read.parquet\"} 10\n");
    assert_eq!(run(&mock, &format!("{call} --records")).status, 0);

    mock.put("t/half-written.parquet", "PAR1 and no footer");
    run(&mock, "plan s3a://lake/t").fails(1, "half-written.parquet");
}

/// Three files of about one size, of which one has a hundred times the rows.
fn skewed_files() -> MockStore {
    let mock = lake(&[]);
    for (name, rows) in [("a", 1), ("b", 1), ("c", 100)] {
        mock.put(&format!("t/{name}.parquet"), with_rows(rows));
    }
    mock
}

fn with_rows(rows: u64) -> Vec<u8> {
    parquet_with_footer(&footer(&[group(10, rows)], None))
}

/// The next listing is answered, and every later request fails.
fn fail_after_next_listing(mock: &MockStore) {
    plan(mock, "s3a://lake/t --no-records");
    let in_a_listing = mock.server.requests();
    mock.server.inject(vec![Fault::None; in_a_listing]);
    mock.server.keep_failing(Fault::Status(403));
}

#[test]
fn watch_tries_a_footer_again_though_no_file_changes() {
    let mock = skewed_files();
    fail_after_next_listing(&mock);
    let arguments = "watch s3a://lake/t --cores 4 --max-skew 10 --poll 3600 --format json";
    let watch = Running::start(command(&mock, arguments));
    let next_line = || -> Value { serde_json::from_str(&watch.next_line()).unwrap() };
    assert_eq!(next_line()["limits_unknown"][0]["limit"], "--max-skew");

    mock.server.keep_failing(Fault::None);
    let mut line = next_line();
    while line["plans"][0]["records"]["total"] != 102 {
        line = next_line();
    }
    assert_eq!(line["events"][0]["kind"], "crossed");
}

#[test]
fn the_explorer_tries_a_footer_again() {
    let mock = skewed_files();
    fail_after_next_listing(&mock);
    let mut terminal = explore(&mock, &[], "s3a://lake/t --cores 4 --poll 3600");
    terminal.sees("could not be read");
    mock.server.keep_failing(Fault::None);
    terminal.press("4").sees("102 rows");
}
