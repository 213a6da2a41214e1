//! Where small files pile up, how fast, and what compacting them would gain. It covers the whole tree.

mod compaction;
mod history;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use compaction::{Compaction, Effect};
pub use history::{SPANS, Sample, Samples, past};

use crate::listing::{FileTotals, FolderId, InputTree};
use crate::text::{GIB, KIB, MIB, grouped};

/// A folder's growth is the files that came in this many seconds.
pub const GROWTH_WINDOW: u32 = 600;
/// How many folders each ranking keeps.
const RANKED: usize = 200;
/// Each bar of the histogram holds the sizes below its bound; a last one holds the rest.
pub const HISTOGRAM_BOUNDS: [u64; 7] = [KIB, 32 * KIB, MIB, 8 * MIB, 32 * MIB, 128 * MIB, GIB];
pub const HISTOGRAM_LABELS: [&str; HISTOGRAM_BOUNDS.len() + 1] = [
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

pub fn small_tally(tree: &InputTree, small_size: u64) -> FileTotals {
    let mut small = FileTotals::default();
    tree.data_files()
        .map(|id| tree.listing.size(id))
        .filter(|&size| size < small_size)
        .for_each(|size| small.add(size));
    small
}

/// The files directly in one folder.
#[derive(Clone, Copy, Debug)]
pub struct FolderCount {
    pub folder: FolderId,
    pub files: u64,
    pub small: FileTotals,
    pub growth: u64,
}

impl FolderCount {
    /// A row under [`FOLDER_HEADS`].
    pub fn cells(&self, tree: &InputTree, compaction: Option<&Compaction>) -> Vec<String> {
        let effect = compaction.and_then(|compaction| compaction.folders.get(&self.folder));
        let [files, partitions] =
            effect.map_or([grouped(self.files), "…".to_owned()], Effect::arrows);
        vec![
            tree.short_path(tree.listing.folder(self.folder).entry),
            grouped(self.small.files),
            grouped(self.growth),
            files,
            partitions,
        ]
    }
}

pub struct Census {
    pub histogram: [u64; HISTOGRAM_BOUNDS.len() + 1],
    pub by_small_files: Vec<FolderCount>,
    pub by_growth: Vec<FolderCount>,
    /// The first and the last known time of arrival.
    pub times: Option<(u32, u32)>,
    /// How many files came in each recent second.
    arrivals: BTreeMap<u32, u64>,
}

impl Census {
    pub fn take(tree: &InputTree, small_size: u64, now: u32) -> Self {
        let listing = &tree.listing;
        let mut folders: Vec<FolderCount> = listing
            .folder_ids()
            .map(|folder| FolderCount {
                folder,
                files: 0,
                small: FileTotals::default(),
                growth: 0,
            })
            .collect();
        let (mut histogram, mut arrivals, mut times) = ([0; _], BTreeMap::new(), None);
        for id in tree.data_files() {
            let (item, count) = (
                listing.metadata(id),
                &mut folders[listing.parent(id).index()],
            );
            histogram[HISTOGRAM_BOUNDS.partition_point(|&bound| bound <= item.size)] += 1;
            count.files += 1;
            if item.size < small_size {
                count.small.add(item.size);
            }
            if item.arrived != 0 {
                let (first, last) = times.unwrap_or((item.arrived, item.arrived));
                times = Some((item.arrived.min(first), item.arrived.max(last)));
            }
            if now
                .checked_sub(item.arrived)
                .is_some_and(|age| age < GROWTH_WINDOW)
            {
                count.growth += 1;
                *arrivals.entry(item.arrived).or_default() += 1;
            }
        }
        folders.retain(|count| count.files > 0);
        folders
            .sort_by_cached_key(|count| listing.absolute_path(listing.folder(count.folder).entry));
        let ranked = |key: fn(&FolderCount) -> (u64, u64)| {
            let mut ranking = folders.clone();
            ranking.sort_by_key(|count| Reverse(key(count)));
            ranking.truncate(RANKED);
            ranking
        };
        let by_small_files = ranked(|count| (count.small.files, count.growth));
        Self {
            histogram,
            by_small_files,
            by_growth: ranked(|count| (count.growth, count.small.files)),
            times,
            arrivals,
        }
    }

    /// Each folder of either ranking; some come twice.
    pub fn ranked_folders(&self) -> impl Iterator<Item = FolderId> {
        self.by_small_files
            .iter()
            .chain(&self.by_growth)
            .map(|count| count.folder)
    }

    /// The files that came in the last minute, and are still there.
    pub fn arrivals_per_minute(&self, now: u32) -> u64 {
        self.arrivals
            .range(now.saturating_sub(59)..)
            .map(|(_, count)| count)
            .sum()
    }
}
