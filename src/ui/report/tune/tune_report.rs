//! What the text and the JSON of `tune` both show.

use crate::answer::analysis::{ReaderChoice, ReaderResult};
use crate::answer::explanation;
use crate::answer::job::CheckedScan;
use crate::answer::tune::{Advice, Balance, SparkCall, Sweep};
use crate::spark::files::InputTree;
use crate::spark::settings::{Key, Settings};

pub enum TuneOutcome {
    Advice(Box<Advice>),
    /// Where there is no target.
    Sweep(Sweep),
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
