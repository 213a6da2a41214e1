//! Reads a listing file again when it has changed.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::update::{Liveness, Pace, Update};
use crate::cancel::Cancel;
use crate::listing::InputTree;
use crate::platform;

const CHECK_INTERVAL: Duration = Duration::from_millis(200);

/// Without a path there is nothing to follow, and the listing is read once.
pub fn follow_listing(
    path: Option<&Path>,
    pace: Pace,
    stop: &Cancel,
    load: impl Fn() -> Result<InputTree>,
    mut deliver: impl FnMut(Update),
) {
    let read = |liveness| Update {
        tree: load().map(Arc::new).map_err(|error| format!("{error:#}")),
        liveness,
        renames: vec![],
    };
    let Some(path) = path else {
        deliver(read(Liveness::Fixed));
        return;
    };
    let mut when_read = platform::status(path).ok();
    let mut at_last_check = when_read;
    deliver(read(Liveness::Live));
    while !stop.is_requested() {
        std::thread::sleep(pace.poll.unwrap_or(CHECK_INTERVAL));
        let status = platform::status(path).ok();
        // A file that is still being written would read as cut off, so it must look the same twice.
        if status != when_read && status == at_last_check {
            when_read = status;
            deliver(read(Liveness::Live));
        }
        at_last_check = status;
    }
}
