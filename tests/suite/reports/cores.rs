//! A cluster's cores: where they come from, and for which of them a count holds.

use std::sync::Arc;

use serde_json::{Value, json};
use splitscope::answer::analysis::{Analyzer, CoreRange, Qualifier};
use splitscope::input::rows::RowCounter;
use splitscope::input::{Progress, Source};
use splitscope::spark::settings::{Key, Reader, Settings, SparkVersion};
use splitscope::support::cancel::Cancel;

use crate::support::{MIB, Scratch, counts};

fn report(scratch: &Scratch, arguments: &str) -> Value {
    scratch
        .run(&format!("plan {arguments} --format json"))
        .json()
}

/// `listing` shows one file of 1 GiB on S3.
fn on_s3() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("listing", "2026-01-01 00:00:00 1073741824 a.csv\n");
    scratch
}

#[test]
fn the_flags_of_spark_submit_give_the_cores() {
    let scratch = Scratch::with(&[("a", 1)]);
    scratch.write(
        "defaults.conf",
        "spark.executor.instances 7\nspark.executor.cores 3\n",
    );
    for (flags, cores) in [
        ("--master yarn --num-executors 50 --executor-cores 4", 200),
        ("--num-executors 50 --executor-cores 4", 200),
        (
            "--master spark://m:7077 --total-executor-cores 10 --executor-cores 4",
            8,
        ),
        (
            "--master yarn --total-executor-cores 10 --executor-cores 4",
            8,
        ),
        ("--master local[5] --conf spark.master=yarn", 5),
        ("--properties-file defaults.conf", 21),
        (
            "--properties-file defaults.conf --conf spark.executor.cores=2",
            14,
        ),
        (
            "--executor-cores 5 --properties-file defaults.conf --conf spark.executor.cores=2",
            35,
        ),
        ("--cores 3 --num-executors 50", 3),
    ] {
        assert_eq!(
            report(&scratch, &format!("data {flags}"))["cores"],
            cores,
            "{flags}"
        );
    }
}

#[test]
fn cores_are_assumed_unless_they_are_stated_or_the_files_are_here() {
    let scratch = on_s3();
    for (arguments, is_assumed) in [
        ("data", false),
        ("data --master local[4]", false),
        ("--listing listing --cores 4", false),
        ("--listing listing", true),
        ("data --nodes 3", true),
        ("data --master yarn", true),
        ("data --master spark://m:7077", true),
        ("data --num-executors 3", true),
        ("data --conf spark.dynamicAllocation.enabled=true", true),
    ] {
        let assumed = report(&scratch, arguments)["assumed"].to_string();
        assert_eq!(assumed.contains(" core"), is_assumed, "{arguments}");
    }
}

/// With its open cost the file counts as 1028 MiB. Up to 8 cores, each one's share is above the 128 MiB maximum.
#[test]
fn the_range_of_cores_stands_beside_the_count_in_every_format() {
    let scratch = on_s3();
    let arguments = "--listing listing --api csv --num-executors 4";
    scratch
        .run(&format!("plan {arguments}"))
        .prints("4 cores (4 executors of 1 core")
        .prints("read.csv 8 partitions (assuming 4 cores; same for 1–8)");

    let report = report(&scratch, arguments);
    let qualifier = &report["plans"][0]["qualifiers"][0];
    assert_eq!(qualifier["kind"], "cores");
    assert_eq!(qualifier["min_cores"], 1);
    assert_eq!(qualifier["max_cores"], 8);
    assert_eq!(qualifier["complete"], true);

    let csv = scratch.run(&format!("plan {arguments} --format csv"));
    assert_eq!(csv.stdout.lines().count(), 9);
    csv.fails(0, "4 cores (4 executors of 1 core");
    csv.fails(0, "holds for 1 to 8 cores");
}

#[test]
fn a_count_that_no_cores_change_has_no_range() {
    let scratch = on_s3();
    for flags in [
        "--api textFile",
        "--api combineText",
        "--api binaryFile",
        "--api csv --conf spark.default.parallelism=16",
        "--api csv --conf spark.sql.files.minPartitionNum=16",
    ] {
        let report = report(
            &scratch,
            &format!("--listing listing --num-executors 4 {flags}"),
        );
        assert_eq!(report["plans"][0]["qualifiers"], json!([]), "{flags}");
    }
}

/// From 257 cores on, the size is the open cost of 4 MiB. On 256 it is 1028 / 256 MiB, and a short 256th chunk is left.
#[test]
fn a_range_can_have_no_end() {
    let report = report(&on_s3(), "--listing listing --api csv --num-executors 1000");
    assert_eq!(counts(&report), [Some(256)]);
    let qualifier = &report["plans"][0]["qualifiers"][0];
    assert_eq!(qualifier["min_cores"], 256);
    assert_eq!(qualifier["max_cores"], json!(null));
}

/// Plans the files in `data` on any number of cores.
struct CoreTester {
    analyzer: Analyzer,
    reader: Reader,
    settings: Settings,
}

impl CoreTester {
    fn new(scratch: &Scratch, reader: Reader, settings: Settings) -> Self {
        let source = Source::folders(&[scratch.path("data").display().to_string()]);
        let tree = source.unwrap().load(&Progress::default()).unwrap();
        let analyzer = Analyzer::new(Arc::new(tree), RowCounter::off());
        Self {
            analyzer,
            reader,
            settings,
        }
    }

    fn count_on(&self, cores: u64) -> usize {
        let settings = self.settings.with(Key::Cores, cores as i64);
        let plan = self
            .analyzer
            .planner
            .plan(self.reader, &settings, &Cancel::default());
        plan.unwrap().partition_count()
    }

    fn range(&self) -> Option<CoreRange> {
        let result = self
            .analyzer
            .result_of(self.reader, &self.settings, &Cancel::default());
        result
            .qualifiers()
            .iter()
            .find_map(|qualifier| match qualifier {
                Qualifier::Cores(range) => Some(*range),
                _ => None,
            })
    }
}

fn with_executors(count: u64) -> Settings {
    Settings::new(SparkVersion::default(), 1).with(Key::ExecutorInstances, count as i64)
}

#[test]
fn a_range_is_true_for_every_number_in_it_and_for_neither_neighbour() {
    const MOST_TRIED: u64 = 400;
    let mut ranges = 0;
    for case in 1..=24_u64 {
        let scratch = Scratch::new();
        for file in 0..=case % 7 {
            let suffix = if (case + file) % 3 == 0 { "gz" } else { "txt" };
            let size = 1 + (case * 7919 + file * 104_729) * 1009 % (150 * MIB);
            scratch.file(&format!("data/{file}.{suffix}"), size);
        }
        let assumed = 2 + case * case % 61;
        for reader in [Reader::Text, Reader::BinaryFile, Reader::BinaryFiles] {
            let mut settings = with_executors(assumed);
            if case % 4 == 0 {
                settings =
                    settings.with_all(&[(Key::MinPartitions, 5), (Key::SqlMaxPartitions, 9)]);
            }
            let tester = CoreTester::new(&scratch, reader, settings);
            let count = tester.count_on(assumed);
            let holds_on = |cores| tester.count_on(cores) == count;
            let Some(range) = tester.range() else {
                assert!((2..=MOST_TRIED).all(holds_on), "{case} {reader:?}");
                continue;
            };
            ranges += 1;
            assert!(range.is_complete);
            assert!(
                (range.fewest..=range.most.unwrap_or(MOST_TRIED)).all(holds_on),
                "{case} {range:?}"
            );
            assert!(
                range.fewest == 1 || !holds_on(range.fewest - 1),
                "{case} {range:?}"
            );
            assert!(
                range.most.is_none_or(|most| !holds_on(most + 1)),
                "{case} {range:?}"
            );
        }
    }
    assert!(ranges > 30, "{ranges}");
}

/// Each file is a partition on any cores, but 100 GiB has a size of its own for each of some 25,000 numbers of cores.
#[test]
fn a_search_that_is_too_long_gives_a_narrower_true_range() {
    let scratch = Scratch::with_many(100, 1024 * MIB);
    let tester = CoreTester::new(&scratch, Reader::BinaryFile, with_executors(4));
    let range = tester.range().unwrap();
    assert!(!range.is_complete);
    assert_eq!(range.fewest, 1);
    assert!(range.most.unwrap() > 800);
    assert_eq!(tester.count_on(range.most.unwrap()), 100);
}

/// minPartitions defaults to 1 on one core, and to 2 on more.
#[test]
fn on_a_machine_with_one_core_the_rdd_readers_depend_on_it_too() {
    let scratch = Scratch::with(&[("a", MIB)]);
    let settings = Settings::new(SparkVersion::default(), 1).with(Key::Nodes, 3);
    let range = CoreTester::new(&scratch, Reader::TextFile, settings).range();
    assert_eq!(range.unwrap().most, Some(1));
}
