//! Decides when to scan a folder again: on events, when an anchor moves, and in sweeps for changes that are silent.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::watches::{Inbox, Watches};
use super::{Liveness, Pace, Update};
use crate::cancel::Cancel;
use crate::listing::{InputTree, Listing, PathSpec};
use crate::source::Progress;
use crate::source::scan::{Changes, Scan, Scanned, Stamp};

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
const SUSPICIOUS_SWEEPS: u32 = 30;

pub fn follow_folder(
    spec: &Arc<PathSpec>,
    pace: Pace,
    progress: &Progress,
    stop: &Cancel,
    mut deliver: impl FnMut(Update),
) {
    let inbox = Arc::default();
    let watches = Mutex::new(Watches::new(&inbox, pace));
    let mut follower = Follower {
        spec,
        pace,
        progress,
        stop,
        inbox,
        watches,
        scanned: None,
        swept: Instant::now(),
        sweep_took: Duration::ZERO,
        suspicion: 0,
    };
    let mut tree = follower
        .scan(&Changes::sweep())
        .map(|listing| Arc::new(InputTree::new(listing, spec.clone())));
    let mut is_news = true;
    while !stop.is_requested() {
        let liveness = follower.liveness();
        if is_news {
            deliver(Update {
                tree: tree.clone(),
                liveness,
            });
        }
        let Some(changes) = follower.wait() else {
            return;
        };
        let was_anchored = !follower.has_anchor_moved();
        let listing = follower.scan(&changes);
        let is_same = match (&listing, &tree) {
            (Ok(new), Ok(old)) => Arc::ptr_eq(new, &old.listing),
            (new, old) => new.as_ref().err() == old.as_ref().err(),
        };
        if changes.is_sweep() && was_anchored {
            follower.weigh_sweep(is_same);
        }
        if !is_same {
            tree = listing.map(|listing| Arc::new(InputTree::new(listing, spec.clone())));
        }
        is_news = !is_same || follower.liveness() != liveness;
    }
}

struct Follower<'a> {
    spec: &'a PathSpec,
    pace: Pace,
    progress: &'a Progress,
    stop: &'a Cancel,
    inbox: Arc<Inbox>,
    watches: Mutex<Watches>,
    scanned: Option<Scanned>,
    swept: Instant,
    sweep_took: Duration,
    suspicion: u32,
}

impl Follower<'_> {
    fn watches(&self) -> MutexGuard<'_, Watches> {
        self.watches.lock().expect("nothing panics under this lock")
    }

    /// Where nothing has changed, the result is the earlier listing itself.
    fn scan(&mut self, changes: &Changes) -> Result<Arc<Listing>, String> {
        let start = Instant::now();
        if changes.lost {
            *self.watches() = Watches::new(&self.inbox, self.pace);
        }
        changes
            .paths()
            .for_each(|path| self.watches().forget_below(&path));
        if changes.everything {
            self.watches().start_sweep();
        }
        let scan = Scan {
            spec: self.spec,
            earlier: self.scanned.as_ref().map(|scanned| (scanned, changes)),
            before_listing: Some(&|path, identity| self.watches().watch(path, identity)),
            progress: self.progress,
            cancel: self.stop,
        };
        let mut result = scan.run();
        if let (Ok(new), Some(old)) = (&mut result, &self.scanned)
            && new.listing.same_files(&old.listing)
        {
            new.listing = old.listing.clone();
        }
        if changes.everything {
            self.watches().end_sweep();
            (self.swept, self.sweep_took) = (Instant::now(), start.elapsed());
        }
        let listing = result
            .as_ref()
            .map(|scanned| scanned.listing.clone())
            .map_err(|error| format!("{error:#}"));
        self.scanned = result.ok();
        listing
    }

    fn weigh_sweep(&mut self, found_nothing: bool) {
        let was_silent = !found_nothing && !self.inbox.has_events_within(self.pace.quiet);
        self.suspicion = if was_silent {
            SUSPICIOUS_SWEEPS
        } else {
            self.suspicion.saturating_sub(1)
        };
    }

    fn liveness(&self) -> Liveness {
        let why = self
            .watches()
            .trouble
            .or((self.suspicion > 0).then_some("changes came without events"));
        why.map_or(Liveness::Live, |why| Liveness::Polling { why })
    }

    /// The changes to scan for next, or `None` to stop.
    fn wait(&self) -> Option<Changes> {
        let anchors = self
            .scanned
            .as_ref()
            .map_or(0, |scanned| scanned.anchors.len());
        let anchor_interval = SHORTEST_ANCHOR_CHECK.max(ENTRY_COST * anchors as u32 * IDLE_FACTOR);
        while !self.stop.is_requested() {
            let to_sweep = self.sweep_interval().saturating_sub(self.swept.elapsed());
            let has_events = self.inbox.has_events_within(to_sweep.min(anchor_interval));
            let is_sweep_due = self.swept.elapsed() >= self.sweep_interval();
            if has_events || is_sweep_due || (self.pace.poll.is_none() && self.has_anchor_moved()) {
                let mut changes = self.inbox.take_when_settled(self.pace);
                // With events that never stop, the sweep must still get its turn.
                changes.everything |= is_sweep_due;
                return Some(changes);
            }
        }
        None
    }

    fn has_anchor_moved(&self) -> bool {
        self.scanned
            .iter()
            .flat_map(|scanned| &scanned.anchors)
            .any(|(path, stamp)| Stamp::at(path) != *stamp)
    }

    fn sweep_interval(&self) -> Duration {
        let cost = self
            .scanned
            .as_ref()
            .map_or(self.sweep_took, |Scanned { listing, .. }| {
                ENTRY_COST * listing.entry_count() as u32
                    + FOLDER_COST * listing.folder_count() as u32
            });
        match (self.pace.poll, self.liveness()) {
            (Some(interval), _) => interval,
            (None, Liveness::Live) => SHORTEST_SWEEP.max(cost * IDLE_FACTOR).max(self.sweep_took),
            (None, _) => SHORTEST_POLL
                .max(cost * POLLING_FACTOR)
                .max(self.sweep_took),
        }
    }
}
