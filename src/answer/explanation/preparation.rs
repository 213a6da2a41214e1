//! What Spark does before a scan, where that is worth knowing.

use crate::spark::files::{FileTotals, InputTree};
use crate::spark::plan::{FolderListing, Inference, Plan, Preparation, listing_tasks};
use crate::spark::settings::{Key, Records, Settings};
use crate::support::text::{counted, grouped};

/// A [`Preparation`] with its figures.
pub struct BeforeScan {
    pub preparation: Preparation,
    /// The files before any filter, from which a schema is inferred.
    pub files: FileTotals,
    /// To infer a schema from lines, Spark reads the files as text, each by its own path. So it lists them again, in a
    /// job of so many tasks.
    pub relisting_tasks: Option<u64>,
    /// Where a filter prunes some.
    folders_kept: Option<usize>,
    threshold: i64,
}

impl BeforeScan {
    /// `pruned` are the files that a filter ruled out. There is none for a logged job, since its log tells what it did.
    pub fn of(
        tree: &InputTree,
        plan: &Plan,
        settings: &Settings,
        pruned: FileTotals,
    ) -> Option<Self> {
        if settings.is_of_logged_job {
            return None;
        }
        let files = FileTotals {
            files: plan.inputs.files.len() as u64 + pruned.files,
            bytes: plan.inputs.bytes.saturating_add(pruned.bytes),
        };
        let preparation = Preparation::of(tree, plan, settings)?;
        let infers_from_lines = preparation.inference.is_some()
            && matches!(plan.reader.records(), Records::Csv | Records::Json)
            && settings.is_on(Key::MultiLine) == Ok(false);
        let effect = plan.inputs.filter_effect.as_ref();
        Some(Self {
            preparation,
            files,
            relisting_tasks: listing_tasks(files.files, settings).filter(|_| infers_from_lines),
            folders_kept: effect
                .filter(|_| plan.is_pruned())
                .map(|effect| effect.folders_read),
            threshold: settings.number(Key::ListingThreshold).unwrap_or(0),
        })
    }

    /// Nothing is said of one folder or one file, which cost next to nothing.
    pub fn sentences(&self) -> Vec<String> {
        let listing = self.preparation.listing.as_ref();
        let of_listing = listing.and_then(|listing| self.of_listing(listing));
        of_listing.into_iter().chain(self.of_inference()).collect()
    }

    fn of_listing(&self, listing: &FolderListing) -> Option<String> {
        let what = match listing.folders {
            0 | 1 if listing.jobs == 0 => return None,
            0 => "each path".to_owned(),
            folders => counted(folders, "folder"),
        };
        let how = if listing.is_flat {
            "on the driver, in one flat listing".to_owned()
        } else if listing.jobs == 0 {
            "on the driver, one by one".to_owned()
        } else {
            format!(
                "in {} with {}, as it does wherever it meets more than {} paths",
                counted(listing.jobs, "job"),
                counted(listing.tasks, "task"),
                self.threshold
            )
        };
        let mut text = format!("Before the scan, Spark lists {what} {how}.");
        if let Some(kept) = self.folders_kept {
            text = format!(
                "{text} Only then does the filter keep {}: name those as paths, with the option basePath, to list no others.",
                grouped(kept as u64)
            );
        }
        Some(text)
    }

    fn of_inference(&self) -> Option<String> {
        let files = self.files;
        let reads = match self.preparation.inference? {
            _ if files.files == 0 => return None,
            Inference::EveryByte if self.folders_kept.is_some() => {
                format!("all of {files} to infer one, whatever the filter")
            }
            Inference::EveryByte => format!("all of {files} to infer one"),
            Inference::FirstLine => {
                format!("one line to infer one, or with inferSchema all of {files}")
            }
            Inference::EveryFooter => {
                let files = counted(files.files, "file");
                format!("the footers of {files} to merge their schemas")
            }
            Inference::OneFile => return None,
        };
        let mut text = format!("Unless it is given a schema, Spark first reads {reads}.");
        if let Some(tasks) = self.relisting_tasks {
            let tasks = counted(tasks, "task");
            text = format!("{text} For that it lists the files again, in a job of {tasks}.");
        }
        Some(text)
    }
}
