//! The datasets of a lake, ranked by the files that compacting would save.

use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::figures::{Figures, FolderFigures, WORST_FOLDERS};
use crate::answer::small_files::{PileUp, SizeBar};
use crate::input::lake::{Dataset, Place};
use crate::spark::files::FileTotals;
use crate::support::text::{counted, grouped, size};

#[derive(Clone)]
pub struct Row(Arc<Dataset<Figures>>);

/// A row's cells, each empty where its figure is unknown.
#[derive(Default)]
pub struct RowTexts {
    pub format: String,
    pub files: String,
    pub small: String,
    pub median: String,
    pub saved: String,
    pub last_hour: String,
    /// Or else what keeps the figures from being trusted.
    pub cause: &'static str,
}

/// Of the datasets that have figures.
#[derive(Default)]
pub struct Totals {
    pub live: FileTotals,
    pub small_files: u64,
    pub saved: u64,
    /// The folders whose contents are unknown. A dataset that could not be read counts as one.
    pub unread_folders: u64,
    /// The datasets whose figures are missing, old or too low.
    pub unread_datasets: u64,
    /// The largest, where the datasets' blocks differ.
    pub small_size: u64,
    pub compact_size: u64,
}

#[derive(Default)]
pub struct Survey {
    /// The worst first. Those that could not be read come last.
    pub rows: Vec<Row>,
    pub totals: Totals,
}

impl Row {
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// `None` if it has never been read.
    pub fn figures(&self) -> Option<&Figures> {
        self.0.summary.as_deref()
    }

    pub fn pile_up(&self) -> Option<&PileUp> {
        self.figures()?.diagnosis.pile_up.as_ref()
    }

    /// Why its figures are missing, old or too low.
    pub fn problem(&self) -> Option<&str> {
        let too_low = || self.figures()?.counts.why_too_low.as_deref();
        self.0.error.as_deref().or_else(too_low)
    }

    /// Such as `Delta` or `JSON`. A streaming job's output goes by its files.
    pub fn format(&self) -> Option<&'static str> {
        match self.0.table.filter(|kind| !kind.is_stream_output()) {
            Some(kind) => Some(kind.name()),
            None => Some(self.figures()?.format.name()),
        }
    }

    pub fn saved(&self) -> u64 {
        self.figures()
            .and_then(|figures| figures.saved)
            .unwrap_or(0)
    }

    pub fn texts(&self, now: u32) -> RowTexts {
        let format = self.format().unwrap_or_default().to_owned();
        let Some(figures) = self.figures() else {
            return RowTexts {
                format,
                cause: "cannot be read",
                ..RowTexts::default()
            };
        };
        RowTexts {
            format,
            files: grouped(figures.live.files),
            small: grouped(figures.counts.small.files),
            median: size(figures.median_size),
            saved: figures.saved.map(grouped).unwrap_or_default(),
            last_hour: match figures.last_hour(now) {
                0 => String::new(),
                files => format!("+{}", grouped(files)),
            },
            cause: match (&self.0.error, self.problem()) {
                (Some(_), _) => "stale",
                (None, Some(_)) => "incomplete",
                (None, None) => self.pile_up().map_or("", PileUp::label),
            },
        }
    }

    /// A sentence on its problem, if it has one.
    pub fn problem_sentence(&self) -> Option<String> {
        let consequence = match (self.figures(), &self.0.error) {
            (None, _) => "Not counted",
            (Some(_), Some(_)) => "These figures are old",
            (Some(_), None) => "These figures may be too low",
        };
        Some(format!("{consequence}: {}.", self.problem()?))
    }

    /// A folder with nothing but markers and hidden files is no dataset.
    fn is_empty_folder(&self) -> bool {
        let has_no_files = self
            .figures()
            .is_some_and(|figures| figures.live.files == 0);
        has_no_files
            && self.0.table.is_none()
            && !self.0.place.is_in_catalog()
            && self.problem().is_none()
    }
}

impl Survey {
    pub fn of(datasets: Vec<Arc<Dataset<Figures>>>) -> Self {
        let mut rows: Vec<Row> = datasets.into_iter().map(Row).collect();
        rows.retain(|row| !row.is_empty_folder());
        rows.sort_by_cached_key(|row| {
            let small_files = row.figures().map(|figures| figures.counts.small.files);
            (
                Reverse((row.saved(), small_files)),
                row.place().name.clone(),
            )
        });
        let mut totals = Totals::default();
        for row in &rows {
            totals.add(row);
        }
        Self { rows, totals }
    }

    fn figures(&self) -> impl Iterator<Item = &Figures> {
        self.rows.iter().filter_map(Row::figures)
    }

    /// Among all the datasets, the worst first.
    pub fn worst_folders(&self) -> Vec<&FolderFigures> {
        let mut folders: Vec<_> = self
            .figures()
            .flat_map(|figures| &figures.folders)
            .collect();
        folders.sort_by_key(|folder| (Reverse(folder.small_files), &folder.path));
        folders.truncate(WORST_FOLDERS);
        folders
    }

    pub fn histogram(&self) -> Vec<SizeBar> {
        let mut histograms = self.figures().map(|figures| &figures.counts.histogram);
        let mut sum = histograms.next().cloned().unwrap_or_default();
        for histogram in histograms {
            for (total, bar) in sum.iter_mut().zip(histogram) {
                total.files += bar.files;
            }
        }
        sum
    }

    pub fn arrivals_per_minute(&self, now: u32) -> u64 {
        let arrivals = self
            .figures()
            .map(|figures| figures.counts.arrivals_per_minute(now));
        arrivals.fold(0, u64::saturating_add)
    }

    pub fn last_arrival(&self) -> Option<u32> {
        self.figures()
            .filter_map(|figures| Some(figures.counts.arrival_times?.last))
            .max()
    }

    /// A clause on why the totals may be too low, if they may.
    pub fn why_too_low(&self) -> Option<String> {
        let (row, problem) = self
            .rows
            .iter()
            .find_map(|row| Some((row, row.problem()?)))?;
        let first = format!("{}: {problem}", row.place().name);
        Some(match self.totals.unread_datasets - 1 {
            0 => first,
            others => format!("{first} (and {})", counted(others, "more dataset")),
        })
    }

    /// `31 datasets · 48,210 live files · 2.1 TiB`.
    pub fn overview(&self) -> String {
        let live = self.totals.live;
        let datasets = counted(self.rows.len() as u64, "dataset");
        format!(
            "{datasets} · {} · {}",
            counted(live.files, "live file"),
            size(live.bytes)
        )
    }

    /// Sentences on the small files, and on the datasets that could not be read.
    pub fn headline(&self) -> String {
        let totals = &self.totals;
        let mut sentences = vec![];
        if self.figures().next().is_some() {
            sentences.push(format!(
                "{} below {}; compacting saves {}.",
                counted(totals.small_files, "file"),
                size(totals.small_size),
                grouped(totals.saved)
            ));
        }
        if let Some(unread) = self.rows.iter().find(|row| row.problem().is_some()) {
            let datasets = match totals.unread_datasets {
                1 => unread.place().name.clone(),
                count => counted(count, "dataset"),
            };
            sentences.push(format!("{datasets} cannot be read."));
        }
        if self.rows.is_empty() {
            sentences.push("There are no datasets here.".to_owned());
        }
        sentences.join(" ")
    }

    /// Changes when any dataset comes, goes, grows or fails.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for row in &self.rows {
            let live = row
                .figures()
                .map(|figures| (figures.live.files, figures.live.bytes));
            (&row.place().name, live, row.problem()).hash(&mut hasher);
        }
        hasher.finish()
    }
}

impl Totals {
    fn add(&mut self, row: &Row) {
        self.unread_datasets += u64::from(row.problem().is_some());
        self.unread_folders += u64::from(row.0.error.is_some());
        let Some(figures) = row.figures() else { return };
        self.live.files += figures.live.files;
        self.live.bytes = self.live.bytes.saturating_add(figures.live.bytes);
        self.small_files += figures.counts.small.files;
        self.saved += row.saved();
        self.unread_folders += figures.counts.unread_folders;
        self.small_size = self.small_size.max(figures.sizes.small);
        self.compact_size = figures.sizes.target;
    }
}
