//! Which metadata file and which snapshot are read, and what is refused.

use serde_json::{Value, json};

use super::tables::{EVENTS_METADATA, cases_of, chunks, copy_of, metadata_files, read_json};
use crate::support::Scratch;

fn table(scratch: &Scratch, arguments: &str) -> Value {
    scratch.plan(arguments)["table"].take()
}

/// The ids of the snapshots of `events`, oldest first.
fn snapshot_ids(scratch: &Scratch) -> Vec<String> {
    let metadata = read_json(scratch, EVENTS_METADATA);
    let log = metadata["snapshot-log"].as_array().unwrap().iter();
    log.map(|entry| entry["snapshot-id"].to_string()).collect()
}

fn change_metadata(scratch: &Scratch, change: impl FnOnce(&mut Value)) {
    let mut metadata = read_json(scratch, EVENTS_METADATA);
    change(&mut metadata);
    scratch.write(EVENTS_METADATA, metadata.to_string());
}

#[test]
fn the_hint_is_only_where_the_search_starts() {
    let scratch = copy_of("events");
    let newest = snapshot_ids(&scratch).pop().unwrap();
    for hint in ["9", "2", "4\r\n", "", "none", "\u{feff}3"] {
        scratch.write("data/metadata/version-hint.text", hint);
        let table = table(&scratch, "data");
        assert_eq!(table["version"], newest, "{hint:?}");
        assert!(table["guess"].is_null());
    }
    scratch.write("data/metadata/version-hint.text", "12");
    scratch
        .run("plan data")
        .fails(2, "v12.metadata.json is missing");
}

#[test]
fn the_search_stops_at_a_gap_as_icebergs_does() {
    let scratch = copy_of("events");
    scratch.write("data/metadata/version-hint.text", "2");
    scratch.remove("data/metadata/v3.metadata.json");
    assert_eq!(
        table(&scratch, "data")["version"],
        snapshot_ids(&scratch)[0]
    );
}

#[test]
fn each_way_to_name_a_snapshot_finds_it() {
    let scratch = copy_of("events");
    let ids = snapshot_ids(&scratch);
    let log = read_json(&scratch, EVENTS_METADATA)["snapshot-log"].take();
    let second_time = log[1]["timestamp-ms"].as_i64().unwrap();
    let instant = |milliseconds| jiff::Timestamp::from_millisecond(milliseconds).unwrap();
    for (option, id) in [
        (format!("versionAsOf={}", ids[1]), &ids[1]),
        (format!("snapshot-id={}", ids[1]), &ids[1]),
        ("tag=first".to_owned(), &ids[0]),
        ("versionAsOf=work".to_owned(), &ids[2]),
        ("branch=main".to_owned(), &ids[4]),
        (format!("as-of-timestamp={second_time}"), &ids[1]),
        (format!("as-of-timestamp={}", second_time - 1), &ids[0]),
        (format!("timestampAsOf={}", instant(second_time)), &ids[1]),
        ("timestampAsOf=9000000000".to_owned(), &ids[4]),
    ] {
        let arguments = format!("data --spark-version 3.5 --option {option}");
        assert_eq!(table(&scratch, &arguments)["version"], *id, "{option}");
    }
    for (options, cause) in [
        ("versionAsOf=7", "no snapshot 7"),
        ("branch=other", "no branch or tag \"other\""),
        ("timestampAsOf=2001-01-01", "no snapshot as old"),
        ("timestampAsOf=noon", "not a time"),
        ("branch=work --option versionAsOf=first", "give only one"),
        ("tag=first --spark-version 4.1", "give versionAsOf"),
        ("start-snapshot-id=1", "incremental"),
    ] {
        scratch
            .run(&format!("plan data --option {options}"))
            .fails(2, cause);
    }
}

#[test]
fn a_catalogs_metadata_is_a_guess_that_names_its_doubts() {
    let scratch = copy_of("events");
    let ids = snapshot_ids(&scratch);
    let mut other_table = read_json(&scratch, "data/metadata/v2.metadata.json");
    for version in 1..=9 {
        let name = format!("data/metadata/v{version}.metadata.json");
        scratch.rename(
            &name,
            &format!("data/metadata/{version:05}-a.metadata.json"),
        );
    }
    let guess = || {
        table(&scratch, "data")["guess"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert_eq!(table(&scratch, "data")["version"], ids[4]);
    assert!(guess().contains("00009-a.metadata.json (the newest;"));
    let named = table(&scratch, "data/metadata/00002-a.metadata.json");
    assert_eq!(named["version"], ids[0]);
    assert!(named["guess"].is_null());

    scratch.write(
        "data/metadata/00009-b.metadata.json",
        other_table.to_string(),
    );
    assert!(guess().contains("00009-b.metadata.json has the same number"));

    scratch.remove("data/metadata/00009-b.metadata.json");
    other_table["table-uuid"] = json!("00000000-0000-0000-0000-000000000000");
    other_table["last-updated-ms"] = json!(i64::MAX);
    scratch.write(
        "data/metadata/00001-c.metadata.json",
        other_table.to_string(),
    );
    let file = std::fs::File::open(scratch.path("data/metadata/00001-c.metadata.json")).unwrap();
    file.set_modified(std::time::SystemTime::now() + std::time::Duration::from_mins(1))
        .unwrap();
    assert!(guess().contains(
        "00001-c.metadata.json (the newest, though 00009-a.metadata.json is of another table"
    ));
}

#[test]
fn a_hadoop_table_that_a_catalog_took_over_is_read_at_the_catalogs_file() {
    let scratch = copy_of("events");
    let newest = snapshot_ids(&scratch).pop().unwrap();
    scratch.rename(EVENTS_METADATA, "data/metadata/00000-a.metadata.json");
    for version in 3..=8 {
        scratch.remove(&format!("data/metadata/v{version}.metadata.json"));
    }
    scratch.write("data/metadata/version-hint.text", "2");
    let table = table(&scratch, "data");
    assert_eq!(table["version"], newest);
    let guess = table["guess"].as_str().unwrap();
    assert!(
        guess.contains("by its path reads v2.metadata.json"),
        "{guess}"
    );
}

#[test]
fn a_new_table_has_no_partition() {
    let report = copy_of("events").plan("data/metadata/v1.metadata.json");
    assert_eq!(report["plans"][0]["partition_count"], 0);
}

#[test]
fn the_first_form_of_metadata_names_its_manifests_itself() {
    let scratch = copy_of("events");
    let first = read_json(&scratch, "data/metadata/v2.metadata.json");
    let list = first["snapshots"][0]["manifest-list"].as_str().unwrap();
    // A list is called snap-ID-ATTEMPT-COMMIT.avro, and its commit's manifest COMMIT-m0.avro.
    let (folder, name) = list.rsplit_once('/').unwrap();
    let commit = name
        .splitn(4, '-')
        .last()
        .unwrap()
        .trim_end_matches(".avro");
    let old_form = json!({
        "format-version": 1, "location": first["location"], "last-updated-ms": 1, "schema": first["schemas"][0],
        "partition-spec": [], "current-snapshot-id": 5,
        "snapshots": [{"snapshot-id": 5, "timestamp-ms": 1, "manifests": [format!("{folder}/{commit}-m0.avro")]}],
    });
    scratch.write(EVENTS_METADATA, old_form.to_string());
    let case = cases_of("events")
        .into_iter()
        .find(|case| case.options.contains_key("versionAsOf"));
    let report = scratch
        .plan("data --option split-size=3500 --option file-open-cost=700 --option lookback=2");
    assert_eq!(chunks(&report["plans"][0]), chunks(&case.unwrap().expected));
}

#[test]
fn an_unknown_format_version_is_refused_by_its_number() {
    let scratch = copy_of("events");
    scratch.write(EVENTS_METADATA, r#"{"format-version": 4}"#);
    scratch.run("plan data").fails(2, "format version 4");
}

#[test]
fn no_path_is_followed_to_another_store() {
    let scratch = copy_of("events");
    change_metadata(&scratch, |metadata| {
        for snapshot in metadata["snapshots"].as_array_mut().unwrap() {
            snapshot["manifest-list"] = json!("webhdfs://127.0.0.1:9/metadata/list.avro");
        }
    });
    scratch
        .run("plan data")
        .fails(2, "follows no path to another store");
}

#[test]
fn only_properties_that_change_a_plan_are_exported() {
    let scratch = copy_of("events");
    change_metadata(&scratch, |metadata| {
        metadata["properties"] =
            json!({"s3.secret-access-key": "invented", "read.split.target-size": "4321"});
    });
    let export = scratch.run("export data");
    assert!(!export.prints("4321").stdout.contains("invented"));
}

#[test]
fn dead_files_are_those_that_kept_commits_removed() {
    let scratch = copy_of("events");
    change_metadata(&scratch, |metadata| {
        for snapshot in metadata["snapshots"].as_array_mut().unwrap() {
            snapshot["summary"]["deleted-data-files"] = json!("2");
            snapshot["summary"]["removed-files-size"] = json!("100");
        }
    });
    // What the oldest of five removed went with the snapshot before it.
    let dead = table(&scratch, "data")["dead"].take();
    assert_eq!((&dead["files"], &dead["bytes"]), (&json!(8), &json!(400)));
}

#[test]
fn a_missing_or_cut_manifest_is_named() {
    let scratch = copy_of("vectors");
    for path in metadata_files(&scratch, |name| name.contains(".avro")) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let whole = std::fs::read(&path).unwrap();
        std::fs::write(&path, &whole[..whole.len() - 20]).unwrap();
        scratch.run("plan data").fails(2, name);
        std::fs::remove_file(&path).unwrap();
        scratch
            .run("plan data")
            .fails(2, &format!("{name} is missing"));
        std::fs::write(&path, whole).unwrap();
    }
}
