//! Counts the files by size, by folder and by time of arrival, in one pass.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use index_vec::IndexVec;

use crate::listing::{FileTotals, FolderId, InputTree};
use crate::text::{GIB, KIB, MIB};

/// A folder's growth is the files that came in this many seconds.
const GROWTH_SECONDS: u32 = 600;
/// How many folders each ranking keeps.
const RANKED_FOLDERS: usize = 200;

/// One bar of the histogram of sizes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SizeBar {
    pub label: &'static str,
    /// It holds the sizes from the bound of the bar before it to below this one. The last bar has none.
    pub below: Option<u64>,
    pub files: u64,
}

/// The files directly in one folder.
#[derive(Clone, Copy, Debug)]
pub struct FolderCount {
    pub folder: FolderId,
    pub files: u64,
    pub small: FileTotals,
    /// How many came in the last ten minutes.
    pub growth: u64,
}

/// When the oldest and the newest file came, in seconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArrivalTimes {
    pub first: u32,
    pub last: u32,
}

pub struct FileCounts {
    /// From the smallest sizes to the largest.
    pub histogram: Vec<SizeBar>,
    pub by_small_files: Vec<FolderCount>,
    pub by_growth: Vec<FolderCount>,
    /// `None` where the listing gives no times.
    pub arrival_times: Option<ArrivalTimes>,
    /// How many files came in each recent second.
    recent_arrivals: BTreeMap<u32, u64>,
}

impl FileCounts {
    pub fn of(tree: &InputTree, small_size: u64, now: u32) -> Self {
        let listing = &tree.listing;
        let mut counts = Self {
            histogram: empty_histogram(),
            by_small_files: vec![],
            by_growth: vec![],
            arrival_times: None,
            recent_arrivals: BTreeMap::new(),
        };
        let mut folders: IndexVec<FolderId, FolderCount> =
            listing.folder_ids().map(FolderCount::empty).collect();
        for id in tree.data_files() {
            let file = listing.metadata(id);
            counts.add_size(file.size);
            counts.add_arrival(file.arrived);
            let folder = &mut folders[listing.parent(id)];
            folder.files += 1;
            if file.size < small_size {
                folder.small.add(file.size);
            }
            if file.arrived <= now && now - file.arrived < GROWTH_SECONDS {
                folder.growth += 1;
                *counts.recent_arrivals.entry(file.arrived).or_default() += 1;
            }
        }

        let mut folders = folders.raw;
        folders.retain(|count| count.files > 0);
        // Folders that tie are ranked by path.
        folders.sort_by_cached_key(|count| listing.folder_path(count.folder));
        counts.by_small_files = ranked(&folders, |count| (count.small.files, count.growth));
        counts.by_growth = ranked(&folders, |count| (count.growth, count.small.files));
        counts
    }

    fn add_size(&mut self, size: u64) {
        let is_too_low = |bar: &SizeBar| bar.below.is_some_and(|bound| bound <= size);
        let index = self.histogram.partition_point(is_too_low);
        self.histogram[index].files += 1;
    }

    fn add_arrival(&mut self, time: u32) {
        let is_unknown = time == 0;
        if is_unknown {
            return;
        }
        let times = self.arrival_times.get_or_insert(ArrivalTimes {
            first: time,
            last: time,
        });
        times.first = times.first.min(time);
        times.last = times.last.max(time);
    }

    /// Each folder of either ranking; some come twice.
    pub fn ranked_folders(&self) -> impl Iterator<Item = FolderId> {
        let both = self.by_small_files.iter().chain(&self.by_growth);
        both.map(|count| count.folder)
    }

    /// The files that came in the last minute, and are still there.
    pub fn arrivals_per_minute(&self, now: u32) -> u64 {
        let last_minute = self.recent_arrivals.range(now.saturating_sub(59)..);
        last_minute.map(|(_, count)| count).sum()
    }
}

impl FolderCount {
    fn empty(folder: FolderId) -> Self {
        Self {
            folder,
            files: 0,
            small: FileTotals::default(),
            growth: 0,
        }
    }
}

/// The files below `small_size` in the whole tree.
pub fn small_totals(tree: &InputTree, small_size: u64) -> FileTotals {
    let mut small = FileTotals::default();
    for id in tree.data_files() {
        let size = tree.listing.size(id);
        if size < small_size {
            small.add(size);
        }
    }
    small
}

fn empty_histogram() -> Vec<SizeBar> {
    let bar = |label, below| SizeBar {
        label,
        below,
        files: 0,
    };
    vec![
        bar("< 1 KiB", Some(KIB)),
        bar("1–32 KiB", Some(32 * KIB)),
        bar("32 KiB–1 MiB", Some(MIB)),
        bar("1–8 MiB", Some(8 * MIB)),
        bar("8–32 MiB", Some(32 * MIB)),
        bar("32–128 MiB", Some(128 * MIB)),
        bar("128 MiB–1 GiB", Some(GIB)),
        bar("≥ 1 GiB", None),
    ]
}

/// The folders with the highest scores, the highest first.
fn ranked<S: Ord>(folders: &[FolderCount], score: impl Fn(&FolderCount) -> S) -> Vec<FolderCount> {
    let mut ranking = folders.to_vec();
    ranking.sort_by_key(|count| Reverse(score(count)));
    ranking.truncate(RANKED_FOLDERS);
    ranking
}
