//! What is said of a catalog's table: refusals, findings, notes and the words for each step.

use serde_json::{Value, json};
use splitscope::answer::analysis::{ReaderChoice, ReaderResult};
use splitscope::answer::explanation::{self, Narrator};
use splitscope::answer::findings::{FindingKind, Severity};
use splitscope::answer::stepping::{Position, Stepping};
use splitscope::spark::files::Location;
use splitscope::spark::files::catalog_table::{CatalogTable, CatalogTableKind, Partitions};
use splitscope::spark::plan::NoPlan;
use splitscope::support::cancel::Cancel;

use super::described::{BUCKETED_SCAN, LOCAL, NOT_CONVERTED, Table, bucketed, days, under};
use crate::support::Scratch;

fn finding(result: &ReaderResult, kind: FindingKind) -> (Severity, &str) {
    let mut findings = result.findings.iter();
    let found = findings.find(|finding| finding.kind == kind);
    let found = found.unwrap_or_else(|| panic!("no {kind:?} in {:#?}", result.findings));
    (found.severity, &found.message)
}

fn refusal(description: &Value, change: impl FnOnce(&mut CatalogTable)) -> String {
    match Table::changed(description, change)
        .result(&under(&[], None))
        .result
    {
        Err(NoPlan::Refused(failure)) => failure.message,
        other => panic!("it is not refused: {:?}", other.err()),
    }
}

#[test]
fn what_is_not_modelled_is_refused_by_name() {
    let view = refusal(&json!({}), |table| table.kind = CatalogTableKind::View);
    assert_eq!(view, "sales.orders is a view");
    for (description, expected) in [
        (
            json!({"stored_as": "ORC", "properties": {"transactional": "TRUE"}}),
            "transactional (ACID)",
        ),
        (
            json!({"stored_as": "LzoFormat"}),
            "input format org.apache.hadoop.LzoFormat",
        ),
        (json!({"using": "jdbc"}), "provider jdbc"),
        (
            json!({"properties": {"storage_handler": "HBaseHandler"}}),
            "storage handler HBaseHandler",
        ),
    ] {
        let message = refusal(&description, |_| {});
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn each_partition_is_split_by_its_own_input_format() {
    let mut description = days("TEXTFILE", 2, 0, 0);
    description["partitions"][1]["stored_as"] = "ORC".into();
    description["files"] = json!({"day=0/a": 250, "day=1/b": "stripes.orc"});
    let settings = under(&[LOCAL, ("spark.hadoop.fs.local.block.size", "100")], None);
    let result = Table::new(&description).result(&settings);
    // The text makes 100 + 100 + 50 bytes, and each of the 9 stripes starts in another block.
    assert_eq!(result.headline(), "table 12 partitions");
}

#[test]
fn folders_that_the_catalog_and_the_store_disagree_on_are_named() {
    let mut description = days("PARQUET", 3, 0, 0);
    description["gone"] = json!(["day=1"]);
    let table = Table::changed(&description, |table| {
        let folder = Location::parse(&format!("{}/day=9", table.location));
        if let Partitions::Tracked(tracked) = &mut table.partitions {
            tracked.forgotten_folders = Some(vec![folder]);
        }
    });
    let result = table.result(&under(&[], None));
    let (_, forgotten) = finding(&result, FindingKind::FolderNotInCatalog);
    assert!(
        forgotten.starts_with("day=9 will not be read"),
        "{forgotten}"
    );
    let (_, gone) = finding(&result, FindingKind::PartitionFolderGone);
    assert!(gone.starts_with("The catalog names day=1,"), "{gone}");
}

#[test]
fn hives_reader_is_a_warning_once_many_files_are_small() {
    let few = Table::new(&days("TEXTFILE", 2, 2, 100)).result(&under(&[LOCAL], None));
    assert_eq!(finding(&few, FindingKind::HiveReader).0, Severity::Info);
    let many =
        Table::new(&days("PARQUET", 6, 10, 100)).result(&under(&[LOCAL, NOT_CONVERTED], None));
    assert_eq!(many.headline(), "hive.parquet 60 partitions");
    let (severity, message) = finding(&many, FindingKind::HiveReader);
    assert_eq!(severity, Severity::Warning);
    assert!(
        message.contains("spark.sql.files.* does nothing here"),
        "{message}"
    );
    assert!(message.contains("convertMetastoreParquet on"), "{message}");
}

#[test]
fn without_a_master_the_count_says_what_a_cluster_gives() {
    let table = Table::new(&days("TEXTFILE", 3, 1, 1000));
    // A cluster asks for 2 splits of each folder.
    assert_eq!(
        table.result(&under(&[], None)).qualified_headline(),
        "hive.text 3 partitions (assuming a local master; 6 on a cluster)"
    );
    let on_yarn = table.result(&under(&[("spark.master", "yarn")], None));
    assert_eq!(on_yarn.qualified_headline(), "hive.text 6 partitions");
}

#[test]
fn a_plain_scan_says_what_a_join_would_do() {
    let mut description = bucketed();
    description["files"]["stray.parquet"] = 10.into();
    let table = Table::new(&description);
    let settings = under(&[], Some("id = 3"));
    let note = ReaderChoice::of(&[], table.analyzer.tree(), &settings).note();
    assert!(
        note.unwrap()
            .contains("each of the 8 buckets: add --bucketed-scan")
    );
    let result = table.result(&settings);
    let (_, stray) = finding(&result, FindingKind::FileWithoutBucket);
    assert!(stray.starts_with("stray.parquet"), "{stray}");
    let notes = result.summary().unwrap().filter_notes();
    assert!(
        notes[0].starts_with("The filter keeps 1 of 8 buckets, and prunes 14 files"),
        "{notes:?}"
    );
}

#[test]
fn the_flag_for_a_bucketed_scan_says_where_it_does_nothing() {
    let report = Scratch::with(&[("a.txt", 10)]).plan("data --api read.text --bucketed-scan");
    let message = report["plans"][0]["findings"][0]["message"].to_string();
    assert!(
        message.contains("--bucketed-scan needs a --table"),
        "{message}"
    );
}

#[test]
fn every_step_has_words() {
    let small_blocks = ("spark.hadoop.fs.local.block.size", "4000");
    let orc = json!({"stored_as": "ORC", "files": {"a": "stripes.orc", "b": "no-rows.orc"}});
    for (description, conf, expected) in [
        (
            days("TEXTFILE", 2, 1, 9000),
            small_blocks,
            "That is more than 1.1",
        ),
        (orc, small_blocks, "the next stripe starts in another block"),
        (
            bucketed(),
            BUCKETED_SCAN,
            "No file of bucket 0 is read, so P0 is empty.",
        ),
    ] {
        let table = Table::new(&description);
        let tree = table.analyzer.tree();
        let not_converted = ("spark.sql.hive.convertMetastoreOrc", "false");
        let settings = under(&[LOCAL, conf, not_converted], Some("id = 3"));
        let plan = table.result(&settings).result.unwrap().plan;
        let stepping = Stepping::prepare(&plan, &Cancel::default()).unwrap();
        let mut events = String::new();
        for at in 0..=plan.step_count() {
            let position = Position::new(&plan, at);
            let narrator = Narrator {
                tree,
                settings: &settings,
                position,
                most_names: 3,
            };
            events += &narrator.caption(&stepping.state(position)).event;
        }
        assert!(events.contains(expected), "{events}");
        for step in 0..plan.step_count() {
            let line = explanation::step(tree, &settings, &plan, step);
            assert!(line.starts_with(&format!("P{step} ← ")), "{line}");
        }
    }
}
