//! Servers that throttle, drop, fall silent, or answer with something else.

use std::io::ErrorKind;

use splitscope::input::stores::{Access, connect};
use splitscope::spark::files::Location;

use super::session::Session;
use crate::support::cloud::{Fault, MockStore, Reply};

fn mocks() -> [MockStore; 3] {
    let mocks = [MockStore::s3(), MockStore::gcs(), MockStore::azure()];
    for mock in &mocks {
        mock.put("data/a.csv", "0123456789");
    }
    mocks
}

#[test]
fn what_can_pass_is_tried_again_and_counted() {
    for mock in mocks() {
        let store = mock.connect();
        mock.server
            .inject([Fault::Status(503), Fault::Status(429), Fault::CutBody]);
        assert_eq!(store.list("/data", "").unwrap().len(), 1);
        mock.server
            .inject([Fault::DropConnection, Fault::CutBody, Fault::Status(500)]);
        let file = store.open("/data/a.csv").unwrap();
        assert_eq!(file.read_range(2, 6).unwrap(), b"234567");
        assert_eq!(mock.server.requests(), 8);
        assert_eq!(store.requests(), Some(8));
    }
}

#[test]
fn a_refusal_or_a_redirect_is_an_error_at_once() {
    for mock in mocks() {
        let store = mock.connect();
        mock.server.inject([Fault::Status(403)]);
        let error = store.list("/data", "").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::PermissionDenied);
        let redirect = Reply::new(302, "").header("Location", &mock.server.url());
        mock.server.inject([Fault::Reply(redirect)]);
        let error = store.list("/data", "").unwrap_err();
        assert!(error.to_string().contains("answered 302 Found"), "{error}");
        assert_eq!(mock.server.requests(), 2);
    }
}

#[test]
fn another_servers_page_or_a_missing_bucket_is_not_an_empty_folder() {
    for mock in mocks() {
        let store = mock.connect();
        for body in ["", "{}", "<html><body>Sign in</body></html>"] {
            mock.server.inject([Fault::Reply(Reply::new(200, body))]);
            assert_eq!(
                store.list("/data", "").unwrap_err().kind(),
                ErrorKind::InvalidData
            );
        }
        mock.server.inject([Fault::Status(404)]);
        assert_eq!(
            store.list("/data", "").unwrap_err().kind(),
            ErrorKind::Other
        );
    }
}

#[test]
fn a_server_that_ignores_a_range_is_read_only_while_the_file_is_small() {
    let mock = MockStore::s3();
    let file = mock.connect().open("/a").unwrap();
    mock.server
        .inject([Fault::Reply(Reply::new(200, "0123456789"))]);
    assert_eq!(file.read_range(4, 2).unwrap(), b"45");
    mock.server
        .inject([Fault::Reply(Reply::new(200, vec![0; 3 << 20]))]);
    let error = file.read_range(4, 2).unwrap_err();
    assert!(error.to_string().contains("larger than"), "{error}");
}

#[test]
fn a_lasting_failure_ends_with_its_cause_and_a_restart_mends_it() {
    let mut session = Session::logged_in(MockStore::s3());
    session.set("SPLITSCOPE_TIMEOUT", "0.4");
    let server = &session.store.server;
    server.keep_failing(Fault::Silence);
    session.fails("", "it was silent for 0.4 s");
    server.keep_failing(Fault::None);
    server.stop();
    session.fails("", &format!("no answer from {}/lake/", server.url()));
    server.restart();
    session.set("SPLITSCOPE_TIMEOUT", "soon");
    session.fails("", "SPLITSCOPE_TIMEOUT must be a number of seconds");
    session.set("SPLITSCOPE_TIMEOUT", "30");
    session.plans("");
}

#[test]
fn a_body_that_only_trickles_is_given_up() {
    let mut session = Session::logged_in(MockStore::s3());
    session.set("SPLITSCOPE_TIMEOUT", "1");
    session.store.server.keep_failing(Fault::Trickle);
    session.fails("", "it sent only");
}

#[test]
fn a_key_with_dots_for_a_name_is_not_taken_for_another() {
    let [mock, ..] = mocks();
    let file = mock.connect().open("/other/../data/a.csv").unwrap();
    let error = file.read_range(0, 1).unwrap_err();
    assert!(error.to_string().contains("with . or .."), "{error}");
}

#[test]
fn throttling_that_does_not_end_is_given_up() {
    let mut session = Session::logged_in(MockStore::s3());
    session.set("SPLITSCOPE_TIMEOUT", "0.4");
    let slow_down = Reply::new(503, "<Error><Code>SlowDown</Code></Error>");
    session.store.server.keep_failing(Fault::Reply(slow_down));
    session.fails("", "answered 503 SlowDown");
}

#[test]
fn cancelling_ends_the_retries() {
    let mock = MockStore::s3();
    mock.server.keep_failing(Fault::Status(503));
    let access = Access::new(&mock.settings());
    let store = connect(&Location::parse(mock.root), &access).unwrap();
    let listing = std::thread::spawn(move || store.list("/data", ""));
    crate::support::wait_for(|| mock.server.received().pop()).unwrap();
    access.cancel.request();
    assert_eq!(
        listing.join().unwrap().unwrap_err().to_string(),
        "cancelled"
    );
}

#[test]
fn the_region_that_s3_names_is_used_from_then_on() {
    let mock = MockStore::s3();
    let store = mock.connect();
    let moved = Reply::new(301, "").header("x-amz-bucket-region", "eu-north-1");
    let wrong = Reply::new(400, "<Error><Region>ap-south-1</Region></Error>");
    mock.server.inject([
        Fault::Reply(moved),
        Fault::None,
        Fault::None,
        Fault::Reply(wrong),
    ]);
    for _ in 0..3 {
        store.list("/data", "").unwrap();
    }
    let received = mock.server.received();
    let regions: Vec<_> = received
        .iter()
        .map(|request| request.header("authorization").split('/').nth(2).unwrap())
        .collect();
    assert_eq!(
        regions,
        [
            "us-east-1",
            "eu-north-1",
            "eu-north-1",
            "eu-north-1",
            "ap-south-1"
        ]
    );
}

#[test]
fn a_folder_is_found_where_only_its_inside_may_be_listed() {
    let [mock, ..] = mocks();
    mock.server.inject([Fault::Status(403)]);
    assert!(mock.connect().entry("/data").unwrap().unwrap().is_folder);
}
