//! What a change did: each read, listing and write of one run, beside the same in another.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::steps::{Figures, Step};

/// The steps of the two runs that are on the same data.
pub struct Change<'a> {
    /// The slowest of them, in the new run if it has one.
    pub step: &'a Step,
    /// That of their job, if they have the same.
    pub description: Option<&'a str>,
    /// `None` where that run has no such step.
    pub old: Option<Figures>,
    pub new: Option<Figures>,
}

impl Change<'_> {
    /// The old time and the new, in milliseconds.
    pub fn times(&self) -> [u64; 2] {
        [self.old, self.new].map(|side| side.map_or(0, |figures| figures.time))
    }
}

/// What two steps must share to be the same one. Each way is tried on those that the earlier ones left.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    DataAndJob,
    /// A job's description can hold a date or a line number.
    Data,
    /// So can a path. This pairs two steps only if neither has a rival.
    Job,
    /// What remains is in one run only.
    None,
}

impl Likeness {
    fn key(self, step: &Step) -> (&str, Option<&str>, Option<&str>) {
        let subject = (self != Self::Job).then_some(step.subject.as_str());
        // Two steps whose data the log does not name have only their job in common.
        let has_job = matches!(self, Self::DataAndJob | Self::Job) || step.subject.is_empty();
        let job = step.description.as_deref().filter(|_| has_job);
        (step.kind_name, subject, job)
    }

    fn pairs(self, [old, new]: &[Vec<&Step>; 2]) -> bool {
        match self {
            Self::DataAndJob | Self::Data => !old.is_empty() && !new.is_empty(),
            Self::Job => old.len() == 1 && new.len() == 1 && new[0].description.is_some(),
            Self::None => true,
        }
    }
}

/// The largest change of time first.
pub fn changes<'a>(old: &'a [Step], new: &'a [Step]) -> Vec<Change<'a>> {
    let mut left = [old, new].map(Vec::from_iter);
    let mut changes = vec![];
    for likeness in [
        Likeness::DataAndJob,
        Likeness::Data,
        Likeness::Job,
        Likeness::None,
    ] {
        let mut groups: IndexMap<_, [Vec<&Step>; 2]> = IndexMap::new();
        for (run, steps) in std::mem::take(&mut left).into_iter().enumerate() {
            for step in steps {
                groups.entry(likeness.key(step)).or_default()[run].push(step);
            }
        }
        for group in groups.into_values() {
            if likeness.pairs(&group) {
                changes.extend(change_of(&group));
            } else {
                let [old, new] = group;
                left[0].extend(old);
                left[1].extend(new);
            }
        }
    }
    changes.sort_by_key(|change| {
        let [old, new] = change.times();
        Reverse(old.abs_diff(new))
    });
    changes
}

fn change_of<'a>([old, new]: &[Vec<&'a Step>; 2]) -> Option<Change<'a>> {
    let sum = |steps: &[&Step]| steps.iter().map(|step| step.figures).reduce(Figures::plus);
    let shown = if new.is_empty() { old } else { new };
    let step = *shown.iter().max_by_key(|step| step.figures.time)?;
    let is_one_job = shown
        .iter()
        .all(|other| other.description == step.description);
    Some(Change {
        step,
        description: step.description.as_deref().filter(|_| is_one_job),
        old: sum(old),
        new: sum(new),
    })
}
