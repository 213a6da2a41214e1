//! However a listing is divided, it gives each key once or else fails.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use splitscope::input::Progress;

use super::{SHORT_TIMEOUT, command, lake, plan, source};
use crate::support::cloud::{Fault, MockStore};
use crate::support::{Run, wait_for};

pub fn listed_keys(mock: &MockStore, path: &str) -> BTreeSet<String> {
    let source = source(mock, &format!("{}/{path}", mock.root));
    let tree = source.load(&Progress::default()).unwrap();
    let paths = tree.data_files().map(|id| tree.listing.absolute_path(id));
    paths.map(|path| path[1..].to_owned()).collect()
}

fn lake_of(keys: &BTreeSet<String>) -> MockStore {
    let mock = lake(&[("a/before", 1), ("t-beside", 1), ("u/after", 1)]);
    for key in keys {
        mock.put_sized(key, 1);
    }
    mock
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The characters are those at the ends of each run, and the one that stands for the end of a range.
    #[test]
    fn every_key_is_listed_once(
        keys in prop::collection::btree_set("t/([089az]{1,2}/){0,2}[0189Zaz é\u{fffd}\u{1f600}-]{1,4}", 1..120),
        page_size in 2..9_usize,
    ) {
        let mock = lake_of(&keys);
        mock.set_page_size(page_size);
        prop_assert_eq!(&listed_keys(&mock, "t"), &keys);
        prop_assert_eq!(&listed_keys(&mock, "t/*"), &keys);
    }
}

/// How many requests had to wait for one another: the longest run of pages that each followed a token.
fn longest_chain(mock: &MockStore) -> usize {
    let requests = mock.server.received();
    let with_token = requests
        .iter()
        .filter(|request| !request.parameter("continuation-token").is_empty());
    let mut prefixes: Vec<&str> = with_token
        .map(|request| request.parameter("prefix"))
        .collect();
    prefixes.sort_unstable();
    let chains = prefixes.chunk_by(|one, other| one == other);
    1 + chains.map(<[_]>::len).max().unwrap_or(0)
}

#[test]
fn a_large_folder_is_divided_and_wastes_few_requests() {
    const KEYS: u64 = 20_000;
    const PAGES: usize = 20;
    let scrambled = |number: u64| number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let namings: [&dyn Fn(u64) -> String; 4] = [
        &|number| format!("t/part-{number:05}-7c15f4a7-c000.snappy.parquet"),
        &|number| format!("t/{:016x}.json", scrambled(number)),
        &|number| format!("t/{number}"),
        &|number| format!("t/day={:03}/part-{:05}", number / 500, number % 500),
    ];
    for naming in namings {
        let keys: BTreeSet<String> = (0..KEYS).map(naming).collect();
        let mock = lake_of(&keys);
        assert!(listed_keys(&mock, "t") == keys, "{}", naming(1));
        // At most 40 ranges and two for each page, and three requests about the folder itself.
        assert!(
            mock.server.requests() <= 40 + 3 * PAGES + 3,
            "{}",
            naming(1)
        );
        // A range that cannot be divided further has about a page for each digit.
        assert!(longest_chain(&mock) <= 10, "{}", naming(1));
    }
}

#[test]
fn a_store_in_order_lists_100_000_keys_in_about_130_requests() {
    let namings: [&dyn Fn(u64) -> String; 2] =
        [&|number| format!("t/part-{number:05}.txt"), &|number| {
            format!("t/day={:03}/part-{:05}.txt", number / 500, number % 500)
        }];
    for naming in namings {
        let mock = lake_of(&(0..100_000).map(naming).collect());
        assert_eq!(listed_keys(&mock, "t").len(), 100_000);
        let requests = mock.server.requests();
        assert!(requests <= 150, "{requests} for {}", naming(1));
        assert!(longest_chain(&mock) <= 10, "{}", naming(1));
    }
}

fn paged_lake() -> MockStore {
    let mock = lake_of(&(0..300).map(|number| format!("t/{number:03}")).collect());
    mock.set_page_size(10);
    mock
}

fn hasty_plan(mock: &MockStore) -> Run {
    let mut command = command(mock, "plan s3a://lake/t --api textFile --format json");
    Run::of(command.env("SPLITSCOPE_TIMEOUT", SHORT_TIMEOUT), b"")
}

#[test]
fn a_page_that_is_refused_is_an_error_that_names_it() {
    let mock = paged_lake();
    mock.server.inject(vec![Fault::None; 8]);
    mock.server.inject([Fault::Status(403)]);
    let run = hasty_plan(&mock);
    run.fails(2, "cannot list s3a://lake/t, at the page ");
    assert_eq!(run.stdout, "");
}

#[test]
fn a_server_killed_in_mid_listing_leaves_an_error_and_then_the_right_plan() {
    let mock = paged_lake();
    mock.server.inject(vec![Fault::None; 8]);
    mock.server.keep_failing(Fault::Silence);
    let run = std::thread::scope(|scope| {
        let run = scope.spawn(|| hasty_plan(&mock));
        wait_for(|| (mock.server.requests() > 8).then_some(())).unwrap();
        mock.server.stop();
        run.join().unwrap()
    });
    run.fails(2, "cannot list s3a://lake/t, at the page ");
    assert_eq!(run.stdout, "");

    mock.server.keep_failing(Fault::None);
    mock.server.restart();
    assert_eq!(plan(&mock, "s3a://lake/t")["files"], 300);
}
