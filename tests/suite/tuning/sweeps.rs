//! `tune` without a target, and the explorer's jumps.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use splitscope::answer::tune::{Tuner, next_change};
use splitscope::spark::settings::{Key, Reader, Settings, SparkVersion};
use splitscope::support::cancel::Cancel;

use crate::generate::{self, plan, planner, seeded};
use crate::support::{Scratch, items};

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_jump_lands_on_the_nearest_value_that_changes_the_count(
        listing in generate::listing(&[""]),
        reader in select(&Reader::HEADLINE[..]),
        start in 1..30_i64,
    ) {
        let key = Key::MinPartitions;
        let planner = planner(&listing);
        let settings = Settings::new(SparkVersion::default(), 2).with(key, start);
        let count = |value| plan(&planner, reader, &settings.with(key, value)).unwrap().partition_count();
        let differs = |&value: &i64| count(value) != count(start);
        let cancel = Cancel::default();
        let now = planner.plan(reader, &settings, &cancel);
        let jump = |is_up| next_change(&Tuner::new(&planner, reader, &settings, now.as_ref(), &cancel), key, is_up);
        assert_eq!(jump(false), (0..start).rev().find(differs));
        assert_eq!(jump(true).filter(|&value| value < 500), (start..500).find(differs));
    }
}

#[test]
fn without_a_target_the_sweep_is_printed() {
    let scratch = Scratch::with_many(10, 100);
    let tuned = scratch
        .run("tune data --api wholeTextFiles --cores 2 --format json")
        .json();
    let points = items(&tuned["sweep"]["points"])[..11].iter();
    let counts: Value = points.map(|point| point["partitions"].clone()).collect();
    assert_eq!(counts, json!([1, 2, 3, 4, 5, 5, 5, 5, 5, 10, 10]));
    scratch
        .run("tune data --api wholeTextFiles --min-partitions 7")
        .prints("5 – 9")
        .prints("← now")
        .prints("no difference here: cores");
}

#[test]
fn a_key_that_the_release_lacks_is_not_swept() {
    Scratch::with_many(10, 100)
        .run("tune data --api read.csv --sweep spark.sql.files.maxPartitionNum --spark-version 3.4")
        .fails(2, "came with Spark 3.5");
}
