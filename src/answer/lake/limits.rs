//! Holds each dataset of a lake to the limits, and remembers which are exceeded.

use std::collections::{BTreeMap, HashSet};

use super::survey::{Row, Survey};
use crate::answer::analysis::{FileFigures, LimitCheck, LimitState, Thresholds};
use crate::spark::settings::Reader;

#[derive(Clone, Copy)]
pub struct LakeLimits {
    pub thresholds: Thresholds,
    /// Whether the limits on files hold for all the datasets together too, as they do for any other folder.
    pub include_total: bool,
}

impl LakeLimits {
    pub fn check(&self, survey: &Survey, now: u32) -> Vec<LimitCheck> {
        let mut checks: Vec<LimitCheck> = survey
            .rows
            .iter()
            .flat_map(|row| self.check_row(row, now))
            .collect();
        checks.extend(self.check_total(survey, now));
        checks
    }

    pub fn check_total(&self, survey: &Survey, now: u32) -> Vec<LimitCheck> {
        if !self.include_total {
            return vec![];
        }
        let thresholds = Thresholds {
            max_folder_small_files: None,
            ..self.thresholds
        };
        let why_too_low = survey.why_too_low();
        let checks = thresholds.check_files(&FileFigures {
            small_files: survey.totals.small_files,
            folders: vec![],
            arrivals: Some(survey.arrivals_per_minute(now)),
            why_too_low: why_too_low.as_deref(),
        });
        checks
            .into_iter()
            .map(LimitCheck::of_all_datasets)
            .collect()
    }

    /// The limit on one folder is held against the worst, and against each other one that exceeds it.
    pub fn check_row(&self, row: &Row, now: u32) -> Vec<LimitCheck> {
        let checks = match row.figures() {
            None => self.thresholds.unchecked(row.problem().unwrap_or_default()),
            Some(figures) => {
                let limit = self.thresholds.max_folder_small_files.unwrap_or(u64::MAX);
                let ranked = figures.folders.iter().enumerate();
                let folders =
                    ranked.take_while(|(rank, folder)| *rank == 0 || folder.small_files > limit);
                let counts = &figures.counts;
                let mut checks = figures.plan_checks.clone();
                checks.extend(
                    self.thresholds.check_files(&FileFigures {
                        small_files: counts.small.files,
                        folders: folders
                            .map(|(_, folder)| (folder.path.clone(), folder.small_files))
                            .collect(),
                        arrivals: counts
                            .knows_arrivals()
                            .then(|| counts.arrivals_per_minute(now)),
                        why_too_low: None,
                    }),
                );
                checks
            }
        };
        let of_row = |check: LimitCheck| check.of_dataset(&row.place().path, row.problem());
        checks.into_iter().map(of_row).collect()
    }
}

/// What one check is of.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Subject {
    dataset: Option<String>,
    flag: &'static str,
    reader: Option<&'static str>,
    folder: Option<String>,
}

impl Subject {
    fn of(check: &LimitCheck) -> Self {
        Self {
            dataset: check.dataset.clone(),
            flag: check.flag,
            reader: check.reader.map(Reader::name),
            folder: check.folder.clone(),
        }
    }
}

#[derive(Default)]
pub struct LakeAlarms {
    /// As they were when they were crossed.
    exceeded: BTreeMap<Subject, LimitCheck>,
}

impl LakeAlarms {
    /// Returns the checks that are newly exceeded, or met again. One that was exceeded and cannot be checked now is
    /// marked as exceeded still.
    pub fn update(&mut self, checks: &mut [LimitCheck]) -> Vec<LimitCheck> {
        let mut changes = vec![];
        let mut before = std::mem::take(&mut self.exceeded);
        for check in checks.iter() {
            let subject = Subject::of(check);
            match check.state {
                LimitState::Exceeded => {
                    if before.remove(&subject).is_none() {
                        changes.push(check.clone());
                    }
                    self.exceeded.insert(subject, check.clone());
                }
                LimitState::Within => {
                    changes.extend(before.remove(&subject).map(|_| check.clone()));
                }
                LimitState::Unknown => {}
            }
        }
        let unknown = checks.iter().filter(|check| check.is_unknown());
        let unknown: HashSet<_> = unknown
            .map(|check| (check.dataset.clone(), check.flag))
            .collect();
        let mut kept = HashSet::new();
        for (subject, old) in before {
            let limit = (subject.dataset.clone(), subject.flag);
            if unknown.contains(&limit) {
                kept.insert(limit);
                self.exceeded.insert(subject, old);
            } else {
                changes.push(old.without_its_subject());
            }
        }
        for check in checks.iter_mut().filter(|check| check.is_unknown()) {
            if kept.contains(&(check.dataset.clone(), check.flag)) {
                check.keep_exceeded();
            }
        }
        changes
    }
}
