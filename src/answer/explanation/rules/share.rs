//! Each core's share of the bytes in words, for the DataFrame readers and `binaryFiles`.

use super::words::{lower, sets_the_size};
use crate::spark::plan::{Plan, ShareLimit, SharePerCore, ShareTerm};
use crate::spark::settings::{Key, Settings};
use crate::support::text::{counted, grouped, signed_size, size};

/// The settings behind a share, which its two kinds of reader spell differently.
pub struct ShareWords {
    max_bytes: Key,
    /// The reader's own count of tasks.
    tasks: Key,
    /// What that count defaults to.
    defaults_of_tasks: &'static [Key],
}

impl ShareWords {
    pub const DATAFRAME: Self = Self {
        max_bytes: Key::SqlMaxBytes,
        tasks: Key::SqlMinPartitions,
        defaults_of_tasks: &[Key::LeafParallelism, Key::Parallelism],
    };
    pub const BINARY_FILES: Self = Self {
        max_bytes: Key::FilesMaxBytes,
        tasks: Key::MinPartitions,
        defaults_of_tasks: &[Key::Parallelism],
    };

    /// The term that gives the size, to stand in brackets.
    pub fn short(share: &SharePerCore) -> String {
        match share.deciding_term() {
            ShareTerm::MaxBytes => "maxPartitionBytes".to_owned(),
            ShareTerm::OpenCost => "never below openCostInBytes".to_owned(),
            ShareTerm::PerCore => format!(
                "{} with open costs ÷ {}",
                signed_size(share.total),
                counted(share.tasks.unsigned_abs(), "task")
            ),
        }
    }

    /// The same in sentences, with what to change.
    pub fn full(&self, limit: ShareLimit, plan: &Plan, settings: &Settings) -> String {
        let key = self.setting_to_change(limit);
        match limit {
            ShareLimit::Term(ShareTerm::MaxBytes) => sets_the_size(key, plan),
            ShareLimit::Term(ShareTerm::OpenCost) => format!(
                "There is so little data that the open cost ({}) sets the size, not the cores. {}",
                size(plan.size_limit().unwrap_or(0)),
                lower(key)
            ),
            ShareLimit::Term(ShareTerm::PerCore) => format!(
                "{} For another count, set {}.",
                self.aim(plan, settings),
                key.label()
            ),
            ShareLimit::NearOpenCost => format!("{} {}", self.aim(plan, settings), lower(key)),
        }
    }

    pub fn setting_to_change(&self, limit: ShareLimit) -> Key {
        match limit {
            ShareLimit::Term(ShareTerm::PerCore) => self.tasks,
            ShareLimit::Term(ShareTerm::MaxBytes | ShareTerm::OpenCost)
            | ShareLimit::NearOpenCost => self.max_bytes,
        }
    }

    /// The count that the reader divides the data by, and where it comes from.
    fn aim(&self, plan: &Plan, settings: &Settings) -> String {
        let tasks = plan.trace.share_per_core().map_or(0, |share| share.tasks);
        let count = grouped(tasks.max(0) as u64);
        let mut keys = self.defaults_of_tasks.iter().chain([&self.tasks]);
        if keys.any(|&key| settings.get(key) == Some(tasks)) {
            format!("Spark aims for the count that was set ({count}).")
        } else {
            format!("Spark aims for one partition per core ({count}).")
        }
    }

    pub fn per_core_line(plan: &Plan, share: &SharePerCore) -> String {
        let total = size(plan.inputs.bytes);
        let after_pruning = if plan.is_pruned() {
            ", after pruning"
        } else {
            ""
        };
        format!(
            "perCore = ({total} + {} × {}) / {} = {}{after_pruning}",
            plan.inputs.files.len(),
            signed_size(share.open_cost),
            share.tasks,
            signed_size(share.per_core())
        )
    }

    pub fn size_line(name: &str, share: &SharePerCore) -> String {
        format!(
            "{name} = min({}, max(openCost {}, perCore {})) = {}",
            signed_size(share.max_bytes),
            signed_size(share.open_cost),
            signed_size(share.per_core()),
            signed_size(share.size())
        )
    }

    pub fn is_overruled(share: &SharePerCore, settings: &Settings, key: Key) -> bool {
        // The size is each core's share of the bytes, held between these two. If they cross, the share is never used.
        let share_never_counts = share.open_cost >= share.max_bytes;
        match key {
            Key::SqlMinPartitions | Key::Parallelism => share_never_counts,
            // binaryFiles takes the larger of this and the parallelism, so it can only shrink the share.
            Key::MinPartitions => {
                let is_parallelism_larger = settings.parallelism() == Ok(share.tasks);
                share_never_counts || (is_parallelism_larger && share.per_core() <= share.open_cost)
            }
            _ => false,
        }
    }
}
