//! Decides when to walk a folder again: on events, when an anchor moves, and in sweeps.
//!
//! An *anchor* is a path that leads to the watched folders, and has no watch itself. A *sweep* examines everything,
//! to find changes that came without an event.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::events::{Inbox, Watches};
use super::update::{Liveness, Pace, Update};
use crate::input::first_bytes;
use crate::input::local::{self, Changes, Earlier, FolderWalk, Rename, Walked};
use crate::input::progress::Progress;
use crate::input::stores::LocalStore;
use crate::spark::files::{InputTree, PathSpec, TableRoot};
use crate::support::cancel::Cancel;
use crate::support::platform;

/// Rough processor time to examine one path. Pacing by a count, not a clock, keeps a busy machine from slowing it.
const ENTRY_COST: Duration = Duration::from_micros(3);
const FOLDER_COST: Duration = Duration::from_micros(25);
/// Idle checks wait this many times their own cost, which keeps them below 1% of a core.
const IDLE_FACTOR: u32 = 200;
const POLLING_FACTOR: u32 = 10;
const SHORTEST_SWEEP: Duration = Duration::from_secs(2);
const SHORTEST_POLL: Duration = Duration::from_secs(1);
const SHORTEST_ANCHOR_CHECK: Duration = Duration::from_millis(200);
/// After a change that no event announced, this many sweeps come at the pace of polling.
const SWEEPS_AFTER_SILENT_CHANGE: u32 = 30;

pub fn follow_folder(
    spec: &Arc<PathSpec>,
    pace: Pace,
    progress: &Progress,
    stop: &Cancel,
    mut deliver: impl FnMut(Update),
) {
    let inbox = Arc::default();
    let mut follower = Follower {
        spec,
        pace,
        progress,
        stop,
        watches: Mutex::new(Watches::new(&inbox, pace)),
        inbox,
        latest: Err(String::new()),
        last_sweep_ended: Instant::now(),
        last_sweep_took: Duration::ZERO,
        quick_sweeps_left: 0,
    };
    follower.walk(&Changes::sweep());
    let mut update = Update {
        tree: follower.tree(),
        liveness: follower.liveness(),
        renames: vec![],
    };
    while !stop.is_requested() {
        let tree = update.tree.clone();
        let liveness = update.liveness;
        deliver(update);
        let Some(outcome) = follower.wait_for_news(liveness) else {
            return;
        };
        let liveness = follower.liveness();
        update = match outcome {
            WalkOutcome::Same => Update {
                tree,
                liveness,
                renames: vec![],
            },
            WalkOutcome::Changed { renames } => Update {
                tree: follower.tree(),
                liveness,
                renames,
            },
        };
    }
}

#[derive(PartialEq)]
enum WalkOutcome {
    Same,
    Changed { renames: Vec<Rename> },
}

struct Follower<'a> {
    spec: &'a Arc<PathSpec>,
    pace: Pace,
    progress: &'a Progress,
    stop: &'a Cancel,
    inbox: Arc<Inbox>,
    watches: Mutex<Watches>,
    /// The latest walk, or why it failed.
    latest: Result<Walked, String>,
    last_sweep_ended: Instant,
    last_sweep_took: Duration,
    quick_sweeps_left: u32,
}

impl Follower<'_> {
    fn watches(&self) -> MutexGuard<'_, Watches> {
        self.watches.lock().expect("nothing panics under this lock")
    }

    fn tree(&self) -> Result<Arc<InputTree>, String> {
        let listing = self.latest.as_ref()?.listing.clone();
        let tree = InputTree::new(listing, self.spec.clone());
        Ok(Arc::new(first_bytes::sampled(tree, &LocalStore)))
    }

    fn liveness(&self) -> Liveness {
        match self.watches().why_polling {
            Some(why) => Liveness::Polling { why },
            None if self.latest.as_ref().is_ok_and(|walk| walk.has_silent_links) => {
                Liveness::Polling {
                    why: "the targets of links give no events",
                }
            }
            None if self.quick_sweeps_left > 0 => Liveness::Polling {
                why: "changes came without events",
            },
            None => Liveness::Live,
        }
    }

    /// Walks again until the files or the liveness have changed, or a sweep has shown that they have not. `None` means stop.
    fn wait_for_news(&mut self, liveness: Liveness) -> Option<WalkOutcome> {
        loop {
            let changes = self.wait_for_changes()?;
            let expects_nothing = changes.is_sweep() && !self.has_anchor_moved();
            let tables_before = self.tables_above().to_vec();
            let outcome = self.walk(&changes);
            // No event is expected for a log above the watched folders.
            if expects_nothing && self.tables_above() == tables_before {
                self.note_silent_changes(&outcome);
            }
            if outcome != WalkOutcome::Same || changes.everything || self.liveness() != liveness {
                return Some(outcome);
            }
        }
    }

    fn wait_for_changes(&self) -> Option<Changes> {
        let anchors = self.latest.as_ref().map_or(0, |walk| walk.anchors.len());
        let anchor_interval = SHORTEST_ANCHOR_CHECK.max(ENTRY_COST * anchors as u32 * IDLE_FACTOR);
        while !self.stop.is_requested() {
            let timeout = self.time_until_sweep().min(anchor_interval);
            let has_events = self.inbox.has_events_within(timeout);
            let is_sweep_due = self.time_until_sweep().is_zero();
            if has_events || is_sweep_due || (self.pace.poll.is_none() && self.has_anchor_moved()) {
                let mut changes = self.inbox.take_when_settled(self.pace);
                // With events that never stop, the sweep must still get its turn.
                changes.everything |= is_sweep_due;
                return Some(changes);
            }
        }
        None
    }

    fn walk(&mut self, changes: &Changes) -> WalkOutcome {
        let start = Instant::now();
        self.prepare_watches(changes);
        let earlier = self.latest.as_ref().ok();
        let result = local::run_walk(&FolderWalk {
            spec: self.spec,
            earlier: earlier.map(|walked| Earlier { walked, changes }),
            watch_folder: Some(&|path, identity| self.watches().watch(path, identity)),
            progress: self.progress,
            cancel: self.stop,
        });
        let outcome = match result {
            Ok(result) => self.keep_walk(result.walked, result.renames),
            Err(error) => self.keep_error(format!("{error:#}")),
        };
        if changes.everything {
            self.watches().end_sweep();
            self.last_sweep_ended = Instant::now();
            self.last_sweep_took = start.elapsed();
        }
        outcome
    }

    fn prepare_watches(&self, changes: &Changes) {
        let mut watches = self.watches();
        if changes.lost {
            *watches = Watches::new(&self.inbox, self.pace);
        }
        for path in changes.paths() {
            watches.forget_at_and_below(&path);
        }
        if changes.everything {
            watches.start_sweep();
        }
    }

    fn keep_walk(&mut self, walked: Walked, renames: Vec<Rename>) -> WalkOutcome {
        // The caller holds the earlier listing, so keeping an equal one would double the memory.
        if let Ok(earlier) = &mut self.latest
            && !walked.has_rewrites
            && walked.listing.same_files(&earlier.listing)
        {
            earlier.anchors = walked.anchors;
            earlier.has_silent_links = walked.has_silent_links;
            return WalkOutcome::Same;
        }
        self.latest = Ok(walked);
        WalkOutcome::Changed { renames }
    }

    fn keep_error(&mut self, error: String) -> WalkOutcome {
        if self.latest.as_ref().err() == Some(&error) {
            return WalkOutcome::Same;
        }
        self.latest = Err(error);
        WalkOutcome::Changed { renames: vec![] }
    }

    fn note_silent_changes(&mut self, outcome: &WalkOutcome) {
        // The event of a change that the sweep found may still be on its way.
        if *outcome != WalkOutcome::Same && !self.inbox.has_events_within(self.pace.quiet) {
            self.quick_sweeps_left = SWEEPS_AFTER_SILENT_CHANGE;
        } else {
            self.quick_sweeps_left = self.quick_sweeps_left.saturating_sub(1);
        }
    }

    fn tables_above(&self) -> &[TableRoot] {
        match &self.latest {
            Ok(walked) => &walked.listing.info.tables_above,
            Err(_) => &[],
        }
    }

    fn has_anchor_moved(&self) -> bool {
        let Ok(walked) = &self.latest else {
            return false;
        };
        let mut anchors = walked.anchors.iter();
        anchors.any(|(path, stamp)| platform::stamp(path) != *stamp)
    }

    fn time_until_sweep(&self) -> Duration {
        let since_sweep = self.last_sweep_ended.elapsed();
        self.sweep_interval().saturating_sub(since_sweep)
    }

    fn sweep_interval(&self) -> Duration {
        if let Some(interval) = self.pace.poll {
            return interval;
        }
        let cost = match &self.latest {
            Ok(Walked { listing, .. }) => {
                ENTRY_COST * listing.entry_count() as u32
                    + FOLDER_COST * listing.folder_count() as u32
            }
            Err(_) => self.last_sweep_took,
        };
        let interval = if self.liveness() == Liveness::Live {
            SHORTEST_SWEEP.max(cost * IDLE_FACTOR)
        } else {
            SHORTEST_POLL.max(cost * POLLING_FACTOR)
        };
        interval.max(self.last_sweep_took)
    }
}
