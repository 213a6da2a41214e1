//! The forms in which Spark stores a log.

use serde_json::Value;

use super::samples::{scans, short_log, stored};
use crate::support::Scratch;

fn scans_in(log: impl AsRef<[u8]>) -> Value {
    let scratch = Scratch::new();
    scratch.write("log", log);
    scans(&scratch)
}

#[test]
fn every_codec_gives_what_the_plain_log_does() {
    let plain = scans_in(short_log());
    assert_eq!(plain["scans"][0]["tasks_run"], 6);
    assert_eq!(plain["finished"], true);
    for codec in ["zstd", "lz4", "snappy", "lzf"] {
        let packed = stored(&format!("codecs/log.{codec}"));
        assert_eq!(scans_in(&packed), plain, "{codec}");
        // The last block holds only the application's end.
        let in_progress = scans_in(&packed[..packed.len() - 40]);
        assert_eq!(in_progress["finished"], false, "{codec}");
        assert_eq!(in_progress["scans"], plain["scans"], "{codec}");
    }
    assert_eq!(
        scans_in(format!("\u{feff}{}", short_log().replace('\n', "\r\n"))),
        plain
    );
}

#[test]
fn a_log_in_progress_gives_the_tasks_that_have_ended() {
    let log = short_log();
    let (third_end, _) = log.match_indices("SparkListenerTaskEnd").nth(2).unwrap();
    let report = scans_in(&log[..third_end + 500]);
    assert_eq!(report["scans"][0]["observed_tasks"], 6);
    assert_eq!(report["scans"][0]["tasks_run"], 2);
}

#[test]
fn rolled_files_go_by_their_numbers() {
    let scratch = Scratch::new();
    let log = short_log();
    let lines: Vec<&str> = log.lines().collect();
    for (index, part) in lines.chunks(2).enumerate() {
        scratch.write(
            &format!("log/events_{}_app", index + 1),
            part.join("\n") + "\n",
        );
    }
    scratch.write("log/appstatus_app", "");
    assert_eq!(scans(&scratch), scans_in(&log));

    scratch.remove("log/events_10_app");
    scratch
        .run("scans log")
        .fails(2, "file number 10 is missing");
    scratch.write("log/events_10_app.compact", lines[..20].join("\n"));
    let mut without_cores = scans_in(&log);
    without_cores["scans"][0]["cores"] = serde_json::Value::Null;
    assert_eq!(scans(&scratch), without_cores);
    scratch
        .run("scans log/events_3_app")
        .fails(2, "name the whole folder");
}

#[test]
fn what_is_no_log_is_refused_by_its_cause() {
    let scratch = Scratch::new();
    scratch.write("notes", "a,b\n1,2\n");
    scratch.write("logs.zip", b"PK\x03\x04");
    scratch.write("empty", "");
    scratch.write("logs/app-1", short_log());
    scratch.write("logs/app-2", short_log());
    scratch.file("long", 65 << 20);
    for (log, cause) in [
        ("notes", "line 1: it is not one of Spark's events"),
        ("logs.zip", "this zip file is damaged"),
        ("empty", "it holds no event"),
        ("logs", "such as the newest, app-"),
        ("long", "longer than 64 MiB, which is the limit"),
        ("missing", "no such file"),
        ("logs/app-1 --scan 2", "there is no scan 2"),
    ] {
        scratch.run(&format!("scans {log}")).fails(2, cause);
    }
}

#[test]
fn a_log_given_as_something_else_names_the_right_command() {
    let scratch = Scratch::with(&[("a.txt", 10)]);
    scratch.write("log", stored("codecs/log.lz4"));
    scratch.write("eventlog_v2_app/events_1_app", short_log());
    for arguments in [
        "log",
        "plan log",
        "tune --listing log",
        "export log",
        "plan data --properties-file log",
    ] {
        scratch.run(arguments).fails(2, "run splitscope scans log");
    }
    scratch
        .run("plan eventlog_v2_app")
        .fails(2, "--event-log eventlog_v2_app");
    scratch
        .run("plan log --api binaryFiles")
        .prints("binaryFiles 1 partition");
}

#[test]
fn a_folder_with_one_log_stands_for_it() {
    let expected = scans_in(short_log());
    for name in ["app-1", "eventlog_v2_app/events_1_app"] {
        let scratch = Scratch::new();
        scratch.write(&format!("log/{name}"), short_log());
        scratch.write("log/.app-1.crc", "crc");
        assert_eq!(scans(&scratch), expected, "{name}");
    }
}
