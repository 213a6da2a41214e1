//! Tables and streaming sinks under plain readers.

use serde_json::json;

use super::asking::{Findings, findings, with_listing};
use crate::support::Scratch;

const AS_FILES: &str = "table_read_as_files";

struct Format {
    name: &'static str,
    log_file: &'static str,
}

const FORMATS: [Format; 4] = [
    Format {
        name: "delta",
        log_file: "_delta_log/00000000000000000000.json",
    },
    Format {
        name: "iceberg",
        log_file: "metadata/v1.metadata.json",
    },
    Format {
        name: "hudi",
        log_file: ".hoodie/hoodie.properties",
    },
    Format {
        name: "paimon",
        log_file: "schema/schema-0",
    },
];

#[track_caller]
fn assert_is_safe_for_a_table(found: &Findings) {
    for words in [
        "rename",
        "move ",
        "delete",
        "usual",
        "--recursive",
        "PATH/*",
        "FOLDER/*",
    ] {
        found.never_says(words);
    }
}

#[test]
fn a_table_is_named_however_the_path_reaches_it() {
    for format in FORMATS {
        let log = format!("t/{}", format.log_file);
        let scratch = Scratch::with(&[(&log, 9), ("t/k=1/a.parquet", 99), ("t/k=2/a.parquet", 99)]);
        let right_way = format!("spark.read.format(\"{}\")", format.name);
        for path in [
            "data",
            "data/t",
            "'data/t/k=*'",
            "data/t/k=1",
            "data/t/k=1 data/t/k=2",
        ] {
            for reader in ["read.parquet", "textFile"] {
                let found = findings(&scratch, &format!("{path} --api {reader}"));
                found.has("warning", AS_FILES, &right_way);
                assert_is_safe_for_a_table(&found);
            }
        }
    }
}

#[test]
fn no_remedy_changes_the_files_of_a_table() {
    let odd_files = [
        "_hidden",
        "_staging/a",
        "a:b",
        "empty.gz",
        "a.xz",
        "notes.txt",
        "old/a",
        "k=1/a.parquet",
    ];
    for format in FORMATS {
        let scratch = Scratch::with(&[(format.log_file, 9), ("a.parquet", 99)]);
        for name in odd_files {
            let size = if name == "empty.gz" { 0 } else { 9 };
            scratch.file(&format!("data/{name}"), size);
        }
        for flags in ["", "--recursive"] {
            let found = findings(&scratch, &format!("data --api all {flags}"));
            found.has("warning", AS_FILES, format.name);
            assert_is_safe_for_a_table(&found);
        }
    }
}

#[test]
fn a_folder_that_is_only_called_metadata_is_no_table() {
    let scratch = Scratch::with(&[
        ("a.csv", 9),
        ("metadata/about.json", 9),
        ("schema/a.avsc", 9),
    ]);
    findings(&scratch, "data --api read.csv")
        .lacks(AS_FILES)
        .has("warning", "subfolder_left_out", "--recursive");
}

#[test]
fn a_hudi_partition_is_known_by_its_marker() {
    let files = [
        (".g1_001.log.1_0-1-0", 700),
        (".hoodie_partition_metadata", 96),
        ("g1_001.parquet", 900),
    ];
    let found = findings(
        &with_listing("/t/2024", &files),
        "--listing listing --api read.parquet",
    );
    found.has("warning", AS_FILES, "2024 holds the files of a Hudi table");
    found.has("warning", "hidden_file", ".g1_001.log.1_0-1-0 (700 B)");
    assert_is_safe_for_a_table(&found);
}

#[test]
fn metadata_that_is_read_as_data() {
    let scratch = Scratch::with(&[("data/a.parquet", 99), ("metadata/v1.metadata.json", 9)]);
    findings(&scratch, "data --api read.text --recursive").has(
        "warning",
        "table_metadata_read",
        "v1.metadata.json",
    );
    findings(&scratch, "data/metadata --api read.json").are_all_info();
}

/// A streaming job's output, with one committed file and one of a failed batch.
fn sink() -> Scratch {
    let scratch = Scratch::with(&[("k=1/a", 3), ("k=1/failed", 4)]);
    let path = format!("file://{}", scratch.path("data/k=1/a").display());
    let commit = json!({ "path": path, "size": 3 });
    scratch.write("data/_spark_metadata/0", format!("v1\n{commit}"));
    scratch
}

#[test]
fn a_streaming_log_that_spark_follows() {
    let scratch = sink();
    let found = findings(&scratch, "data --api read.text");
    found
        .has("warning", "not_committed", "failed (4 B)")
        .lacks("commit_log_ignored");
    assert_is_safe_for_a_table(&found);

    scratch.remove("data/k=1/failed");
    findings(&scratch, "data --api read.text").are_all_info();

    scratch.remove("data/k=1/a");
    let found = findings(&scratch, "data --api read.text");
    found.has("error", "not_planned", "gone or has changed");
    assert_is_safe_for_a_table(&found);
}

#[test]
fn a_streaming_log_that_spark_ignores() {
    let scratch = sink();
    for (arguments, why) in [
        ("'data/*' --api read.text", "a glob"),
        ("data/k=1 --api read.text", "inside"),
        ("data data --api read.text", "several paths"),
        ("data --api textFile --recursive", "RDD reader"),
        (
            "data --api read.text --conf spark.sql.streaming.fileStreamSink.ignoreMetadata=true",
            "ignoreMetadata",
        ),
    ] {
        findings(&scratch, arguments).has("warning", "commit_log_ignored", why);
    }
}

#[test]
fn a_listing_does_not_show_what_a_streaming_log_names() {
    let scratch = with_listing("/out", &[("_spark_metadata/0", 9), ("a", 3)]);
    findings(&scratch, "--listing listing --api read.text").has(
        "warning",
        "commit_log_assumed",
        "assumes",
    );
}
