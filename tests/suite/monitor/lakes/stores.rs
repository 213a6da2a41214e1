//! A lake on a mock of S3.

use serde_json::{Value, json};

use super::inputs::{lake, rows};
use crate::support::cloud::MockStore;
use crate::support::{Run, Scratch};

fn bucket() -> MockStore {
    let scratch = lake();
    // The mock would hold its 200 MiB, and only the log is read.
    scratch.remove(&format!(
        "data/silver/tidy/part-00000-{}-c000.snappy.parquet",
        super::inputs::uuid(1000)
    ));
    scratch.file("data/plain/day=1/a.parquet", 100);
    let mock = MockStore::s3();
    mock.put_folder("data", &scratch.path("data"));
    mock
}

fn plan(mock: &MockStore) -> Value {
    let scratch = Scratch::new();
    let mut command = scratch.command("plan s3://lake/data --format json");
    Run::of(mock.configure(&mut command), b"").json()
}

#[test]
fn no_data_file_is_fetched_and_every_request_is_counted() {
    let mock = bucket();
    for page_size in [1000, 3] {
        mock.set_page_size(page_size);
        let report = plan(&mock);
        assert_eq!(
            rows(&report, &["files"]),
            json!([
                ["bronze/messy", 40],
                ["stream", 25],
                ["plain", 1],
                ["silver/tidy", 1]
            ])
        );
        if page_size == 1000 {
            assert_eq!(report["requests"], mock.server.requests());
        }
    }
    let received = mock.server.received();
    assert!(
        received
            .iter()
            .all(|request| !request.path.ends_with(".parquet"))
    );
}

#[test]
fn a_prefix_that_is_denied_spoils_only_its_own_row() {
    let mock = bucket();
    mock.server
        .deny(|request| request.parameter("prefix").starts_with("data/bronze/"));
    let report = plan(&mock);
    assert_eq!(report["files"], 27);
    assert_eq!(rows(&report, &["files"])[3], json!(["bronze", null]));
    assert!(
        report["datasets"][3]["error"]
            .as_str()
            .unwrap()
            .contains("403")
    );
}
