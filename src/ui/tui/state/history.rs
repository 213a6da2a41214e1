//! Files and partitions over time: as seen since the explorer opened, and before that as the files' times tell.

use super::background::Background;
use super::choices::Reading;
use super::job_queue::{JobQueue, Priority};
use super::scene::Scene;
use crate::answer::small_files::{self, ArrivalTimes, Sample, Samples, Span};
use crate::support::cancel::Cancel;
use crate::support::clock;

/// A chart covers at least this many seconds.
const SHORTEST_CHART: u32 = 60;
/// More than a chart has columns.
const CHART_POINTS: u64 = 240;

/// The history at even intervals, up to now.
pub struct HistoryPoints {
    /// How far back the first point lies.
    pub seconds: u32,
    pub points: Vec<Option<Sample>>,
}

pub struct History {
    /// The reader and settings of the samples. A change of either starts a new chart.
    reading: Option<Reading>,
    seen: Samples,
    past: Background<Reading, Vec<Sample>>,
    /// The earliest and the latest of all arrivals that were ever counted. They stay when those files are removed.
    arrivals: Option<ArrivalTimes>,
    chosen_span: Option<Span>,
}

impl History {
    pub fn new(queue: &JobQueue) -> Self {
        Self {
            reading: None,
            seen: Samples::default(),
            past: Background::new(queue, Priority::Low),
            arrivals: None,
            chosen_span: None,
        }
    }

    pub fn record(&mut self, scene: &Scene) {
        let reading = Some(scene.choices.reading());
        if self.reading != reading {
            self.reading = reading;
            self.seen = Samples::default();
            self.past.stop();
        }
        self.seen.push(Sample {
            time: clock::now(),
            files: scene.tree().data.files,
            partitions: scene.result().partition_count(),
        });
    }

    pub fn collect(&mut self) {
        self.past.collect();
    }

    /// `arrivals` are those of the files that are there now.
    pub fn advance(&mut self, scene: &Scene, arrivals: Option<ArrivalTimes>, is_visible: bool) {
        if let Some(new) = arrivals {
            let known = self.arrivals.get_or_insert(new);
            known.first = known.first.min(new.first);
            known.last = known.last.max(new.last);
        }
        let Some(first_seen) = self.first_seen() else {
            return;
        };
        if !is_visible {
            return;
        }
        let analyzer = scene.analyzer.clone();
        let Reading { reader, settings } = scene.choices.reading();
        let work = move |cancel: &Cancel| {
            small_files::past(&analyzer.planner, reader, &settings, first_seen, cancel)
        };
        // The fixed revision has the past worked out only once, so that files which are removed later stay in it.
        self.past.want(0, scene.choices.reading(), work);
    }

    fn first_seen(&self) -> Option<u32> {
        Some(self.seen.as_slice().first()?.time)
    }

    /// Unless one was chosen, the shortest span in which a file came.
    fn span(&self, now: u32) -> Span {
        let newest = self.arrivals.map_or(now, |times| times.last);
        let covering = Span::covering(now.saturating_sub(newest));
        self.chosen_span.unwrap_or(covering)
    }

    pub fn choose_next_span(&mut self) -> Span {
        let next = self.span(clock::now()).next();
        *self.chosen_span.insert(next)
    }

    /// `None` for a listing that gives no times and has not changed.
    pub fn points(&self, scene: &Scene, now: u32) -> Option<HistoryPoints> {
        let is_watched = scene.tree().listing.info.is_first_hand() || scene.revision > 1;
        if self.arrivals.is_none() && !is_watched {
            return None;
        }
        let first_seen = self.first_seen()?;
        let oldest = self.arrivals.map_or(first_seen, |times| times.first);
        let whole = now.saturating_sub(oldest.min(first_seen)) + 1;
        let seconds = match self.chosen_span {
            Some(span) if span != Span::AllTime => span.seconds(),
            _ => whole.clamp(SHORTEST_CHART, self.span(now).seconds()),
        };
        let start = now.saturating_sub(seconds);
        let time_of = |point: u64| start + (u64::from(seconds) * point / CHART_POINTS) as u32;
        let points = (0..=CHART_POINTS).map(|point| self.sample_at(time_of(point)));
        Some(HistoryPoints {
            seconds,
            points: points.collect(),
        })
    }

    fn sample_at(&self, time: u32) -> Option<Sample> {
        if let Some(sample) = latest_until(self.seen.as_slice(), time) {
            return Some(sample);
        }
        let past = self.past.latest()?;
        latest_until(past, time).or(past.first().copied())
    }
}

fn latest_until(samples: &[Sample], time: u32) -> Option<Sample> {
    let end = samples.partition_point(|sample| sample.time <= time);
    samples[..end].last().copied()
}
