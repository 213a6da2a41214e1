//! Limits, events, heartbeats and metrics, as an operator meets them.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::churn::watchers::{Running, Watch};
use crate::support::columnar::{group, write_encrypted_parquet, write_parquet};
use crate::support::{MIB, Run, Scratch, items, wait_for};

/// Files appear whole, so that each is one change.
fn deliver(scratch: &Scratch, path: &str) {
    scratch.file("elsewhere", 1);
    scratch.rename("elsewhere", &format!("data/{path}"));
}

/// The events of the lines after the latest, up to the first with so many files.
#[track_caller]
fn events_until(watch: &mut Watch, files: u64) -> Value {
    let mut events = vec![];
    while watch.latest["files"] != files {
        watch.latest = serde_json::from_str(&watch.running.next_line()).unwrap();
        events.extend(items(&watch.latest["events"]).iter().cloned());
    }
    events.into()
}

#[test]
fn a_limit_is_crossed_once_and_cleared_once() {
    let scratch = Scratch::with(&[("a", 1)]);
    let mut watch = Watch::start(&scratch, "data", "--max-small-files 1");
    assert_eq!(watch.latest["events"], json!([]));
    deliver(&scratch, "b");
    assert_eq!(
        events_until(&mut watch, 2),
        json!([{ "kind": "crossed", "limit": "--max-small-files", "value": 2, "threshold": 1 }])
    );
    deliver(&scratch, "c");
    assert_eq!(events_until(&mut watch, 3), json!([]));
    assert_eq!(items(&watch.latest["limits_exceeded"]).len(), 1);
    assert_eq!(watch.latest["arrivals_per_minute"], 3);
    scratch.remove("data/b");
    scratch.remove("data/c");
    assert_eq!(
        events_until(&mut watch, 1),
        json!([{ "kind": "cleared", "limit": "--max-small-files", "value": 1, "threshold": 1 }])
    );
}

#[test]
fn a_folder_that_is_above_its_limit_hides_no_other() {
    let scratch = Scratch::with(&[("old/a", 1), ("old/b", 1), ("old/c", 1), ("new/a", 1)]);
    let mut watch = Watch::start(&scratch, "data", "--max-folder-small-files 1");
    let event = |kind: &str, name: &str, value: u64| {
        let folder = scratch.path("data").join(name);
        json!([{
            "kind": kind, "limit": "--max-folder-small-files", "value": value, "threshold": 1, "folder": folder
        }])
    };
    assert_eq!(watch.latest["events"], event("crossed", "old", 3));
    assert_eq!(
        watch.latest["worst_folders"][0],
        json!({ "path": scratch.path("data/old"), "files": 3, "small_files": 3 })
    );
    deliver(&scratch, "new/b");
    assert_eq!(events_until(&mut watch, 5), event("crossed", "new", 2));
    scratch.rename("data/old", "away");
    assert_eq!(events_until(&mut watch, 2), event("cleared", "old", 0));
}

#[test]
fn the_limit_on_arrivals_clears_though_nothing_changes() {
    let scratch = Scratch::with(&[("a", 1)]);
    let nearly_a_minute_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(50);
    let file = std::fs::File::open(scratch.path("data/a")).unwrap();
    file.set_modified(nearly_a_minute_ago).unwrap();
    let mut watch = Watch::start(&scratch, "data", "--max-arrivals 0");
    assert_eq!(watch.latest["events"][0]["kind"], "crossed");
    watch.until(|line| line["events"][0]["kind"] == "cleared");
    assert_eq!(watch.latest["arrivals_per_minute"], 0);
}

#[test]
fn heartbeats_repeat_no_event_and_show_that_scans_go_on() {
    let scratch = Scratch::with(&[("a", 1)]);
    let mut watch = Watch::start(&scratch, "data", "--heartbeat 0.1 --max-small-files 0");
    let first = watch.latest.clone();
    assert_eq!(first["heartbeat"], false);
    watch.until(|line| line["last_good_scan"].as_str() > first["last_good_scan"].as_str());
    assert_eq!(watch.latest["heartbeat"], true);
    assert_eq!(watch.latest["events"], json!([]));
    assert_eq!(watch.latest["limits_exceeded"], first["limits_exceeded"]);
}

#[test]
fn every_holds_a_line_back_and_loses_no_event() {
    let scratch = Scratch::new();
    let mut watch = Watch::start(&scratch, "data", "--every 2 --max-small-files 0");
    let time =
        |line: &Value| -> jiff::Timestamp { line["time"].as_str().unwrap().parse().unwrap() };
    let first = time(&watch.latest);
    deliver(&scratch, "a");
    assert_eq!(events_until(&mut watch, 1)[0]["kind"], "crossed");
    assert!(time(&watch.latest).duration_since(first).as_secs_f64() > 1.99);
}

/// `hdfs dfs -ls` without `-R`: one small file, and a folder whose contents are not shown.
const SHALLOW_LISTING: &str = "Found 2 items
-rw-r--r--   3 etl etl          5 2026-01-01 00:00 /d/a.txt
drwxr-xr-x   - etl etl          0 2026-01-01 00:00 /d/sub
";

fn on_shallow_listing(arguments: &str) -> Run {
    let scratch = Scratch::new();
    let mut command = scratch.command(&format!("{arguments} --listing - --api read.text"));
    Run::of(&mut command, SHALLOW_LISTING.as_bytes())
}

#[test]
fn a_count_that_may_be_too_low_can_exceed_a_limit_but_not_meet_it() {
    assert_eq!(on_shallow_listing("plan").status, 0);
    on_shallow_listing("plan --max-small-files 0").fails(3, "is exceeded: 1 small file");
    for flag in ["small-files", "folder-small-files", "arrivals"] {
        on_shallow_listing(&format!("plan --max-{flag} 9"))
            .fails(2, "9 cannot be checked: cannot read sub");
    }
    on_shallow_listing("plan --show small-files").prints("These counts may be too low");
    on_shallow_listing("watch").prints("INCOMPLETE cannot read sub");

    let run = on_shallow_listing("plan --max-small-files 9 --format prometheus");
    assert_eq!(metric(&run.stdout, "unreadable_folders", ""), "1");
    assert_eq!(metric(&run.stdout, "scan_success", ""), "0");
    assert_eq!(metric(&run.stdout, "limit_state", "\"unknown\""), "1");
}

#[test]
fn a_skew_that_is_unknown_meets_no_limit() {
    // One row group in four chunks of the same size: three tasks get no rows.
    let scratch = Scratch::new();
    write_parquet(scratch.path("data/a.parquet"), &[group(100 * MIB, 9)]);
    let flags = "data --cores 4 --max-skew 10";
    scratch
        .run(&format!("plan {flags}"))
        .fails(3, "get no rows");

    let plan = format!("plan {flags} --no-records");
    scratch
        .run(&plan)
        .fails(2, "--max-skew 10 cannot be checked");
    let report = scratch.run(&format!("{plan} --format json")).json();
    assert_eq!(report["limits_unknown"][0]["api"], "read.parquet");
    let page = scratch.run(&format!("{plan} --format prometheus")).stdout;
    assert_eq!(metric(&page, "limit_state", "\"unknown\""), "1");
    assert_eq!(metric(&page, "limit_state", "\"within\""), "0");
    assert!(!page.contains("limit_value"));
    let watch = Running::start(scratch.command(&format!("watch {flags} --no-records")));
    assert!(watch.next_line().contains("UNKNOWN --max-skew 10"));
}

#[test]
fn bytes_stand_in_for_rows_only_where_none_are_counted() {
    let scratch = Scratch::new();
    write_parquet(scratch.path("data/a.parquet"), &[group(100, 9)]);
    write_encrypted_parquet(scratch.path("data/b.parquet"), 100);
    let plan = "plan data --cores 2 --max-skew 10";
    scratch.run(plan).fails(2, "its footer is encrypted");
    assert_eq!(scratch.run(&format!("{plan} --no-records")).status, 0);
}

#[test]
fn a_file_whose_rows_are_unknown_clears_no_alarm() {
    let scratch = Scratch::new();
    for (name, rows) in [("a", 1), ("b", 1), ("c", 1), ("d", 1), ("e", 100)] {
        write_parquet(
            scratch.path(&format!("data/{name}.parquet")),
            &[group(10, rows)],
        );
    }
    let flags = "--conf spark.sql.files.minPartitionNum=9 --max-skew 10";
    let mut watch = Watch::start(&scratch, "data", flags);
    assert_eq!(watch.latest["events"][0]["kind"], "crossed");
    write_encrypted_parquet(scratch.path("new"), 10);
    scratch.rename("new", "data/f.parquet");
    assert_eq!(events_until(&mut watch, 6), json!([]));
    assert_eq!(watch.latest["limits_exceeded"][0]["limit"], "--max-skew");
}

#[test]
fn a_failed_look_is_said_beside_the_last_good_figures() {
    let scratch = Scratch::new();
    let replace_listing = |text: &str| {
        std::fs::write(scratch.path("new"), text).unwrap();
        scratch.rename("new", "listing");
    };
    let good = "2026-01-01 00:00:00 5 a.txt\n";
    replace_listing(good);
    let mut watch = Watch::start(&scratch, "--listing listing", "--max-small-files 0");
    let first = watch.latest.clone();
    replace_listing("this is no listing\n");
    watch.until(|line| line["error"].is_string());
    for field in ["files", "last_good_scan", "limits_exceeded"] {
        assert_eq!(watch.latest[field], first[field]);
    }
    replace_listing(good);
    watch.until(|line| line["error"].is_null());
    assert_eq!(watch.latest["events"], json!([]));
}

/// The value of the first series of this name whose line holds `label`.
#[track_caller]
fn metric<'a>(page: &'a str, name: &str, label: &str) -> &'a str {
    let start = format!("splitscope_{name}{{");
    let mut lines = page.lines();
    let line = lines.find(|line| line.starts_with(&start) && line.contains(label));
    line.expect(page).rsplit_once(' ').unwrap().1
}

#[test]
fn metrics_have_the_figures_and_no_more_than_ten_folders() {
    let scratch = Scratch::with(&[("large", 64 * MIB), ("q\"\\\n/a", 1), ("q\"\\\n/b", 1)]);
    for number in 0..30 {
        scratch.file(&format!("data/day={number}/a"), 1);
    }
    let run = scratch.run(
        "plan data --api textFile --recursive --min-partitions 1 --max-partitions 9 --format prometheus",
    );
    assert_eq!(run.status, 3);
    let page = &run.stdout;
    assert_eq!(metric(page, "files", "path=\"data\""), "33");
    assert_eq!(metric(page, "size_bytes", ""), (64 * MIB + 32).to_string());
    assert_eq!(metric(page, "small_files", ""), "32");
    assert_eq!(metric(page, "partitions", "api=\"textFile\""), "34");
    assert_eq!(metric(page, "limit_state", "\"exceeded\""), "1");
    assert_eq!(metric(page, "folder_small_files", r#""q\"\\\n""#), "2");
    assert_eq!(page.matches("folder_small_files{").count(), 10);
}

fn get(address: &str, path: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    write!(stream, "GET {path} HTTP/1.1\r\nHost: {address}\r\n\r\n").unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

#[test]
fn a_bare_port_serves_the_metrics_on_loopback() {
    let scratch = Scratch::with(&[("a", 1)]);
    let mut command = scratch.command("watch data --every 3600 --listen 0");
    command.stderr(Stdio::piped());
    let mut watch = Running::start(command);
    let mut errors = BufReader::new(watch.child.stderr.take().unwrap()).lines();
    let notice = errors.next().unwrap().unwrap();
    let address = notice.split('/').nth(2).unwrap();
    assert!(address.starts_with("127.0.0.1:"), "{notice}");
    watch.next_line();

    // More than the server keeps connections for.
    let mut slow_clients: Vec<TcpStream> = (0..150)
        .map(|_| TcpStream::connect(address).unwrap())
        .collect();
    assert_eq!(metric(&get(address, "/metrics"), "small_files", ""), "1");
    deliver(&scratch, "b");
    let has_both = || (metric(&get(address, "/metrics"), "small_files", "") == "2").then_some(());
    assert!(wait_for(has_both).is_some());
    // A request that never ends is cut off, although its bytes keep coming.
    let mut newest = slow_clients.pop().unwrap();
    assert!(wait_for(|| newest.write_all(b"G").err()).is_some());
    assert!(get(address, "/").starts_with("HTTP/1.1 404"));
    scratch
        .run(&format!("watch data --listen {address}"))
        .fails(2, "cannot listen on 127.0.0.1:");
    scratch
        .run("watch data --listen :9464")
        .fails(2, "expected a port");
}
