//! A path that becomes a table, another table or plain files while it is watched.

use serde_json::{Value, json};

use super::watchers::Watch;
use crate::project_file;
use crate::support::Scratch;
use crate::support::terminal::Terminal;

const FIRST_COMMIT: &str = "_delta_log/00000000000000000000.json";

/// The first commit of a table with so many files.
fn delta_log(files: u64) -> String {
    let schema = json!({"type": "struct", "fields": [{"name": "id", "type": "long", "nullable": true, "metadata": {}}]});
    let mut actions = vec![
        json!({"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}}),
        json!({"metaData": {"id": format!("table-{files}"), "format": {"provider": "parquet"},
            "schemaString": schema.to_string(), "partitionColumns": [], "configuration": {}}}),
    ];
    for number in 0..files {
        actions.push(
            json!({"add": {"path": format!("{number}.parquet"), "partitionValues": {}, "size": 100,
            "modificationTime": 1, "dataChange": true, "stats": r#"{"numRecords":1}"#}}),
        );
    }
    actions
        .iter()
        .map(Value::to_string)
        .collect::<Vec<_>>()
        .join("\n")
        + "\n"
}

fn write_delta(scratch: &Scratch, folder: &str, files: u64) {
    scratch.write(&format!("{folder}/{FIRST_COMMIT}"), delta_log(files));
    scratch.file(&format!("{folder}/dead.parquet"), 100);
}

fn write_iceberg(scratch: &Scratch, folder: &str) {
    for entry in std::fs::read_dir(project_file("tests/tables/iceberg/events/metadata")).unwrap() {
        let entry = entry.unwrap();
        let name = format!("{folder}/metadata/{}", entry.file_name().display());
        scratch.write(&name, std::fs::read(entry.path()).unwrap());
    }
}

/// Puts the folder `new` in the place of `data`.
fn swap(scratch: &Scratch) {
    scratch.rename("data", "old");
    scratch.rename("new", "data");
    scratch.remove("old");
}

#[track_caller]
fn comes_to(watch: &mut Watch, reader: &str, files: u64) {
    watch.until(|line| line["plans"][0]["api"] == reader && line["files"] == files);
    watch.catches_up(files);
}

#[test]
fn watch_follows_a_path_through_all_that_it_can_be() {
    let scratch = Scratch::new();
    scratch.remove("data");
    let mut watch = Watch::start(&scratch, "data", "");
    write_delta(&scratch, "data", 3);
    comes_to(&mut watch, "read.delta", 3);

    write_delta(&scratch, "new", 5);
    swap(&scratch);
    comes_to(&mut watch, "read.delta", 5);

    write_iceberg(&scratch, "new");
    let iceberg_files = scratch.plan("new")["files"].as_u64().unwrap();
    swap(&scratch);
    comes_to(&mut watch, "read.iceberg", iceberg_files);

    // Converted in place, so Iceberg's log stays.
    write_delta(&scratch, "data", 2);
    comes_to(&mut watch, "read.delta", 2);
    scratch.rename("data/_delta_log", "dropped");
    comes_to(&mut watch, "read.iceberg", iceberg_files);

    scratch.write("new/a.txt", "a\n");
    swap(&scratch);
    comes_to(&mut watch, "textFile", 1);
}

#[test]
fn a_named_reader_of_tables_waits_for_its_table() {
    let scratch = Scratch::new();
    let mut watch = Watch::start(&scratch, "data --api delta", "");
    write_delta(&scratch, "data", 3);
    comes_to(&mut watch, "read.delta", 3);
}

#[cfg(feature = "network")]
#[test]
fn watch_follows_a_url_that_becomes_a_table_and_then_files() {
    use super::watchers::Running;
    use crate::support::cloud::MockStore;
    use crate::support::{BINARY, words};

    let mock = MockStore::s3();
    let mut command = std::process::Command::new(BINARY);
    let arguments = words("watch s3a://lake/t --poll 0.1 --cores 2 --format json");
    mock.configure(command.args(arguments));
    let watch = Running::start(command);
    let comes_to = |reader: &str, files: u64| loop {
        let line: Value = serde_json::from_str(&watch.next_line()).unwrap();
        if line["plans"][0]["api"] == reader && line["files"] == files {
            break;
        }
    };
    comes_to("textFile", 0);
    mock.put("t/a.txt", "a\n");
    let commit = format!("t/{FIRST_COMMIT}");
    mock.put(&commit, delta_log(3));
    comes_to("read.delta", 3);
    mock.put(&commit, delta_log(5));
    comes_to("read.delta", 5);
    mock.remove(&commit);
    comes_to("textFile", 1);
}

#[test]
fn the_explorer_gives_up_a_picked_reader_when_a_table_comes() {
    let scratch = Scratch::with(&[("a.txt", 10)]);
    let mut terminal = Terminal::explore(&scratch.path(""), "data --cores 2", 80, 24);
    terminal
        .sees("▶ textFile")
        .press("r")
        .sees("▶ wholeTextFiles");
    write_delta(&scratch, "data", 1);
    terminal.sees("read.delta 1 partition");
    scratch.remove("data/_delta_log");
    scratch.remove("data/dead.parquet");
    terminal.sees("▶ textFile");
}
