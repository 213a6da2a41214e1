//! A rule's steps in order. A run of like steps is stored once, since `textFile` takes one for each of a million files.

use std::ops::Range;

use super::step::Step;

/// Steps in a row with one decision.
struct Run {
    first: Step,
    /// The index of the step after the last.
    end: u32,
}

impl Run {
    fn step(&self, place_in_run: usize) -> Step {
        Step {
            made_before: self.first.made_before + place_in_run as u32,
            decision: self.first.decision,
        }
    }
}

#[derive(Default)]
pub struct Steps {
    runs: Vec<Run>,
}

impl Steps {
    #[inline]
    pub(super) fn push(&mut self, step: Step) {
        let end = self.len() as u32 + 1;
        match self.runs.last_mut() {
            // Only steps that make a partition are joined, so that each in a run has one more before it.
            Some(run) if run.first.decision == step.decision && step.partition().is_some() => {
                run.end = end;
            }
            _ => self.runs.push(Run { first: step, end }),
        }
    }

    pub fn len(&self) -> usize {
        self.start_of(self.runs.len())
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<Step> {
        let run = self.run_with(index);
        Some(self.runs.get(run)?.step(index - self.start_of(run)))
    }

    /// For an index that is known to be below [`Self::len`].
    pub fn at(&self, index: usize) -> Step {
        self.get(index).expect("the plan has such a step")
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Step> {
        self.within(0..self.len())
    }

    pub fn within(&self, indexes: Range<usize>) -> impl DoubleEndedIterator<Item = Step> {
        let last_run = self.run_with(indexes.end);
        let runs = self.run_with(indexes.start)..self.runs.len().min(last_run + 1);
        runs.flat_map(move |number| {
            let run = &self.runs[number];
            let start = self.start_of(number);
            let own = indexes.start.max(start)..indexes.end.min(run.end as usize);
            own.map(move |index| run.step(index - start))
        })
    }

    /// The index of the step that made a partition.
    pub fn index_of(&self, partition: usize) -> usize {
        let has_begun = |run: &Run| run.first.made_before as usize <= partition;
        let run = self.runs.partition_point(has_begun) - 1;
        self.start_of(run) + partition - self.runs[run].first.made_before as usize
    }

    fn run_with(&self, index: usize) -> usize {
        self.runs.partition_point(|run| run.end as usize <= index)
    }

    #[inline]
    fn start_of(&self, run: usize) -> usize {
        match run.checked_sub(1) {
            Some(previous) => self.runs[previous].end as usize,
            None => 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::step::{CutRule, Decision};

    #[test]
    fn steps_come_back_as_they_went_in() {
        let cut = Decision::Cut(CutRule::Cut);
        let rest = Decision::Cut(CutRule::Rest);
        let pool = Decision::Pool(0);
        let decisions = [pool, pool, cut, cut, cut, rest, pool, rest, rest];
        let made_before = [0, 0, 0, 1, 2, 3, 4, 4, 5];
        let mut steps = Steps::default();
        let mut expected = vec![];
        for (decision, made_before) in decisions.into_iter().zip(made_before) {
            let step = Step {
                made_before,
                decision,
            };
            steps.push(step);
            expected.push(step);
        }

        assert_eq!(steps.runs.len(), 6);
        for start in 0..=expected.len() {
            assert_eq!(steps.get(start), expected.get(start).copied());
            for end in start..=expected.len() {
                let within: Vec<Step> = steps.within(start..end).collect();
                assert_eq!(within, expected[start..end]);
            }
        }
        let makers = (0..6).map(|partition| steps.index_of(partition));
        assert!(makers.eq([2, 3, 4, 5, 7, 8]));
    }
}
