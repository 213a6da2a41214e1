//! Each store has its own block size, its own key for it, and its own order.

use super::case::{Case, check};
use super::inputs::{GIB, TEXT_FILE, WHOLE_TEXT_FILES, hadoop_ls, s3_ls};
use crate::support::MIB;

#[test]
fn a_listing_is_planned_as_its_store_behaves() {
    let gcs = hadoop_ls("gs://b/d", &[("a", GIB)]);
    let gcs_parts = hadoop_ls(
        "gs://b/d",
        &[("p8", 100), ("p9", 500), ("p10", 100), ("p11", 100)],
    );
    let abfs = hadoop_ls("abfss://c@a.dfs.core.windows.net/d", &[("a", GIB)]);
    let wasb = hadoop_ls("wasbs://c@a.blob.core.windows.net/d", &[("a", 3 * GIB)]);
    let marked = s3_ls(&[
        ("t/", 0),
        ("t/day=1/", 0),
        ("t/day=1/a", 10),
        ("t/day=1/b", 10),
        ("t/day=2/", 0),
    ]);
    let with_key = |key: &str| format!("{TEXT_FILE} --conf spark.hadoop.{key}");
    check(&[
        Case::new(
            "GCS reports 64 MiB blocks (Spark), and has no replicas",
            TEXT_FILE,
        )
        .listing(&gcs)
        .partitions(16)
        .holds(|answer| answer["simulated"] == false),
        Case::new(
            "fs.gs.block.size is a real key (source)",
            with_key(&format!("fs.gs.block.size={}", 256 * MIB)),
        )
        .listing(&gcs)
        .partitions(4)
        .never_says("not a key"),
        Case::new("GCS lists shorter names first (Spark)", WHOLE_TEXT_FILES)
            .listing(&gcs_parts)
            .partitions(2),
        Case::new("ABFS reports 256 MiB blocks (source)", TEXT_FILE)
            .listing(&abfs)
            .partitions(4),
        Case::new(
            "fs.azure.block.size counts (source)",
            with_key(&format!("fs.azure.block.size={}", 64 * MIB)),
        )
        .listing(&abfs)
        .partitions(16),
        Case::new("WASB reports 512 MiB blocks (source)", TEXT_FILE)
            .listing(&wasb)
            .partitions(6),
        Case::new(
            "S3A takes a key for one bucket (Spark)",
            with_key("fs.s3a.bucket.b.block.size=128M"),
        )
        .listing(&hadoop_ls("s3a://b/d", &[("a", GIB)]))
        .partitions(8),
        Case::new(
            "S3A lists files before subfolders (Spark)",
            format!("{WHOLE_TEXT_FILES} --recursive"),
        )
        .listing(&s3_ls(&[("d/a/x", 100), ("d/a/y", 100), ("d/b", 400)]))
        .partitions(2),
        Case::new(
            "Folder markers show which folder was listed, and textFile fails on its subfolders",
            TEXT_FILE,
        )
        .listing(&marked)
        .exits(&[1])
        .says("day=1"),
        Case::new(
            "A key can be both an empty file and a folder (Spark)",
            "plan --listing listing --api read.text --cores 1",
        )
        .listing(&s3_ls(&[
            ("t/day=1", 0),
            ("t/day=1/a", 20),
            ("t/day=2/a", 20),
        ]))
        .partitions(1),
        Case::new(
            "A flat listing belongs to the PATH given with it",
            format!("{TEXT_FILE} s3://b/t/"),
        )
        .listing(&s3_ls(&[("a.csv", GIB)]))
        .partitions(32),
        Case::new("GNU ls is not HDFS", TEXT_FILE)
            .listing("total 8\n-rw-r--r-- 1 etl etl 268435456 2026-01-01 00:00 a.csv\n")
            .partitions(8)
            .or_refuses(r"\bls\b"),
    ]);
}
