//! Reads a listing file again when it has changed.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::{Liveness, Pace, Update};
use crate::cancel::Cancel;
use crate::listing::InputTree;

const CHECK_EVERY: Duration = Duration::from_millis(200);

/// Without a path there is nothing to follow, and the listing is read once.
pub fn follow_listing(
    path: Option<&Path>,
    pace: Pace,
    stop: &Cancel,
    load: impl Fn() -> Result<InputTree>,
    mut deliver: impl FnMut(Update),
) {
    let stamp = || {
        path?
            .metadata()
            .ok()
            .map(|file| (file.ino(), file.len(), file.modified().ok()))
    };
    let liveness = if path.is_some() {
        Liveness::Live
    } else {
        Liveness::Fixed
    };
    let mut reload = || {
        deliver(Update {
            tree: load().map(Arc::new).map_err(|error| format!("{error:#}")),
            liveness,
        })
    };
    let mut loaded = stamp();
    let mut seen = loaded;
    reload();
    while path.is_some() && !stop.is_requested() {
        std::thread::sleep(pace.poll.unwrap_or(CHECK_EVERY));
        // A file that is still being written would read as cut off, so it must look the same twice.
        let before = std::mem::replace(&mut seen, stamp());
        if seen != loaded && seen == before {
            loaded = seen;
            reload();
        }
    }
}
