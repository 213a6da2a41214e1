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

/// What the limits on files are held against.
pub struct FileFigures<'a> {
    pub small_files: u64,
    /// The full paths of the folders to check, each with its small files.
    pub folders: Vec<(String, u64)>,
    /// In the last minute. `None` where the files have no times.
    pub arrivals: Option<u64>,
    pub why_too_low: Option<&'a str>,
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
    /// The path of a lake's dataset, for a limit on that alone.
    pub dataset: Option<String>,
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
            dataset: None,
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

    /// `folder` is `None` where there is none with small files.
    fn of_folder(threshold: u64, folder: Option<String>, small_files: u64) -> Self {
        let mut fact = counted(small_files, "small file");
        if let Some(path) = &folder {
            fact = format!("{fact} in {path}");
        }
        let check = Self::of_count(MAX_FOLDER_SMALL_FILES, threshold, small_files, fact);
        Self { folder, ..check }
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
    pub fn keep_exceeded(&mut self) {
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

    /// The same limit once its folder is no longer among the worst, or its dataset has gone.
    #[must_use]
    pub fn without_its_subject(self) -> Self {
        let subject = self.folder.as_deref().unwrap_or("it");
        Self {
            value: None,
            state: LimitState::Within,
            fact: format!("{subject} is no longer above it, or has gone"),
            ..self
        }
    }

    /// The same check, of one dataset among many. `problem` says why its figures may be old or too low.
    #[must_use]
    pub fn of_dataset(self, path: &str, problem: Option<&str>) -> Self {
        let check = Self {
            dataset: Some(path.to_owned()),
            // No report of the dataset says why it has no plan.
            lacks_plan: false,
            ..self
        };
        check.unless_too_low(problem)
    }

    #[must_use]
    pub fn of_all_datasets(mut self) -> Self {
        if self.is_unknown() {
            self.fact.insert_str(0, "the total of all datasets lacks ");
        } else {
            self.fact += " in all the datasets together (with --datasets, only each one counts)";
        }
        self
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
        let place = self.dataset.as_ref().filter(|_| self.folder.is_none());
        let place = place.map(|path| format!(" for {path}")).unwrap_or_default();
        format!(
            "{} {} {verdict}{place}: {}",
            self.flag, self.threshold, self.fact
        )
    }
}

impl Thresholds {
    fn given(&self) -> impl Iterator<Item = (&'static str, Amount)> {
        let count = |limit: Option<u64>| limit.map(Amount::Count);
        let limits = [
            (MAX_PARTITIONS, count(self.max_partitions)),
            (MAX_SMALL_FILES, count(self.max_small_files)),
            (MAX_FOLDER_SMALL_FILES, count(self.max_folder_small_files)),
            (MAX_ARRIVALS, count(self.max_arrivals)),
            (MAX_SKEW, self.max_skew.map(Amount::Ratio)),
        ];
        limits
            .into_iter()
            .filter_map(|(flag, limit)| Some((flag, limit?)))
    }

    /// Whether any limit is on the files themselves, and not on a plan.
    pub fn limits_files(&self) -> bool {
        let limits = [
            self.max_small_files,
            self.max_folder_small_files,
            self.max_arrivals,
        ];
        limits.iter().any(Option::is_some)
    }

    /// The flags that give these limits.
    pub fn arguments(&self) -> Vec<String> {
        self.given()
            .flat_map(|(flag, limit)| [flag.to_owned(), limit.to_string()])
            .collect()
    }

    /// Each limit, for files of which nothing is known.
    pub fn unchecked(&self, why: &str) -> Vec<LimitCheck> {
        let unknown = |(flag, limit)| LimitCheck::new(flag, limit, None, why.to_owned());
        self.given().map(unknown).collect()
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
        let counts = &analysis.counts;
        let worst = counts.by_small_files.first();
        let mut checks = self.check_plans(briefs);
        checks.extend(
            self.check_files(&FileFigures {
                small_files: counts.small.files,
                folders: Vec::from_iter(
                    worst.map(|count| (count.full_path(&analysis.tree), count.small.files)),
                ),
                arrivals: counts
                    .knows_arrivals()
                    .then(|| counts.arrivals_per_minute(now)),
                why_too_low: counts.why_too_low.as_deref(),
            }),
        );
        checks
    }

    pub fn check_plans(&self, briefs: &[ReaderBrief]) -> Vec<LimitCheck> {
        let mut checks = vec![];
        for brief in briefs {
            self.check_plan(brief, &mut checks);
        }
        checks
    }

    pub fn check_files(&self, figures: &FileFigures) -> Vec<LimitCheck> {
        let mut checks = vec![];
        if let Some(limit) = self.max_small_files {
            let fact = counted(figures.small_files, "small file");
            checks.push(LimitCheck::of_count(
                MAX_SMALL_FILES,
                limit,
                figures.small_files,
                fact,
            ));
        }
        if let Some(limit) = self.max_folder_small_files {
            for (path, small_files) in &figures.folders {
                checks.push(LimitCheck::of_folder(
                    limit,
                    Some(path.clone()),
                    *small_files,
                ));
            }
            if figures.folders.is_empty() {
                checks.push(LimitCheck::of_folder(limit, None, 0));
            }
        }
        if let Some(limit) = self.max_arrivals {
            let arrivals = figures.arrivals.unwrap_or(0);
            let fact = format!("{} came in the last minute", counted(arrivals, "file"));
            let check = LimitCheck::of_count(MAX_ARRIVALS, limit, arrivals, fact);
            let why_unknown = figures
                .arrivals
                .is_none()
                .then_some("the listing has no times");
            checks.push(check.unless_too_low(why_unknown));
        }
        let doubted = |check: LimitCheck| check.unless_too_low(figures.why_too_low);
        checks.into_iter().map(doubted).collect()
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
    check_folder(analysis, limit, path, count.small.files)
}

pub(super) fn check_folder(
    analysis: &Analysis,
    limit: u64,
    path: String,
    small_files: u64,
) -> LimitCheck {
    let check = LimitCheck::of_folder(limit, Some(path), small_files);
    check.unless_too_low(analysis.counts.why_too_low.as_deref())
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
            Qualifier::Cores(_) | Qualifier::Master(_) => None,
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
