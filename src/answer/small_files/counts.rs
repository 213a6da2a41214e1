//! Counts the files by size, by folder and by time of arrival, in one pass.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use index_vec::IndexVec;

use crate::spark::files::table_log::{Commit, DeadFiles};
use crate::spark::files::{EntryId, FileTotals, FolderId, InputTree, TableKind, WhyUnlisted};
use crate::support::text::{GIB, KIB, MIB, counted};

/// A folder's growth is the files that came in this many seconds.
const GROWTH_SECONDS: u32 = 600;
/// How many folders each ranking keeps.
const RANKED_FOLDERS: usize = 200;
/// The commits of Delta and Iceberg that only rewrite what was there.
const COMPACTIONS: [&str; 2] = ["OPTIMIZE", "replace"];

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

#[derive(Default)]
pub struct FileCounts {
    pub small: FileTotals,
    /// From the smallest sizes to the largest.
    pub histogram: Vec<SizeBar>,
    pub by_small_files: Vec<FolderCount>,
    pub by_growth: Vec<FolderCount>,
    /// Every such folder, those with the most first.
    pub with_small_files: Vec<FolderCount>,
    /// `None` where the listing gives no times.
    pub arrival_times: Option<ArrivalTimes>,
    /// How many files came in each recent second.
    recent_arrivals: BTreeMap<u32, u64>,
    /// How many folders' contents are unknown.
    pub unread_folders: u64,
    /// A clause that names them, if there are any.
    pub why_too_low: Option<String>,
    /// The files that a table has removed but not yet deleted, where that is known. No other count includes them.
    pub dead: Option<DeadFiles>,
    /// The format of a table whose dead files cannot be told from its live ones.
    unplanned_table: Option<TableKind>,
}

impl FileCounts {
    pub fn of(tree: &InputTree, small_size: u64, now: u32) -> Self {
        Self::of_files(tree, tree.data_files(), small_size, now)
    }

    /// Of only these data files.
    pub fn of_files(
        tree: &InputTree,
        files: impl Iterator<Item = EntryId>,
        small_size: u64,
        now: u32,
    ) -> Self {
        let listing = &tree.listing;
        let snapshot = tree.table.as_ref().map(|table| &table.snapshot);
        let commits = snapshot.map_or(&[][..], |snapshot| &snapshot.history);
        let unread = UnreadFolders::of(tree);
        let mut counts = Self {
            histogram: empty_histogram(),
            unread_folders: unread.count(),
            why_too_low: unread.clause(tree),
            dead: snapshot.and_then(|snapshot| snapshot.dead),
            unplanned_table: tree.unplanned_table(),
            ..Self::default()
        };
        let mut folders: IndexVec<FolderId, FolderCount> =
            listing.folder_ids().map(FolderCount::empty).collect();
        for id in files {
            let file = listing.metadata(id);
            counts.add_size(file.size);
            if commits.is_empty() {
                counts.add_arrivals(file.arrived, 1, now);
            }
            let folder = &mut folders[listing.parent(id)];
            folder.files += 1;
            if file.size < small_size {
                folder.small.add(file.size);
                counts.small.add(file.size);
            }
            if file.arrived <= now && now - file.arrived < GROWTH_SECONDS {
                folder.growth += 1;
            }
        }
        for commit in commits {
            if adds_files(commit) {
                counts.add_arrivals(second_of(commit), commit.added.files, now);
            }
        }

        let mut folders = folders.raw;
        folders.retain(|count| count.files > 0);
        // Folders that tie are ranked by path.
        folders.sort_by_cached_key(|count| listing.folder_path(count.folder));
        folders.sort_by_key(|count| Reverse((count.growth, count.small.files)));
        counts.by_growth = folders.iter().take(RANKED_FOLDERS).copied().collect();
        folders.sort_by_key(|count| Reverse(count.small.files));
        counts.by_small_files = folders.iter().take(RANKED_FOLDERS).copied().collect();
        folders.retain(|count| count.small.files > 0);
        counts.with_small_files = folders;
        counts
    }

    fn add_size(&mut self, size: u64) {
        let is_too_low = |bar: &SizeBar| bar.below.is_some_and(|bound| bound <= size);
        let index = self.histogram.partition_point(is_too_low);
        self.histogram[index].files += 1;
    }

    fn add_arrivals(&mut self, time: u32, files: u64, now: u32) {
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
        // A store's clock can be ahead of ours. Its files then count once their time has come.
        if now.abs_diff(time) < GROWTH_SECONDS {
            let in_that_second = self.recent_arrivals.entry(time).or_default();
            *in_that_second = in_that_second.saturating_add(files);
        }
    }

    /// Each folder of either ranking; some come twice.
    pub fn ranked_folders(&self) -> impl Iterator<Item = FolderId> {
        let both = self.by_small_files.iter().chain(&self.by_growth);
        both.map(|count| count.folder)
    }

    /// False where there are files, and none has a time.
    pub fn knows_arrivals(&self) -> bool {
        self.arrival_times.is_some() || self.by_growth.is_empty()
    }

    /// The files that came in the last minute and are still there, or that a table's commits added in it.
    pub fn arrivals_per_minute(&self, now: u32) -> u64 {
        let last_minute = self.recent_arrivals.range(now.saturating_sub(59)..=now);
        last_minute.fold(0, |sum, (_, &count)| sum.saturating_add(count))
    }

    /// Sentences on what the counts leave out.
    pub fn left_out_notes(&self) -> Vec<String> {
        let mut notes = vec![];
        if let Some(why) = &self.why_too_low {
            notes.push(format!("These counts may be too low: {why}."));
        }
        if let Some(format) = self.unplanned_table {
            notes.push(format!(
                "These counts are upper bounds: they include the files that the {} table has replaced.",
                format.name()
            ));
        }
        if let Some(dead) = self.dead
            && dead.totals.files > 0
        {
            notes.push(format!(
                "Dead, and not counted: {dead} that the table has removed. VACUUM or expire_snapshots deletes them."
            ));
        }
        notes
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

    pub fn full_path(&self, tree: &InputTree) -> String {
        tree.full_path(tree.listing.folder(self.folder).entry)
    }

    pub fn short_path(&self, tree: &InputTree) -> String {
        tree.short_path(tree.listing.folder(self.folder).entry)
    }
}

/// Whether it added files, other than by compacting.
pub(super) fn adds_files(commit: &Commit) -> bool {
    commit.added.files > 0 && !COMPACTIONS.contains(&commit.operation.as_str())
}

/// In seconds since 1970, and 0 where the log's time is none that a listing can hold.
pub(super) fn second_of(commit: &Commit) -> u32 {
    u32::try_from(commit.time / 1000).unwrap_or(0)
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

/// The folders whose files are in no count, since their contents are unknown.
pub(super) struct UnreadFolders(Vec<FolderId>);

impl UnreadFolders {
    pub fn of(tree: &InputTree) -> Self {
        let listing = &tree.listing;
        let roots: HashSet<FolderId> = tree
            .roots()
            .iter()
            .filter_map(|&id| listing.as_folder(id))
            .collect();
        let is_asked_for = |folder| listing.ancestors(folder).any(|own| roots.contains(&own));
        let is_unread = |&folder: &FolderId| match listing.folder(folder).why_unlisted {
            // A link that leads back up hides no files: they are counted in the folder that it points to.
            None | Some(WhyUnlisted::LinkCycle) => false,
            // A local walk opens only folders that could hold a match, so this one matters.
            Some(WhyUnlisted::Unreadable(_)) if listing.info.origin.is_this_machine() => true,
            Some(_) => is_asked_for(folder),
        };
        Self(listing.folder_ids().filter(is_unread).collect())
    }

    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }

    /// `cannot read /data/a (permission denied) and 2 more folders`.
    pub fn clause(&self, tree: &InputTree) -> Option<String> {
        let folders = self.0.iter().map(|&id| tree.listing.folder(id));
        let first = folders.min_by_key(|folder| tree.full_path(folder.entry))?;
        let reason = match first.why_unlisted.as_ref()? {
            WhyUnlisted::Unreadable(reason) => reason,
            WhyUnlisted::NotListed => "the listing does not show its contents",
            WhyUnlisted::LinkCycle | WhyUnlisted::TooManyLinks => "too many links lead to it",
        };
        let clause = format!("cannot read {} ({reason})", tree.full_path(first.entry));
        Some(match self.count() - 1 {
            0 => clause,
            others => format!("{clause} and {}", counted(others, "more folder")),
        })
    }
}
