//! Whatever order a store lists in, each key is found.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::key_ranges::listed_keys;
use crate::support::cloud::{MockStore, OddOrder, StartAfter};

type Rank = fn(&str) -> Vec<u8>;

const BY_BYTES: Rank = |key| key.into();
const BY_FOLDER: Rank = |key| key.replace('/', "\u{1}").into();
const AS_LOWER_CASE: Rank = |key| key.to_lowercase().into();
const AS_UPPER_CASE: Rank = |key| key.to_uppercase().into();
const BY_UTF_16: Rank = |key| key.encode_utf16().flat_map(u16::to_be_bytes).collect();
const UNORDERED: Rank = |key| {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(key);
    hash.to_be_bytes().into()
};

const ORDERS: [(Rank, StartAfter); 9] = [
    (BY_FOLDER, StartAfter::InItsOrder),
    (BY_FOLDER, StartAfter::ByBytes),
    (AS_LOWER_CASE, StartAfter::InItsOrder),
    (AS_UPPER_CASE, StartAfter::InItsOrder),
    (BY_UTF_16, StartAfter::InItsOrder),
    (UNORDERED, StartAfter::InItsOrder),
    (UNORDERED, StartAfter::Refused),
    (BY_BYTES, StartAfter::Ignored),
    (BY_BYTES, StartAfter::Refused),
];

fn assert_all_are_found(mock: &MockStore, keys: &BTreeSet<String>) {
    mock.set_page_size(10);
    for key in keys {
        mock.put_sized(key, 1);
    }
    for (index, (rank, start_after)) in ORDERS.into_iter().enumerate() {
        mock.set_order(OddOrder { rank, start_after });
        for path in ["t", "t/*"] {
            let found = listed_keys(mock, path);
            let wrong: Vec<_> = found.symmetric_difference(keys).collect();
            assert!(wrong.is_empty(), "order {index}, {path}: {wrong:?}");
        }
    }
}

fn numbered(start: &str, count: usize) -> impl Iterator<Item = String> {
    (0..count).map(move |number| format!("t/{start}{number:03}"))
}

#[test]
fn keys_that_the_first_page_gives_no_sign_of_are_found() {
    let cases = [
        ("logs/part-", "t/logs-old/part-000"),
        ("a/1/", "t/a/1.txt"),
        ("part-", "t/PART-025x"),
        ("PART-", "t/part-025x"),
        ("\u{1f600}", "t/\u{ff21}"),
    ];
    for (start, hidden) in cases {
        let keys = numbered(start, 45).chain([hidden.to_owned()]).collect();
        for mock in [MockStore::s3(), MockStore::gcs(), MockStore::azure()] {
            assert_all_are_found(&mock, &keys);
        }
    }
}

#[test]
fn a_store_in_order_is_still_listed_in_ranges_where_folders_have_namesakes() {
    let mock = MockStore::s3();
    mock.set_page_size(10);
    for key in numbered("logs/part-", 100).chain(numbered("logs-old/PART-", 5)) {
        mock.put_sized(&key, 1);
    }
    assert_eq!(listed_keys(&mock, "t").len(), 105);
    let received = mock.server.received();
    let from_the_start = received.iter().filter(|request| {
        let start = ["start-after", "continuation-token"].map(|name| request.parameter(name));
        request.parameter("prefix") == "t/" && start == ["", ""]
    });
    assert_eq!(from_the_start.count(), 1);
}

#[test]
fn one_file_and_the_end_of_a_log_are_found_in_any_order() {
    let mock = MockStore::s3();
    mock.set_page_size(10);
    for key in numbered("a", 100).chain(["t/a".to_owned()]) {
        mock.put_sized(&key, 1);
    }
    let store = mock.connect();
    for (rank, start_after) in ORDERS {
        mock.set_order(OddOrder { rank, start_after });
        assert!(store.entry("/t/a").unwrap().is_some());
        assert_eq!(store.list("/t", "a049").unwrap().len(), 50);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// A run of plain keys fills the first pages, and a few odd ones lie anywhere.
    #[test]
    fn every_key_is_found(
        start in "([aB0]{1,2}/){0,2}[aB]?",
        odd in prop::collection::btree_set("t/([aAbB0]{1,2}-?/){0,2}[aAbB]?0[0-4][x\u{ff21}\u{1f600}]", 1..4),
    ) {
        assert_all_are_found(&MockStore::s3(), &numbered(&start, 45).chain(odd).collect());
    }
}
