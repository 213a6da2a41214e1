//! The earlier form of this module's figures, until their last user has moved.

use std::collections::HashMap;

use anyhow::Result;

use super::compaction::{BeforeAndAfter, CompactionPreview};
pub use super::counts::small_totals as small_tally;
use super::counts::{FileCounts, FolderCount};
use crate::cancel::Cancel;
use crate::listing::{FolderId, InputTree};
use crate::plan::Planner;
use crate::settings::{Reader, Settings};
use crate::text::{GIB, KIB, MIB, grouped};

pub const SPANS: [u32; 4] = [600, 3_600, 86_400, u32::MAX];
pub const HISTOGRAM_BOUNDS: [u64; 7] = [KIB, 32 * KIB, MIB, 8 * MIB, 32 * MIB, 128 * MIB, GIB];
pub const HISTOGRAM_LABELS: [&str; 8] = [
    "< 1 KiB",
    "1–32 KiB",
    "32 KiB–1 MiB",
    "1–8 MiB",
    "8–32 MiB",
    "32–128 MiB",
    "128 MiB–1 GiB",
    "≥ 1 GiB",
];
pub const FOLDER_HEADS: [&str; 5] = [
    "folder",
    "small",
    "new in 10 min",
    "files",
    "own partitions",
];
pub const SHORT_FOLDER_HEADS: [&str; 5] = ["folder", "small", "new", "files", "partitions"];

impl FolderCount {
    pub fn cells(&self, tree: &InputTree, compaction: Option<&Compaction>) -> Vec<String> {
        let change = compaction.and_then(|old| old.new.folders.get(&self.folder));
        vec![
            tree.short_path(tree.listing.folder(self.folder).entry),
            grouped(self.small.files),
            grouped(self.growth),
            change.map_or(grouped(self.files), BeforeAndAfter::files_text),
            change.map_or("…".to_owned(), BeforeAndAfter::partitions_text),
        ]
    }
}

pub struct Census {
    pub histogram: [u64; 8],
    pub times: Option<(u32, u32)>,
    new: FileCounts,
}

impl std::ops::Deref for Census {
    type Target = FileCounts;
    fn deref(&self) -> &FileCounts {
        &self.new
    }
}

impl Census {
    pub fn take(tree: &InputTree, small_size: u64, now: u32) -> Self {
        let new = FileCounts::of(tree, small_size, now);
        Self {
            histogram: std::array::from_fn(|bar| new.histogram[bar].files),
            times: new.arrival_times.map(|times| (times.first, times.last)),
            new,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    pub files: [u64; 2],
    pub partitions: [Option<usize>; 2],
}

pub struct Compaction {
    pub total: Effect,
    pub folders: HashMap<FolderId, Effect>,
    new: CompactionPreview,
}

impl std::ops::Deref for Compaction {
    type Target = CompactionPreview;
    fn deref(&self) -> &CompactionPreview {
        &self.new
    }
}

impl Compaction {
    pub fn preview(
        planner: &Planner,
        reader: Reader,
        settings: &Settings,
        folders: impl Iterator<Item = FolderId>,
        cancel: &Cancel,
    ) -> Result<Self> {
        let new = CompactionPreview::of(planner, reader, settings, folders, cancel)?;
        let effect = |change: &BeforeAndAfter| Effect {
            files: [change.before.files, change.after.files],
            partitions: [change.before.partitions, change.after.partitions],
        };
        Ok(Self {
            total: effect(&new.total),
            folders: new
                .folders
                .iter()
                .map(|(id, change)| (*id, effect(change)))
                .collect(),
            new,
        })
    }
}
