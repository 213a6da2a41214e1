//! A file that is written again or deleted between its listing and its reading is not called broken.

use std::sync::Arc;

use splitscope::answer::analysis::Analyzer;
use splitscope::answer::findings::{FindingKind, Severity};
use splitscope::input::rows::{CountMode, RowCounter};
use splitscope::input::{Progress, Source, SourceRequest, StatisticsWanted, StoreOptions};
use splitscope::spark::files::Obstacle;
use splitscope::spark::settings::{Reader, SetBy, Settings, SparkVersion};
use splitscope::support::cancel::Cancel;

use super::{parquet, source};
use crate::hdfs::mock::MockHdfs;
use crate::support::Scratch;
use crate::support::cloud::{Fault, MockStore, Reply};

/// `write` gives the one file of the source these contents, or deletes it.
fn check(source: &Source, write: impl Fn(Option<Vec<u8>>)) {
    let cases = [
        (Reader::Parquet, Some(parquet(2_000)), "changed"),
        (Reader::Parquet, Some(parquet(500)), "changed"),
        (Reader::Parquet, Some(vec![]), "changed"),
        (Reader::Parquet, None, "was deleted"),
        (Reader::Text, Some(b"row\n".repeat(100)), "changed"),
        (Reader::Text, None, "was deleted"),
    ];
    for (reader, contents, expected) in cases {
        let as_listed = if reader == Reader::Parquet {
            parquet(1_000)
        } else {
            b"row\n".repeat(250)
        };
        write(Some(as_listed));
        let tree = Arc::new(source.load(&Progress::default()).unwrap());
        write(contents);
        let analyzer = Analyzer::new(tree, RowCounter::new(source, CountMode::Everything));
        let settings = Settings::new(SparkVersion::V4_3, 2);
        let findings = analyzer
            .result_of(reader, &settings, &Cancel::default())
            .findings;
        let [finding] = &findings[..] else {
            panic!("{findings:#?}");
        };
        assert_eq!(finding.kind, FindingKind::ChangedSinceListing);
        assert_eq!(finding.severity, Severity::Info);
        assert!(finding.message.contains(expected), "{finding:?}");
    }
}

#[test]
fn on_an_object_store() {
    for mock in [MockStore::s3(), MockStore::gcs(), MockStore::azure()] {
        let source = source(&mock, &format!("{}/t", mock.root));
        check(&source, |contents| match contents {
            Some(contents) => mock.put("t/a", contents),
            None => mock.remove("t/a"),
        });
    }
}

#[test]
fn on_this_machine() {
    let scratch = Scratch::with(&[("a", 1)]);
    check(&scratch.source("data"), |contents| match contents {
        Some(contents) => scratch.write("data/a", contents),
        None => scratch.remove("data/a"),
    });
}

#[test]
fn on_hdfs() {
    let hdfs = MockHdfs::new();
    let mut settings = Settings::new(SparkVersion::V4_3, 2);
    let key = "spark.hadoop.dfs.namenode.http-address";
    settings.set_conf(key, &hdfs.address(), SetBy::Conf);
    let request = SourceRequest {
        settings: &settings,
        readers: &[],
        statistics: StatisticsWanted::ForTheClause,
    };
    let paths = ["hdfs://127.0.0.1:1/t".to_owned()];
    let source = Source::open(&paths, &request, StoreOptions::default()).unwrap();
    check(&source, |contents| match contents {
        Some(contents) => hdfs.put("/t/a", contents),
        None => hdfs.remove("/t/a"),
    });
}

#[test]
fn between_two_reads_and_to_the_same_size() {
    let mock = MockStore::s3();
    let version = |tag| Fault::Reply(Reply::new(200, "abc").header("ETag", tag));
    mock.server.inject(["1", "1", "2"].map(version));
    let file = mock.connect().open_listed("/t/a", 3).unwrap();
    assert_eq!(file.read_range(2, 1).unwrap(), b"c");
    assert_eq!(file.read_range(1, 1).unwrap(), b"b");
    let error = file.read_range(0, 1).unwrap_err();
    assert_eq!(Obstacle::behind(&error), Some(Obstacle::Changed));
}
