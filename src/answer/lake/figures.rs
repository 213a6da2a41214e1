//! What is kept of one dataset once its files are freed.

use std::sync::Arc;

use strum::VariantArray;

use crate::answer::analysis::{Analyzer, LimitCheck, ReaderBrief, ReaderChoice, Thresholds};
use crate::answer::small_files::{
    Diagnosis, FileCounts, compaction_sizes, files_saved, live_files,
};
use crate::input::Source;
use crate::input::lake::{Lake, Rounds};
use crate::input::rows::{CountMode, RowCounter};
use crate::input::tables::CompactionSizes;
use crate::spark::files::{EntryId, FileFormat, FileTotals, InputTree};
use crate::spark::settings::Settings;
use crate::support::cancel::Cancel;
use crate::support::clock;

const HOUR: u32 = 3_600;
/// Beyond these, only the folders above the limit are kept.
pub(super) const WORST_FOLDERS: usize = 200;
/// So many files, from all over a dataset, tell its format.
const FORMAT_SAMPLE: usize = 100;

/// What is asked of each dataset.
#[derive(Clone)]
pub struct LakeQuestion {
    pub settings: Settings,
    pub thresholds: Thresholds,
    /// It applies only to the limit on skew. The ranking reads no footer.
    pub count_mode: CountMode,
}

/// The files directly in one folder.
pub struct FolderFigures {
    /// As programs are given it.
    pub path: String,
    pub files: u64,
    pub small_files: u64,
    /// How many came in the last ten minutes.
    pub growth: u64,
}

/// Each is of the live files alone.
pub struct Figures {
    pub format: FileFormat,
    pub live: FileTotals,
    pub median_size: u64,
    pub sizes: CompactionSizes,
    /// How many fewer files compacting would leave. `None` where that is not modelled.
    pub saved: Option<u64>,
    pub counts: FileCounts,
    /// Those with small files, the worst first.
    pub folders: Vec<FolderFigures>,
    pub diagnosis: Diagnosis,
    pub(super) plan_checks: Vec<LimitCheck>,
    /// In rising order, the times of the files that came in the hour before it was read, or later.
    recent_times: Vec<u32>,
}

impl LakeQuestion {
    /// Whether a limit needs each dataset's plan.
    pub fn needs_plans(&self) -> bool {
        self.thresholds.max_partitions.is_some() || self.thresholds.max_skew.is_some()
    }

    /// Rounds over a lake that ask this of each dataset.
    pub fn rounds(&self, lake: &Arc<Lake>) -> Rounds<Figures> {
        let question = self.clone();
        Rounds::new(lake.clone(), move |source, tree| {
            question.figures_of(source, tree)
        })
    }

    /// It fails where the live files are unknown.
    fn figures_of(&self, source: &Source, tree: InputTree) -> anyhow::Result<Figures> {
        let now = clock::now();
        let listing = &tree.listing;
        let files = live_files(&tree)?;
        let sizes = compaction_sizes(&tree, &self.settings);
        let counts = FileCounts::of_files(&tree, files.iter().copied(), sizes.small, now);
        let mut live = FileTotals::default();
        let mut file_sizes = Vec::with_capacity(files.len());
        let mut recent_times = vec![];
        for &id in &files {
            let file = listing.metadata(id);
            live.add(file.size);
            file_sizes.push(file.size);
            if file.arrived > now.saturating_sub(HOUR) {
                recent_times.push(file.arrived);
            }
        }
        recent_times.sort_unstable();
        Ok(Figures {
            format: usual_format(&tree, &files),
            live,
            median_size: median(&mut file_sizes),
            sizes,
            saved: files_saved(&tree, &files, sizes),
            folders: self.worst_folders(&tree, &counts),
            counts,
            diagnosis: Diagnosis::of_files(&tree, &files, sizes),
            recent_times,
            plan_checks: self.check_plans(source, tree),
        })
    }

    fn worst_folders(&self, tree: &InputTree, counts: &FileCounts) -> Vec<FolderFigures> {
        let limit = self.thresholds.max_folder_small_files.unwrap_or(u64::MAX);
        let ranked = counts.with_small_files.iter().enumerate();
        ranked
            .take_while(|(rank, count)| *rank < WORST_FOLDERS || count.small.files > limit)
            .map(|(_, count)| FolderFigures {
                path: count.full_path(tree),
                files: count.files,
                small_files: count.small.files,
                growth: count.growth,
            })
            .collect()
    }

    fn check_plans(&self, source: &Source, tree: InputTree) -> Vec<LimitCheck> {
        if !self.needs_plans() {
            return vec![];
        }
        let count_mode = match self.thresholds.max_skew {
            Some(_) => self.count_mode,
            None => CountMode::Nothing,
        };
        let readers = ReaderChoice::of(&[], &tree, &self.settings).readers;
        let analyzer = Analyzer::new(Arc::new(tree), RowCounter::new(source, count_mode));
        let analysis = analyzer.analyze(&readers, &self.settings, &Cancel::default());
        let briefs: Vec<ReaderBrief> = analysis.results().iter().map(ReaderBrief::of).collect();
        self.thresholds.check_plans(&briefs)
    }
}

impl Figures {
    /// How many of the live files came in the last hour.
    pub fn last_hour(&self, now: u32) -> u64 {
        let until = |time| self.recent_times.partition_point(|&own| own <= time);
        (until(now) - until(now.saturating_sub(HOUR))) as u64
    }
}

/// Of an even count, the smaller of the middle two.
fn median(sizes: &mut [u64]) -> u64 {
    match sizes.len() {
        0 => 0,
        count => *sizes.select_nth_unstable((count - 1) / 2).1,
    }
}

fn usual_format(tree: &InputTree, files: &[EntryId]) -> FileFormat {
    let sample = files
        .iter()
        .step_by(files.len().div_ceil(FORMAT_SAMPLE).max(1));
    let formats: Vec<FileFormat> = sample.map(|&id| tree.format_of(id)).collect();
    let count = |format: &FileFormat| formats.iter().filter(|own| *own == format).count();
    let usual = FileFormat::VARIANTS.iter().copied().max_by_key(count);
    usual.unwrap_or(FileFormat::Unknown)
}
