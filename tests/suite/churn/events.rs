//! After any kind of change, the watcher agrees with a fresh scan.

use std::fs::{self, File};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use rustix::process::Signal;

use super::watchers::{PATIENCE, Watch};
use crate::support::{MIB, Scratch, counts, send_signal};

fn flood(scratch: &Scratch, folder: &str, count: u64) {
    let folder = scratch.path(folder);
    for number in 0..count {
        let file = File::create(folder.join(format!("f{number}"))).unwrap();
        file.set_len(1 + number % 7).unwrap();
    }
}

#[test]
fn a_flood_and_then_mass_removal() {
    let scratch = Scratch::new();
    let mut watch = Watch::start(&scratch, "data --api wholeTextFiles", "");
    flood(&scratch, "data", 100_000);
    watch.catches_up(100_000);
    for number in 10..100_000 {
        fs::remove_file(scratch.path(&format!("data/f{number}"))).unwrap();
    }
    watch.catches_up(10);
}

#[test]
fn an_overflow_of_the_event_queue() {
    let scratch = Scratch::new();
    let mut watch = Watch::start(&scratch, "data --recursive --api wholeTextFiles", "");
    // While the watcher is stopped, its queue overflows and the new folder's event is lost.
    let queue = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events")
        .map_or(16_384, |limit| limit.trim().parse().unwrap())
        .min(100_000);
    send_signal(watch.running.child.id(), Signal::STOP);
    flood(&scratch, "data", queue);
    scratch.file("data/late/a", 1);
    send_signal(watch.running.child.id(), Signal::CONT);
    watch.catches_up(queue + 1);
    scratch.file("data/late/b", 1);
    watch.hears(queue + 2);
}

#[test]
fn new_folders_with_immediate_writes() {
    let scratch = Scratch::new();
    let mut watch = Watch::start(&scratch, "data --recursive", "");
    for number in 0..200 {
        scratch.file(&format!("data/{number}/a/b/c/part"), 10);
    }
    watch.hears(200);
    scratch.file("data/7/a/b/c/part", 70 * MIB);
    watch.hears(200);
}

#[test]
fn a_commit_by_renaming() {
    let scratch = Scratch::new();
    let mut watch = Watch::start(&scratch, "data --recursive --api textFile", "");
    for number in 0..5 {
        scratch.file(&format!("data/_temporary/0/day=1/part-{number}"), 10);
    }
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
fn a_link_to_a_file_is_polled_for_as_long_as_it_is_there() {
    let scratch = Scratch::new();
    scratch.file("outside", 10);
    scratch.link("data/link", "../outside");
    let mut watch = Watch::start(&scratch, "data", "");
    assert_eq!(
        watch.latest["polling"],
        "the targets of links give no events"
    );
    scratch.file("outside", 100 * MIB);
    watch.catches_up(1);
    scratch.remove("data/link");
    watch.until(|line| line["polling"] != "the targets of links give no events");
}

#[test]
fn a_write_through_a_hard_link_is_found_and_polled_for() {
    let scratch = Scratch::new();
    scratch.file("outside", 10);
    std::fs::hard_link(scratch.path("outside"), scratch.path("data/link")).unwrap();
    let mut watch = Watch::start(&scratch, "data", "");
    scratch.file("outside", 100 * MIB);
    watch.catches_up(1);
    assert_eq!(watch.latest["polling"], "changes came without events");
}

#[test]
fn writes_that_never_stop_still_give_lines() {
    let scratch = Scratch::new();
    let mut watch = Watch::start(&scratch, "data", "");
    let is_done = AtomicBool::new(false);
    let deadline = Instant::now() + PATIENCE;
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut size = 0;
            while !is_done.load(Ordering::Relaxed) && Instant::now() < deadline {
                size += 1;
                scratch.file("data/a", size);
            }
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
