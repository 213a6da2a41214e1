//! What the text and the JSON of `tune` both show.

use crate::answer::analysis::{ReaderChoice, ReaderResult, StageTime};
use crate::answer::explanation;
use crate::answer::job::{CheckedScan, Estimate};
use crate::answer::tune::{Advice, Balance, Fastest, Language, SparkCall, Sweep};
use crate::spark::files::InputTree;
use crate::spark::settings::{Key, Settings};

pub enum TuneOutcome {
    Advice(Box<Advice>),
    /// Where there is no target.
    Sweep(Sweep),
}

/// All empty without `--event-log`.
pub struct TuneTimes {
    pub now: Option<StageTime>,
    /// With the advice applied.
    pub after: Option<Estimate>,
    /// For each point of a sweep.
    pub along_sweep: Vec<Option<Estimate>>,
    /// Where neither a target nor a setting to sweep was given.
    pub fastest: Option<Fastest>,
}

impl TuneTimes {
    pub(super) fn at_point(&self, point: usize) -> Option<&Estimate> {
        self.along_sweep.get(point)?.as_ref()
    }
}

pub struct TuneReport<'a> {
    pub title: &'a str,
    /// With `--event-log`.
    pub scan: Option<&'a CheckedScan>,
    /// How many were sent to a store.
    pub requests: Option<u64>,
    pub tree: &'a InputTree,
    /// As they were given, before any advice.
    pub settings: &'a Settings,
    pub choice: &'a ReaderChoice,
    pub now: &'a ReaderResult,
    pub outcome: &'a TuneOutcome,
    /// With the advice applied. Where nothing changes, it is `now`.
    pub after: &'a ReaderResult,
    /// The code that gives `after`.
    pub call: &'a SparkCall,
    /// Those in which the text gives the code.
    pub languages: &'a [Language],
    pub times: TuneTimes,
}

impl TuneReport<'_> {
    pub(super) fn balance_now(&self) -> Balance {
        match self.now.summary() {
            Some(summary) => Balance::of(&summary.plan, summary.rows.as_ref().ok()),
            None => Balance::Bytes,
        }
    }

    pub(super) fn keys_with_no_effect(&self) -> Vec<Key> {
        match self.now.summary() {
            Some(summary) => explanation::powerless(self.tree, self.settings, &summary.plan),
            None => vec![],
        }
    }
}
