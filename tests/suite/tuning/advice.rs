//! `tune` with a target.

use proptest::prelude::*;
use serde_json::{Value, json};
use splitscope::answer::tune::{Advice, Change, Goal, Tuner};
use splitscope::spark::plan::Stats;
use splitscope::spark::settings::{Key, Settings};
use splitscope::support::cancel::Cancel;

use crate::generate::{self, plan, planner, seeded};
use crate::support::{MIB, Scratch, counts};

const SPLIT_MIN: &str = "spark.hadoop.mapreduce.input.fileinputformat.split.minsize";
const MAX_BYTES: &str = "spark.sql.files.maxPartitionBytes";

fn advice(scratch: &Scratch, arguments: &str) -> Value {
    let run = scratch.run(&format!(
        "tune data {arguments} --no-records --cores 2 --format json"
    ));
    run.json()["advice"].clone()
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn advice_keeps_its_promise_and_no_min_partitions_comes_nearer(
        listing in generate::listing(&[""]),
        reader in generate::reader(),
        settings in generate::settings(),
        target in 1..40_u64,
    ) {
        let fresh = planner(&listing);
        let stats_with = |settings: &Settings| Some(Stats::of(plan(&fresh, reader, settings)?.sizes()));
        let miss = |stats: Stats| (stats.count as u64).abs_diff(target);
        let now = stats_with(&settings);
        let goal = Goal::Partitions(target);
        let tuned = planner(&listing);
        let cancel = Cancel::default();
        let first = tuned.plan(reader, &settings, &cancel);
        let tuner = Tuner::new(&tuned, reader, &settings, first.as_ref(), &cancel);
        let Ok(advice) = Advice::find(&tuner, goal) else {
            assert_eq!(now, None);
            return Ok(());
        };

        assert_eq!(stats_with(&Change::apply_all(&advice.changes, &settings)), Some(advice.stats));
        assert_eq!(advice.shortfall.is_none(), miss(advice.stats) == 0);
        assert!(advice.changes.iter().all(|change| settings.release_has(change.key)));
        if let Some(now) = now && !advice.changes.is_empty() {
            assert_ne!(now, advice.stats, "{advice:?}");
        }
        for value in 0..=300 {
            if let Some(stats) = stats_with(&settings.with(Key::MinPartitions, value)) {
                assert!(miss(advice.stats) <= miss(stats), "minPartitions {value} beats {advice:?}");
            }
        }
    }
}

#[test]
fn the_json_advice_gives_its_count_when_passed_to_plan() {
    let scratch = Scratch::with(&[
        ("a", 700 * MIB),
        ("b", 90 * MIB),
        ("c", 33 * MIB),
        ("d", MIB),
        ("e", 5 * MIB),
    ]);
    for (api, target) in [
        ("textFile", 7),
        ("textFile", 60),
        ("wholeTextFiles", 2),
        ("binaryFiles", 1),
        ("combineText", 9),
        ("read.csv", 3),
        ("read.json", 50),
        ("read.orc", 4),
        ("read.avro", 20),
        ("read.xml", 5),
        ("read.binaryFile", 1),
    ] {
        let advice = advice(&scratch, &format!("--api {api} --partitions {target}"));
        assert_eq!(advice["partitions"], target, "{api}");

        let mut arguments = vec![format!("data --api {api}")];
        for (key, value) in advice["conf"].as_object().unwrap() {
            arguments.push(format!("--conf {key}={}", value.as_str().unwrap()));
        }
        if let Some(count) = advice["min_partitions"].as_i64() {
            arguments.push(format!("--min-partitions {count}"));
        }
        assert_eq!(
            counts(&scratch.plan(&arguments.join(" "))),
            [Some(target)],
            "{api}"
        );
    }
}

#[test]
fn it_changes_whichever_setting_works() {
    let scratch = Scratch::with(&[("a", 1024 * MIB)]);
    for (target, min_partitions, conf) in [
        ("--partitions 32", 2, json!({})),
        ("--partitions 64", 64, json!({})),
        ("--partitions 1,000", 1000, json!({})),
        ("--partitions 8", 2, json!({ SPLIT_MIN: "134217728" })),
        ("--size 128MiB", 2, json!({ SPLIT_MIN: "134217728" })),
    ] {
        let advice = advice(&scratch, target);
        assert_eq!(advice["min_partitions"], min_partitions, "{target}");
        assert_eq!(advice["conf"], conf, "{target}");
    }
    assert_eq!(
        advice(&scratch, "--api read.text --size 64m")["conf"][MAX_BYTES],
        "64m"
    );
}

#[test]
fn a_value_is_the_smallest_round_one_that_makes_the_plan() {
    // Any split.minsize from 100 MiB / 1.1 up leaves these files whole.
    let six = Scratch::with_many(6, 100 * MIB);
    for (target, megabytes) in [
        ("--size 128m", 128),
        ("--size 1g", 128),
        ("--partitions 6", 128),
        ("--size 100m", 100),
    ] {
        let expected = json!({ SPLIT_MIN: (megabytes * MIB).to_string() });
        assert_eq!(advice(&six, target)["conf"], expected, "{target}");
    }
    // Three files with their open costs and the fourth without make 144 MiB.
    let four = Scratch::with_many(4, 33 * MIB);
    let arguments = "--api read.json --size 128m --conf spark.sql.files.minPartitionNum=1";
    assert_eq!(advice(&four, arguments)["conf"][MAX_BYTES], "256m");
    // From minPartitions 10 up, each of ten files has a partition.
    let ten = Scratch::with_many(10, 100);
    assert_eq!(
        advice(&ten, "--api wholeTextFiles --partitions 30")["min_partitions"],
        10
    );
}

#[test]
fn the_settings_stay_where_the_gain_is_too_small_to_notice() {
    // Eight even splits would be 0.1% smaller than the seven full blocks.
    Scratch::with(&[("a", 255 * MIB + 900 * 1024)])
        .run("tune data --partitions 8 --cores 2")
        .prints("keep the settings");
}

#[test]
fn a_release_is_advised_only_the_keys_that_it_has() {
    let scratch = Scratch::with_many(40, 100 * MIB);
    for target in [1, 3, 7] {
        let advice = advice(
            &scratch,
            &format!("--api read.csv --partitions {target} --spark-version 3.4"),
        );
        assert_eq!(advice["partitions"], target);
        assert!(
            !advice["conf"].to_string().contains("maxPartitionNum"),
            "{advice}"
        );
    }
}

#[test]
fn a_target_out_of_reach_says_why_and_what_would_reach_it() {
    let ten = Scratch::with_many(10, 100);
    let gzip = Scratch::with(&[("a.gz", 200 * MIB)]);
    for (scratch, arguments, nearest, cause, remedy) in [
        (&ten, "--partitions 3", 10, "never joins", "compact"),
        (
            &ten,
            "--api wholeTextFiles --partitions 30",
            10,
            "never splits",
            "repartition(30)",
        ),
        (
            &ten,
            "--api wholeTextFiles --partitions 6",
            5,
            "these file sizes",
            "repartition(6)",
        ),
        (
            &ten,
            "--api read.xml --partitions 30",
            10,
            "multiLine",
            "repartition(30)",
        ),
        (&gzip, "--partitions 16", 1, "cannot be split", ".bz2"),
    ] {
        let advice = advice(scratch, arguments);
        assert_eq!(advice["partitions"], nearest, "{arguments}");
        assert_eq!(advice["reached"], false, "{arguments}");
        let shortfall = advice["shortfall"].as_str().unwrap();
        assert!(
            shortfall.contains(cause) && shortfall.contains(remedy),
            "{shortfall}"
        );
    }
}

#[test]
fn a_skew_that_no_setting_mends_names_its_files() {
    let scratch = Scratch::with_many(50, 20_000);
    assert_eq!(
        advice(&scratch, "--api wholeTextFiles --partitions 10")["skewed_by"],
        json!([])
    );

    scratch.file("data/huge.gz", 2 * MIB);
    for api in ["wholeTextFiles", "textFile", "read.json"] {
        let arguments = format!("--api {api} --partitions 10");
        let expected = json!([{ "path": "huge.gz", "size": 2 * MIB }]);
        assert_eq!(advice(&scratch, &arguments)["skewed_by"], expected, "{api}");
    }
    scratch
        .run("tune data --partitions 51")
        .prints("No setting evens out huge.gz (2 MiB)");
}

#[test]
fn impossible_targets_are_errors() {
    let scratch = Scratch::with(&[("a", 1024 * MIB)]);
    for (target, cause) in [
        ("--partitions 0", "from 1 to"),
        ("--partitions 1,5", "not a whole number"),
        ("--partitions 20000001", "20,000,000"),
        ("--size 0", "above 0"),
        ("--size 1", "20,000,000"),
    ] {
        scratch.run(&format!("tune data {target}")).fails(2, cause);
    }
    scratch
        .run("tune none --partitions 3")
        .fails(1, "does not exist");
}

#[test]
fn a_job_that_will_fail_exits_1() {
    let run = Scratch::with(&[("a:b", 9), ("c", 9)]).run("tune data --partitions 2");
    assert_eq!(run.status, 1);
    assert!(
        run.stdout.contains("error: ") && run.stderr.contains("the job fails"),
        "{run:?}"
    );
}

#[test]
fn without_a_reader_the_files_choose_one() {
    Scratch::with(&[("a.parquet", 512 * MIB)])
        .run("tune data --size 256m --cores 2 --no-records")
        .prints("read.parquet 4 partitions")
        .prints("maxPartitionBytes to 256m");
}

#[test]
fn assumed_cores_stand_beside_the_count() {
    let scratch = Scratch::new();
    scratch.write("l", "2026-01-01 00:00:00 1073741824 t/a.csv\n");
    let command = "tune --listing l --api read.csv --size 64m";
    scratch.run(command).prints("(assuming ");
    let tuned = scratch.run(&format!("{command} --format json")).json();
    assert!(tuned["assumed"].to_string().contains("core"), "{tuned}");
    assert_eq!(tuned["qualifiers"][0]["kind"], "cores");
}
