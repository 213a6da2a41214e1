//! A reader keeps up with commits, and reads only what is new.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use tempfile::TempDir;

use super::model::IcebergDetails;
use super::reader::open;
use crate::input::StatisticsWanted;
use crate::input::progress::Progress;
use crate::input::stores::LocalStore;
use crate::input::tables::folder::TableFolder;
use crate::input::tables::log_reader::{LogReader, TableRequest};
use crate::spark::files::Location;
use crate::spark::files::table_log::TableSnapshot;
use crate::spark::settings::{Settings, SparkVersion};
use crate::support::cancel::Cancel;

/// A folder in which the recorded table `events` takes its commits one by one.
struct Growing(TempDir);

fn recorded() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tables/iceberg/events/metadata")
}

impl Growing {
    /// With every manifest, and no commit yet.
    fn new() -> Self {
        let table = Self(TempDir::new().unwrap());
        fs::create_dir(table.path("")).unwrap();
        for entry in fs::read_dir(recorded()).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            if name.contains(".avro") {
                table.copy(&name);
            }
        }
        table
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("metadata").join(name)
    }

    fn copy(&self, name: &str) {
        fs::copy(recorded().join(name), self.path(name)).unwrap();
    }

    fn commit(&self, version: u32) {
        self.copy(&format!("v{version}.metadata.json"));
    }

    fn reader(&self, statistics: StatisticsWanted) -> Box<dyn LogReader> {
        let folder = TableFolder {
            store: Arc::new(LocalStore),
            root: Location::parse(self.0.path().to_str().unwrap()),
        };
        let request = TableRequest {
            settings: Settings::new(SparkVersion::V4_1, 2),
            statistics,
            log_file: None,
        };
        open(folder, request).unwrap()
    }
}

fn read(reader: &mut Box<dyn LogReader>) -> Result<Option<TableSnapshot>> {
    reader.read(&Progress::default(), &Cancel::default())
}

#[test]
fn each_commit_gives_what_a_new_reader_gives_and_no_commit_gives_nothing() {
    // The fourth version has the first equality deletes, which need statistics that were not kept before.
    for statistics in [StatisticsWanted::ForTheClause, StatisticsWanted::All] {
        let table = Growing::new();
        let mut reader = table.reader(statistics);
        for version in 1..=9 {
            table.commit(version);
            let afresh = read(&mut table.reader(statistics)).unwrap();
            assert_eq!(read(&mut reader).unwrap(), afresh, "version {version}");
            assert_eq!(read(&mut reader).unwrap(), None);
        }
    }
}

#[test]
fn a_manifest_is_read_once() {
    let table = Growing::new();
    let mut reader = table.reader(StatisticsWanted::All);
    table.commit(9);
    let expected = read(&mut table.reader(StatisticsWanted::All)).unwrap();
    fs::remove_file(table.path("v9.metadata.json")).unwrap();
    table.commit(6);
    let snapshot = read(&mut reader).unwrap().unwrap();
    let details = snapshot.details.of_type::<IcebergDetails>().unwrap();
    for manifest in details
        .data_manifests
        .iter()
        .chain(&details.delete_manifests)
    {
        fs::remove_file(table.path(manifest.path.rsplit('/').next().unwrap())).unwrap();
    }
    table.commit(9);
    assert_eq!(read(&mut reader).unwrap(), expected);
}

#[test]
fn a_commit_that_is_half_there_is_an_error_until_it_is_whole() {
    let table = Growing::new();
    let mut reader = table.reader(StatisticsWanted::All);
    table.commit(2);
    assert_eq!(read(&mut reader).unwrap().unwrap().files.len(), 2);

    fs::write(
        table.path("v6.metadata.json"),
        r#"{"format-version": 2, "loca"#,
    )
    .unwrap();
    assert!(read(&mut reader).is_err());
    table.commit(6);
    let aside = table.0.path().join("aside");
    let mut errors = 0;
    for entry in fs::read_dir(recorded()).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name.contains("-m0.avro") {
            let mut reader = table.reader(StatisticsWanted::All);
            fs::rename(table.path(&name), &aside).unwrap();
            let has_failed = read(&mut reader).is_err();
            fs::rename(&aside, table.path(&name)).unwrap();
            if has_failed {
                errors += 1;
                assert_eq!(read(&mut reader).unwrap().unwrap().files.len(), 4);
            }
        }
    }
    // Two inserts and one delete have a manifest each.
    assert_eq!(errors, 3);
    assert_eq!(read(&mut reader).unwrap().unwrap().files.len(), 4);
}
