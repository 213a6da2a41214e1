//! The limits that a user sets for cron and CI.

use std::fmt::Display;

use super::analysis::Analysis;
use super::brief::{PlanFigures, ReaderBrief};
use crate::explain::Evenness;
use crate::listing::FileTotals;
use crate::settings::Reader;
use crate::text::{counted, plural};

const MAX_PARTITIONS: &str = "--max-partitions";
const MAX_SMALL_FILES: &str = "--max-small-files";
const MAX_SKEW: &str = "--max-skew";

#[derive(Clone, Copy, Debug, Default)]
pub struct Thresholds {
    pub max_partitions: Option<u64>,
    pub max_small_files: Option<u64>,
    pub max_skew: Option<f64>,
}

/// A limit that is exceeded.
pub struct Breach {
    pub flag: &'static str,
    /// `None` for a limit on the files themselves.
    pub reader: Option<Reader>,
    pub message: String,
}

impl Breach {
    fn new(flag: &'static str, limit: impl Display, reader: Option<Reader>, fact: &str) -> Self {
        Self {
            flag,
            reader,
            message: format!("{flag} {limit} is exceeded: {fact}"),
        }
    }
}

impl Thresholds {
    /// The flags that give these limits.
    pub fn arguments(&self) -> Vec<String> {
        let mut words = vec![];
        if let Some(limit) = self.max_partitions {
            words.extend([MAX_PARTITIONS.to_owned(), limit.to_string()]);
        }
        if let Some(limit) = self.max_small_files {
            words.extend([MAX_SMALL_FILES.to_owned(), limit.to_string()]);
        }
        if let Some(limit) = self.max_skew {
            words.extend([MAX_SKEW.to_owned(), limit.to_string()]);
        }
        words
    }

    /// Only the plans of `readers` count.
    pub fn breaches(&self, analysis: &Analysis, readers: &[Reader]) -> Vec<Breach> {
        let results = analysis.results().iter();
        let briefs: Vec<ReaderBrief> = results
            .filter(|result| readers.contains(&result.reader))
            .map(ReaderBrief::of)
            .collect();
        self.breaches_of(&briefs, analysis.small)
    }

    pub fn breaches_of(&self, briefs: &[ReaderBrief], small_files: FileTotals) -> Vec<Breach> {
        let mut breaches = vec![];
        for brief in briefs {
            if let Ok(figures) = &brief.figures {
                breaches.extend(self.breaches_of_plan(brief.reader, figures));
            }
        }
        if let Some(limit) = self.max_small_files
            && small_files.files > limit
        {
            let fact = counted(small_files.files, "small file");
            breaches.push(Breach::new(MAX_SMALL_FILES, limit, None, &fact));
        }
        breaches
    }

    fn breaches_of_plan(&self, reader: Reader, figures: &PlanFigures) -> Vec<Breach> {
        let mut breaches = vec![];
        let count = figures.stats.count as u64;
        if let Some(limit) = self.max_partitions
            && count > limit
        {
            let fact = format!("{} {count} partition{}", reader.name(), plural(count));
            breaches.push(Breach::new(MAX_PARTITIONS, limit, Some(reader), &fact));
        }
        let (skew, measure) = match figures.evenness {
            Evenness::ByRows(rows) => (rows.skew, " by rows"),
            Evenness::ByBytes(sizes) => (sizes.skew, ""),
            Evenness::Unknown => (figures.stats.skew, " by bytes"),
        };
        if let Some(limit) = self.max_skew
            && skew > limit
        {
            let fact = if skew.is_finite() {
                format!("{} has a skew of {skew:.2}{measure}", reader.name())
            } else {
                format!("most tasks of {} get no rows", reader.name())
            };
            breaches.push(Breach::new(MAX_SKEW, limit, Some(reader), &fact));
        }
        breaches
    }
}
