//! A job's scans, preparation and writes in one list, by their time.

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::IndexMap;

use super::hints::{Hint, hints};
use super::names::{short_name, split_at_keys};
use super::preparation::Preparation;
use super::scan::Scan;
use super::whole_job::Job;
use super::words::{duration, ids, origin};
use super::write_hints::write_hint;
use super::writes::Write;
use crate::support::text::{counted, size};

const MOST_WORTH_CHANGING: usize = 3;
/// What took less than one part in so many of all the steps' time is not worth a change.
const NEGLIGIBLE_PART: u64 = 100;

/// With an index into the job's list of that kind.
#[derive(Clone, Copy, PartialEq)]
pub enum StepKind {
    Scan(usize),
    Preparation(usize),
    Write(usize),
}

pub struct Step {
    pub kind: StepKind,
    /// As JSON has it: `scan`, `write`, or the kind of preparation.
    pub kind_name: &'static str,
    /// `sales.orders`, `listing /data/clicks` or `write sales.by_shop`.
    pub title: String,
    /// The table or the folder, by which the same step is known in another run.
    pub subject: String,
    /// That of its job.
    pub description: Option<Arc<str>>,
    pub stages: Vec<u32>,
    pub figures: Figures,
    /// What is worth changing comes first.
    pub hints: Vec<Hint>,
}

#[derive(Clone, Copy)]
pub struct Figures {
    /// That of its stages, in milliseconds. A scan that has its own time shares them with the write that follows it.
    pub time: u64,
    pub task_time: u64,
    pub tasks: u64,
    pub files: Option<u64>,
    pub bytes: Option<u64>,
}

impl Figures {
    pub(super) fn plus(self, other: Self) -> Self {
        let sum = |own: Option<u64>, other: Option<u64>| Some(own?.saturating_add(other?));
        Self {
            time: self.time.saturating_add(other.time),
            task_time: self.task_time.saturating_add(other.task_time),
            tasks: self.tasks.saturating_add(other.tasks),
            files: sum(self.files, other.files),
            bytes: sum(self.bytes, other.bytes),
        }
    }
}

/// The slowest first.
pub fn steps_of(job: &Job) -> Vec<Step> {
    let mut steps: Vec<_> = job.scans.iter().enumerate().map(of_scan).collect();
    steps.extend(job.preparation.iter().enumerate().map(of_preparation));
    steps.extend(job.writes.iter().enumerate().map(of_write));
    steps.sort_by_key(|step| Reverse(step.figures.time));
    steps
}

fn of_scan((index, scan): (usize, &Scan)) -> Step {
    let attempts = &scan.attempts;
    let bytes_read = Some(attempts.total_bytes).filter(|&bytes| bytes > 0);
    Step {
        kind: StepKind::Scan(index),
        kind_name: "scan",
        title: scan.title(),
        subject: scan.subject(),
        description: scan.description.clone(),
        stages: scan.stages.clone(),
        figures: Figures {
            time: scan.time_before_write().unwrap_or(attempts.time),
            task_time: attempts.task_time,
            tasks: attempts.tasks_run() as u64,
            files: scan.files.map(|read| read.files),
            bytes: scan.files.map(|read| read.bytes).or(bytes_read),
        },
        hints: hints(scan),
    }
}

fn of_preparation((index, preparation): (usize, &Preparation)) -> Step {
    let bytes = preparation.sum(|stage| stage.totals.bytes_read);
    Step {
        kind: StepKind::Preparation(index),
        kind_name: preparation.kind.name(),
        title: preparation.title(),
        subject: preparation.path.clone().unwrap_or_default(),
        description: preparation.description.clone(),
        stages: preparation.stages.iter().map(|stage| stage.id).collect(),
        figures: Figures {
            time: preparation.sum(|stage| stage.totals.time()),
            task_time: preparation.sum(|stage| stage.totals.task_time),
            tasks: preparation.sum(|stage| stage.tasks.into()),
            files: None,
            bytes: (bytes > 0).then_some(bytes),
        },
        hints: Vec::from_iter(preparation.hint()),
    }
}

fn of_write((index, write): (usize, &Write)) -> Step {
    let target = &write.target;
    let folder = target.path.as_deref().map(|path| split_at_keys(path).0);
    let subject = target.table.as_deref().map(short_name).or(folder);
    Step {
        kind: StepKind::Write(index),
        kind_name: "write",
        title: format!("write {}", write.title()),
        subject: subject.unwrap_or_default().to_owned(),
        description: write.description.clone(),
        stages: write.stages.clone(),
        figures: Figures {
            time: write.time_after_scans,
            task_time: write.task_time,
            tasks: write.tasks,
            files: write.files,
            bytes: Some(write.bytes),
        },
        hints: Vec::from_iter(write_hint(write)),
    }
}

impl Step {
    /// Its title, and the job that it is part of.
    pub fn heading(&self) -> String {
        with_job(&self.title, self.description.as_deref())
    }

    /// Where it is in Spark's UI, and what it read or wrote. Of a scan, without its tasks.
    pub fn origin(&self, job: &Job) -> String {
        let figures = &self.figures;
        let query = match self.kind {
            StepKind::Scan(index) => return origin(&job.scans[index]),
            StepKind::Preparation(_) => None,
            StepKind::Write(index) => job.writes[index].query,
        };
        let mut parts = ids(query, &self.stages);
        let tasks = counted(figures.tasks, "task");
        let mut time = duration(figures.time);
        if let StepKind::Write(index) = self.kind
            && job.writes[index].time > figures.time
        {
            time = format!(
                "{}, of which {time} after the scan",
                duration(job.writes[index].time)
            );
        }
        parts.push(format!("{tasks} in {time}"));
        parts.extend(figures.files.map(|files| counted(files, "file")));
        parts.extend(figures.bytes.map(size));
        if let StepKind::Write(index) = self.kind {
            parts.push(counted(job.writes[index].rows, "row"));
        }
        parts.join(" · ")
    }
}

pub fn with_job(title: &str, description: Option<&str>) -> String {
    match description {
        Some(description) => format!("{title}, in the job \"{description}\""),
        None => title.to_owned(),
    }
}

/// The steps on one table or folder that have the same fault.
pub struct WorthChanging<'a> {
    /// The slowest of them.
    pub step: &'a Step,
    pub hint: &'a Hint,
    pub count: usize,
    /// That of them all, in milliseconds.
    pub time: u64,
}

/// The few that took the most time, the slowest first.
pub fn most_worth_changing(steps: &[Step]) -> Vec<WorthChanging<'_>> {
    let mut groups = IndexMap::new();
    for step in steps {
        let Some(hint) = step.hints.first().filter(|hint| hint.is_worth_changing) else {
            continue;
        };
        let key = (step.kind_name, &step.subject, hint.cause);
        let group = groups.entry(key).or_insert(WorthChanging {
            step,
            hint,
            count: 0,
            time: 0,
        });
        group.count += 1;
        group.time = group.time.saturating_add(step.figures.time);
    }
    let times = steps.iter().map(|step| step.figures.time);
    let least = times.fold(0, u64::saturating_add) / NEGLIGIBLE_PART;
    let mut groups: Vec<_> = groups
        .into_values()
        .filter(|group| group.time >= least)
        .collect();
    groups.sort_by_key(|group| Reverse(group.time));
    groups.truncate(MOST_WORTH_CHANGING);
    groups
}
