//! A store that throttles is waited for, and the user is told.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::{explore, lake};
use crate::support::cloud::{Fault, Reply, Server};

#[test]
fn the_progress_line_says_why_a_plan_waits_and_is_erased() {
    let mock = lake(&[("t/a", 10), ("t/b", 10)]);
    mock.server.keep_failing(Fault::Status(503));
    let mut terminal = explore(&mock, &[], "plan s3a://lake/t --cores 2");
    // Longer than a wrong address is given.
    terminal.until("a long wait", |screen| {
        (3..60).any(|seconds| {
            screen
                .contents()
                .contains(&format!("Retrying for {seconds} s: throttled"))
        })
    });
    mock.server.keep_failing(Fault::None);
    terminal.sees("textFile 2 partitions").misses("Retrying");
    assert_eq!(terminal.status(), 0);
}

#[test]
fn the_explorer_says_why_it_waits_and_can_be_left_meanwhile() {
    let mock = lake(&[("t/a", 10), ("t/b", 10)]);
    let mut terminal = explore(&mock, &[], "s3a://lake/t --cores 2 --poll 0.1");
    terminal.sees("textFile 2 partitions");
    mock.server.keep_failing(Fault::Status(429));
    terminal
        .sees_line(&["Retrying for", "throttled"])
        .press("q");
    assert_eq!(terminal.status(), 0);
}

#[test]
fn no_request_comes_sooner_than_retry_after_says() {
    let first = Mutex::new(None);
    // It refuses for good whoever comes too soon.
    let server = Server::start(move |_| {
        let earlier = first.lock().unwrap().replace(Instant::now());
        match earlier {
            None => Reply::new(429, "").header("Retry-After", "1"),
            Some(time) if time.elapsed() < Duration::from_secs(1) => Reply::new(403, ""),
            Some(_) => Reply::new(200, "a"),
        }
    });
    let mut mock = lake(&[]);
    mock.keys[0] = ("fs.s3a.endpoint", server.url());
    let file = mock.connect().open("/a").unwrap();
    assert_eq!(file.read_range(0, 1).unwrap(), b"a");

    server.keep_failing(Fault::Reply(
        Reply::new(429, "").header("Retry-After", "3600"),
    ));
    assert!(
        file.read_range(0, 1)
            .unwrap_err()
            .to_string()
            .contains("429")
    );
    assert_eq!(server.requests(), 3);
}
