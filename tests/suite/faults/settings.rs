//! A setting that changes Spark's plan is modelled or refused, and never passed over.

use super::case::{Case, check};
use super::inputs::{READ_TEXT, six_files_of_100_mib, streaming_sink};
use crate::support::MIB;

const SMALL_SPLITS: &str = "--cores 2 --conf spark.sql.files.maxPartitionBytes=10m";

#[test]
fn a_setting_that_changes_the_plan_is_not_passed_over() {
    check(&[
        Case::new(
            "A byte-order mark costs Spark the first key (Spark)",
            format!("{READ_TEXT} --cores 2 --properties-file defaults"),
        )
        .with(six_files_of_100_mib)
        .text(
            "defaults",
            "\u{feff}spark.sql.files.maxPartitionBytes 64m\n",
        )
        .partitions(6)
        .warns_of("byte-order mark"),
        Case::new(
            "Hadoop expands ${...} (Spark)",
            "plan data --api textFile --cores 2 --conf '$SPLITminsize=${file.blocksize}'",
        )
        .with(six_files_of_100_mib)
        .partitions(12)
        .or_refuses(r"\$\{"),
        Case::new(
            "ignoreMetadata turns the streaming log off (Spark)",
            "plan data --api read.csv --cores 3 \
             --conf spark.sql.streaming.fileStreamSink.ignoreMetadata=true",
        )
        .with(streaming_sink)
        .partitions(3)
        .or_refuses("ignoreMetadata"),
        Case::new(
            "ignoredPathSegmentRegex changes what is hidden (Spark)",
            format!("{READ_TEXT} {SMALL_SPLITS} --conf spark.sql.files.ignoredPathSegmentRegex="),
        )
        .file("data/a", 100 * MIB)
        .file("data/_b", 100 * MIB)
        .partitions(20)
        .or_refuses("ignoredPathSegmentRegex"),
        Case::new(
            "The archive reader keeps archives whole (Spark)",
            format!(
                "plan data --api read.csv {SMALL_SPLITS} \
                 --conf spark.sql.files.archive.reader.enabled=true"
            ),
        )
        .file("data/a.zip", 40 * MIB)
        .partitions(1)
        .or_refuses("archive.reader"),
        Case::new(
            "explodeEmbeddedArray keeps a file whole (Spark)",
            format!("plan data --api read.json {SMALL_SPLITS} --option explodeEmbeddedArray=rows"),
        )
        .file("data/a.json", 40 * MIB)
        .partitions(1)
        .or_refuses("explodeEmbeddedArray"),
        Case::new(
            "singleTaskExecution makes one task (Spark)",
            format!(
                "{READ_TEXT} --cores 2 --conf spark.sql.optimizer.singleTaskExecution.enabled=true"
            ),
        )
        .file("data/a", 100 * MIB)
        .partitions(1)
        .or_refuses("singleTaskExecution"),
        Case::new(
            "With its codec, LZO stays whole, and the index files are read (a public report)",
            "plan data --api textFile --cores 2 \
             --conf spark.hadoop.io.compression.codecs=com.hadoop.compression.lzo.LzopCodec",
        )
        .file("data/a.lzo", 500 * MIB)
        .file("data/a.lzo.index", 16_000)
        .file("data/b.lzo", 500 * MIB)
        .file("data/b.lzo.index", 16_000)
        .partitions(4),
    ]);
}
