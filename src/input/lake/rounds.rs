//! Goes over all the places of a lake, many at once, and again to keep up with them.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, ensure};

use super::place::Place;
use super::scope::Lake;
use crate::input::progress::Progress;
use crate::input::remote::InFlight;
use crate::input::source::Source;
use crate::input::watch::{PollStatus, interval_after};
use crate::spark::files::{InputTree, TableKind};
use crate::support::cancel::Cancel;
use crate::support::text::grouped;
use crate::support::{clock, platform};

const MOST_PLACES: usize = 200_000;
/// Each dataset is read by several threads too, and is whole in memory meanwhile.
const AT_ONCE_ON_THIS_MACHINE: usize = 4;
const AT_ONCE_ON_A_STORE: usize = 32;
/// How often the datasets that were read so far are delivered, during the first round.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
const SHORTEST_WAIT: Duration = Duration::from_secs(1);
const STOP_CHECK: Duration = Duration::from_millis(50);
/// A *sweep* reads every dataset again, since a file can grow while its folder's time stays. It waits this many times
/// as long as the one before took.
const SWEEP_FACTOR: u32 = 200;
const SHORTEST_SWEEP: Duration = Duration::from_secs(10);

/// A dataset, with what the caller made of its files.
pub struct Dataset<T> {
    pub place: Place,
    pub table: Option<TableKind>,
    /// From the last time that it could be read.
    pub summary: Option<Arc<T>>,
    /// Why it could not be read this time.
    pub error: Option<String>,
}

pub struct LakeUpdate<T> {
    pub datasets: Vec<Arc<Dataset<T>>>,
    /// `None` until the first round has ended, and so while datasets are missing.
    pub status: Option<PollStatus>,
    /// Why the last round failed. The datasets are then those of an earlier one.
    pub error: Option<String>,
}

impl<T> LakeUpdate<T> {
    /// Why the lake cannot be listed, if it never could be. A later failure may pass.
    pub fn fatal_error(&self) -> Option<&str> {
        self.error
            .as_deref()
            .filter(|_| self.status.is_some_and(|status| status.last_good.is_none()))
    }
}

type Summarize<T> = dyn Fn(&Source, InputTree) -> Result<T> + Send + Sync;

/// What the last visit to a place found.
struct Seen<T> {
    dataset: Option<Arc<Dataset<T>>>,
    below: Vec<Place>,
    /// Empty where the place is to be visited again whatever their times are.
    telling_folders: Vec<String>,
    /// When the visit began, in seconds since 1970.
    time: u32,
}

pub struct Rounds<T> {
    lake: Arc<Lake>,
    summarize: Arc<Summarize<T>>,
    /// By the place's name.
    seen: BTreeMap<String, Arc<Seen<T>>>,
}

impl<T: Send + Sync + 'static> Rounds<T> {
    /// `summarize` runs on many threads.
    pub fn new(
        lake: Arc<Lake>,
        summarize: impl Fn(&Source, InputTree) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        Self {
            lake,
            summarize: Arc::new(summarize),
            seen: BTreeMap::new(),
        }
    }

    /// Reads every dataset. `progress` rises by one for each.
    pub fn once(mut self, progress: &Progress) -> Result<Vec<Arc<Dataset<T>>>> {
        self.round(true, &Cancel::default(), |_| _ = progress.add(1))?;
        Ok(self.datasets())
    }

    /// Delivers the datasets as the first round finds them, and after each round, until `stop` is requested.
    pub fn follow(
        mut self,
        poll: Option<Duration>,
        stop: &Cancel,
        mut deliver: impl FnMut(LakeUpdate<T>),
    ) {
        let mut status: Option<PollStatus> = None;
        let mut next_sweep = Instant::now();
        while !stop.is_requested() {
            let started_at = SystemTime::now();
            let start = Instant::now();
            let requests_before = self.lake.requests().unwrap_or(0);
            let has_cheap_rounds = poll.is_none() && !self.lake.is_remote();
            let is_sweep = !has_cheap_rounds || start >= next_sweep;
            let mut last_delivery = start;
            let outcome = self.round(is_sweep, stop, |rounds| {
                if status.is_none() && last_delivery.elapsed() >= PROGRESS_INTERVAL {
                    last_delivery = Instant::now();
                    deliver(rounds.update(None, None));
                }
            });
            let requests = self.lake.requests();
            let mut interval = status.map_or(SHORTEST_WAIT, |status| status.interval);
            if is_sweep && has_cheap_rounds {
                next_sweep = Instant::now() + SHORTEST_SWEEP.max(start.elapsed() * SWEEP_FACTOR);
            } else if outcome.is_ok() {
                let sent = requests.unwrap_or(0) - requests_before;
                interval = poll.unwrap_or(interval_after(start.elapsed(), sent).max(SHORTEST_WAIT));
            }
            let last_good = status.and_then(|status| status.last_good);
            status = Some(PollStatus {
                last_good: outcome.is_ok().then_some(started_at).or(last_good),
                requests,
                interval,
            });
            deliver(self.update(status, outcome.err().map(|error| format!("{error:#}"))));
            let end = Instant::now();
            while !stop.is_requested() && end.elapsed() < interval {
                std::thread::sleep(STOP_CHECK);
            }
        }
    }

    fn datasets(&self) -> Vec<Arc<Dataset<T>>> {
        self.seen
            .values()
            .filter_map(|seen| seen.dataset.clone())
            .collect()
    }

    fn update(&self, status: Option<PollStatus>, error: Option<String>) -> LakeUpdate<T> {
        LakeUpdate {
            datasets: self.datasets(),
            status,
            error,
        }
    }

    /// It fails only where the lake's own folder cannot be listed.
    fn round(
        &mut self,
        is_sweep: bool,
        cancel: &Cancel,
        mut on_dataset: impl FnMut(&Self),
    ) -> Result<()> {
        let at_once = if self.lake.is_remote() {
            AT_ONCE_ON_A_STORE
        } else {
            AT_ONCE_ON_THIS_MACHINE
        };
        let mut in_flight = InFlight::new(at_once, cancel);
        let mut met = HashSet::new();
        let mut places = vec![self.lake.top()];
        loop {
            while let Some(place) = places.pop() {
                if !met.insert(place.name.clone()) {
                    continue;
                }
                let before = self.seen.get(&place.name).cloned();
                if let Some(seen) = before
                    .as_ref()
                    .filter(|seen| !is_sweep && seen.is_current())
                {
                    places.extend(seen.below.iter().cloned());
                    continue;
                }
                let lake = self.lake.clone();
                let summarize = self.summarize.clone();
                in_flight.add(move || {
                    let seen = Seen::of(&lake, &place, &*summarize, before.as_deref());
                    (place, seen, before)
                });
            }
            ensure!(
                met.len() <= MOST_PLACES,
                "more than {} datasets and folders of them, which is the limit",
                grouped(MOST_PLACES as u64)
            );
            let Some((place, seen, before)) = in_flight.next_answer()? else {
                break;
            };
            let seen = match seen {
                Err(error) if met.len() == 1 => return Err(error),
                Err(error) => Seen::unlisted(&place, &error, before.as_deref()),
                Ok(seen) => seen,
            };
            places.extend(seen.below.iter().cloned());
            let has_dataset = seen.dataset.is_some();
            self.seen.insert(place.name, Arc::new(seen));
            if has_dataset {
                on_dataset(self);
            }
        }
        self.seen.retain(|name, _| met.contains(name));
        Ok(())
    }
}

impl<T> Seen<T> {
    fn of(
        lake: &Lake,
        place: &Place,
        summarize: &Summarize<T>,
        before: Option<&Self>,
    ) -> Result<Self> {
        let time = clock::now();
        let visit = lake.visit(place)?;
        let dataset = visit.files.map(|files| {
            match files.and_then(|(source, tree)| summarize(&source, tree)) {
                Ok(summary) => Dataset {
                    place: place.clone(),
                    table: visit.table,
                    summary: Some(Arc::new(summary)),
                    error: None,
                },
                Err(error) => Dataset {
                    table: visit.table,
                    ..Dataset::unread(place, &error, before)
                },
            }
        });
        Ok(Self {
            dataset: dataset.map(Arc::new),
            below: visit.below,
            telling_folders: visit.telling_folders,
            time,
        })
    }

    /// The places that were below it are still tried, so that their datasets do not pass for deleted.
    fn unlisted(place: &Place, error: &anyhow::Error, before: Option<&Self>) -> Self {
        Self {
            dataset: Some(Arc::new(Dataset::unread(place, error, before))),
            below: before.map(|seen| seen.below.clone()).unwrap_or_default(),
            telling_folders: vec![],
            time: 0,
        }
    }

    /// Whether no name has come or gone since the visit. Only for this machine.
    fn is_current(&self) -> bool {
        let is_unchanged = |folder: &String| {
            let status = platform::status(&platform::native_path(folder));
            // A file system's clock can lag by a tick, and a file is written for a moment after its name comes.
            status.is_ok_and(|status| status.mark.modified.seconds.saturating_add(1) < self.time)
        };
        !self.telling_folders.is_empty() && self.telling_folders.iter().all(is_unchanged)
    }
}

impl<T> Dataset<T> {
    fn unread(place: &Place, error: &anyhow::Error, before: Option<&Seen<T>>) -> Self {
        let before = before.and_then(|seen| seen.dataset.as_ref());
        Self {
            place: place.clone(),
            table: before.and_then(|dataset| dataset.table),
            summary: before.and_then(|dataset| dataset.summary.clone()),
            error: Some(format!("{error:#}")),
        }
    }
}
