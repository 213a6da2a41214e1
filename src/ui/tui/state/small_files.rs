//! The counts behind pane 5, made in the background while it is in view.

use super::background::Background;
use super::choices::Reading;
use super::job_queue::{JobQueue, Priority};
use super::scene::Scene;
use crate::answer::analysis::CompactionCode;
use crate::answer::small_files::{
    BeforeAndAfter, CompactionPreview, Diagnosis, FileCounts, FolderCount,
};
use crate::spark::plan::Planner;
use crate::support::cancel::Cancel;
use crate::support::clock;

/// Growth is that of the last minutes, so it is counted again this often even if no file changes.
const RECOUNT_SECONDS: u32 = 30;

/// A row of the table of folders. It holds its own path, since it may outlive the listing that it was counted in.
pub struct FolderRow {
    pub path: String,
    pub count: FolderCount,
    pub if_compacted: Option<BeforeAndAfter>,
}

pub struct SmallFileView {
    pub counts: FileCounts,
    pub diagnosis: Diagnosis,
    pub by_small_files: Vec<FolderRow>,
    pub by_growth: Vec<FolderRow>,
    /// What compacting would gain, or why that is not known.
    pub compaction: String,
    pub code: CompactionCode,
}

#[derive(PartialEq)]
struct Recount {
    reading: Reading,
    /// Changes every [`RECOUNT_SECONDS`] while any folder is growing.
    period: Option<u32>,
}

pub struct SmallFiles {
    report: Background<Recount, SmallFileView>,
    pub ranks_by_growth: bool,
}

impl SmallFiles {
    pub fn new(queue: &JobQueue) -> Self {
        Self {
            report: Background::new(queue, Priority::Low),
            ranks_by_growth: false,
        }
    }

    pub fn collect(&mut self) {
        self.report.collect();
    }

    pub fn advance(&mut self, scene: &Scene, is_visible: bool) {
        if !is_visible {
            self.report.stop();
            return;
        }
        let now = clock::now();
        let fastest = self.report().and_then(|report| report.by_growth.first());
        let is_growing = fastest.is_some_and(|folder| folder.count.growth > 0);
        let recount = Recount {
            reading: scene.choices.reading(),
            period: is_growing.then_some(now / RECOUNT_SECONDS),
        };
        // The job can outlast the scene, and so does not keep the scene's plans in memory.
        let analyzer = scene.analyzer.clone();
        let reading = recount.reading.clone();
        let work = move |cancel: &Cancel| make_report(&analyzer.planner, &reading, now, cancel);
        self.report.want(scene.revision, recount, work);
    }

    pub fn report(&self) -> Option<&SmallFileView> {
        self.report.latest()
    }
}

fn make_report(planner: &Planner, reading: &Reading, now: u32, cancel: &Cancel) -> SmallFileView {
    let tree = &planner.tree;
    let Reading { reader, settings } = reading;
    let counts = FileCounts::of(tree, settings.on(&tree.listing).small_size(), now);
    let preview =
        CompactionPreview::of(planner, *reader, settings, counts.ranked_folders(), cancel);
    let row = |&count: &FolderCount| FolderRow {
        path: tree.short_path(tree.listing.folder(count.folder).entry),
        count,
        if_compacted: match &preview {
            Ok(preview) => preview.folders.get(&count.folder).copied(),
            Err(_) => None,
        },
    };
    SmallFileView {
        by_small_files: counts.by_small_files.iter().map(row).collect(),
        by_growth: counts.by_growth.iter().map(row).collect(),
        code: match &preview {
            Ok(preview) => CompactionCode::of(tree, settings, preview),
            Err(error) => CompactionCode::None(error.to_string()),
        },
        compaction: match &preview {
            Ok(preview) => preview.summary(),
            Err(error) => error.to_string(),
        },
        diagnosis: Diagnosis::of(tree, settings),
        counts,
    }
}
