//! A rule's steps in order. A run of like steps is stored once, since `textFile` takes one for each of a million files.

use std::ops::Range;

use index_vec::define_index_type;

define_index_type! {
    /// The chunks of a step that made no partition.
    pub struct SetAsideId = u32;
}

/// What a step did with its chunks. It is all that code for any rule needs to know of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Partition,
    /// They are in no partition yet. The list is in file order.
    SetAside(SetAsideId),
    /// They would make a partition of no bytes, which `ignoreEmptySplits` removes.
    Dropped(SetAsideId),
    NoChunks,
}

/// What a rule decided in one step, and why. Each rule has its own type for it.
pub trait Decision: Copy + PartialEq {
    fn outcome(self) -> Outcome;
}

impl Decision for Outcome {
    fn outcome(self) -> Outcome {
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step<D = Outcome> {
    /// How many partitions the earlier steps made.
    pub made_before: u32,
    pub decision: D,
}

impl<D: Decision> Step<D> {
    /// The partition that it made, if it made one.
    #[inline]
    pub fn partition(self) -> Option<usize> {
        (self.decision.outcome() == Outcome::Partition).then_some(self.made_before as usize)
    }
}

/// The steps of any rule, each with only its outcome.
pub trait Outcomes {
    fn count(&self) -> usize;
    fn step(&self, index: usize) -> Option<Step>;
    /// The index of the step that made a partition.
    fn index_of(&self, partition: usize) -> usize;
}

/// Steps in a row with one decision.
struct Run<D> {
    first: Step<D>,
    /// The index of the step after the last.
    end: u32,
}

impl<D: Decision> Run<D> {
    fn step(&self, place_in_run: usize) -> Step<D> {
        Step {
            made_before: self.first.made_before + place_in_run as u32,
            decision: self.first.decision,
        }
    }
}

pub struct Steps<D> {
    runs: Vec<Run<D>>,
}

impl<D: Decision> Steps<D> {
    pub(super) fn new() -> Self {
        Self { runs: vec![] }
    }

    #[inline]
    pub(super) fn push(&mut self, step: Step<D>) {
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

    pub fn get(&self, index: usize) -> Option<Step<D>> {
        let run = self.run_with(index);
        Some(self.runs.get(run)?.step(index - self.start_of(run)))
    }

    /// For an index that is known to be below [`Self::len`].
    pub fn at(&self, index: usize) -> Step<D> {
        self.get(index).expect("the plan has such a step")
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Step<D>> {
        self.within(0..self.len())
    }

    pub fn within(&self, indexes: Range<usize>) -> impl DoubleEndedIterator<Item = Step<D>> {
        let last_run = self.run_with(indexes.end);
        let runs = self.run_with(indexes.start)..self.runs.len().min(last_run + 1);
        runs.flat_map(move |number| {
            let run = &self.runs[number];
            let start = self.start_of(number);
            let own = indexes.start.max(start)..indexes.end.min(run.end as usize);
            own.map(move |index| run.step(index - start))
        })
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

impl<D: Decision> Outcomes for Steps<D> {
    fn count(&self) -> usize {
        self.len()
    }

    fn step(&self, index: usize) -> Option<Step> {
        let step = self.get(index)?;
        Some(Step {
            made_before: step.made_before,
            decision: step.decision.outcome(),
        })
    }

    fn index_of(&self, partition: usize) -> usize {
        let has_begun = |run: &Run<D>| run.first.made_before as usize <= partition;
        let run = self.runs.partition_point(has_begun) - 1;
        self.start_of(run) + partition - self.runs[run].first.made_before as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Copy, Debug, PartialEq)]
    enum Toy {
        Cut,
        Rest,
        Pool,
    }

    impl Decision for Toy {
        fn outcome(self) -> Outcome {
            match self {
                Self::Cut | Self::Rest => Outcome::Partition,
                Self::Pool => Outcome::NoChunks,
            }
        }
    }

    #[test]
    fn steps_come_back_as_they_went_in() {
        let cut = Toy::Cut;
        let rest = Toy::Rest;
        let pool = Toy::Pool;
        let decisions = [pool, pool, cut, cut, cut, rest, pool, rest, rest];
        let made_before = [0, 0, 0, 1, 2, 3, 4, 4, 5];
        let mut steps = Steps::new();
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
                let within: Vec<Step<Toy>> = steps.within(start..end).collect();
                assert_eq!(within, expected[start..end]);
            }
        }
        let makers = (0..6).map(|partition| steps.index_of(partition));
        assert!(makers.eq([2, 3, 4, 5, 7, 8]));
    }
}
