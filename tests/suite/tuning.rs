//! Advice, sweeps and snippets. `tests/conformance/end-to-end` runs the snippets in PySpark.

use proptest::prelude::*;
use serde_json::{Value, json};
use splitscope::cancel::Cancel;
use splitscope::plan::Stats;
use splitscope::settings::{Key, Reader, Settings, SparkVersion};
use splitscope::tune::{Goal, advise, next_change};

use crate::generate::{self, plan, planner, seeded};
use crate::support::{MIB, Scratch, counts, items};

fn advice(scratch: &Scratch, arguments: &str) -> Value {
    scratch
        .run(&format!("tune data {arguments} --cores 2 --format json"))
        .json()["advice"]
        .clone()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn advice_keeps_its_promise_and_no_min_partitions_beats_it(
        listing in generate::listing(&[""]),
        reader in generate::reader(),
        settings in generate::settings(),
        target in 1..40_u64,
    ) {
        let planner = planner(&listing);
        let Ok(advice) = advise(&planner, reader, &settings, Goal::Partitions(target), &Cancel::default()) else {
            prop_assert!(plan(&planner, reader, &settings).is_none());
            return Ok(());
        };
        let fresh = generate::planner(&listing);
        let stats_with = |settings: &Settings| plan(&fresh, reader, settings).map(|plan| Stats::of(plan.sizes()));
        prop_assert_eq!(stats_with(&settings.with_all(&advice.changes)), Some(advice.stats));
        prop_assert_eq!(advice.shortfall.is_none(), advice.stats.count as u64 == target);
        let rank = |stats: Stats| ((stats.count as u64).abs_diff(target), stats.skew);
        for (value, stats) in (0..=300).filter_map(|value| Some((value, stats_with(&settings.with(Key::MinPartitions, value))?))) {
            prop_assert!(rank(advice.stats) <= rank(stats), "minPartitions {} gives {:?}, against {:?}", value, stats, advice);
        }
    }

    #[test]
    fn a_jump_lands_on_the_nearest_value_that_changes_the_count(listing in generate::listing(&[""]), is_whole: bool, start in 1..30_i64) {
        let (planner, reader) = (planner(&listing), if is_whole { Reader::WholeTextFiles } else { Reader::TextFile });
        let settings = Settings::new(SparkVersion::V4_3, 2).with(Key::MinPartitions, start);
        let count = |value| plan(&planner, reader, &settings.with(Key::MinPartitions, value)).unwrap().partition_count();
        let jump = |up| next_change(&planner, reader, &settings, Key::MinPartitions, up, &Cancel::default());
        prop_assert_eq!(jump(false), (0..start).rev().find(|&value| count(value) != count(start)));
        prop_assert_eq!(jump(true).filter(|&value| value < 500), (start..500).find(|&value| count(value) != count(start)));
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
        ("read.parquet", 50),
    ] {
        let advice = advice(&scratch, &format!("--api {api} --partitions {target}"));
        let mut flags: Vec<String> = advice["conf"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(key, value)| format!("--conf {key}={}", value.as_str().unwrap()))
            .collect();
        flags.extend(
            advice["min_partitions"]
                .as_i64()
                .map(|count| format!("--min-partitions {count}")),
        );
        assert_eq!(
            (
                &advice["partitions"],
                counts(&scratch.plan(&format!("data --api {api} {}", flags.join(" "))))
            ),
            (&json!(target), vec![Some(target)]),
            "{api}"
        );
    }
}

#[test]
fn it_turns_whichever_setting_works() {
    let scratch = Scratch::with(&[("a", 1024 * MIB)]);
    let changed = |arguments| {
        ["min_partitions", "conf"].map(|field| advice(&scratch, arguments)[field].clone())
    };
    assert_eq!(changed("--partitions 32"), [json!(2), json!({})]);
    assert_eq!(changed("--partitions 64"), [json!(64), json!({})]);
    let larger = [
        json!(2),
        json!({ "spark.hadoop.mapreduce.input.fileinputformat.split.minsize": "134217728" }),
    ];
    assert_eq!(
        [changed("--partitions 8"), changed("--size 128MiB")],
        [larger.clone(), larger]
    );
    assert_eq!(
        changed("--api read.text --size 64m")[1]["spark.sql.files.maxPartitionBytes"],
        "64m"
    );
}

#[test]
fn a_target_out_of_reach_says_why_and_what_would_reach_it() {
    let (ten, packed) = (
        Scratch::with_many(10, 100),
        Scratch::with(&[("a.gz", 200 * MIB)]),
    );
    for (scratch, arguments, nearest, words) in [
        (&ten, "--partitions 3", 10, ["never joins", "compact"]),
        (
            &ten,
            "--api wholeTextFiles --partitions 30",
            10,
            ["never cuts", "repartition(30)"],
        ),
        (
            &ten,
            "--api wholeTextFiles --partitions 6",
            5,
            ["steps past", "repartition(6)"],
        ),
        (&packed, "--partitions 16", 1, ["cannot be cut", ".bz2"]),
    ] {
        let advice = advice(scratch, arguments);
        assert_eq!(
            (&advice["partitions"], &advice["reached"]),
            (&json!(nearest), &json!(false))
        );
        assert!(
            words
                .iter()
                .all(|word| advice["shortfall"].as_str().unwrap().contains(word)),
            "{advice}"
        );
    }
}

#[test]
fn impossible_targets_are_errors() {
    let scratch = Scratch::with(&[("a", 1024 * MIB)]);
    for (target, cause) in [
        ("--partitions 0", "from 1 to"),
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
fn without_a_target_the_sweep_is_printed() {
    let scratch = Scratch::with_many(10, 100);
    let tuned = scratch
        .run("tune data --api wholeTextFiles --cores 2 --format json")
        .json();
    let swept: Value = items(&tuned["sweep"]["points"])[..11]
        .iter()
        .map(|point| point["partitions"].clone())
        .collect();
    assert_eq!(swept, json!([1, 2, 3, 4, 5, 5, 5, 5, 5, 10, 10]));
    scratch
        .run("tune data --api wholeTextFiles --min-partitions 7")
        .prints("5 – 9")
        .prints("← now")
        .prints("No effect from here: cores");
}

#[test]
fn snippets_quote_paths_and_leave_defaults_out() {
    let scratch = Scratch::new();
    scratch.write(
        "l.json",
        json!({ "root": "hdfs://nn:8020/it's \"a\"\n$x", "files": [{ "path": "a", "size": 1024 * MIB }] }).to_string(),
    );
    let snippets = scratch.run("tune --listing l.json --partitions 4 --cores 2 --conf spark.hadoopRDD.ignoreEmptySplits=true --format json").json()["snippets"].clone();
    let key = "mapreduce.input.fileinputformat.split.minsize";
    for language in ["pyspark", "scala"] {
        let code = snippets[language].as_str().unwrap();
        assert!(
            code.contains(r#".textFile("hdfs://nn:8020/it's \"a\"\n$x")"#)
                && code.contains(&format!(r#".set("{key}", "268435456")"#)),
            "{code}"
        );
        assert!(!code.contains("config("), "{code}");
    }
    assert_eq!(
        snippets["spark_submit"],
        format!("--conf spark.hadoop.{key}=268435456")
    );
}

#[test]
fn a_snippet_overrides_the_defaults_file_and_keeps_the_options() {
    let scratch = Scratch::with(&[("a", 2048 * MIB)]);
    scratch.write("defaults.conf", "spark.sql.files.maxPartitionBytes 16m\n");
    let run = scratch
        .run("tune data --api read.csv --size 128m --cores 2 --properties-file defaults.conf --option header=true");
    run.prints("that gives 16")
        .prints("--conf spark.sql.files.maxPartitionBytes=128m")
        .prints(r#".option("header", "true")"#);
}

#[test]
fn advice_for_one_partition_stays_near_the_size_of_the_data() {
    // 4 × (33 MiB + 4 MiB of open cost) rounds up to 256 MiB, and the search ends at twice that.
    let advice = advice(
        &Scratch::with_many(4, 33 * MIB),
        "--api read.json --size 128m --conf spark.default.parallelism=1",
    );
    let most = advice["conf"]["spark.sql.files.maxPartitionBytes"]
        .as_str()
        .unwrap();
    assert!(
        advice["partitions"] == 1 && splitscope::settings::parse_size(most).unwrap() <= 512 << 20,
        "{advice}"
    );
}

#[test]
fn tuning_tells_of_a_job_that_will_fail() {
    Scratch::with(&[("a:b", 9), ("c", 9)])
        .run("tune data --partitions 2")
        .prints("error: The job fails");
}
