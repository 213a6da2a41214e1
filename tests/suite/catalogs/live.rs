//! Keeping up with a catalog.

use std::sync::Arc;
use std::time::Duration;

use splitscope::input::{Input, Pace, Progress, SourceRequest, StatisticsWanted, StoreOptions};
use splitscope::spark::files::InputTree;
use splitscope::spark::settings::{SetBy, Settings, SparkVersion};
use splitscope::support::cancel::Cancel;

use super::metastore::{MockMetastore, MockTable, Trouble};
use super::{iceberg_metadata, orders};
use crate::support::terminal::Terminal;

/// What each look at `sales.orders` gives: the first, and one after each change.
fn looks(metastore: &MockMetastore, changes: &[&dyn Fn()]) -> Vec<Result<Arc<InputTree>, String>> {
    let mut settings = Settings::new(SparkVersion::default(), 1);
    settings.set_conf(
        "spark.hadoop.hive.metastore.uris",
        &metastore.uri,
        SetBy::Conf,
    );
    let request = SourceRequest {
        settings: &settings,
        readers: &[],
        statistics: StatisticsWanted::All,
    };
    let input = Input::Table("sales.orders".to_owned());
    let source = input
        .open(&request, StoreOptions::default())
        .unwrap()
        .resolve()
        .unwrap();
    let pace = Pace {
        quiet: Duration::ZERO,
        patience: Duration::ZERO,
        poll: Some(Duration::from_millis(1)),
    };
    let stop = Cancel::default();
    let mut trees = vec![];
    source.follow(pace, &Progress::default(), &stop, |update| {
        match changes.get(trees.len()) {
            Some(change) => change(),
            None => stop.request(),
        }
        trees.push(update.tree);
    });
    trees
}

#[test]
fn a_catalog_that_stops_in_mid_answer_leaves_an_error_and_then_the_right_files() {
    let (scratch, metastore) = orders();
    let stop = || {
        metastore.state().trouble = Trouble::CutOff("get_partitions_by_names");
        scratch.file("data/day=4/a.csv", 40);
        metastore.change("orders", |table| table.add_day("4"));
    };
    let recover = || metastore.state().trouble = Trouble::None;
    let write = || scratch.file("data/day=1/b.csv", 5);
    let trees = looks(&metastore, &[&stop, &recover, &write, &|| {}]);
    let tree = |index: usize| trees[index].as_ref().unwrap();
    assert_eq!(tree(0).data.bytes, 60);
    assert!(
        trees[1]
            .as_ref()
            .is_err_and(|error| error.contains("hung up in the middle of an answer"))
    );
    assert_eq!(tree(2).data.bytes, 100);
    assert_eq!(tree(3).data.bytes, 105);
    assert!(Arc::ptr_eq(tree(3), tree(4)));
}

#[test]
fn a_table_that_is_made_anew_and_its_commits_are_followed() {
    let (_scratch, metastore) = orders();
    let point_to =
        |version| metastore.put("orders", MockTable::of_iceberg(&iceberg_metadata(version)));
    let trees = looks(&metastore, &[&|| point_to(2), &|| point_to(9)]);
    for (tree, version) in trees[1..].iter().zip([2, 9]) {
        let metadata = std::fs::read(iceberg_metadata(version)).unwrap();
        let metadata: serde_json::Value = serde_json::from_slice(&metadata).unwrap();
        let table = tree.as_ref().unwrap().table.as_ref().unwrap();
        assert_eq!(
            table.snapshot.version.id,
            metadata["current-snapshot-id"].as_i64()
        );
        assert_eq!(table.snapshot.version.guess, None);
    }
}

#[test]
fn the_explorer_shows_a_new_partition_and_ends_with_the_command_for_it() {
    let (scratch, metastore) = orders();
    let arguments = format!("--table sales.orders {} --poll 0.1", metastore.conf());
    let mut terminal = Terminal::explore(&scratch.path(""), &arguments, 132, 40);
    terminal.sees_line(&["sales.orders", "3 files"]);
    scratch.file("data/day=4/a.csv", 40);
    metastore.change("orders", |table| table.add_day("4"));
    terminal.sees_line(&["sales.orders", "4 files"]).press("q");
    assert_eq!(terminal.status(), 0);
    let command = format!("splitscope plan --table sales.orders {}", metastore.conf());
    assert!(
        terminal.output().contains(&command),
        "{}",
        terminal.output()
    );
}
