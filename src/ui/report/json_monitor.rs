//! What `--show small-files` adds to a JSON document.

use serde::Serialize;

use super::plan_report::SmallFileReport;
use crate::answer::lake::{FolderFigures, Survey};
use crate::answer::small_files::{BeforeAndAfter, Diagnosis, PileUp, SizeBar};
use crate::spark::files::InputTree;

#[derive(Serialize)]
pub(super) struct MonitorJson {
    histogram: Vec<BarJson>,
    #[serde(flatten)]
    diagnosis: DiagnosisJson,
    compact_size: u64,
    compaction: CompactionJson,
    compaction_code: Option<String>,
    folders: Vec<FolderJson>,
}

#[derive(Serialize)]
struct BarJson {
    /// `None` for the last bar.
    below: Option<u64>,
    files: u64,
}

#[derive(Serialize)]
struct FolderJson {
    path: String,
    small_files: u64,
    growth: u64,
    compaction: Option<CompactionJson>,
}

#[derive(Serialize)]
struct CompactionJson {
    files: u64,
    files_after: u64,
    partitions: Option<usize>,
    partitions_after: Option<usize>,
}

impl MonitorJson {
    /// A lake has no plan, and each of its datasets has its own cause and code.
    pub fn of_lake(survey: &Survey) -> Self {
        let totals = &survey.totals;
        let folder_json = |folder: &FolderFigures| FolderJson {
            path: folder.path.clone(),
            small_files: folder.small_files,
            growth: folder.growth,
            compaction: None,
        };
        Self {
            histogram: survey.histogram().iter().map(BarJson::of).collect(),
            diagnosis: DiagnosisJson::default(),
            compact_size: totals.compact_size,
            compaction: CompactionJson {
                files: totals.live.files,
                files_after: totals.live.files - totals.saved,
                partitions: None,
                partitions_after: None,
            },
            compaction_code: None,
            folders: survey
                .worst_folders()
                .into_iter()
                .map(folder_json)
                .collect(),
        }
    }

    pub fn of(tree: &InputTree, small_files: &SmallFileReport) -> Self {
        let SmallFileReport {
            counts,
            diagnosis,
            compaction,
            code,
        } = small_files;
        let mut folders = vec![];
        for count in &counts.by_small_files {
            folders.push(FolderJson {
                path: tree.full_path(tree.listing.folder(count.folder).entry),
                small_files: count.small.files,
                growth: count.growth,
                compaction: compaction
                    .folders
                    .get(&count.folder)
                    .map(CompactionJson::of),
            });
        }
        Self {
            histogram: counts.histogram.iter().map(BarJson::of).collect(),
            diagnosis: DiagnosisJson::of(diagnosis),
            compact_size: compaction.target,
            compaction: CompactionJson::of(&compaction.total),
            compaction_code: code.code().map(str::to_owned),
            folders,
        }
    }
}

impl BarJson {
    fn of(bar: &SizeBar) -> Self {
        Self {
            below: bar.below,
            files: bar.files,
        }
    }
}

impl CompactionJson {
    fn of(change: &BeforeAndAfter) -> Self {
        Self {
            files: change.before.files,
            files_after: change.after.files,
            partitions: change.before.partitions,
            partitions_after: change.after.partitions,
        }
    }
}

#[derive(Default, Serialize)]
pub(super) struct DiagnosisJson {
    pile_up: Option<PileUpJson>,
    default_compaction: Option<String>,
}

#[derive(Serialize)]
struct PileUpJson {
    cause: &'static str,
    other_causes: Vec<&'static str>,
    writer: Option<String>,
    explanation: String,
    remedy: String,
}

impl DiagnosisJson {
    pub fn of(diagnosis: &Diagnosis) -> Self {
        Self {
            pile_up: diagnosis.pile_up.as_ref().map(PileUpJson::of),
            default_compaction: diagnosis.default_compaction.clone(),
        }
    }
}

impl PileUpJson {
    fn of(pile_up: &PileUp) -> Self {
        Self {
            cause: pile_up.cause().id(),
            other_causes: pile_up.causes[1..].iter().map(|cause| cause.id()).collect(),
            writer: pile_up.typical.writes.writer.text(),
            explanation: pile_up.explanation(),
            remedy: pile_up.remedy(),
        }
    }
}
