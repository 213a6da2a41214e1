//! Keeps up with a source that gives no events, by looking again and again.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;

use super::update::{Liveness, Pace, PollStatus, Update};
use crate::input::progress::Progress;
use crate::spark::files::InputTree;
use crate::support::cancel::Cancel;
use crate::support::platform;

const SHORTEST_ON_THIS_MACHINE: Duration = Duration::from_millis(200);
const SHORTEST_ON_A_STORE: Duration = Duration::from_secs(2);
/// The wait is at least this many times as long as the look before it.
const IDLE_FACTOR: u32 = 10;
/// Requests cost money and load a NameNode, so each one adds this much to the wait.
const WAIT_FOR_EACH_REQUEST: Duration = Duration::from_secs(1);
const STOP_CHECK: Duration = Duration::from_millis(50);
const LISTING_FILE_CHECK: Duration = Duration::from_millis(200);

/// What one look costs.
#[derive(Clone, Copy)]
pub enum PollCost<'a> {
    /// Only what is new is read, so a look that found a change says nothing about the next.
    OnlyNews,
    /// Everything is listed each time.
    WholeListing {
        /// It rises with each request for that, and not with those for footers.
        requests: &'a Progress,
        /// Whether to end the wait for the next look, which can be long.
        is_due_early: &'a dyn Fn() -> bool,
    },
}

pub struct Poller<'a> {
    /// How many requests were sent so far. `None` where no server is asked.
    pub requests_sent: &'a dyn Fn() -> Option<u64>,
    pub cost: PollCost<'a>,
    pub pace: Pace,
    pub stop: &'a Cancel,
}

impl Poller<'_> {
    /// Calls `load` until `stop` is requested, and `deliver` after each call. Quick calls that find no change are
    /// delivered only every two seconds, since each delivery redraws the screen.
    ///
    /// `load` gives `None` if all is as at its last call that succeeded. The same `Arc` is then delivered again.
    pub fn run(
        &self,
        mut load: impl FnMut() -> Result<Option<InputTree>>,
        mut deliver: impl FnMut(Update),
    ) {
        let mut latest: Option<Arc<InputTree>> = None;
        let mut last_good = None;
        let mut last_delivery: Option<Instant> = None;
        let mut interval = self.shortest_interval();
        while !self.stop.is_requested() {
            let started_at = SystemTime::now();
            let start = Instant::now();
            let requests_before = self.listing_requests();
            let loaded = load();
            if self.stop.is_requested() {
                return;
            }
            let is_unchanged = matches!(loaded, Ok(None));
            let has_failed = loaded.is_err();
            let tree = match loaded {
                // A failure can take as long as its timeouts, so it leaves the interval as it was.
                Err(error) => Err(format!("{error:#}")),
                Ok(changed) => {
                    if changed.is_none() || !matches!(self.cost, PollCost::OnlyNews) {
                        let requests = self.listing_requests() - requests_before;
                        interval =
                            interval_after(start.elapsed(), requests).max(self.shortest_interval());
                    }
                    last_good = Some(started_at);
                    latest = changed.map(Arc::new).or(latest);
                    latest.clone().ok_or("there is nothing to read".to_owned())
                }
            };
            let status = PollStatus {
                last_good,
                requests: (self.requests_sent)(),
                interval: self.pace.poll.unwrap_or(interval),
            };
            let is_due = last_delivery.is_none_or(|time| time.elapsed() >= SHORTEST_ON_A_STORE);
            if is_due || !is_unchanged {
                last_delivery = (!has_failed).then(Instant::now);
                deliver(Update {
                    tree,
                    liveness: Liveness::Polled(status),
                    renames: vec![],
                });
            }
            self.wait(status.interval);
        }
    }

    fn shortest_interval(&self) -> Duration {
        if (self.requests_sent)().is_some() {
            SHORTEST_ON_A_STORE
        } else {
            SHORTEST_ON_THIS_MACHINE
        }
    }

    fn listing_requests(&self) -> u64 {
        match self.cost {
            PollCost::OnlyNews => 0,
            PollCost::WholeListing { requests, .. } => requests.get(),
        }
    }

    fn wait(&self, interval: Duration) {
        let start = Instant::now();
        while !self.stop.is_requested() && start.elapsed() < interval {
            if let PollCost::WholeListing { is_due_early, .. } = self.cost
                && is_due_early()
            {
                return;
            }
            std::thread::sleep(interval.saturating_sub(start.elapsed()).min(STOP_CHECK));
        }
    }
}

/// How long to wait after a look that took so long, and so many requests.
pub fn interval_after(took: Duration, requests: u64) -> Duration {
    let requests = u32::try_from(requests).unwrap_or(u32::MAX);
    (took * IDLE_FACTOR).max(WAIT_FOR_EACH_REQUEST * requests)
}

/// Reads a listing file again when it has changed. Without a path there is nothing to follow, and the listing is read once.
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
        std::thread::sleep(pace.poll.unwrap_or(LISTING_FILE_CHECK));
        let status = platform::status(path).ok();
        // A file that is still being written would read as cut off, so it must look the same twice.
        if status != when_read && status == at_last_check {
            when_read = status;
            deliver(read(Liveness::Live));
        }
        at_last_check = status;
    }
}
