//! Polling a store.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use splitscope::input::{Liveness, Pace, PollStatus, Progress, Update};
use splitscope::support::cancel::Cancel;

use super::{SHORT_TIMEOUT, explore, lake, source};
use crate::support::cloud::{Fault, MockStore};
use crate::support::wait_for;

fn pace(poll: Option<Duration>) -> Pace {
    Pace {
        quiet: Duration::ZERO,
        patience: Duration::ZERO,
        poll,
    }
}

/// Follows `t`, and calls `between` after each update but the last, with the number of those that came so far.
fn updates(mock: &MockStore, pace: Pace, count: usize, between: impl Fn(usize)) -> Vec<Update> {
    let stop = Cancel::default();
    let mut updates = vec![];
    source(mock, "s3a://lake/t").follow(pace, &Progress::default(), &stop, |update| {
        updates.push(update);
        if updates.len() == count {
            stop.request();
        } else {
            between(updates.len());
        }
    });
    updates
}

fn status(update: &Update) -> PollStatus {
    match update.liveness {
        Liveness::Polled(status) => status,
        other => panic!("a store is {other:?}"),
    }
}

#[test]
fn every_poll_is_reported_and_only_a_change_makes_a_new_tree() {
    let mock = lake(&[("t/a", 10)]);
    let between = |so_far| match so_far {
        2 => mock.server.keep_failing(Fault::Status(403)),
        3 => mock.server.keep_failing(Fault::None),
        4 => mock.put_sized("t/b", 10),
        _ => {}
    };
    let updates = updates(&mock, pace(Some(Duration::from_millis(1))), 5, between);
    let tree = |index: usize| updates[index].tree.as_ref().unwrap();
    assert!(Arc::ptr_eq(tree(0), tree(1)));
    assert!(updates[2].tree.is_err());
    assert!(Arc::ptr_eq(tree(0), tree(3)));
    assert_eq!(tree(4).data.files, 2);

    let last_good = |index: usize| status(&updates[index]).last_good.unwrap();
    assert!(last_good(0) < last_good(1));
    assert_eq!(last_good(1), last_good(2));
    assert!(last_good(2) < last_good(3));
    assert!(status(&updates[4]).requests > status(&updates[3]).requests);
}

#[test]
fn the_interval_grows_with_the_requests_of_a_listing() {
    let mock = lake(&[]);
    for number in 0..60 {
        mock.put_sized(&format!("t/{number}"), 1);
    }
    mock.set_page_size(2);
    let first = &updates(&mock, pace(None), 1, |_| {})[0];
    assert!(status(first).interval >= Duration::from_secs(30));
}

#[test]
fn a_listing_is_cancelled_without_waiting_for_the_store() {
    let mock = lake(&[("t/a", 10)]);
    let source = source(&mock, "s3a://lake/t");
    let requests_before = mock.server.requests();
    mock.server.keep_failing(Fault::Silence);
    let stop = Cancel::default();
    let (sender, updates) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let deliver = |update| sender.send(update).unwrap();
            source.follow(pace(None), &Progress::default(), &stop, deliver);
        });
        wait_for(|| (mock.server.requests() == requests_before + 2).then_some(())).unwrap();
        stop.request();
    });
    // Waiting would have meant timeouts, and so retries.
    assert_eq!(mock.server.requests(), requests_before + 2);
    assert!(updates.try_recv().is_err());
}

#[test]
fn the_explorer_says_how_old_its_picture_is_and_outlives_the_server() {
    let mock = lake(&[("t/a", 10), ("t/b", 10)]);
    let timeout = [format!("SPLITSCOPE_TIMEOUT={SHORT_TIMEOUT}")];
    let mut terminal = explore(&mock, &timeout, "s3a://lake/t --cores 2 --poll 0.1");
    terminal
        .sees("textFile 2 partitions")
        .sees_line(&["s3a://lake/t", " s ago", " requests"])
        .misses("● live");

    mock.server.stop();
    terminal
        .sees_line(&["✗ stale", " s ago"])
        .sees("cannot list s3a://lake/t")
        .sees("textFile 2 partitions");

    mock.put_sized("t/c", 10);
    mock.server.restart();
    terminal.sees("textFile 3 partitions").misses("stale");
}
