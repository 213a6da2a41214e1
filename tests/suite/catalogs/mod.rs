//! Tables by name, in mocks of each catalog. What Spark makes of such a table is tested elsewhere.

mod database;
mod export;
mod finding;
mod glue;
mod hive;
mod jobs;
mod live;
mod metastore;
mod rest;

use serde_json::Value;

use crate::support::{Run, Scratch, items};
use metastore::{MockMetastore, MockTable};

const MEANT_FOR_NO_EYES: &str = "inventedCatalogSecret";

/// Nothing in the environment can lead to a real server.
fn run_with(scratch: &Scratch, variables: &[(&str, String)], arguments: &str) -> Run {
    let mut command = scratch.command(arguments);
    command.env_clear().env("AWS_EC2_METADATA_DISABLED", "true");
    Run::of(command.envs(variables.iter().cloned()), b"")
}

fn run(scratch: &Scratch, arguments: &str) -> Run {
    run_with(scratch, &[], arguments)
}

/// Three days in `data`, with files of 10, 20 and 30 bytes, as the CSV table `sales.orders`.
fn orders() -> (Scratch, MockMetastore) {
    let scratch = Scratch::with(&[
        ("day=1/a.csv", 10),
        ("day=2/a.csv", 20),
        ("day=3/a.csv", 30),
    ]);
    let mut table = MockTable::of_spark("csv", &text_of(&scratch, "data"));
    for day in ["1", "2", "3"] {
        table.add_day(day);
    }
    let metastore = MockMetastore::start();
    metastore.put("orders", table);
    (scratch, metastore)
}

fn text_of(scratch: &Scratch, path: &str) -> String {
    scratch.path(path).display().to_string()
}

/// The lengths of the first plan's chunks, sorted. The tests give each file a size of its own.
#[track_caller]
fn lengths(run: &Run) -> Vec<u64> {
    let report: Value = run.json();
    let partitions = items(&report["plans"][0]["partitions"]).iter();
    let chunks = partitions.flat_map(|partition| items(&partition["chunks"]));
    let mut lengths: Vec<u64> = chunks
        .map(|chunk| chunk["length"].as_u64().unwrap())
        .collect();
    lengths.sort_unstable();
    lengths
}

/// A metadata file of the Iceberg table `events`, which Spark wrote.
fn iceberg_metadata(version: u32) -> String {
    let path = format!("tests/tables/iceberg/events/metadata/v{version}.metadata.json");
    crate::project_file(&path).display().to_string()
}

/// The plan of a table by its name must be that of the path for which the name stands.
#[track_caller]
fn assert_plans_as(scratch: &Scratch, by_name: &Run, path: &str) {
    let by_path = run(scratch, &format!("plan {path} --format json"));
    assert!(!lengths(&by_path).is_empty());
    assert_eq!(lengths(by_name), lengths(&by_path));
}
