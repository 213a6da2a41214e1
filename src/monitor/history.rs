//! Files and partitions over time.

use std::sync::Arc;

use crate::cancel::Cancel;
use crate::listing::Dataset;
use crate::plan::Planner;
use crate::settings::{Reader, Settings};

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
                index.next().is_some_and(|index: usize| index.is_multiple_of(2) || index > MOST_SAMPLES / 2)
            });
        }
    }

    pub fn as_slice(&self) -> &[Sample] {
        &self.0
    }
}

/// The time before watching began: the real planner, run on the files that had arrived by each moment.
pub fn past(
    dataset: &Dataset,
    reader: Reader,
    settings: &Settings,
    (from, to): (u32, u32),
    cancel: &Cancel,
) -> Vec<Sample> {
    let listing = &dataset.listing;
    let steps = (WORK / listing.entry_count()).clamp(6, 48) as u64;
    let mut times: Vec<u32> =
        (0..=steps).map(|step| from + (u64::from(to.saturating_sub(from)) * step / steps) as u32).collect();
    times.dedup();
    let sample = |time| {
        let then = listing
            .rewritten(listing.blocks.clone(), |id| Some(listing.item(id)).filter(|item| item.arrived <= time))
            .ok()?;
        let then = Arc::new(Dataset::new(Arc::new(then), dataset.spec.clone()));
        let partitions =
            Planner::new(then.clone()).plan(reader, settings, cancel).ok().map(|plan| plan.partition_count());
        Some(Sample { time, files: then.data.files, partitions })
    };
    times.into_iter().take_while(|_| !cancel.is_requested()).filter_map(sample).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_watch_keeps_its_ends_in_bounded_room() {
        let mut samples = Samples::default();
        (1..=100_000).for_each(|time| samples.push(Sample { time, files: 0, partitions: None }));
        let kept = samples.as_slice();
        assert!(kept.len() <= MOST_SAMPLES && kept.is_sorted_by_key(|sample| sample.time));
        assert_eq!((kept[0].time, kept[kept.len() - 1].time), (1, 100_000));
    }
}
