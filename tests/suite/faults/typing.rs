//! Numbers and names as people type them.

use super::case::{Case, check};
use super::inputs::six_files_of_100_mib;
use crate::support::MIB;

#[test]
fn values_mean_what_a_person_meant() {
    check(&[
        Case::new("Digits in groups", "tune data --cores 2 --partitions 1,000")
            .with(six_files_of_100_mib)
            .holds(|answer| matches!(answer["advice"]["partitions"].as_u64(), Some(990..=1010))),
        Case::new(
            "A space does not multiply",
            "plan data --api textFile --cores 2 --block-size '65 536'",
        )
        .file("data/a", MIB)
        .partitions(16)
        .or_refuses("65 536"),
        Case::new(
            "Names in any letter case, and as people say them",
            "plan data --api 'csv, textfile' --format JSON",
        )
        .with(six_files_of_100_mib)
        .says("\"read.csv\""),
    ]);
}
