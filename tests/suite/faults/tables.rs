//! A table is planned from its log, and a log that cannot be trusted gives no number.

use super::case::{Case, check};
use super::inputs::delta_table;
use crate::support::MIB;

const READ_DELTA: &str = "plan data --api read.delta --cores 2";

#[test]
fn a_delta_table_is_read_from_its_log_or_refused() {
    let unknown_feature = r#"{"protocol": {"minReaderVersion": 3, "minWriterVersion": 7,
        "readerFeatures": ["teleportation"], "writerFeatures": ["teleportation"]}}"#;
    check(&[
        Case::new(
            "A Delta folder is read as Delta: one live file, cut for two cores",
            "plan data --cores 2",
        )
        .with(delta_table)
        .partitions(2)
        .holds(|answer| answer["plans"][0]["api"] == "read.delta"),
        Case::new("A reader feature that is not known is named", READ_DELTA)
            .with(delta_table)
            .text("data/_delta_log/00000000000000000003.json", unknown_feature)
            .exits(&[2])
            .says("teleportation"),
        Case::new("A commit that is missing is named", READ_DELTA)
            .with(delta_table)
            .text("data/_delta_log/00000000000000000004.json", "{}")
            .exits(&[2])
            .says("00000000000000000003.json is missing"),
        Case::new(
            "A version that was never written",
            format!("{READ_DELTA} --option versionAsOf=9"),
        )
        .with(delta_table)
        .exits(&[2])
        .says("no version 9"),
        Case::new("A folder that is no table", READ_DELTA)
            .file("data/a.parquet", MIB)
            .exits(&[1])
            .says("_delta_log")
            .or_refuses("_delta_log"),
    ]);
}
