//! Each finding, raised and not raised. The edge cases of the conformance kit hold their claims against Spark.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::{Value, json};

use crate::project_file;
use crate::support::{MIB, Scratch, items};

fn findings(scratch: &Scratch, arguments: &str) -> Vec<Value> {
    items(&scratch.plan(arguments)["plans"])
        .iter()
        .flat_map(|plan| items(&plan["findings"]).to_vec())
        .collect()
}

/// The first arguments raise the finding, with these words in it, and the second do not.
#[track_caller]
fn check(scratch: &Scratch, kind: &str, words: &str, raising: &str, quiet: &str) {
    let of_kind = |arguments| {
        findings(scratch, arguments)
            .into_iter()
            .find(|finding| finding["kind"] == kind)
    };
    let finding =
        of_kind(raising).unwrap_or_else(|| panic!("no {kind} in {:?}", findings(scratch, raising)));
    assert!(
        finding["message"].as_str().unwrap().contains(words),
        "{finding}"
    );
    assert_eq!(of_kind(quiet), None);
    assert!(
        std::fs::read_to_string(project_file("docs/findings.md"))
            .unwrap()
            .contains(&format!("`{kind}`")),
        "{kind} is not in the manual"
    );
}

/// Two folders that differ in one file.
fn beside_a_clean_one(name: &str, size: u64) -> Scratch {
    Scratch::with(&[
        ("odd/a.txt", 10),
        (&format!("odd/{name}"), size),
        ("clean/a.txt", 10),
    ])
}

#[test]
fn a_healthy_folder_has_none_that_alarm() {
    let scratch = Scratch::with(&[
        ("_SUCCESS", 0),
        ("._SUCCESS.crc", 8),
        (".part-0.crc", 12),
        ("part-0", 90 * MIB),
        ("part-1", 90 * MIB),
        ("part-2.gz", 30 * MIB),
    ]);
    for finding in findings(&scratch, "data --api all --min-partitions 2") {
        assert_eq!(finding["severity"], "info", "{finding}");
    }
    check(&scratch, "routine_files", "3 files", "data", "data/part-0");
}

#[test]
fn many_files_make_one_finding_and_the_worst_comes_first() {
    let scratch = Scratch::with(&[
        ("_SUCCESS", 0),
        ("_a", 1),
        ("s/1", 5),
        ("s/2", 5),
        ("s/3", 5),
        ("s/4", 5),
        ("x:y", 1),
    ]);
    let found = findings(&scratch, "data --api wholeTextFiles");
    assert_eq!(
        found
            .iter()
            .map(|finding| finding["kind"].clone())
            .collect::<Value>(),
        json!([
            "colon_in_name",
            "subfolder_left_out",
            "hidden_file",
            "routine_files"
        ])
    );
    assert_eq!(
        (&found[1]["files"], &found[1]["bytes"]),
        (&json!(4), &json!(20))
    );
    assert_eq!(found[0]["path"], json!(scratch.path("data/x:y")));
}

#[test]
fn data_left_out() {
    let nested = Scratch::with(&[("a", 1), ("d=1/b", 7)]);
    check(
        &nested,
        "subfolder_left_out",
        "1 file (7 B): d=1/b",
        "data --api wholeTextFiles",
        "data --api wholeTextFiles --recursive",
    );
    check(
        &nested,
        "beside_key_folders",
        "1 file (1 B): a",
        "data --api read.csv",
        "data --api read.csv --recursive",
    );
    check(
        &nested,
        "key_columns_lost",
        "d=1",
        "data --api read.csv --recursive",
        "data/d=1 --api read.csv --recursive",
    );
    check(
        &beside_a_clean_one("_data.txt", 5),
        "hidden_file",
        "_data.txt",
        "data/odd",
        "data/clean",
    );
    check(
        &beside_a_clean_one("_temporary/b", 5),
        "hidden_folder",
        "_temporary/b",
        "data/odd",
        "data/clean",
    );
    check(
        &beside_a_clean_one("b._COPYING_", 5),
        "copy_in_progress",
        "b._COPYING_",
        "data/odd --api read.text",
        "data/odd",
    );
    check(
        &nested,
        "filtered_out",
        "d=1/b",
        "data --api read.text --option pathGlobFilter=x",
        "data --api read.text --option pathGlobFilter=b",
    );

    let scratch = beside_a_clean_one("b", 1);
    scratch.link("data/odd/link", "gone");
    scratch.link("data/clean/link", "a.txt");
    check(&scratch, "broken_link", "link", "data/odd", "data/clean");
    scratch.link("data/odd/cycle", ".");
    check(
        &scratch,
        "unknown_folder",
        "cycle",
        "data/odd --api wholeTextFiles",
        "data/clean --api wholeTextFiles",
    );
    // Some file systems refuse such a name.
    if std::fs::write(
        scratch.path("data/odd").join(OsStr::from_bytes(b"caf\xe9")),
        "x",
    )
    .is_ok()
    {
        check(
            &scratch,
            "name_not_utf8",
            "1 file (1 B)",
            "data/odd --api wholeTextFiles",
            "data/clean",
        );
    }
}

#[test]
fn a_streaming_log() {
    let scratch = Scratch::with(&[("a", 3), ("orphan", 4)]);
    scratch.write(
        "data/_spark_metadata/0",
        format!(
            "v1\n{}",
            json!({ "path": format!("file://{}", scratch.path("data/a").display()), "size": 3 })
        ),
    );
    check(
        &scratch,
        "not_committed",
        "orphan",
        "data --api read.text",
        "'data/*' --api read.text",
    );
    scratch.write(
        "l.json",
        r#"{"files": [{"path": "a", "size": 3}, {"path": "_spark_metadata/0", "size": 9}]}"#,
    );
    check(
        &scratch,
        "commit_log_assumed",
        "assumes",
        "--listing l.json --api read.text",
        "data --api read.text",
    );
    scratch.remove("data/a");
    scratch
        .run("plan data --api read.text")
        .fails(2, "gone or has changed");
}

#[test]
fn read_but_should_not_be() {
    check(
        &beside_a_clean_one("b.txt._COPYING_", 5),
        "partial_copy_read",
        "b.txt._COPYING_",
        "data/odd",
        "data/odd --api read.text",
    );
    check(
        &beside_a_clean_one("b", 5),
        "read_twice",
        "2 files (15 B)",
        "data/odd,data/odd",
        "data/odd,data/clean",
    );
    check(
        &beside_a_clean_one("b.xz", 5),
        "compressed_as_text",
        "b.xz",
        "data/odd",
        "data/odd --api binaryFiles",
    );
    check(
        &beside_a_clean_one("b.GZ", 5),
        "compressed_as_text",
        "b.GZ",
        "data/odd --spark-version 3.5",
        "data/odd",
    );
}

#[test]
fn plans_then_breaks_the_job() {
    check(
        &beside_a_clean_one("10:15.log", 5),
        "colon_in_name",
        "10:15.log",
        "data/odd",
        "data/clean",
    );
    check(
        &beside_a_clean_one("b.gz", 0),
        "empty_compressed_file",
        "b.gz",
        "data/odd --api wholeTextFiles",
        "data/odd --api textFile",
    );
    check(
        &beside_a_clean_one("b", 2049 * MIB),
        "file_too_large",
        "2 GiB",
        "data/odd --api wholeTextFiles",
        "data/odd --api textFile",
    );
    check(
        &beside_a_clean_one("b.gzip", 200 * MIB),
        "compressed_file_cut",
        "b.gzip",
        "data/odd --api read.text",
        "data/odd --api read.text --option wholetext=true",
    );
}

#[test]
fn a_record_of_2_gib_breaks_every_reader_that_makes_one() {
    let scratch = beside_a_clean_one("b", 2049 * MIB);
    check(
        &scratch,
        "file_too_large",
        "PySpark",
        "data/odd --api binaryFiles",
        "data/clean --api binaryFiles",
    );
    check(
        &scratch,
        "file_too_large",
        "2 GiB",
        "data/odd --api read.text --option wholetext=true",
        "data/odd --api read.text",
    );
}

#[test]
fn ignoring_corrupt_files_turns_a_failure_into_a_loss() {
    let scratch = Scratch::with(&[("cut/a.gzip", 200 * MIB), ("empty/a.gz", 0), ("empty/b", 1)]);
    let (cut, empty) = (
        "data/cut --api read.text",
        "data/empty --api wholeTextFiles",
    );
    check(
        &scratch,
        "compressed_file_cut",
        "Rows are lost",
        &format!("{cut} --option ignoreCorruptFiles=true"),
        empty,
    );
    check(
        &scratch,
        "empty_compressed_file",
        "a.gz",
        empty,
        &format!("{empty} --conf spark.files.ignoreCorruptFiles=true"),
    );
}

#[test]
fn what_the_contents_may_hold() {
    let scratch = Scratch::with(&[
        ("mixed/a.parquet", 100 * MIB),
        ("mixed/README.txt", 9),
        ("plain/a.txt", 9),
    ]);
    let [mixed, plain] = [
        "data/mixed --api read.parquet",
        "data/plain --api read.parquet",
    ];
    check(
        &scratch,
        "text_among_columnar",
        "README.txt",
        mixed,
        "data/mixed/a.parquet --api read.parquet",
    );
    check(
        &scratch,
        "text_among_columnar",
        "Use a reader for text",
        plain,
        "data/plain --api read.text",
    );
    check(
        &scratch,
        "cut_below_row_group",
        "without rows",
        mixed,
        plain,
    );
    check(
        &scratch,
        "schema_assumed",
        "schema",
        "data --api read.parquet",
        "data --api read.text",
    );
}

#[test]
fn one_task_does_it_all() {
    check(
        &beside_a_clean_one("b.gz", 200 * MIB),
        "file_cannot_be_cut",
        "1 file (200 MiB)",
        "data/odd --min-partitions 16",
        "data/odd --min-partitions 1",
    );
    check(
        &Scratch::with_many(100, 1000),
        "one_partition",
        "100 files",
        "data --api binaryFiles",
        "data --api wholeTextFiles",
    );
}

#[test]
fn settings_without_effect() {
    let scratch = Scratch::with(&[("a", 10)]);
    let check = |kind, words, raising: &str, quiet: &str| {
        check(
            &scratch,
            kind,
            words,
            &format!("data {raising}"),
            &format!("data {quiet}"),
        )
    };
    check(
        "setting_without_effect",
        "no effect on textFile",
        "--api textFile --conf $SPLITmaxsize=5",
        "--api combineText --conf $SPLITmaxsize=5",
    );
    check(
        "setting_without_effect",
        "--nodes",
        "--racks 2",
        "--racks 2 --nodes 4",
    );
    check(
        "missing_hadoop_prefix",
        "spark.hadoop.mapreduce",
        "--conf mapreduce.input.fileinputformat.split.minsize=5",
        "--conf $SPLITminsize=5",
    );
    check(
        "unknown_key",
        "spark.sql.files.maxPartitionBytes?",
        "--conf spark.sql.files.maxPartitonBytes=5",
        "--conf spark.executor.memory=4g --conf spark.sql.files.maxRecordsPerFile=5",
    );
    check(
        "unknown_key",
        "split.minsize?",
        "--conf $SPLITminSize=5",
        "--conf spark.sql.files.ignoreMissingFiles=true",
    );
    check(
        "unknown_key",
        "recursiveFileLookup?",
        "--api read.csv --option recursiveFileLokup=true",
        "--api read.csv --option header=true",
    );
    check(
        "bad_value",
        "\"yes\"",
        "--conf $INPUTdir.recursive=yes",
        "--conf $INPUTdir.recursive=true",
    );
    check(
        "plug_in_assumed_idle",
        "assumes",
        "--conf spark.hadoop.io.compression.codecs=com.example.Lzo",
        "--conf spark.hadoop.io.compression.codecs=org.apache.hadoop.io.compress.GzipCodec",
    );
}

#[test]
fn not_the_path_that_was_meant() {
    let scratch = Scratch::with(&[("a,b/x", 3), ("c[1]/y", 4), ("c1/z", 5)]);
    check(
        &scratch,
        "comma_in_path",
        "1 file (3 B)",
        "data/a,b",
        "data/a,b --api read.text",
    );
    check(
        &scratch,
        "glob_in_path",
        r"c\[1\]",
        "'data/c[1]'",
        r"'data/c\[1\]'",
    );
}

#[test]
fn what_a_listing_lacks() {
    let scratch = Scratch::new();
    let fsck = |summary: &str, replicas: &str| {
        format!(
            "/d <dir>\n/d/a 5 bytes, 1 block(s):  OK\n0. BP-1:blk_1_1 len=5 {replicas}\nStatus: HEALTHY\n Total files:\t1{summary}\n"
        )
    };
    scratch.write("whole.txt", fsck("", "repl=1 [192.0.2.1:50010]"));
    scratch.write(
        "damaged.txt",
        fsck(" (Files currently being written: 2)", "MISSING!"),
    );
    check(
        &scratch,
        "open_files_not_listed",
        "-openforwrite",
        "--listing damaged.txt",
        "--listing whole.txt",
    );
    check(
        &scratch,
        "setting_without_effect",
        "records each",
        "--listing whole.txt --block-size 2",
        "--listing whole.txt --block-size 2 --nodes 2",
    );
    check(
        &scratch,
        "missing_block",
        "1 file (5 B)",
        "--listing damaged.txt",
        "--listing whole.txt",
    );
}

#[test]
fn a_failure_is_a_finding_too() {
    let scratch = Scratch::with(&[("a", 30 * MIB)]);
    check(&scratch, "spark_fails", "does not exist", "none", "data");
    check(
        &scratch,
        "not_planned",
        "the limit is",
        "data --block-size 1",
        "data",
    );
}
