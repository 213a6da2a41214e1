//! Real logs, cut and mutated: the outcome is a state that holds together, or an error that names a file.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::memory::{Log, commit_name, paths};

/// With no first commit, nothing can stand in for the checkpoint.
fn cleaned_log(table: &str) -> Log {
    let log = Log::recorded(table);
    log.remove_where(|name| name == commit_name(0) || name == "_last_checkpoint");
    log
}

fn tables() -> impl Strategy<Value = &'static str> {
    select(&["vectors", "parts", "sidecars", "delta-rs"][..])
}

/// Files that a reading opens, each as often as the others.
fn opened_file(log: &Log, which: Index) -> String {
    log.snapshot(&[]).unwrap();
    which.get(&log.take_opened()).clone()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_file_that_ends_early_gives_the_same_files_or_is_named(table in tables(), which: Index, end: Index) {
        let log = cleaned_log(table);
        let whole = log.snapshot(&[]).unwrap();
        let name = opened_file(&log, which);
        let mut bytes = log.bytes(&name);
        bytes.truncate(1 + end.index(bytes.len() - 1));
        // With no checksum, a commit that ends between two lines is a shorter commit, to Spark too.
        prop_assume!(!bytes.trim_ascii_end().ends_with(b"}}"));
        log.write(&name, bytes);
        match log.snapshot(&[]) {
            Ok(snapshot) => prop_assert_eq!(paths(&snapshot), paths(&whole)),
            Err(error) => prop_assert!(format!("{error:#}").contains(&name), "{error:#}"),
        }
    }

    #[test]
    fn changed_bytes_give_a_state_or_an_error(
        table in tables(),
        which: Index,
        changes in prop::collection::vec((any::<Index>(), any::<u8>(), 1..6_usize), 1..4),
    ) {
        let log = cleaned_log(table);
        let name = opened_file(&log, which);
        let mut bytes = log.bytes(&name);
        for (place, byte, length) in changes {
            let start = place.index(bytes.len() - length);
            bytes[start..start + length].fill(byte);
        }
        log.write(&name, bytes);
        match log.snapshot(&[]) {
            Ok(snapshot) => prop_assert!(crate::input::tables::export::check(&snapshot).is_ok()),
            Err(error) => prop_assert!(format!("{error:#}").contains("table"), "{error:#}"),
        }
    }
}
