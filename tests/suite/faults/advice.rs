//! Advice names only what helps, and its code reads what was planned.

use super::case::{Case, check};
use super::inputs::{hadoop_ls, s3_ls, six_files_of_100_mib};
use crate::support::MIB;

fn four_gzip_files(mut case: Case) -> Case {
    for number in 0..4 {
        case = case.file(&format!("data/{number}.csv.gz"), 150 * MIB);
    }
    case
}

fn one_huge_file_among_small_ones(mut case: Case) -> Case {
    for number in 0..500 {
        case = case.file(&format!("data/{number}.json"), 2000);
    }
    case.file("data/huge.json", 2 * MIB)
}

#[test]
fn advice_can_be_followed_as_it_stands() {
    check(&[
        Case::new(
            "128 MiB gives the same plan as 2 GiB, and is still right when a large file comes",
            "tune data --cores 2 --size 128m",
        )
        .with(six_files_of_100_mib)
        .holds(|answer| {
            let conf = answer["advice"]["conf"].as_object();
            conf.is_some_and(|conf| conf.values().eq(["134217728"]))
        }),
        Case::new(
            "No setting cuts gzip (Spark: 4 on any cores)",
            "plan data --api read.csv --cores 8",
        )
        .with(four_gzip_files)
        .partitions(4)
        .holds(|answer| {
            let reason = answer["plans"][0]["binds"].as_str();
            reason.is_some_and(|reason| !reason.contains("minPartitionNum"))
        }),
        Case::new(
            "Skew that no setting removes names its files",
            "tune data --api wholeTextFiles --cores 2 --partitions 16",
        )
        .with(one_huge_file_among_small_ones)
        .says("huge.json"),
        Case::new(
            "The code reads the one file that was listed",
            "tune --listing listing --cores 2 --partitions 3",
        )
        .listing(&hadoop_ls("/one", &[("big.txt", 5 * MIB)]))
        .says(r#"textFile\("[^"]*/one/big.txt""#),
        Case::new(
            "The code names the bucket that was given",
            "tune s3://lake/t/ --listing listing --cores 2 --partitions 3",
        )
        .listing(&s3_ls(&[("t/a", MIB)]))
        .says("://lake/t")
        .never_says("BUCKET/"),
    ]);
}

/// 10,000 files of 60,000 bytes, whose open costs come to 39 GiB.
fn tiny_files() -> String {
    let names: Vec<String> = (0..10_000).map(|n| format!("t/{n}.json")).collect();
    let objects: Vec<(&str, u64)> = names.iter().map(|name| (&**name, 60_000)).collect();
    s3_ls(&objects)
}

#[test]
fn a_size_is_reached_by_settings_that_give_other_reads_that_size_too() {
    check(&[
        Case::new(
            "Tiny files lose their open cost, and get no gigabytes to make room for it",
            "tune --listing listing --api read.json --cores 2 --size 128m",
        )
        .listing(&tiny_files())
        .holds(|answer| {
            let conf = &answer["advice"]["conf"];
            let size = conf["spark.sql.files.maxPartitionBytes"].as_str();
            conf["spark.sql.files.openCostInBytes"] == "0"
                && conf["spark.sql.files.maxPartitionNum"].is_null()
                && size.is_none_or(|size| size.parse::<u64>().unwrap() <= 256 * MIB)
        }),
        Case::new(
            "A cap on the count holds for other reads too",
            "tune --listing listing --api read.json --cores 2 --partitions 1",
        )
        .listing(&tiny_files())
        .says("whole session"),
        Case::new(
            "Two tasks of 8 to 1 have a skew of 8",
            "plan data --api read.csv --cores 2",
        )
        .file("data/a.csv.gz", 80 * MIB)
        .file("data/b.csv.gz", 10 * MIB)
        .says("skew 8.0×"),
    ]);
}

/// 30 files in each of 4 buckets, as Spark names them.
fn bucketed_files(mut case: Case) -> Case {
    for number in 0..120 {
        let name = format!("data/part-{number:05}-0f8f_{:05}.c000.csv", number % 4);
        case = case.file(&name, 1000);
    }
    case
}

#[test]
fn the_compaction_preview_shows_what_can_safely_be_done() {
    check(&[
        Case::new(
            "A compacted copy of buckets would fail with INVALID_BUCKET_FILE (Spark)",
            "plan data --api read.csv --cores 2 --show small-files",
        )
        .with(bucketed_files)
        .says("bucket by bucket: files 120 → 4,")
        .never_says("-compacted"),
        Case::new(
            "Nor does advice suggest it",
            "tune data --api textFile --cores 2 --partitions 2",
        )
        .with(bucketed_files)
        .says("bucketed")
        .never_says("compact the files"),
        Case::new(
            "The code leaves out the names that Spark skips, and so does the preview",
            "plan data --api read.csv --cores 2 --show small-files",
        )
        .file("data/_k=1/a.csv", 10)
        .file("data/_k=1/b.csv", 10)
        .file("data/_k=1/_old.csv", 10)
        .file("data/_temporary/0/a.csv", 10)
        .says("MiB: files 2 → 1,"),
        Case::new(
            "The code merges the files of the commonest suffix, and so does the preview",
            "plan data --api read.text --cores 2 --show small-files",
        )
        .file("data/a.json", 10)
        .file("data/b.json", 10)
        .file("data/c.json", 10)
        .file("data/d.txt", 10)
        .file("data/e.txt", 10)
        .says(r"\(only \.json files\): files 5 → 3,"),
    ]);
}
