//! The limits that a user sets for cron, CI and alerts, and how the files stand against them.

use std::fmt;

use serde::Serialize;

use super::qualifier::Qualifier;
use super::reader_result::{PlanFigures, ReaderBrief};
use super::results::Analysis;
use crate::answer::explanation::Evenness;
use crate::answer::small_files::FolderCount;
use crate::spark::settings::Reader;
use crate::support::text::{counted, plural};

const MAX_PARTITIONS: &str = "--max-partitions";
const MAX_SMALL_FILES: &str = "--max-small-files";
const MAX_FOLDER_SMALL_FILES: &str = "--max-folder-small-files";
const MAX_ARRIVALS: &str = "--max-arrivals";
const MAX_SKEW: &str = "--max-skew";

#[derive(Clone, Copy, Debug, Default)]
pub struct Thresholds {
    pub max_partitions: Option<u64>,
    pub max_small_files: Option<u64>,
    pub max_folder_small_files: Option<u64>,
    /// In a minute.
    pub max_arrivals: Option<u64>,
    pub max_skew: Option<f64>,
}

/// A threshold, or the value that is held against it. Only two of one kind are ever compared.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize)]
#[serde(untagged)]
pub enum Amount {
    Count(u64),
    Ratio(f64),
}

impl fmt::Display for Amount {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(formatter),
            Self::Ratio(ratio) => ratio.fmt(formatter),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LimitState {
    Within,
    Exceeded,
    /// The figure is unknown, or it is within the limit and may be too low.
    Unknown,
}

/// One limit, held against the files, one reader's plan or one folder.
#[derive(Clone, Debug, PartialEq)]
pub struct LimitCheck {
    pub flag: &'static str,
    /// `None` for a limit on the files themselves.
    pub reader: Option<Reader>,
    /// The full path, for the limit on one folder.
    pub folder: Option<String>,
    pub threshold: Amount,
    /// `None` where the figure is unknown.
    pub value: Option<Amount>,
    pub state: LimitState,
    /// The value in words, or why it is unknown.
    fact: String,
    lacks_plan: bool,
}

impl LimitCheck {
    fn new(flag: &'static str, threshold: Amount, value: Option<Amount>, fact: String) -> Self {
        let state = match value {
            Some(value) if value > threshold => LimitState::Exceeded,
            Some(_) => LimitState::Within,
            None => LimitState::Unknown,
        };
        Self {
            flag,
            reader: None,
            folder: None,
            threshold,
            value,
            state,
            fact,
            lacks_plan: false,
        }
    }

    fn of_count(flag: &'static str, threshold: u64, value: u64, fact: String) -> Self {
        let value = Some(Amount::Count(value));
        Self::new(flag, Amount::Count(threshold), value, fact)
    }

    /// A count that may be too low can still exceed a limit, but cannot meet one.
    fn unless_too_low(mut self, why_too_low: Option<&str>) -> Self {
        if let Some(why) = why_too_low
            && self.state == LimitState::Within
        {
            self.state = LimitState::Unknown;
            why.clone_into(&mut self.fact);
        }
        self
    }

    /// A value meets a limit only if the most that Spark may give in its place does too.
    fn unless_reaching(self, possible: Option<Amount>) -> Self {
        let above = possible.filter(|&most| most > self.threshold);
        let why = above.map(|most| format!("{}, but Spark may make {most}", self.fact));
        self.unless_too_low(why.as_deref())
    }

    /// The same limit, which cannot be checked now, where it was exceeded at the last check.
    pub(super) fn keep_exceeded(&mut self) {
        self.state = LimitState::Exceeded;
        self.fact = format!("it was at the last check, and now {}", self.fact);
    }

    pub(super) fn is_same_limit(&self, other: &Self) -> bool {
        self.flag == other.flag && self.reader == other.reader
    }

    /// The same limit once its reader is no longer planned.
    pub(super) fn without_its_reader(self) -> Self {
        let name = self.reader.map_or("", Reader::name);
        Self {
            value: None,
            state: LimitState::Within,
            fact: format!("{name} no longer suits the files"),
            ..self
        }
    }

    pub(super) fn is_for_a_folder(&self) -> bool {
        self.flag == MAX_FOLDER_SMALL_FILES
    }

    pub fn is_exceeded(&self) -> bool {
        self.state == LimitState::Exceeded
    }

    pub fn is_unknown(&self) -> bool {
        self.state == LimitState::Unknown
    }

    /// Whether it must be said. A plan that is missing says why by itself.
    pub fn is_notable(&self) -> bool {
        self.state != LimitState::Within && !self.lacks_plan
    }

    pub fn message(&self) -> String {
        let verdict = match self.state {
            LimitState::Within => "is met",
            LimitState::Exceeded => "is exceeded",
            LimitState::Unknown => "cannot be checked",
        };
        format!("{} {} {verdict}: {}", self.flag, self.threshold, self.fact)
    }
}

impl Thresholds {
    /// The flags that give these limits.
    pub fn arguments(&self) -> Vec<String> {
        let count = |limit: Option<u64>| limit.map(Amount::Count);
        let mut words = vec![];
        for (flag, limit) in [
            (MAX_PARTITIONS, count(self.max_partitions)),
            (MAX_SMALL_FILES, count(self.max_small_files)),
            (MAX_FOLDER_SMALL_FILES, count(self.max_folder_small_files)),
            (MAX_ARRIVALS, count(self.max_arrivals)),
            (MAX_SKEW, self.max_skew.map(Amount::Ratio)),
        ] {
            if let Some(limit) = limit {
                words.extend([flag.to_owned(), limit.to_string()]);
            }
        }
        words
    }

    /// Only the plans of `readers` count.
    pub fn check(&self, analysis: &Analysis, readers: &[Reader], now: u32) -> Vec<LimitCheck> {
        let results = analysis.results().iter();
        let briefs: Vec<ReaderBrief> = results
            .filter(|result| readers.contains(&result.reader))
            .map(ReaderBrief::of)
            .collect();
        self.check_briefs(&briefs, analysis, now)
    }

    /// The limit on one folder is held against the worst.
    pub fn check_briefs(
        &self,
        briefs: &[ReaderBrief],
        analysis: &Analysis,
        now: u32,
    ) -> Vec<LimitCheck> {
        let mut checks = vec![];
        for brief in briefs {
            self.check_plan(brief, &mut checks);
        }
        let counts = &analysis.counts;
        let why_too_low = counts.why_too_low.as_deref();
        if let Some(limit) = self.max_small_files {
            let fact = counted(counts.small.files, "small file");
            let check = LimitCheck::of_count(MAX_SMALL_FILES, limit, counts.small.files, fact);
            checks.push(check.unless_too_low(why_too_low));
        }
        if let Some(limit) = self.max_folder_small_files {
            checks.push(match counts.by_small_files.first() {
                Some(worst) => check_counted_folder(analysis, limit, worst),
                None => check_folder(analysis, limit, None, 0),
            });
        }
        if let Some(limit) = self.max_arrivals {
            let arrivals = counts.arrivals_per_minute(now);
            let fact = format!("{} came in the last minute", counted(arrivals, "file"));
            let mut check = LimitCheck::of_count(MAX_ARRIVALS, limit, arrivals, fact);
            if !counts.knows_arrivals() {
                check = check.unless_too_low(Some("the listing has no times"));
            }
            checks.push(check.unless_too_low(why_too_low));
        }
        checks
    }

    /// The limit on one folder, for each folder that exceeds it.
    pub(super) fn folders_above(&self, analysis: &Analysis) -> Vec<LimitCheck> {
        let Some(limit) = self.max_folder_small_files else {
            return vec![];
        };
        let folders = analysis.counts.with_small_files.iter();
        folders
            .take_while(|count| count.small.files > limit)
            .map(|count| check_counted_folder(analysis, limit, count))
            .collect()
    }

    fn check_plan(&self, brief: &ReaderBrief, checks: &mut Vec<LimitCheck>) {
        let name = brief.reader.name();
        let mut add = |flag, threshold, measure: fn(&str, &PlanFigures) -> Measured| {
            let check = match &brief.figures {
                Ok(figures) => {
                    let measured = measure(name, figures);
                    LimitCheck::new(flag, threshold, measured.value, measured.fact)
                        .unless_reaching(measured.possible)
                }
                Err(_) => LimitCheck {
                    lacks_plan: true,
                    ..LimitCheck::new(flag, threshold, None, format!("{name} has no plan"))
                },
            };
            let reader = Some(brief.reader);
            checks.push(LimitCheck { reader, ..check });
        };
        if let Some(limit) = self.max_partitions {
            add(MAX_PARTITIONS, Amount::Count(limit), partitions_of);
        }
        if let Some(limit) = self.max_skew {
            add(MAX_SKEW, Amount::Ratio(limit), skew_of);
        }
    }
}

fn check_counted_folder(analysis: &Analysis, limit: u64, count: &FolderCount) -> LimitCheck {
    let path = count.full_path(&analysis.tree);
    check_folder(analysis, limit, Some(path), count.small.files)
}

/// `folder` is `None` where there is none with files.
pub(super) fn check_folder(
    analysis: &Analysis,
    limit: u64,
    folder: Option<String>,
    small_files: u64,
) -> LimitCheck {
    let mut fact = counted(small_files, "small file");
    if let Some(path) = &folder {
        fact = format!("{fact} in {path}");
    }
    let check = LimitCheck::of_count(MAX_FOLDER_SMALL_FILES, limit, small_files, fact);
    LimitCheck { folder, ..check }.unless_too_low(analysis.counts.why_too_low.as_deref())
}

struct Measured {
    value: Option<Amount>,
    /// The value in words, or why it is unknown.
    fact: String,
    /// The most that Spark may give in place of `value`.
    possible: Option<Amount>,
}

fn partitions_of(reader: &str, figures: &PlanFigures) -> Measured {
    let count = figures.stats.count as u64;
    let in_trials = figures
        .qualifiers
        .iter()
        .filter_map(|qualifier| match qualifier {
            Qualifier::Cores(_) => None,
            Qualifier::Replicas(trials)
            | Qualifier::ListingOrder(trials)
            | Qualifier::ManifestOrder(trials) => Some(trials.most as u64),
        });
    Measured {
        value: Some(Amount::Count(count)),
        fact: format!("{reader} {count} partition{}", plural(count)),
        possible: in_trials.max().map(Amount::Count),
    }
}

fn skew_of(reader: &str, figures: &PlanFigures) -> Measured {
    let known = |skew: f64, measure: &str| {
        let fact = if skew.is_finite() {
            format!("{reader} has a skew of {skew:.2}{measure}")
        } else {
            format!("most tasks of {reader} get no rows")
        };
        (Some(Amount::Ratio(skew)), fact)
    };
    let (value, fact) = match (&figures.why_skew_is_unknown, figures.evenness) {
        (Some(why), _) => (None, format!("the rows of {reader} are unknown: {why}")),
        (None, Evenness::Unknown) => (None, format!("the rows of {reader} are unknown")),
        (None, Evenness::ByRows(rows)) => known(rows.skew, " by rows"),
        (None, Evenness::ByBytes(sizes)) => known(sizes.skew, ""),
    };
    Measured {
        value,
        fact,
        possible: None,
    }
}
