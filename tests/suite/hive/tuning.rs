//! Advice, snippets and compaction code for a catalog's table. `tests/conformance/hive-snippets` runs them in Spark.

use serde_json::{Value, json};
use splitscope::answer::analysis::CompactionCode;
use splitscope::answer::small_files::CompactionPreview;
use splitscope::answer::tune::{Advice, Goal, Language, SparkCall, Tuner};
use splitscope::spark::settings::{Key, Settings};
use splitscope::support::cancel::Cancel;

use super::described::{BUCKETED_SCAN, LOCAL, NOT_CONVERTED, Table, bucketed, days, under};

fn advise(table: &Table, settings: &Settings, partitions: u64) -> Advice {
    let plan = table.result(settings).result.unwrap().plan;
    let cancel = Cancel::default();
    let tuner = Tuner::new(
        &table.analyzer.planner,
        plan.reader,
        settings,
        Ok(&plan),
        &cancel,
    );
    Advice::find(&tuner, Goal::Partitions(partitions)).unwrap()
}

fn keys(advice: &Advice) -> Vec<Key> {
    advice.changes.iter().map(|change| change.key).collect()
}

#[test]
fn each_master_has_its_own_way_to_more_splits() {
    let table = Table::new(&days("TEXTFILE", 3, 1, 1000));
    let on_yarn = advise(&table, &under(&[("spark.master", "yarn")], None), 12);
    assert_eq!(
        on_yarn.sentence(),
        "For 12 partitions, set mapreduce.job.maps to 4: that gives 12."
    );
    let locally = advise(&table, &under(&[LOCAL], None), 12);
    assert_eq!(keys(&locally), [Key::LocalBlockSize]);
    assert_eq!(locally.stats.count, 12);
}

#[test]
fn orc_is_split_further_by_its_maximum() {
    let table = Table::new(&json!({"stored_as": "ORC", "files": {"a": "stripes.orc"}}));
    let settings = under(&[("spark.sql.hive.convertMetastoreOrc", "false")], None);
    let advice = advise(&table, &settings, 9);
    assert_eq!(keys(&advice), [Key::SplitMax]);
    assert_eq!(advice.stats.count, 9);
}

#[test]
fn only_conversion_joins_files() {
    let settings = under(&[LOCAL, NOT_CONVERTED], None);
    let table = Table::new(&days("PARQUET", 6, 10, 100));
    let advice = advise(&table, &settings, 2);
    assert_eq!(keys(&advice), [Key::ConvertParquet]);
    assert_eq!(advice.stats.count, 2);
    let plan = table.result(&advice.settings).result.unwrap().plan;
    let code =
        SparkCall::of(table.analyzer.tree(), &advice.settings, &plan).snippet(Language::PySpark);
    assert!(
        code.contains(r#"convertMetastoreParquet", "true").enableHiveSupport()"#),
        "{code}"
    );
    assert!(
        code.contains(r#"df = spark.table("sales.orders")"#),
        "{code}"
    );

    let of_text = advise(&Table::new(&days("TEXTFILE", 6, 10, 100)), &settings, 2);
    assert!(
        of_text
            .shortfall
            .unwrap()
            .starts_with("Hive's reader never joins files")
    );
}

#[test]
fn no_setting_changes_a_bucketed_scan() {
    let advice = advise(&Table::new(&bucketed()), &under(&[BUCKETED_SCAN], None), 2);
    assert_eq!((advice.stats.count, advice.changes.len()), (8, 0));
    assert!(
        advice
            .shortfall
            .unwrap()
            .starts_with("A bucketed scan has one task for each bucket")
    );
}

fn compaction(description: &Value) -> (CompactionPreview, CompactionCode) {
    let table = Table::changed(description, |table| table.name[1] = "or`ders".into());
    let tree = table.analyzer.tree();
    let settings = under(&[LOCAL], None);
    let reader = table.result(&settings).reader;
    let folders = tree.listing.folder_ids();
    let preview = CompactionPreview::of(
        &table.analyzer.planner,
        reader,
        &settings,
        folders,
        &Cancel::default(),
    )
    .unwrap();
    let code = CompactionCode::of(tree, &settings, &preview);
    (preview, code)
}

#[test]
fn compaction_goes_by_the_tables_name_and_keeps_its_buckets() {
    let (preview, code) = compaction(&bucketed());
    assert_eq!(preview.total.files_text(), "16 → 8");
    let code = code.code().unwrap();
    assert!(
        code.contains("COPY = \"sales.`or``ders_compacted`\""),
        "{code}"
    );
    assert!(
        code.contains("rows.repartition((F.hash(\"id\") % 8 + 8) % 8)"),
        "{code}"
    );

    let mut by_hive = days("TEXTFILE", 1, 4, 100);
    by_hive["buckets"] = json!({"count": 4, "columns": ["id"]});
    assert_eq!(compaction(&by_hive).0.total.files_text(), "4 → 4");

    let mut text = days("TEXTFILE", 3, 4, 100);
    let (preview, code) = compaction(&text);
    assert_eq!(preview.total.partitions_text(), "12 → 3");
    assert_eq!(preview.folders.len(), 3);
    assert!(
        preview
            .folders
            .values()
            .all(|one| one.partitions_text() == "4 → 1")
    );
    assert!(code.code().unwrap().contains("rows.repartition(\"day\")"));
    text["properties"] = json!({"skip.header.line.count": "1"});
    assert_eq!(compaction(&text).1.code(), None);
}
