//! What the footers, and counted lines, tell of a plan.

use std::sync::Arc;

use splitscope::answer::analysis::Analyzer;
use splitscope::answer::findings::{FindingKind, Severity};
use splitscope::input::Progress;
use splitscope::input::rows::{CountMode, RowCounter};
use splitscope::spark::settings::{Reader, Settings, SparkVersion};
use splitscope::support::cancel::Cancel;

use super::asking::{findings, with_listing};
use crate::support::columnar::{Group, group, write_encrypted_parquet, write_parquet};
use crate::support::{MIB, Scratch};

const READ: &str = "data --api read.parquet";
const IGNORE_CORRUPT: &str = "--option ignoreCorruptFiles=true";

fn in_chunks_of(size: &str) -> String {
    format!("{READ} --conf spark.sql.files.maxPartitionBytes={size}")
}

fn with_parquet(groups: &[Group]) -> Scratch {
    let scratch = Scratch::new();
    write_parquet(scratch.path("data/a.parquet"), groups);
    scratch
}

#[test]
fn a_row_group_that_no_setting_can_split() {
    // Its middle is at 48 MiB, in the second of three full chunks. The fourth holds the footer.
    let scratch = with_parquet(&[group(96 * MIB, 4_000_000)]);
    findings(&scratch, &in_chunks_of("32m"))
        .has(
            "warning",
            "empty_tasks",
            "3 of 4 tasks get no rows: P0, P2 and P3.",
        )
        .has("warning", "row_group_too_large", "96 MiB (4,000,000 rows)")
        .has(
            "warning",
            "row_group_too_large",
            "parquet.block.size=33554432",
        )
        .lacks("cut_below_row_group")
        .lacks("row_skew");
}

#[test]
fn row_groups_of_the_advised_size_are_routine() {
    let scratch = with_parquet(&[group(32 * MIB, 1_500_000); 3]);
    findings(&scratch, &in_chunks_of("32m"))
        .has("info", "empty_tasks", "1 of 4 tasks gets no rows: P3.")
        .are_all_info();
}

#[test]
fn a_small_file_that_leaves_tasks_empty_is_routine() {
    let scratch = with_parquet(&[group(10 * MIB, 1000)]);
    findings(&scratch, &in_chunks_of("4m"))
        .has("info", "empty_tasks", "2 of 3 tasks")
        .are_all_info();
}

#[test]
fn a_file_of_no_bytes_breaks_schema_inference_before_spark_4_3() {
    let scratch = with_parquet(&[group(MIB, 10)]);
    let before = format!("{READ} --spark-version 4.2");
    scratch.write("data/b.parquet", "");
    findings(&scratch, &before).has("warning", "damaged_footer", "mergeSchema");
    let merging = format!("{before} --option mergeSchema=true");
    findings(&scratch, &merging).has("error", "damaged_footer", "reads every footer");
    scratch.write("data/0.parquet", "");
    findings(&scratch, &before).has("error", "damaged_footer", "first file by path");
    findings(&scratch, READ).lacks("damaged_footer");
}

#[test]
fn a_file_without_rows() {
    findings(&with_parquet(&[]), READ).has("info", "empty_tasks", "a.parquet has none");
}

#[test]
fn the_files_of_a_table_are_not_to_be_rewritten_or_removed() {
    let scratch = with_parquet(&[group(96 * MIB, 4_000_000)]);
    scratch.file("data/_delta_log/00000000000000000000.json", 9);
    scratch.file("data/b.parquet", 99);
    let leave = "Leave the table's files as they are";
    findings(&scratch, &in_chunks_of("32m"))
        .has("warning", "row_group_too_large", leave)
        .has("error", "damaged_footer", leave)
        .never_says("parquet.block.size")
        .never_says("remove");
}

#[test]
fn equal_bytes_and_unequal_rows() {
    let skewed_by = |groups: &[Group], flags: &str| {
        let scratch = with_parquet(groups);
        for name in ["b", "c", "d"] {
            let path = scratch.path(&format!("data/{name}.parquet"));
            write_parquet(path, &[group(MIB, 50_000)]);
        }
        findings(&scratch, &format!("{} {flags}", in_chunks_of("2m")))
    };
    skewed_by(&[group(MIB, 900_000)], "")
        .has(
            "warning",
            "row_skew",
            "a.parquet, gets 900,000 rows: 18.0 times",
        )
        .has("warning", "row_skew", "no setting can split it");
    skewed_by(&[group(MIB / 4, 100_000); 4], "--where 'id > 5'")
        .has(
            "warning",
            "row_skew",
            "400,000 rows before the filter: 8.0 times",
        )
        .has("warning", "row_skew", "splitscope tune");
    skewed_by(&[group(MIB, 149_999)], "").are_all_info();
}

#[test]
fn long_lines_leave_tasks_empty() {
    let scratch = Scratch::new();
    let line = "x".repeat(12 * MIB as usize - 1) + "\n";
    scratch.write("data/a.txt", line.repeat(2));
    let read = "data --api textFile --min-partitions 12";
    findings(&scratch, &format!("{read} --records"))
        .has(
            "warning",
            "empty_tasks",
            "10 of 12 tasks get no rows: P1, P2, P3 and 7 more.",
        )
        .has("warning", "empty_tasks", "shorter lines");
    findings(&scratch, read).lacks("empty_tasks");
}

#[test]
fn a_damaged_footer_fails_the_job() {
    let scratch = with_parquet(&[group(99, 1)]);
    scratch.file("data/b.parquet", 99);
    findings(&scratch, READ).has(
        "error",
        "damaged_footer",
        "b.parquet (99 B) will fail the job",
    );
    assert_eq!(scratch.run(&format!("plan {READ}")).status, 1);
    findings(&scratch, "data --api all").has("error", "damaged_footer", "b.parquet");
    findings(&scratch, &format!("{READ} {IGNORE_CORRUPT}"))
        .has("warning", "damaged_footer", "will lose rows")
        .never_says("fail");
    findings(&scratch, &format!("{READ} --no-records")).are_all_info();
}

#[test]
fn a_file_of_no_bytes_is_never_opened() {
    let scratch = with_parquet(&[group(99, 1)]);
    scratch.file("data/0.parquet", 0);
    findings(&scratch, READ).are_all_info();
}

#[test]
fn a_stray_file_is_judged_by_its_footer_and_named_once() {
    let scratch = with_parquet(&[group(99, 1)]);
    write_parquet(scratch.path("data/parquet.txt"), &[group(99, 1)]);
    findings(&scratch, READ).are_all_info();
    scratch.file("data/b.orc", 99);
    findings(&scratch, READ)
        .has("error", "other_format", "b.orc (99 B) will fail the job")
        .lacks("text_among_columnar")
        .lacks("damaged_footer");
}

#[test]
fn a_folder_of_csv_files_fails_read_parquet() {
    let scratch = Scratch::with(&[("a.csv", 99), ("b.csv", 99)]);
    findings(&scratch, READ)
        .has("error", "damaged_footer", "Use a reader for text")
        .lacks("text_among_columnar");
    findings(&scratch, "data --api all").are_all_info();
}

#[test]
fn an_encrypted_footer_hides_the_rows() {
    let scratch = Scratch::new();
    write_encrypted_parquet(scratch.path("data/a.parquet"), 96 * MIB);
    findings(&scratch, &in_chunks_of("32m"))
        .has("info", "rows_hidden", "its footer is encrypted")
        .has("info", "cut_below_row_group", "Rows are unknown")
        .lacks("empty_tasks")
        .are_all_info();
}

#[test]
fn a_file_that_has_gone_is_no_damaged_one() {
    let scratch = with_parquet(&[group(99, 1)]);
    let source = scratch.source("data");
    let tree = Arc::new(source.load(&Progress::default()).unwrap());
    scratch.remove("data/a.parquet");
    let settings = Settings::new(SparkVersion::V4_3, 2);
    let analyzer = Analyzer::new(tree, RowCounter::new(&source, CountMode::Footers));
    let result = analyzer.result_of(Reader::Parquet, &settings, &Cancel::default());
    let [finding] = &result.findings[..] else {
        panic!("{:#?}", result.findings);
    };
    assert_eq!(finding.kind, FindingKind::ChangedSinceListing);
    assert_eq!(finding.severity, Severity::Info);
    assert!(finding.message.contains("was deleted"), "{finding:?}");
}

#[test]
fn without_footers_no_smaller_chunks_are_advised() {
    let scratch = with_listing("/t", &[("a.parquet", 200 * MIB)]);
    let read = "--listing listing --api read.parquet";
    findings(&scratch, read).has("info", "cut_below_row_group", "uneven or without rows");
    let whole =
        "--conf spark.sql.files.maxPartitionBytes=1g --conf spark.sql.files.openCostInBytes=1g";
    findings(&scratch, &format!("{read} {whole}"))
        .has("warning", "one_partition", "Repartition after reading")
        .never_says("tune")
        .lacks("cut_below_row_group");
}
