//! Tables and streaming sinks keep a log, which says which files count and must not be touched.

use super::case::{Case, check};
use super::inputs::{delta_table, hadoop_ls, s3_ls, streaming_sink};
use crate::support::MIB;

#[test]
fn tables_and_streaming_sinks_are_recognised() {
    let hudi = hadoop_ls(
        "/t/2024",
        &[
            (".g1_001.log.1_0-1-0", 7 * MIB),
            (".hoodie_partition_metadata", 96),
            ("g1_0-1-0_001.parquet", 90 * MIB),
            ("g1_0-1-0_002.parquet", 95 * MIB),
        ],
    );
    let iceberg = s3_ls(&[
        ("t/data/0.parquet", MIB),
        ("t/metadata/00001-ab.metadata.json", 3000),
        ("t/metadata/snap-1-1-ab.avro", 4000),
    ]);
    check(&[
        Case::new(
            "A Delta table read as Parquet has dead files",
            "plan data --api read.parquet --cores 2",
        )
        .with(delta_table)
        .partitions(3)
        .warns_of("delta"),
        Case::new(
            "A table's log is not small files",
            "plan data --api read.parquet --cores 2 --max-small-files 2",
        )
        .with(delta_table)
        .exits(&[0]),
        Case::new(
            "Nor is a stream's log",
            "plan data --api read.csv --cores 2",
        )
        .with(streaming_sink)
        .holds(|answer| matches!(answer["small_files"].as_u64(), Some(..=3))),
        Case::new(
            "A glob bypasses the stream's log, and reads a failed batch (Spark)",
            "plan 'data/*' --api read.csv --cores 3",
        )
        .with(streaming_sink)
        .partitions(3)
        .warns_of("_spark_metadata"),
        Case::new(
            "Renaming Hudi's files breaks the table",
            "plan --listing listing --api read.parquet --cores 2",
        )
        .listing(&hudi)
        .warns_of("hudi")
        .never_says("rename it|move it"),
        Case::new(
            "Moving Iceberg's metadata breaks the table",
            "plan --listing listing --api read.parquet --cores 2 --recursive",
        )
        .listing(&iceberg)
        .exits(&[0, 1])
        .warns_of("iceberg")
        .never_says("rename it|move it"),
    ]);
}
