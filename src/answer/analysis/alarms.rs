//! Remembers which limits are exceeded, so that each crossing is said once.

use std::collections::{BTreeSet, HashMap};

use super::results::Analysis;
use super::thresholds::{LimitCheck, LimitState, Thresholds, check_folder};

pub struct Alarms {
    thresholds: Thresholds,
    /// As they were when they were crossed. The limit on one folder is not among them.
    exceeded: Vec<LimitCheck>,
    /// By full path, the folders that exceed the limit on one folder.
    folders: BTreeSet<String>,
}

impl Alarms {
    pub fn new(thresholds: Thresholds) -> Self {
        Self {
            thresholds,
            exceeded: vec![],
            folders: BTreeSet::new(),
        }
    }

    /// Returns the checks that are newly exceeded, or met again. A limit that cannot be checked stays as it was.
    pub fn update(&mut self, checks: &[LimitCheck]) -> Vec<LimitCheck> {
        let mut changes = vec![];
        for check in checks.iter().filter(|check| !check.is_for_a_folder()) {
            let is_same = |old: &LimitCheck| old.is_same_limit(check);
            match (self.exceeded.iter().position(is_same), check.state) {
                (None, LimitState::Exceeded) => self.exceeded.push(check.clone()),
                (Some(place), LimitState::Within) => drop(self.exceeded.remove(place)),
                _ => continue,
            }
            changes.push(check.clone());
        }
        // Without --api the reader can change with the files. The old reader's limits would then never be cleared.
        let is_planned = |old: &LimitCheck| checks.iter().any(|check| check.reader == old.reader);
        let dropped = self.exceeded.extract_if(.., |old| !is_planned(old));
        changes.extend(dropped.map(LimitCheck::without_its_reader));
        changes
    }

    /// Marks as exceeded each limit that was so and cannot be checked now, so that no alert ends for lack of a figure.
    pub fn keep_raised(&self, checks: &mut [LimitCheck]) {
        for check in checks.iter_mut().filter(|check| check.is_unknown()) {
            let was_exceeded = if check.is_for_a_folder() {
                !self.folders.is_empty()
            } else {
                self.exceeded.iter().any(|old| old.is_same_limit(check))
            };
            if was_exceeded {
                check.keep_exceeded();
            }
        }
    }

    /// Like [`Self::update`], for each folder by itself, so that an old folder hides no new one.
    pub fn update_folders(&mut self, analysis: &Analysis) -> Vec<LimitCheck> {
        let Some(limit) = self.thresholds.max_folder_small_files else {
            return vec![];
        };
        let mut changes = vec![];
        let mut no_longer_above = std::mem::take(&mut self.folders);
        for check in self.thresholds.folders_above(analysis) {
            let path = check.folder.clone().unwrap_or_default();
            if !no_longer_above.remove(&path) {
                changes.push(check);
            }
            self.folders.insert(path);
        }
        if no_longer_above.is_empty() {
            return changes;
        }
        let counts = analysis.counts.with_small_files.iter();
        let small_files: HashMap<String, u64> = counts
            .map(|count| (count.full_path(&analysis.tree), count.small.files))
            .collect();
        for path in no_longer_above {
            let left = small_files.get(&path).copied().unwrap_or(0);
            let check = check_folder(analysis, limit, path.clone(), left);
            if check.state == LimitState::Within {
                changes.push(check);
            } else {
                self.folders.insert(path);
            }
        }
        changes
    }
}
