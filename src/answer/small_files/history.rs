//! Files and partitions over time.

use strum::VariantArray;

use super::counts::second_of;
use crate::spark::files::InputTree;
use crate::spark::files::table_log::Commit;
use crate::spark::plan::Planner;
use crate::spark::settings::{Reader, Settings};
use crate::support::cancel::Cancel;

const MOST_SAMPLES: usize = 600;
/// Each sample of the past costs a plan. A large listing gets fewer samples, so that about this many entries are
/// planned in all.
const ENTRIES_TO_PLAN: usize = 6_000_000;
const FEWEST_STEPS: usize = 2;
const MOST_STEPS: usize = 48;

/// How far back the history goes.
#[derive(Clone, Copy, Debug, PartialEq, VariantArray)]
pub enum Span {
    TenMinutes,
    Hour,
    Day,
    AllTime,
}

impl Span {
    /// [`Self::AllTime`] is `u32::MAX`.
    pub fn seconds(self) -> u32 {
        match self {
            Self::TenMinutes => 600,
            Self::Hour => 3_600,
            Self::Day => 86_400,
            Self::AllTime => u32::MAX,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::TenMinutes => "the last ten minutes",
            Self::Hour => "the last hour",
            Self::Day => "the last day",
            Self::AllTime => "all the time since the oldest file",
        }
    }

    /// The next longer span, and after the longest the shortest.
    #[must_use]
    pub fn next(self) -> Self {
        Self::VARIANTS[(self as usize + 1) % Self::VARIANTS.len()]
    }

    /// The shortest span that shows a moment so many seconds ago.
    pub fn covering(age: u32) -> Self {
        let mut spans = Self::VARIANTS.iter().copied();
        let shortest = spans.find(|span| age < span.seconds());
        shortest.unwrap_or(Self::AllTime)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub time: u32,
    pub files: u64,
    /// `None` where there is no plan.
    pub partitions: Option<usize>,
}

/// What was seen while watching. Older samples are thinned, so memory stays level.
#[derive(Default)]
pub struct Samples(Vec<Sample>);

impl Samples {
    /// A later sample in the same second replaces the earlier one.
    pub fn push(&mut self, sample: Sample) {
        self.0.pop_if(|last| last.time >= sample.time);
        self.0.push(sample);
        if self.0.len() > MOST_SAMPLES {
            let (older, newer) = self.0.split_at(MOST_SAMPLES / 2);
            self.0 = older.iter().step_by(2).chain(newer).copied().collect();
        }
    }

    pub fn as_slice(&self) -> &[Sample] {
        &self.0
    }
}

/// The time before watching began, for every span at once: the real planner, run on the files that had arrived by each
/// moment.
pub fn past(
    planner: &Planner,
    reader: Reader,
    settings: &Settings,
    until: u32,
    cancel: &Cancel,
) -> Vec<Sample> {
    let tree = &planner.tree;
    if let Some(table) = &tree.table {
        return past_of_table(&table.snapshot.history, tree.data.files);
    }
    let listing = &tree.listing;
    let mut samples = vec![];
    for time in moments_to_sample(tree, until) {
        if cancel.is_requested() {
            break;
        }
        let had_arrived = |id| listing.metadata(id).arrived <= time;
        samples.push(Sample {
            time,
            files: tree.data_files().filter(|&id| had_arrived(id)).count() as u64,
            partitions: planner
                .count_with_only(reader, settings, had_arrived, cancel)
                .ok(),
        });
    }
    samples
}

/// The live files after each commit. The log's summary does not give their sizes, so there are no plans.
fn past_of_table(commits: &[Commit], mut files: u64) -> Vec<Sample> {
    let mut samples = vec![];
    let mut time = u32::MAX;
    let sample = |time, files| Sample {
        time,
        files,
        partitions: None,
    };
    for commit in commits.iter().rev() {
        // The clocks of two writers can disagree.
        time = time.min(second_of(commit));
        samples.push(sample(time, files));
        files = files.saturating_add(commit.removed.files);
        files = files.saturating_sub(commit.added.files);
    }
    if !commits.is_empty() {
        samples.push(sample(time.saturating_sub(1), files));
    }
    samples.reverse();
    samples
}

/// Evenly spaced moments in each span, oldest first. A moment is left out if no file came since the one before.
fn moments_to_sample(tree: &InputTree, until: u32) -> Vec<u32> {
    let listing = &tree.listing;
    let files = tree.data_files();
    let mut arrivals: Vec<u32> = files.map(|id| listing.metadata(id).arrived).collect();
    arrivals.sort_unstable();
    let whole_history = match arrivals.first() {
        Some(first) => until.saturating_sub(first.saturating_sub(1)),
        None => 0,
    };
    let affordable_steps = ENTRIES_TO_PLAN / listing.entry_count() / Span::VARIANTS.len();
    let steps = affordable_steps.clamp(FEWEST_STEPS, MOST_STEPS) as u64;
    let mut moments = vec![];
    for span in Span::VARIANTS {
        let seconds = u64::from(span.seconds().min(whole_history));
        for step in 0..=steps {
            moments.push(until - (seconds * step / steps) as u32);
        }
    }
    moments.sort_unstable();
    moments.dedup_by_key(|moment| arrivals.partition_point(|arrival| arrival <= moment));
    moments
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_watch_keeps_its_ends_in_bounded_room() {
        let mut samples = Samples::default();
        for time in 1..=100_000 {
            samples.push(Sample {
                time,
                files: 0,
                partitions: None,
            });
        }
        let kept = samples.as_slice();
        assert!(kept.len() <= MOST_SAMPLES);
        assert!(kept.is_sorted_by_key(|sample| sample.time));
        assert_eq!(kept[0].time, 1);
        assert_eq!(kept[kept.len() - 1].time, 100_000);
    }

    #[test]
    fn a_tables_past_is_counted_back_from_its_live_files() {
        let totals = |files| crate::spark::files::FileTotals { files, bytes: 0 };
        let commit = |time, added, removed| Commit {
            time,
            added: totals(added),
            removed: totals(removed),
            ..Commit::default()
        };
        let commits = [commit(5_000, 10, 0), commit(9_500, 1, 12)];
        let samples = past_of_table(&commits, 2);
        let times: Vec<u32> = samples.iter().map(|sample| sample.time).collect();
        let files: Vec<u64> = samples.iter().map(|sample| sample.files).collect();
        assert_eq!(times, [4, 5, 9]);
        assert_eq!(files, [3, 13, 2]);
    }

    #[test]
    fn the_shortest_span_that_shows_a_moment() {
        assert_eq!(Span::covering(599), Span::TenMinutes);
        assert_eq!(Span::covering(600), Span::Hour);
        assert_eq!(Span::covering(u32::MAX), Span::AllTime);
        assert_eq!(Span::AllTime.next(), Span::TenMinutes);
    }
}
