//! Counts that simulated replicas, or Spark's listing threads, could change.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{Scratch, counts};

const THREADS: &str =
    "--conf spark.hadoop.mapreduce.input.fileinputformat.list-status.num-threads=4";

#[test]
fn the_range_for_simulated_replicas_is_that_of_the_next_seeds() {
    let scratch = Scratch::new();
    let arguments = "--demo --api wholeTextFiles --nodes 8 --racks 2 --min-partitions 6";
    let report = scratch.plan(arguments);
    let qualifier = &report["plans"][0]["qualifiers"][0];
    assert_eq!(qualifier["kind"], "replicas");

    let mut seen = BTreeSet::new();
    for seed in 0..=qualifier["trials"].as_u64().unwrap() {
        let other = scratch.plan(&format!("{arguments} --seed {seed}"));
        seen.insert(counts(&other)[0].unwrap());
    }
    let fewest = *seen.first().unwrap();
    let most = *seen.last().unwrap();
    assert!(fewest < most);
    assert_eq!(qualifier["min_partitions"], fewest);
    assert_eq!(qualifier["max_partitions"], most);
    scratch
        .run(&format!("plan {arguments}"))
        .prints(&format!("({fewest}–{most} with other replicas)"))
        .prints("Trials of");
}

#[test]
fn replicas_that_are_real_or_change_no_count_get_no_word() {
    let scratch = Scratch::new();
    for arguments in [
        "--api wholeTextFiles --min-partitions 6",
        "--api wholeTextFiles --min-partitions 1 --nodes 8",
        "--api textFile --nodes 8",
        "--api csv --nodes 8",
    ] {
        let report = scratch.plan(&format!("--demo {arguments}"));
        assert_eq!(report["plans"][0]["qualifiers"], json!([]), "{arguments}");
    }
}

/// A partition is full at 300 bytes. With the large file last, all three make one; otherwise they make two.
#[test]
fn the_order_varies_only_on_several_threads() {
    let scratch = Scratch::with(&[("a/x", 400), ("b/x", 100), ("c/x", 100)]);
    let arguments = "'data/*' --api wholeTextFiles";
    assert_eq!(scratch.plan(arguments)["plans"][0]["qualifiers"], json!([]));

    let report = scratch.plan(&format!("{arguments} {THREADS}"));
    let qualifier = &report["plans"][0]["qualifiers"][0];
    assert_eq!(qualifier["kind"], "listing_order");
    assert_eq!(qualifier["min_partitions"], 1);
    assert_eq!(qualifier["max_partitions"], 2);
    assert_eq!(scratch.plan(&format!("{arguments} {THREADS}")), report);
}
