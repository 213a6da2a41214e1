//! A rename is reported, and is no arrival.

use std::fs::File;
use std::time::{Duration, UNIX_EPOCH};

use splitscope::input::Pace;

use super::watchers::Follow;
use crate::support::Scratch;

/// When the files that are there at the start were written.
const LONG_AGO: u32 = 1_000_000_000;

/// Slow enough that no scan runs in the middle of a change.
const LISTENING: Pace = Pace {
    quiet: Duration::from_millis(100),
    patience: Duration::from_secs(5),
    poll: None,
};

const POLLING: Pace = Pace {
    poll: Some(Duration::from_millis(500)),
    ..LISTENING
};

struct Watched {
    scratch: Scratch,
    follow: Follow,
}

impl Watched {
    fn start(files: &[&str], pace: Pace) -> Self {
        let scratch = Scratch::new();
        for (size, name) in (1..).zip(files) {
            scratch.file(name, size);
            let file = File::open(scratch.path(name)).unwrap();
            let written = UNIX_EPOCH + Duration::from_secs(LONG_AGO.into());
            file.set_modified(written).unwrap();
        }
        let follow = Follow::start(&scratch, "data", pace);
        Self { scratch, follow }
    }

    /// Catches up, and returns each rename since the last call as "from > to".
    fn renames(&mut self) -> Vec<String> {
        let top = self.scratch.path("").display().to_string();
        let mut renames = vec![];
        self.follow.catches_up(|update| {
            for rename in &update.renames {
                renames.push(format!("{} > {}", rename.from, rename.to).replace(&top, ""));
            }
        });
        renames
    }

    fn arrived(&self, name: &str) -> u32 {
        let listing = &self.follow.tree().listing;
        let id = listing.find(self.scratch.path(name).to_str().unwrap());
        listing.metadata(id.unwrap()).arrived
    }
}

#[test]
fn files_and_folders_keep_their_time_of_arrival() {
    for pace in [LISTENING, POLLING] {
        let mut watched = Watched::start(&["data/a", "data/one/b", "data/two/c"], pace);
        for (from, to, file) in [
            ("data/a", "data/renamed", "data/renamed"),
            ("data/renamed", "data/one/a", "data/one/a"),
            ("data/one", "data/two/one", "data/two/one/b"),
            ("data/two/one/b", "data/two/c", "data/two/c"),
        ] {
            watched.scratch.rename(from, to);
            assert_eq!(watched.renames(), [format!("{from} > {to}")]);
            assert_eq!(watched.arrived(file), LONG_AGO, "{file}");
        }
    }
}

#[test]
fn a_path_can_be_followed_through_a_rename_inside_a_renamed_folder() {
    let mut watched = Watched::start(&["data/in/a", "data/in/ab"], LISTENING);
    watched.scratch.rename("data/in", "data/out");
    watched.scratch.rename("data/out/a", "data/out/z");
    let path = |name| watched.scratch.path(name).display().to_string();
    let mut paths = [path("data/in/a"), path("data/in/ab")];
    watched.follow.catches_up(|update| {
        for path in &mut paths {
            if let Some(new) = update.renames.iter().find_map(|rename| rename.apply(path)) {
                *path = new;
            }
        }
    });
    assert_eq!(paths, [path("data/out/z"), path("data/out/ab")]);
}

#[test]
fn an_upload_that_is_finished_and_renamed_between_two_scans_is_one_file() {
    let scratch = Scratch::with(&[("a._COPYING_", 1)]);
    let metadata = scratch.path("data/a._COPYING_").metadata().unwrap();
    if metadata.created().is_err() {
        eprintln!("skipped: this file system does not record when a file was created");
        return;
    }
    let follow = Follow::start(&scratch, "data", LISTENING);
    let mut watched = Watched { scratch, follow };
    // Longer than a tick of the clock that stamps files.
    std::thread::sleep(Duration::from_millis(20));
    watched.scratch.file("data/a._COPYING_", 2);
    watched.scratch.rename("data/a._COPYING_", "data/a");
    assert_eq!(watched.renames(), ["data/a._COPYING_ > data/a"]);
}

#[test]
fn a_file_from_outside_or_on_a_deleted_files_inode_is_an_arrival() {
    let mut watched = Watched::start(&["data/old", "outside"], LISTENING);
    watched.scratch.remove("data/old");
    watched.scratch.file("data/new", 1);
    watched.scratch.rename("outside", "data/brought");
    assert_eq!(watched.renames(), [""; 0]);
    assert!(watched.arrived("data/new") > LONG_AGO);
    assert!(watched.arrived("data/brought") > LONG_AGO);
}
