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
