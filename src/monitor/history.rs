//! Files and partitions over time.

use std::sync::Arc;

use crate::cancel::Cancel;
use crate::listing::InputTree;
use crate::plan::Planner;
use crate::settings::{Reader, Settings};

/// The spans of time that the history can cover, in seconds.
pub const SPANS: [u32; 4] = [600, 3_600, 86_400, u32::MAX];
const MOST_SAMPLES: usize = 600;
/// The past gets fewer points as the listing grows, so that it stays near this much work.
const WORK: usize = 6_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub time: u32,
    pub files: u64,
    /// `None` where the reader fails.
    pub partitions: Option<usize>,
}

/// What was seen while watching. Older samples are thinned, so memory stays level.
#[derive(Default)]
pub struct Samples(Vec<Sample>);

impl Samples {
    pub fn push(&mut self, sample: Sample) {
        self.0.pop_if(|last| last.time >= sample.time);
        self.0.push(sample);
        if self.0.len() > MOST_SAMPLES {
            let mut index = 0..;
            self.0.retain(|_| {
                index
                    .next()
                    .is_some_and(|index: usize| index.is_multiple_of(2) || index > MOST_SAMPLES / 2)
            });
        }
    }

    pub fn as_slice(&self) -> &[Sample] {
        &self.0
    }
}

/// The time before watching began, for every span at once: the real planner, run on the files that had arrived by each
/// moment.
pub fn past(
    tree: &InputTree,
    reader: Reader,
    settings: &Settings,
    until: u32,
    cancel: &Cancel,
) -> Vec<Sample> {
    let listing = &tree.listing;
    let mut arrivals: Vec<u32> = tree
        .data_files()
        .map(|id| listing.metadata(id).arrived)
        .collect();
    arrivals.sort_unstable();
    let before_all = arrivals
        .first()
        .map_or(until, |first| first.saturating_sub(1).min(until));
    let steps = (WORK / listing.entry_count() / SPANS.len()).clamp(2, 48) as u64;
    let moments = |span: u32| {
        let span = u64::from(span.min(until - before_all));
        (0..=steps).map(move |step| until - (span * step / steps) as u32)
    };
    let mut times: Vec<u32> = SPANS.into_iter().flat_map(moments).collect();
    times.sort_unstable();
    times.dedup_by_key(|time| arrivals.partition_point(|arrival| arrival <= time));
    let sample = |time| {
        let then = crate::listing::rewrite_files(listing, listing.blocks.clone(), |id| {
            Some(listing.metadata(id)).filter(|item| item.arrived <= time)
        })
        .ok()?;
        let then = Arc::new(InputTree::new(Arc::new(then), tree.spec.clone()));
        let partitions = Planner::new(then.clone())
            .plan(reader, settings, cancel)
            .ok()
            .map(|plan| plan.partition_count());
        Some(Sample {
            time,
            files: then.data.files,
            partitions,
        })
    };
    times
        .into_iter()
        .take_while(|_| !cancel.is_requested())
        .filter_map(sample)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_watch_keeps_its_ends_in_bounded_room() {
        let mut samples = Samples::default();
        (1..=100_000).for_each(|time| {
            samples.push(Sample {
                time,
                files: 0,
                partitions: None,
            })
        });
        let kept = samples.as_slice();
        assert!(kept.len() <= MOST_SAMPLES && kept.is_sorted_by_key(|sample| sample.time));
        assert_eq!((kept[0].time, kept[kept.len() - 1].time), (1, 100_000));
    }
}
