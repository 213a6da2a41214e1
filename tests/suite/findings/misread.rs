//! Files that are read by mistake, and work that is spread badly.

use super::asking::{beside_a_clean_folder, findings};
use crate::support::{MIB, Scratch};

#[test]
fn a_copy_that_has_not_ended() {
    let scratch = beside_a_clean_folder("b._COPYING_", 5);
    let sentence = "b._COPYING_ (5 B) is still being copied, and Spark will read it.";
    findings(&scratch, "data/odd --api textFile").has("warning", "partial_copy_read", sentence);
    findings(&scratch, "data/odd --api read.text").lacks("partial_copy_read");
}

#[test]
fn paths_that_overlap() {
    let scratch = beside_a_clean_folder("b", 5);
    for arguments in ["data/odd,data/odd", "data/odd data/odd --api read.text"] {
        findings(&scratch, arguments).has(
            "warning",
            "read_twice",
            "(2 files, 15 B) will be read twice",
        );
    }
    findings(&scratch, "data/odd data/odd --api read.text --recursive").lacks("read_twice");
    findings(&scratch, "data/odd data/clean").lacks("read_twice");
}

#[test]
fn a_suffix_without_a_codec() {
    let xz = beside_a_clean_folder("b.xz", 5);
    findings(&xz, "data/odd").has("warning", "compressed_as_text", "b.xz");
    findings(&xz, "data/odd --api binaryFiles,read.binaryFile").are_all_info();
    let capitals = beside_a_clean_folder("b.GZ", 5);
    findings(&capitals, "data/odd --spark-version 3.5").has(
        "warning",
        "compressed_as_text",
        "b.GZ",
    );
    findings(&capitals, "data/odd").are_all_info();
}

#[test]
fn lzo_with_and_without_its_codec() {
    let scratch = Scratch::with(&[("a.lzo", MIB), ("a.lzo.index", 16)]);
    let codec = "--conf spark.hadoop.io.compression.codecs=com.hadoop.compression.lzo.LzopCodec";
    findings(&scratch, "data").has("warning", "compressed_as_text", "LzopCodec");
    findings(&scratch, &format!("data {codec}"))
        .has("warning", "lzo_index_read", "a.lzo.index (16 B)")
        .lacks("compressed_as_text");
    findings(&scratch, &format!("'data/*.lzo' {codec}")).are_all_info();
}

#[test]
fn what_the_plan_cannot_tell_of_the_rows() {
    let scratch = Scratch::with(&[("large/a.parquet", 100 * MIB), ("small/a.parquet", 9)]);
    findings(&scratch, "data/large --api read.parquet --no-records").has(
        "info",
        "cut_below_row_group",
        "without rows",
    );
    findings(&scratch, "data/small --api read.parquet --no-records").lacks("cut_below_row_group");
    findings(&scratch, "data --api read.avro").has("info", "schema_assumed", "schema");
    findings(&scratch, "data --api read.text,read.binaryFile").lacks("schema_assumed");
}

#[test]
fn a_large_file_that_stays_whole() {
    let gzip = beside_a_clean_folder("b.gz", 200 * MIB);
    findings(&gzip, "data/odd --min-partitions 16").has(
        "warning",
        "file_cannot_be_cut",
        "gzip cannot be split",
    );
    findings(&gzip, "data/odd --min-partitions 1").lacks("file_cannot_be_cut");
    let xml = Scratch::with(&[("a.xml", 600 * MIB)]);
    findings(&xml, "data --api read.xml").has("warning", "file_cannot_be_cut", "multiLine");
    findings(&xml, "data --api read.xml --option multiLine=false").are_all_info();
}

#[test]
fn one_task_reads_everything() {
    let scratch = Scratch::with_many(100, 1000);
    findings(&scratch, "data --api binaryFiles").has("warning", "one_partition", "openCostInBytes");
    findings(&scratch, "data --api combineText").has("info", "one_partition", "split.maxsize");
    findings(&scratch, "data --api wholeTextFiles").lacks("one_partition");
}
