//! The limits that a user sets for cron and CI.

use super::Analysis;
use crate::settings::Reader;

#[derive(Clone, Copy, Debug, Default)]
pub struct Thresholds {
    pub max_partitions: Option<u64>,
    pub max_small_files: Option<u64>,
    pub max_skew: Option<f64>,
}

pub struct Breach {
    pub flag: &'static str,
    pub reader: Option<Reader>,
    pub message: String,
}

impl Thresholds {
    /// The flags that give these limits.
    pub fn arguments(&self) -> Vec<String> {
        let limits = [
            (
                "--max-partitions",
                self.max_partitions.map(|limit| limit.to_string()),
            ),
            (
                "--max-small-files",
                self.max_small_files.map(|limit| limit.to_string()),
            ),
            ("--max-skew", self.max_skew.map(|limit| limit.to_string())),
        ];
        limits
            .into_iter()
            .filter_map(|(flag, limit)| Some([flag.to_owned(), limit?]))
            .flatten()
            .collect()
    }

    pub fn breaches(&self, analysis: &Analysis, readers: &[Reader]) -> Vec<Breach> {
        let mut breaches = vec![];
        let mut add = |flag, limit: String, reader, fact: String| {
            breaches.push(Breach {
                flag,
                reader,
                message: format!("{flag} {limit} is exceeded: {fact}"),
            })
        };
        for outcome in analysis
            .outcomes
            .iter()
            .filter(|outcome| readers.contains(&outcome.reader))
        {
            let Some(stats) = outcome.planned().map(|planned| planned.stats) else {
                continue;
            };
            if let Some(limit) = self
                .max_partitions
                .filter(|&limit| stats.count as u64 > limit)
            {
                add(
                    "--max-partitions",
                    limit.to_string(),
                    Some(outcome.reader),
                    outcome.headline(),
                );
            }
            if let Some(limit) = self.max_skew.filter(|&limit| stats.skew > limit) {
                add(
                    "--max-skew",
                    limit.to_string(),
                    Some(outcome.reader),
                    format!("{} has a skew of {:.2}", outcome.reader.name(), stats.skew),
                );
            }
        }
        if let Some(limit) = self
            .max_small_files
            .filter(|&limit| analysis.small.files > limit)
        {
            add(
                "--max-small-files",
                limit.to_string(),
                None,
                crate::text::counted(analysis.small.files, "small file"),
            );
        }
        breaches
    }
}
