//! Reading again, while the log changes.

use serde_json::json;

use super::memory::{
    Log, add, commit_name, lines, metadata, new_table, paths, protocol, read, remove,
};
use crate::input::tables::export;
use crate::spark::files::FileTotals;
use crate::spark::files::table_log::DeadFiles;

#[test]
fn only_new_commits_are_opened() {
    let log = new_table();
    let mut reader = log.reader(&[]).unwrap();
    assert_eq!(paths(&read(&mut reader).unwrap().unwrap()), ["a"]);
    log.take_opened();
    assert_eq!(read(&mut reader).unwrap(), None);

    log.commit(1, &[add("b")]);
    log.commit(2, &[remove("a"), add("c%20d")]);
    let snapshot = read(&mut reader).unwrap().unwrap();
    assert_eq!(log.take_opened(), [commit_name(1), commit_name(2)]);
    assert_eq!(paths(&snapshot), ["b", "c d"]);
    let one_file = FileTotals {
        files: 1,
        bytes: 100,
    };
    assert_eq!(snapshot.dead, Some(DeadFiles::exactly(one_file)));
    assert_eq!(snapshot.history[2].removed, one_file);
    assert_eq!(snapshot, log.snapshot(&[]).unwrap());
}

#[test]
fn a_chosen_version_stays() {
    let log = new_table();
    let mut reader = log.reader(&[("versionAsOf", "0")]).unwrap();
    read(&mut reader).unwrap();
    log.commit(1, &[add("b")]);
    assert_eq!(read(&mut reader).unwrap(), None);
}

#[test]
fn a_commit_that_grows_byte_by_byte_gives_no_state_between() {
    let log = new_table();
    let mut reader = log.reader(&[]).unwrap();
    read(&mut reader).unwrap();
    let commit = lines(&[remove("a"), add("b"), add("c")]);
    log.write(
        "00000000000000000001.crc",
        json!({"numFiles": 2, "tableSizeBytes": 200}).to_string(),
    );
    for end in 0..commit.trim_end().len() {
        log.write(&commit_name(1), &commit[..end]);
        let error = format!("{:#}", read(&mut reader).unwrap_err());
        assert!(
            error.contains("00000000000000000001.json is damaged"),
            "{error}"
        );
    }
    log.write(&commit_name(1), commit);
    assert_eq!(paths(&read(&mut reader).unwrap().unwrap()), ["b", "c"]);
}

#[test]
fn a_commit_that_has_grown_is_read_again() {
    let log = new_table();
    let mut reader = log.reader(&[]).unwrap();
    log.commit(1, &[add("b")]);
    read(&mut reader).unwrap();
    log.commit(1, &[add("b"), add("c")]);
    log.commit(2, &[add("d")]);
    assert_eq!(
        paths(&read(&mut reader).unwrap().unwrap()),
        ["a", "b", "c", "d"]
    );
}

#[test]
fn a_table_that_is_made_anew_keeps_nothing_of_the_old_one() {
    for versions in 0..3 {
        let log = new_table();
        log.commit(1, &[add("b")]);
        let mut reader = log.reader(&[]).unwrap();
        read(&mut reader).unwrap();

        log.remove_where(|_| true);
        log.commit(0, &[protocol(), metadata(&json!({})), add("x")]);
        for version in 1..=versions {
            log.commit(version, &[add("x")]);
        }
        assert_eq!(paths(&read(&mut reader).unwrap().unwrap()), ["x"]);
    }
}

#[test]
fn statistics_that_become_usable_are_read() {
    let log = Log::default();
    log.commit(
        0,
        &[
            protocol(),
            metadata(&json!({"delta.dataSkippingNumIndexedCols": "0"})),
            add("a"),
        ],
    );
    let mut reader = log.reader(&[]).unwrap();
    read(&mut reader).unwrap();
    log.commit(1, &[metadata(&json!({}))]);
    let snapshot = read(&mut reader).unwrap().unwrap();
    let snapshot = serde_json::to_value(export::record_of(&snapshot).unwrap()).unwrap();
    let statistics = &snapshot["details"]["delta"]["files"][0]["statistics"];
    assert_eq!(*statistics, json!([{"min": "1", "max": "9", "nulls": 0}]));
}

#[test]
fn a_checkpoint_that_is_half_written_or_goes_is_passed_over() {
    for table in ["vectors", "parts", "sidecars"] {
        let whole = Log::recorded(table).snapshot(&[]).unwrap();
        let mut names = Log::recorded(table).names();
        names.retain(|name| name.contains("checkpoint"));
        for name in names {
            let log = Log::recorded(table);
            let bytes = log.bytes(&name);
            log.write(&name, &bytes[..bytes.len() / 2]);
            assert_eq!(paths(&log.snapshot(&[]).unwrap()), paths(&whole), "{name}");

            let log = Log::recorded(table);
            log.0.lock().unwrap().vanishing = Some(name.clone());
            assert_eq!(paths(&log.snapshot(&[]).unwrap()), paths(&whole), "{name}");
        }
    }
}

#[test]
fn a_json_checkpoint_that_ends_between_two_lines_is_not_trusted() {
    let log = new_table();
    log.write(
        "00000000000000000000.checkpoint.ab.json",
        lines(&[protocol(), metadata(&json!({}))]),
    );
    assert_eq!(paths(&log.snapshot(&[]).unwrap()), ["a"]);
}

#[test]
fn what_a_vacuum_deleted_is_no_longer_dead() {
    let log = new_table();
    log.commit(1, &[remove("a")]);
    let info = |operation| {
        let parameters = json!({"defaultRetentionMillis": 500});
        json!({"commitInfo": {"operation": operation, "timestamp": 2_000, "operationParameters": parameters}})
    };
    log.commit(2, &[info("VACUUM START")]);
    assert_eq!(log.snapshot(&[]).unwrap().dead.unwrap().totals.files, 1);
    log.commit(3, &[info("VACUUM END")]);
    assert_eq!(log.snapshot(&[]).unwrap().dead.unwrap().totals.files, 0);
}

#[test]
fn whichever_file_of_the_log_goes_the_files_are_those_of_a_new_reader() {
    let outcome = |result: anyhow::Result<_>| result.map_err(|error| format!("{error:#}"));
    let plain = || {
        let log = new_table();
        log.commit(1, &[add("b")]);
        log.commit(2, &[add("c")]);
        log
    };
    let cleaned = || {
        let log = Log::recorded("parts");
        log.remove_where(|name| name == commit_name(0));
        log
    };
    let logs: [fn() -> Log; 2] = [plain, cleaned];
    for new_log in logs {
        for name in new_log().names() {
            let log = new_log();
            let mut reader = log.reader(&[]).unwrap();
            let before = read(&mut reader).unwrap().unwrap();
            log.remove_where(|other| other == name);
            let files = |snapshot| paths(&snapshot).join(" ");
            let followed = read(&mut reader).map(|changed| files(changed.unwrap_or(before)));
            let afresh = log.snapshot(&[]).map(files);
            assert_eq!(outcome(followed), outcome(afresh), "{name}");
        }
    }
}

#[test]
fn dead_files_are_a_lower_bound_from_a_checkpoint() {
    let log = new_table();
    log.commit(1, &[remove("a")]);
    let checkpoint = |tombstones: &[_]| {
        let actions = [&[protocol(), metadata(&json!({}))], tombstones].concat();
        log.write(
            "00000000000000000001.checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json",
            lines(&actions),
        );
        log.write("_last_checkpoint", r#"{"version": 1}"#);
        log.snapshot(&[]).unwrap().dead.map(|dead| dead.to_string())
    };
    let tombstone = json!({"remove": {"path": "a", "size": 2048, "dataChange": true}});
    assert_eq!(checkpoint(&[tombstone]).unwrap(), "at least 1 file (2 KiB)");
    assert_eq!(checkpoint(&[]), None);
}

#[test]
fn commits_are_read_again_only_if_a_later_schema_wants_other_statistics() {
    let unindexed = json!({"delta.dataSkippingNumIndexedCols": "0"});
    let indexed = metadata(&json!({}));
    let read_after = |first_metadata| {
        let log = Log::default();
        log.commit(0, &[protocol(), first_metadata, add("a")]);
        log.commit(1, &[indexed.clone(), add("b")]);
        (log.snapshot(&[]).unwrap(), log.take_opened().len())
    };
    let (unchanged, opened) = read_after(indexed.clone());
    assert_eq!(opened, 2);
    assert_eq!(read_after(metadata(&unindexed)), (unchanged, 4));
}
