//! Logs that are cut off or damaged give scans or an error, and never a panic.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use splitscope::answer::job::{self, Job};
use splitscope::input::event_log;
use splitscope::input::stores::LocalStore;

use super::samples::{short_log, stored};
use crate::support::Scratch;

fn samples() -> Vec<Vec<u8>> {
    let packed =
        ["zstd", "lz4", "snappy", "lzf"].map(|codec| stored(&format!("codecs/log.{codec}")));
    let filter = "[isnotnull(k#1), (NOT (k#1 = é) OR k#1 IN (a,b)), StartsWith(k#1, x)]";
    let plain = short_log().replace(
        "\"DataFilters\":\"[]\"",
        &format!("\"DataFilters\":\"{filter}\""),
    );
    [&packed[..], &[plain.into_bytes()]].concat()
}

/// No file is listed, since a damaged path could name any folder.
fn read(bytes: &[u8]) -> anyhow::Result<Job> {
    let scratch = Scratch::new();
    scratch.write("log", bytes);
    let log = event_log::read(&LocalStore, scratch.path("log").to_str().unwrap())?;
    let job = job::job_of(&log);
    for scan in &job.scans {
        let _words = (job::figures(scan), job::hints(scan), scan.paths.title());
        let _clause = scan.filter.read(None).clause();
    }
    let steps = job::steps_of(&job);
    let _words = (job.shares(), job::most_worth_changing(&steps).len());
    Ok(job)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_log_that_is_cut_off_gives_a_part_of_its_tasks(sample: Index, end: Index) {
        let log = sample.get(&samples()).clone();
        match read(&log[..end.index(log.len())]) {
            Ok(job) => for scan in &job.scans {
                prop_assert_eq!(scan.partitions, 6);
                prop_assert!(scan.attempts.tasks_run() <= 6);
            },
            Err(error) => prop_assert!(error.to_string().contains("holds no event"), "{error:#}"),
        }
    }

    #[test]
    fn a_damaged_log_never_panics(sample: Index, changes in prop::collection::vec(any::<(Index, u8)>(), 1..20)) {
        let mut log = sample.get(&samples()).clone();
        for (at, byte) in changes {
            *at.get_mut(&mut log) = byte;
        }
        if let Err(error) = read(&log) {
            prop_assert!(!error.to_string().is_empty());
        }
    }

    #[test]
    fn extreme_numbers_never_panic(which: Index, number in prop::sample::select(&["0", "-1", "4294967295", "9223372036854775807", "18446744073709551615"][..])) {
        let mut log = short_log();
        let fields = regex::Regex::new(r#"(Time|time|Read|Cores|Partitions|ID)":(\d+)"#).unwrap();
        let places: Vec<_> = fields.captures_iter(&log).map(|found| found.get(2).unwrap().range()).collect();
        log.replace_range(which.get(&places).clone(), number);
        if let Ok(job) = read(log.as_bytes()) {
            prop_assert!(job.scans.len() <= 1);
        }
    }
}
