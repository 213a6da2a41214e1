//! After any churn, the real watcher on a real folder agrees with a fresh scan.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use proptest::prelude::*;
use rustix::process::Signal;
use serde_json::Value;
use splitscope::cancel::Cancel;
use splitscope::source::{Liveness, Pace, Progress, Source};

use crate::generate::seeded;
use crate::support::{MIB, Scratch, counts, send_signal};

/// The promise is 10 seconds; tests share the machine, and must not measure it.
const PATIENCE: Duration = Duration::from_secs(40);

struct Watch<'a> {
    scratch: &'a Scratch,
    arguments: &'a str,
    child: Child,
    lines: Receiver<Value>,
    latest: Value,
}

impl<'a> Watch<'a> {
    fn start(scratch: &'a Scratch, arguments: &'a str, more: &str) -> Self {
        let mut child = scratch
            .command(&format!("watch {arguments} {more} --cores 2 --format json"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, lines)) = (
            BufReader::new(child.stdout.take().unwrap()),
            mpsc::channel(),
        );
        std::thread::spawn(move || {
            output
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        Self {
            scratch,
            arguments,
            child,
            latest: lines.recv_timeout(PATIENCE).unwrap(),
            lines,
        }
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Value) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !holds(&self.latest) {
            self.latest = self
                .lines
                .recv_timeout(deadline.saturating_duration_since(Instant::now()))
                .unwrap_or_else(|_| panic!("it stays at {}", self.latest));
        }
    }

    /// Waits for the figures of a fresh plan, which must count this many files.
    #[track_caller]
    fn catches_up(&mut self, files: u64) {
        let figures = |report: &Value| {
            (
                ["files", "bytes", "small_files"].map(|field| report[field].as_u64()),
                counts(report),
            )
        };
        let fresh = figures(&self.scratch.plan(self.arguments));
        assert_eq!(fresh.0[0], Some(files));
        self.until(|line| figures(line) == fresh);
    }

    /// Like [`Self::catches_up`], but a sweep must not be what found the change.
    #[track_caller]
    fn hears(&mut self, files: u64) {
        self.catches_up(files);
        assert_eq!(self.latest["polling"], Value::Null);
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn flood(scratch: &Scratch, folder: &str, count: u64) {
    let folder = scratch.path(folder);
    (0..count).for_each(|number| {
        std::fs::File::create(folder.join(format!("f{number}")))
            .unwrap()
            .set_len(1 + number % 7)
            .unwrap()
    });
}

#[test]
fn a_flood_and_then_mass_removal() {
    let scratch = Scratch::new();
    let mut watch = Watch::start(&scratch, "data --api wholeTextFiles", "");
    flood(&scratch, "data", 100_000);
    watch.catches_up(100_000);
    (10..100_000)
        .for_each(|number| std::fs::remove_file(scratch.path(&format!("data/f{number}"))).unwrap());
    watch.catches_up(10);
}

#[test]
fn an_overflow_of_the_event_queue() {
    let scratch = Scratch::new();
    let mut watch = Watch::start(&scratch, "data --recursive --api wholeTextFiles", "");
    // While the watcher is stopped, its queue overflows and the new folder's event is lost.
    let queue = std::fs::read_to_string("/proc/sys/fs/inotify/max_queued_events")
        .map_or(16_384, |limit| limit.trim().parse().unwrap())
        .min(100_000);
    send_signal(watch.child.id(), Signal::STOP);
    flood(&scratch, "data", queue);
    scratch.file("data/late/a", 1);
    send_signal(watch.child.id(), Signal::CONT);
    watch.catches_up(queue + 1);
    scratch.file("data/late/b", 1);
    watch.hears(queue + 2);
}

#[test]
fn new_folders_with_immediate_writes() {
    let scratch = Scratch::new();
    let mut watch = Watch::start(&scratch, "data --recursive", "");
    (0..200).for_each(|number| scratch.file(&format!("data/{number}/a/b/c/part"), 10));
    watch.hears(200);
    scratch.file("data/7/a/b/c/part", 70 * MIB);
    watch.hears(200);
}

#[test]
fn a_commit_by_renaming() {
    let scratch = Scratch::new();
    let mut watch = Watch::start(&scratch, "data --recursive", "");
    (0..5).for_each(|number| scratch.file(&format!("data/_temporary/0/day=1/part-{number}"), 10));
    watch.hears(5);
    scratch.rename("data/_temporary/0/day=1", "data/day=1");
    scratch.remove("data/_temporary");
    watch.hears(5);
    assert_eq!(counts(&watch.latest)[0], Some(5));
    scratch.file("data/day=1/part-5", 10);
    watch.hears(6);
}

#[test]
fn the_root_removed_recreated_and_renamed() {
    let scratch = Scratch::with(&[("in/a", 10)]);
    let mut watch = Watch::start(&scratch, "data/in", "");
    scratch.remove("data/in");
    watch.hears(0);
    assert_eq!(counts(&watch.latest), [None, None]);
    scratch.file("data/in/b", 20);
    watch.hears(1);
    // Quickly enough for the new folder to get the old one's inode.
    scratch.remove("data/in");
    scratch.file("data/in/c", 30);
    watch.hears(1);
    scratch.file("data/in/d", 30);
    watch.hears(2);
    for moved in ["data/in", "data"] {
        scratch.rename(moved, &format!("{moved}-old"));
        watch.hears(0);
        scratch.file("data/in/e", 40);
        watch.hears(1);
        scratch.file("data/in/f", 40);
        watch.hears(2);
    }
}

#[test]
fn a_file_that_appears_for_a_glob() {
    let scratch = Scratch::with(&[("a.txt", 1)]);
    let mut watch = Watch::start(&scratch, "'data/*/in/*.csv'", "");
    assert_eq!(counts(&watch.latest), [None, None]);
    scratch.folder("data/day");
    scratch.file("data/day/in/a.csv", 10);
    watch.hears(1);
    scratch.file("data/day/in/b.csv", 10);
    watch.hears(2);
}

#[test]
fn a_write_through_a_link_to_outside_is_found_and_polled_for() {
    let scratch = Scratch::new();
    scratch.file("outside", 10);
    scratch.link("data/link", "../outside");
    let mut watch = Watch::start(&scratch, "data", "");
    scratch.file("outside", 100 * MIB);
    watch.catches_up(1);
    assert_eq!(watch.latest["polling"], "changes came without events");
}

#[test]
fn polling_can_be_forced_and_limits_are_flagged() {
    let scratch = Scratch::with(&[("a", 1)]);
    let mut watch = Watch::start(&scratch, "data", "--poll 0.1 --max-small-files 1");
    assert_eq!(
        (&watch.latest["polling"], &watch.latest["limits_exceeded"]),
        (&"as asked".into(), &serde_json::json!([]))
    );
    scratch.file("data/b", 1);
    watch.catches_up(2);
    assert_eq!(
        watch.latest["limits_exceeded"][0]["limit"],
        "--max-small-files"
    );
    assert!(
        watch.latest["time"]
            .as_str()
            .unwrap()
            .parse::<jiff::Timestamp>()
            .is_ok()
    );
}

#[test]
fn writes_that_never_stop_still_give_lines() {
    let (scratch, is_done) = (Scratch::new(), AtomicBool::new(false));
    let mut watch = Watch::start(&scratch, "data", "");
    let deadline = Instant::now() + PATIENCE;
    std::thread::scope(|scope| {
        scope.spawn(|| {
            (1..)
                .take_while(|_| !is_done.load(Ordering::Relaxed) && Instant::now() < deadline)
                .for_each(|size| scratch.file("data/a", size))
        });
        for _ in 0..2 {
            let before = watch.latest["bytes"].clone();
            watch.until(|line| line["bytes"] != before);
        }
        is_done.store(true, Ordering::Relaxed);
    });
    assert!(Instant::now() < deadline);
    watch.catches_up(1);
}

#[derive(Clone, Debug)]
enum Operation {
    Write(String, u64),
    MakeFolder(String),
    Remove(String),
    Rename(String, String),
    Pause,
}

fn operation() -> impl Strategy<Value = Operation> {
    let path = || prop_oneof![9 => "data(/[ab_]){1,3}", 1 => "(data|away)"];
    prop_oneof![
        4 => ("data(/[ab_]){0,2}/[fgh]", 0..99_u64).prop_map(|(path, size)| Operation::Write(path, size)),
        1 => path().prop_map(Operation::MakeFolder),
        2 => "data(/[ab_]){0,2}(/[fgh])?".prop_map(Operation::Remove),
        3 => (path(), path()).prop_map(|(from, to)| Operation::Rename(from, to)),
        1 => ("data(/[ab])?/[fgh]", "data(/[ab])?/[fgh]").prop_map(|(from, to)| Operation::Rename(from, to)),
        2 => Just(Operation::Pause),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 20, ..seeded(12) })]

    #[test]
    fn random_operations_leave_the_live_state_equal_to_a_fresh_scan(rounds in prop::collection::vec(prop::collection::vec(operation(), 1..15), 6)) {
        let scratch = Scratch::new();
        let source = Source::folders(&[scratch.path("data").display().to_string()]).unwrap();
        let (following, stop, (sender, updates)) = (source.clone(), Cancel::default(), mpsc::channel());
        let (pace, own_stop) = (Pace { quiet: Duration::from_millis(1), patience: Duration::from_millis(5), poll: None }, stop.clone());
        std::thread::spawn(move || following.follow(pace, &Progress::default(), &own_stop, |update| drop(sender.send(update))));
        let mut latest = updates.recv().unwrap();
        for round in rounds {
            for operation in round {
                // An operation on a path that is not there just fails, as it would for a user.
                match operation {
                    Operation::Write(path, size) => scratch.file(&path, size),
                    Operation::MakeFolder(path) => scratch.folder(&path),
                    Operation::Remove(path) if scratch.path(&path).exists() => scratch.remove(&path),
                    Operation::Rename(from, to) => drop(std::fs::rename(scratch.path(&from), scratch.path(&to))),
                    Operation::Remove(_) | Operation::Pause => std::thread::sleep(Duration::from_millis(3)),
                }
            }
            let fresh = source.load(&Progress::default()).unwrap();
            while !latest.tree.as_ref().unwrap().listing.same_files(&fresh.listing) {
                latest = updates.recv_timeout(PATIENCE)?;
            }
            prop_assert_eq!(latest.liveness, Liveness::Live, "only a sweep found the change");
        }
        stop.request();
    }
}
