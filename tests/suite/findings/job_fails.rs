//! Files that plan well and then break the job.

use super::asking::{beside_a_clean_folder, findings, with_listing};
use crate::support::{MIB, Scratch};

const IGNORE_CORRUPT: &str =
    "--conf spark.files.ignoreCorruptFiles=true --conf spark.sql.files.ignoreCorruptFiles=true";

#[test]
fn a_colon_fails_every_reader_but_only_in_a_local_file() {
    let scratch = Scratch::with(&[("10:15", 5)]);
    for reader in [
        "textFile",
        "read.csv",
        "read.avro",
        "read.xml",
        "read.binaryFile",
    ] {
        findings(&scratch, &format!("data --api {reader}")).has("error", "colon_in_name", "10:15");
    }
    findings(&scratch, "data --nodes 3").lacks("colon_in_name");
    let on_s3 = with_listing("s3a://b/d", &[("10:15", 5)]);
    findings(&on_s3, "--listing listing").lacks("colon_in_name");
}

#[test]
fn only_dataframe_readers_take_a_colon_for_corruption() {
    let scratch = Scratch::with(&[("10:15", 5)]);
    findings(&scratch, &format!("data --api read.csv {IGNORE_CORRUPT}")).has(
        "warning",
        "colon_in_name",
        "lose rows",
    );
    findings(&scratch, &format!("data --api textFile {IGNORE_CORRUPT}")).has(
        "error",
        "colon_in_name",
        "fail",
    );
}

#[test]
fn an_empty_compressed_file_fails_where_it_is_opened() {
    let scratch = beside_a_clean_folder("b.gz", 0);
    let whole = "data/odd --api wholeTextFiles";
    findings(&scratch, whole).has("error", "empty_compressed_file", "b.gz");
    findings(&scratch, &format!("{whole} {IGNORE_CORRUPT}")).are_all_info();
    findings(&scratch, "data/odd --api textFile,read.text,binaryFiles").are_all_info();
}

#[test]
fn a_compressed_file_that_is_split() {
    let scratch = Scratch::with(&[("a.gzip", 200 * MIB)]);
    let text = "data --api read.text";
    findings(&scratch, text).has("error", "compressed_file_cut", "a.gzip");
    findings(&scratch, "data --api read.xml --option multiLine=false").has(
        "error",
        "compressed_file_cut",
        "a.gzip",
    );
    findings(
        &scratch,
        &format!("{text} --option ignoreCorruptFiles=true"),
    )
    .has("warning", "compressed_file_cut", "lose rows");
    findings(&scratch, &format!("{text} --option wholetext=true")).lacks("compressed_file_cut");
    findings(&scratch, &format!("{text} --spark-version 4.0"))
        .lacks("compressed_file_cut")
        .has("warning", "compressed_as_text", "a.gzip");
}

#[test]
fn a_record_of_2_gib() {
    let scratch = Scratch::with(&[("a", 2048 * MIB)]);
    for reader in [
        "wholeTextFiles",
        "read.text --option wholetext=true",
        "read.binaryFile",
    ] {
        findings(&scratch, &format!("data --api {reader}")).has(
            "error",
            "file_too_large",
            "a (2 GiB)",
        );
    }
    findings(&scratch, "data --api binaryFiles").has("warning", "file_too_large", "PySpark");
    findings(&scratch, "data --api textFile,read.text").lacks("file_too_large");
}

#[test]
fn a_file_above_the_maximum_of_binary_file() {
    let scratch = Scratch::with(&[("a", 6)]);
    let max_length = "data --api read.binaryFile --conf spark.sql.sources.binaryFile.maxLength";
    findings(&scratch, &format!("{max_length}=5 {IGNORE_CORRUPT}")).has(
        "error",
        "file_too_large",
        "maxLength is 5 B",
    );
    findings(&scratch, &format!("{max_length}=6")).are_all_info();
}

#[test]
fn a_stray_file_of_another_format() {
    for format in ["parquet", "orc", "avro"] {
        let scratch = Scratch::with(&[(&format!("a.{format}"), 99), ("README.txt", 9)]);
        let read = format!("data --api read.{format} --no-records");
        findings(&scratch, &read).has("error", "text_among_columnar", "README.txt");
        findings(&scratch, &format!("{read} {IGNORE_CORRUPT}")).are_all_info();
    }
    let scratch = Scratch::with(&[("a.avro", 99), ("b.parquet", 99)]);
    findings(&scratch, "data --api read.avro").has("error", "other_format", "b.parquet");
    findings(
        &scratch,
        "data --api read.avro --option ignoreExtension=false",
    )
    .are_all_info();
}

#[test]
fn a_stray_is_known_by_every_suffix_that_chooses_a_reader() {
    for (stray, kind) in [
        ("b.ndjson", "text_among_columnar"),
        ("b.CSV", "text_among_columnar"),
        ("b.parq", "other_format"),
        ("b.pq", "other_format"),
    ] {
        let scratch = Scratch::with(&[("a.orc", 99), (stray, 9)]);
        findings(&scratch, "data --api read.orc --no-records").has("error", kind, stray);
    }
}

#[test]
fn files_that_are_all_of_another_format() {
    let scratch = Scratch::with(&[("text/a.txt", 9), ("orc/a.orc", 99)]);
    findings(&scratch, "data/text --api read.parquet --no-records").has(
        "info",
        "text_among_columnar",
        "Use a reader for text",
    );
    findings(&scratch, "data/orc --api textFile").has(
        "info",
        "other_format",
        "Use a reader for ORC",
    );
    findings(
        &scratch,
        "data/orc --api read.orc,read.binaryFile --no-records",
    )
    .lacks("other_format");
}

fn with_fsck(replicas: &str) -> Scratch {
    let scratch = Scratch::new();
    let report = format!(
        "/d <dir>\n/d/a 5 bytes, 1 block(s):  OK\n0. BP-1:blk_1_1 len=5 {replicas}\nStatus: HEALTHY\n Total files:\t1\n"
    );
    scratch.write("fsck", report);
    scratch
}

#[test]
fn what_fsck_reports() {
    let damaged = with_fsck("MISSING!");
    let text = "--listing fsck --api read.text";
    findings(&damaged, text).has("error", "missing_block", "a (5 B)");
    findings(&damaged, &format!("{text} {IGNORE_CORRUPT}")).has("error", "missing_block", "fail");
    findings(
        &damaged,
        &format!("{text} {IGNORE_CORRUPT} --spark-version 3.4"),
    )
    .has("warning", "missing_block", "lose rows");

    let whole = with_fsck("repl=1 [192.0.2.1:50010]");
    findings(&whole, "--listing fsck").are_all_info();
    let other_blocks = "--listing fsck --block-size 2";
    findings(&whole, other_blocks).has("warning", "setting_without_effect", "records each");
    findings(&whole, &format!("{other_blocks} --nodes 2")).lacks("setting_without_effect");
}

#[test]
fn what_an_exported_listing_records() {
    let scratch = Scratch::new();
    let file = r#"{"path": "a", "size": 5, "blocks": [["/rack/node"]], "damaged_blocks": [0]}"#;
    scratch.write(
        "listing",
        format!(r#"{{"open_files": 2, "files": [{file}]}}"#),
    );
    findings(&scratch, "--listing listing --api textFile")
        .has("error", "missing_block", "a (5 B)")
        .has("warning", "open_files_not_listed", "-openforwrite");
}
