//! Which version is read, and what is refused.

use serde_json::json;

use super::memory::{
    Log, add, commit_name, lines, metadata, new_table, paths, protocol, read, remove,
};

fn version_at(log: &Log, second: &str) -> i64 {
    let time = format!("1970-01-01 00:00:{second}Z");
    log.snapshot(&[("timestampAsOf", &time)])
        .unwrap()
        .version
        .id
        .unwrap()
}

#[test]
fn a_time_chooses_the_last_commit_up_to_it() {
    let log = new_table();
    log.commit(1, &[add("b")]);
    log.commit(2, &[add("c")]);
    let versions = ["01", "01.999", "02", "02.5", "03"].map(|second| version_at(&log, second));
    assert_eq!(versions, [0, 0, 1, 1, 2]);
    assert!(
        log.error(&[("timestampAsOf", "1970-01-01 00:00:00Z")])
            .contains("before the oldest")
    );
    assert!(
        log.error(&[("timestampAsOf", "1970-01-01 00:00:04Z")])
            .contains("after the newest")
    );
    assert!(log.error(&[("timestampAsOf", "noon")]).contains("\"noon\""));
    assert!(
        log.error(&[("timestampAsOf", "2026"), ("versionAsOf", "1")])
            .contains("not both")
    );
}

#[test]
fn times_in_commits_count_from_when_they_were_turned_on() {
    let log = new_table();
    let at = |time: i64| json!({"commitInfo": {"inCommitTimestamp": time}});
    let properties = json!({
        "delta.enableInCommitTimestamps": "true",
        "delta.inCommitTimestampEnablementVersion": "1",
        "delta.inCommitTimestampEnablementTimestamp": "20000",
    });
    log.commit(1, &[at(20_000), metadata(&properties)]);
    log.commit(2, &[at(30_000), add("b")]);
    log.commit(3, &[at(40_000), add("c")]);
    let versions = ["05", "20", "29", "30", "40"].map(|second| version_at(&log, second));
    assert_eq!(versions, [0, 1, 1, 2, 3]);
}

#[test]
fn every_checkpoint_gives_what_the_commits_give() {
    for table in ["vectors", "parts", "sidecars", "delta-rs"] {
        let files_of = |log: &Log| {
            let mut files = log.snapshot(&[]).unwrap().files.raw;
            files.sort_by(|one, other| one.path.cmp(&other.path));
            files
        };
        let only_commits = Log::recorded(table);
        only_commits.remove_where(|name| name.contains("checkpoint"));
        let cleaned = Log::recorded(table);
        cleaned.remove_where(|name| name == commit_name(0) || name == commit_name(1));
        assert_eq!(files_of(&cleaned), files_of(&only_commits), "{table}");
        assert!(
            cleaned
                .error(&[("versionAsOf", "1")])
                .contains("has no version 1")
        );
    }
}

#[test]
fn a_clone_names_files_elsewhere_and_none_of_them_dies() {
    let log = new_table();
    log.commit(
        1,
        &[
            add("file:/source/b"),
            add("/source/c"),
            add("s3://lake/d"),
            add("/source/e"),
        ],
    );
    log.commit(2, &[remove("file:///source/e")]);
    let snapshot = log.snapshot(&[]).unwrap();
    assert_eq!(paths(&snapshot), ["/d", "/source/b", "/source/c", "a"]);
    let stores: Vec<&str> = snapshot
        .files
        .iter()
        .filter_map(|file| file.other_store.as_deref())
        .collect();
    assert_eq!(stores, ["s3://lake"]);
    assert_eq!(snapshot.dead.unwrap().totals.files, 0);
}

#[test]
fn a_version_whose_files_were_vacuumed_is_refused() {
    let first = [("versionAsOf", "0")];
    let log = new_table();
    log.commit(1, &[remove("a"), add("b")]);
    let leave = |files: &[&'static str]| log.0.lock().unwrap().data = files.to_vec();
    leave(&["/table/a", "/table/b"]);
    assert_eq!(paths(&log.snapshot(&first).unwrap()), ["a"]);
    leave(&["/table/b"]);
    assert!(log.error(&first).contains("removed its file /table/a"));

    // With no data at all it may be a copy of the log, unless that tells of a VACUUM.
    leave(&[]);
    let mut reader = log.reader(&first).unwrap();
    assert_eq!(paths(&read(&mut reader).unwrap().unwrap()), ["a"]);
    log.commit(2, &[json!({"commitInfo": {"operation": "VACUUM END"}})]);
    assert!(log.error(&first).contains("VACUUM"));
    assert!(read(&mut reader).is_err());
    assert_eq!(
        paths(&log.snapshot(&[("versionAsOf", "1")]).unwrap()),
        ["b"]
    );
}

#[test]
fn a_catalogs_table_is_a_guess_and_a_newer_protocol_is_refused() {
    let log = new_table();
    assert_eq!(log.snapshot(&[]).unwrap().version.guess, None);
    log.commit(
        1,
        &[json!({"protocol": {"minReaderVersion": 3, "readerFeatures": ["catalogManaged"]}})],
    );
    assert!(
        log.snapshot(&[])
            .unwrap()
            .version
            .guess
            .unwrap()
            .contains("catalogManaged")
    );
    log.commit(2, &[json!({"protocol": {"minReaderVersion": 4}})]);
    assert!(log.error(&[]).contains("reader version 4"));
    log.commit(3, &[protocol()]);
    assert_eq!(log.snapshot(&[]).unwrap().version.id, Some(3));
}

#[test]
fn travelling_replays_no_commit_twice() {
    let log = new_table();
    for version in 1..10 {
        log.commit(version, &[add(&version.to_string())]);
    }
    let mut commits: Vec<String> = (0..10).map(commit_name).collect();
    assert_eq!(
        log.snapshot(&[("versionAsOf", "7")]).unwrap().files.len(),
        8
    );
    assert_eq!(log.take_opened(), commits);

    // The newest commit tells first whether the table logs its own times.
    commits.push(commit_name(9));
    assert_eq!(version_at(&log, "08"), 7);
    assert_eq!(log.take_opened(), commits);
}

#[test]
fn a_small_version_whose_files_are_there_needs_none_of_the_newest_files() {
    let first = [("versionAsOf", "0")];
    let log = new_table();
    for version in 1..=200 {
        log.commit(version, &[add(&version.to_string())]);
    }
    // Its files cannot be read, since the sidecar that holds them is missing.
    let sidecar = json!({"sidecar": {"path": "gone.parquet", "sizeInBytes": 100}});
    let checkpoint = format!("{:020}.checkpoint.a.json", 200);
    log.write(
        &checkpoint,
        lines(&[protocol(), metadata(&json!({})), sidecar]),
    );
    log.write("_last_checkpoint", r#"{"version": 200}"#);
    log.0.lock().unwrap().data = vec!["/table/a"];

    assert_eq!(paths(&log.snapshot(&first).unwrap()), ["a"]);
    let opened = [commit_name(0), checkpoint, "_last_checkpoint".to_owned()];
    assert_eq!(log.take_opened(), opened);
}
