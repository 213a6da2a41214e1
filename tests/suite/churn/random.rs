//! Random changes, in rounds, after each of which the watcher must agree with a fresh scan.

use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use splitscope::input::{Liveness, Pace};

use super::watchers::Follow;
use crate::generate::seeded;
use crate::support::Scratch;

/// So quick that scans run in the middle of a round.
const HASTY: Pace = Pace {
    quiet: Duration::from_millis(1),
    patience: Duration::from_millis(5),
    poll: None,
};

#[derive(Clone, Debug)]
enum Operation {
    Write { path: String, size: u64 },
    MakeFolder(String),
    Remove(String),
    Rename { from: String, to: String },
    Pause,
}

impl Operation {
    /// On a path that is not there it just fails, as it would for a user.
    fn apply(&self, scratch: &Scratch) {
        match self {
            Self::Write { path, size } => scratch.file(path, *size),
            Self::MakeFolder(path) => scratch.folder(path),
            Self::Remove(path) if scratch.path(path).exists() => scratch.remove(path),
            Self::Rename { from, to } => {
                let _ = std::fs::rename(scratch.path(from), scratch.path(to));
            }
            Self::Remove(_) | Self::Pause => std::thread::sleep(Duration::from_millis(3)),
        }
    }
}

fn operation() -> impl Strategy<Value = Operation> {
    let folder = || prop_oneof![9 => "data(/[ab_]){1,3}", 1 => "(data|away)"];
    let shallow_file = "data(/[ab])?/[fgh]";
    let write = |(path, size)| Operation::Write { path, size };
    let rename = |(from, to)| Operation::Rename { from, to };
    prop_oneof![
        4 => ("data(/[ab_]){0,2}/[fgh]", 0..99_u64).prop_map(write),
        1 => folder().prop_map(Operation::MakeFolder),
        2 => "data(/[ab_]){0,2}(/[fgh])?".prop_map(Operation::Remove),
        3 => (folder(), folder()).prop_map(rename),
        1 => (shallow_file, shallow_file).prop_map(rename),
        2 => Just(Operation::Pause),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 20, ..seeded(12) })]

    #[test]
    fn the_live_state_equals_a_fresh_scan(rounds in vec(vec(operation(), 1..15), 6)) {
        let scratch = Scratch::new();
        let mut follow = Follow::start(&scratch, "data", HASTY);
        for round in rounds {
            for operation in round {
                operation.apply(&scratch);
            }
            follow.catches_up(|_| {});
            prop_assert_eq!(follow.latest.liveness, Liveness::Live, "only a sweep found the change");
        }
    }
}
