//! A scan finds the table that its path lies in, wherever the table's log is.

use std::time::Duration;

use splitscope::input::{Liveness, Pace, Progress};
use splitscope::spark::files::{TableKind, TableRoot};

use super::watchers::Follow;
use crate::support::Scratch;

const DATA_FILE: &str = "data/t/day=1/hour=2/a.parquet";

fn table_of_data_file(scratch: &Scratch, path: &str) -> Option<TableRoot> {
    let tree = scratch.source(path).load(&Progress::default()).unwrap();
    let file = tree.listing.find(scratch.path(DATA_FILE).to_str().unwrap());
    tree.tables.table_of(&tree.listing, file.unwrap()).cloned()
}

fn table(scratch: &Scratch, format: &str) -> TableRoot {
    let format = TableKind::with_id(format).unwrap();
    let root = scratch.path("data/t").display().to_string();
    TableRoot { format, root }
}

#[test]
fn from_a_glob_a_partition_or_one_file() {
    for (log, format) in [
        ("_delta_log/00000000000000000000.json", "delta"),
        ("metadata/v1.metadata.json", "iceberg"),
        (".hoodie/hoodie.properties", "hudi"),
        ("schema/schema-0", "paimon"),
        ("_spark_metadata/0", "streaming-sink"),
    ] {
        let scratch = Scratch::new();
        scratch.file(DATA_FILE, 10);
        scratch.file(&format!("data/t/{log}"), 10);
        for path in [
            "data",
            "data/t/day=1/hour=2",
            DATA_FILE,
            "data/t/day=*",
            "data/t/*/hour=2",
            "data/t/*/*/*.parquet",
            "data/*/day=1",
        ] {
            let found = table_of_data_file(&scratch, path);
            assert_eq!(found, Some(table(&scratch, format)), "{path}");
        }
    }
}

#[test]
fn a_name_alone_makes_no_table() {
    let scratch = Scratch::new();
    scratch.file(DATA_FILE, 10);
    for decoy in ["metadata/notes.json", "schema/events.avsc", "_delta_log"] {
        scratch.file(&format!("data/t/{decoy}"), 10);
    }
    scratch.folder("data/neighbour/_delta_log");
    for path in ["data/t/day=1", "data/t/day=*", "data/*/day=1"] {
        assert_eq!(table_of_data_file(&scratch, path), None, "{path}");
    }
}

#[test]
fn a_watcher_finds_a_log_that_comes_later_and_does_not_start_polling() {
    let scratch = Scratch::new();
    scratch.file(DATA_FILE, 10);
    let pace = Pace {
        quiet: Duration::from_millis(10),
        patience: Duration::from_secs(1),
        poll: None,
    };
    let mut follow = Follow::start(&scratch, "data/t/day=1", pace);
    for new_file in ["data/t/_delta_log/0.json", "data/t/day=1/b.parquet"] {
        scratch.file(new_file, 10);
        follow.catches_up(|update| assert_eq!(update.liveness, Liveness::Live));
        let tables = &follow.tree().listing.info.tables_above;
        assert_eq!(tables, &[table(&scratch, "delta")]);
    }
}
