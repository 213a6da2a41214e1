//! One test binary, which links once. Each module holds one subject.

mod bad_input;
#[cfg(feature = "network")]
mod catalogs;
mod churn;
mod conformance;
mod delta;
mod event_logs;
mod faults;
mod filters;
mod findings;
mod footers;
mod generate;
mod hdfs;
mod hive;
mod iceberg;
mod imports;
mod journeys;
mod journeys_with_rows;
mod listings;
mod manual;
mod monitor;
mod picture;
mod properties;
mod records;
#[cfg(feature = "network")]
mod remote;
mod reports;
mod screens;
mod stepping;
#[cfg(feature = "network")]
mod stores;
#[path = "../support/mod.rs"]
mod support;
mod tables_in_common;
mod terminal_care;
mod tuning;
mod writes;

fn project_file(path: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
