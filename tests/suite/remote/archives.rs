//! Objects that are archived or gzip-encoded.

use serde_json::Value;

use super::{files_read, finding, parquet, run};
use crate::support::cloud::{MockStore, Storage};

const GLACIER_KEY: &str = "--conf spark.hadoop.fs.s3a.glacier.read.restored.objects";
const UNPACKING: &str = "--conf spark.hadoop.fs.gs.inputstream.support.gzip.encoding.enable=true";

fn online(class: &'static str) -> Storage {
    Storage {
        class,
        ..Storage::default()
    }
}

fn offline(class: &'static str) -> Storage {
    Storage {
        is_offline: true,
        ..online(class)
    }
}

fn with_restore_status(storage: Storage) -> Storage {
    Storage {
        has_restore_status: true,
        ..storage
    }
}

fn holding(mock: MockStore, key: &str, storage: Storage) -> MockStore {
    mock.put(key, parquet(100));
    mock.set_storage(key, storage);
    mock
}

/// `arguments` start with a path in the bucket.
fn report(mock: &MockStore, arguments: &str) -> Value {
    let arguments = format!("plan {}/{arguments} --cores 2 --format json", mock.root);
    serde_json::from_str(&run(mock, &arguments).stdout).unwrap()
}

#[test]
fn an_archived_object_fails_every_reader_with_no_need_to_read_it() {
    let cases = [
        (MockStore::s3(), offline("GLACIER")),
        (
            MockStore::s3(),
            with_restore_status(offline("DEEP_ARCHIVE")),
        ),
        (MockStore::azure(), offline("Archive")),
    ];
    for (mock, storage) in cases {
        let mock = holding(mock, "t/a.parquet", storage);
        for arguments in [
            "t",
            "t --no-records",
            "t/a.parquet --no-records",
            "t --api binaryFiles",
            "t --api textFile --records",
        ] {
            let report = report(&mock, arguments);
            assert_eq!(finding(&report, "archived"), Some("error"), "{arguments}");
            assert_eq!(finding(&report, "footer_unreadable"), None);
        }
        let ignoring = report(&mock, "t --option ignoreCorruptFiles=true");
        assert_eq!(finding(&ignoring, "archived"), Some("warning"));
    }
}

#[test]
fn a_cold_object_that_can_be_read_raises_nothing() {
    let cases = [
        (MockStore::s3(), online("GLACIER_IR")),
        (MockStore::s3(), online("INTELLIGENT_TIERING")),
        (MockStore::s3(), with_restore_status(online("GLACIER"))),
        (MockStore::gcs(), online("ARCHIVE")),
        (MockStore::azure(), online("Cold")),
    ];
    for (mock, storage) in cases {
        let mock = holding(mock, "t/a.parquet", storage);
        assert_eq!(finding(&report(&mock, "t --no-records"), "archived"), None);
    }
}

#[test]
fn a_read_outranks_the_listing() {
    let restored = holding(MockStore::s3(), "t/a.parquet", online("GLACIER"));
    assert_eq!(finding(&report(&restored, "t"), "archived"), None);

    let tiered = holding(
        MockStore::s3(),
        "t/a.parquet",
        offline("INTELLIGENT_TIERING"),
    );
    for arguments in ["", "--api read.text --records"] {
        let run = run(&tiered, &format!("plan s3a://lake/t {arguments}"));
        assert!(run.stdout.contains("is archived (INTELLIGENT_TIERING)"));
        assert!(!run.stdout.contains("credentials"));
    }
}

#[test]
fn emr_can_leave_archived_objects_out() {
    let mock = holding(MockStore::s3(), "t/cold", offline("GLACIER"));
    let mock = holding(mock, "t/restored", with_restore_status(online("GLACIER")));
    let mock = holding(mock, "t/warm", online("GLACIER_IR"));
    for (value, files, left_out) in [
        ("READ_ALL", 3, None),
        ("READ_RESTORED_GLACIER_OBJECTS", 2, Some("warning")),
        ("SKIP_ALL_GLACIER", 1, Some("warning")),
    ] {
        let report = report(&mock, &format!("t --api textFile {GLACIER_KEY}={value}"));
        let all = [
            "s3a://lake/t/cold",
            "s3a://lake/t/restored",
            "s3a://lake/t/warm",
        ];
        assert_eq!(files_read(&report), all[3 - files..]);
        assert_eq!(finding(&report, "archived_left_out"), left_out);
    }
    run(&mock, &format!("plan s3a://lake/t {GLACIER_KEY}=true")).fails(2, "must be READ_ALL");
}

#[test]
fn a_gzip_encoded_object_is_refused_or_read_by_its_packed_size() {
    let storage = Storage {
        is_gzip_encoded: true,
        ..online("STANDARD")
    };
    let mock = holding(MockStore::gcs(), "t/a", storage);
    let mock = holding(mock, "t/b.gz", storage);
    for (arguments, if_unpacked) in [
        ("t/a --api read.text --records", Some("warning")),
        ("t/a --api textFile --no-records", Some("warning")),
        ("t/a --api read.parquet", Some("error")),
        ("t/a --api wholeTextFiles", None),
        ("t/b.gz --api read.text", Some("error")),
        ("t/b.gz --api binaryFiles", None),
    ] {
        let refused = report(&mock, arguments);
        assert_eq!(
            finding(&refused, "gzip_encoded"),
            Some("error"),
            "{arguments}"
        );
        assert_eq!(finding(&refused, "damaged_footer"), None);
        let unpacked = report(&mock, &format!("{arguments} {UNPACKING}"));
        assert_eq!(
            finding(&unpacked, "gzip_encoded"),
            if_unpacked,
            "{arguments}"
        );
    }
}
