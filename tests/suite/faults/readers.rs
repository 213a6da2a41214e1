//! Several paths, the less common readers, the reader that the files call for, and the exit status.

use super::case::{Case, check};
use crate::support::MIB;

fn three_months(mut case: Case) -> Case {
    for month in ["jan", "feb", "mar"] {
        for number in 0..2 {
            case = case.file(&format!("data/{month}/part-{number}.parquet"), 50 * MIB);
        }
    }
    case
}

#[test]
fn the_reader_follows_the_call_and_the_files() {
    check(&[
        Case::new(
            "Several paths (Spark)",
            "plan data/jan data/feb --api read.parquet --cores 4",
        )
        .with(three_months)
        .partitions(4),
        Case::new(
            "A path given twice is read twice (Spark)",
            "plan data/jan data/jan --api read.parquet --cores 4",
        )
        .with(three_months)
        .partitions(4)
        .warns_of("twice"),
        Case::new(
            "Avro is cut as Parquet is (a public report)",
            "plan data --api read.avro --cores 2",
        )
        .file("data/a.avro", 600 * MIB)
        .partitions(5),
        Case::new(
            "binaryFile never cuts (Spark)",
            "plan data --api read.binaryFile --cores 2",
        )
        .file("data/a.bin", 600 * MIB)
        .file("data/b.bin", MIB)
        .partitions(2),
        Case::new(
            "XML is not cut by default (Spark)",
            "plan data --api read.xml --cores 2",
        )
        .file("data/a.xml", 600 * MIB)
        .partitions(1),
        Case::new(
            "Parquet files are not planned as text",
            "plan data/jan --cores 2",
        )
        .with(three_months)
        .holds(|answer| answer["plans"][0]["api"] == "read.parquet"),
        Case::new(
            "A healthy key=value tree passes a small-file check",
            "plan data --max-small-files 100",
        )
        .file("data/hour=0/a.json", 100)
        .file("data/hour=1/a.json", 100)
        .file("data/hour=2/a.json", 100)
        .exits(&[0]),
        Case::new(
            "A job that fails is not exit 0",
            "plan data --api textFile --cores 2",
        )
        .file("data/10:30.txt", 100)
        .exits(&[1])
        .says("10:30.txt"),
    ]);
}
