//! Which reader `splitscope watch` takes, when it polls, and when it ends.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::watchers::{Running, Watch};
use crate::support::{MIB, Scratch, items, wait_for};

#[test]
fn without_api_the_reader_changes_with_the_files() {
    let scratch = Scratch::new();
    let mut watch = Watch::start(&scratch, "data", "");
    assert_eq!(watch.latest["plans"][0]["api"], "textFile");
    scratch.file("data/a.parquet", MIB);
    watch.hears(1);
    assert_eq!(watch.latest["plans"][0]["api"], "read.parquet");
}

#[test]
fn polling_can_be_forced_and_limits_are_flagged() {
    let scratch = Scratch::with(&[("a", 1)]);
    let mut watch = Watch::start(&scratch, "data", "--poll 0.1 --max-small-files 1");
    assert_eq!(watch.latest["polling"], "as asked");
    assert!(items(&watch.latest["limits_exceeded"]).is_empty());
    scratch.file("data/b", 1);
    watch.catches_up(2);
    assert_eq!(
        watch.latest["limits_exceeded"][0]["limit"],
        "--max-small-files"
    );
    let time = watch.latest["time"].as_str().unwrap();
    time.parse::<jiff::Timestamp>().unwrap();
}

/// Five descriptors leave two beside the standard ones: enough to list a folder, and one too few for a watcher.
#[cfg(target_os = "linux")]
#[test]
fn it_polls_when_the_system_refuses_a_watcher() {
    let scratch = Scratch::with(&[("a", 1)]);
    let mut command = std::process::Command::new("sh");
    command.args(["-c", r#"ulimit -n 5 && exec "$0" watch data"#]);
    command
        .arg(crate::support::BINARY)
        .current_dir(scratch.path(""));
    let watch = Running::start(command);
    let line = watch.next_line();
    assert!(
        line.contains("1 file") && line.contains("polling: out of watches"),
        "{line}"
    );
    scratch.file("b", 1);
    scratch.rename("b", "data/b");
    let line = watch.next_line();
    assert!(line.contains("2 files"), "{line}");
}

#[test]
fn it_ends_when_its_reader_has_gone_though_nothing_changes() {
    let scratch = Scratch::with(&[("a", 1)]);
    let mut command = scratch.command("watch data");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut reader = BufReader::new(child.stdout.take().unwrap());
    let mut line = String::new();
    reader.read_line(&mut line).unwrap();
    assert!(line.contains("1 file"), "{line}");
    drop(reader);
    let status = wait_for(|| child.try_wait().unwrap());
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(status.map(|status| status.code()), Some(Some(0)));
}
