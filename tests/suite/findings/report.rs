//! What holds for findings as a whole.

use serde_json::json;
use splitscope::answer::findings::FindingKind;
use strum::VariantArray;

use super::asking::findings;
use crate::project_file;
use crate::support::{MIB, Scratch};

#[test]
fn the_manual_lists_every_kind() {
    let manual = std::fs::read_to_string(project_file("docs/findings.md")).unwrap();
    for kind in FindingKind::VARIANTS {
        let name = json!(kind);
        let name = name.as_str().unwrap();
        assert!(manual.contains(&format!("`{name}`")), "{name} is missing");
    }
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
    findings(&scratch, "data --api all --min-partitions 2")
        .are_all_info()
        .has("info", "routine_files", "(3 files, 20 B)");
    findings(&scratch, "data/part-0").lacks("routine_files");
}

#[test]
fn a_comparison_has_no_error_for_a_reader_that_does_not_suit_the_files() {
    for suffix in ["csv", "parquet", "orc", "avro"] {
        let scratch = Scratch::with(&[(&format!("a.{suffix}"), 3000 * MIB)]);
        for finding in findings(&scratch, "data --api all --no-records").0 {
            assert_ne!(finding["severity"], "error", "{finding}");
        }
    }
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
    found.has(
        "warning",
        "subfolder_left_out",
        " and 1 more (4 files, 20 B) will not be read",
    );
    let kinds: Vec<_> = found
        .0
        .iter()
        .map(|finding| finding["kind"].clone())
        .collect();
    assert_eq!(
        kinds,
        [
            "colon_in_name",
            "subfolder_left_out",
            "hidden_file",
            "routine_files"
        ]
    );
    assert_eq!(found.0[0]["path"], json!(scratch.path("data/x:y")));
    assert_eq!(found.0[1]["files"], 4);
    assert_eq!(found.0[1]["bytes"], 20);
}

#[test]
fn a_failure_is_a_finding_too() {
    let scratch = Scratch::with(&[("a", 30 * MIB)]);
    findings(&scratch, "none").has("error", "spark_fails", "does not exist");
    findings(&scratch, "data --block-size 1").has("error", "not_planned", "the limit is");
    findings(&scratch, "data")
        .lacks("spark_fails")
        .lacks("not_planned");
}

#[test]
fn a_read_of_mostly_small_files_points_to_their_report() {
    let scratch = Scratch::with_many(99, 10);
    scratch.file("data/large", 8 * MIB);
    findings(&scratch, "data").lacks("many_small_files");
    scratch.file("data/small", 8 * MIB - 1);
    findings(&scratch, "data").has(
        "info",
        "many_small_files",
        "101 files, and 100 of them are below 8 MiB",
    );
    findings(&scratch, "data --small-size 10").lacks("many_small_files");
    scratch
        .run("plan data --min-partitions 1")
        .prints("For fewer partitions, use a reader that joins files");
}
