//! Why a dataset has many small files.
//!
//! Their number is a product: partitions × writes to each × tasks in each write × files from each task. The cause is the
//! factor that stands out, and each has another remedy.

use std::collections::{BTreeMap, HashSet};

use super::writes::Writes;
use crate::answer::explanation::bucket_of;
use crate::input::tables::CompactionSizes;
use crate::spark::files::{EntryId, FileTotals, FolderId, InputTree, TableKind};

/// Fewer small files are no pile-up, fewer small partitions are not too many, and fewer writes are no second cause.
const MANY: u64 = 20;
/// A factor below this is no cause.
const NOTABLE_FACTOR: u64 = 4;
/// So many small partitions are worth a word beside another cause.
const NOTABLE_PARTITIONS: u64 = 100;

/// Of a partition with more small files, the newest so many are judged.
const MOST_JUDGED: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    ManyWrites,
    ManyTasks,
    FinePartitions,
    /// A task starts a new file after so many rows.
    RowLimit,
    /// Neither names, times nor commits tell.
    Unknown,
}

/// The partition of the median small file, with the partitions in order of how many they hold.
#[derive(Clone, Debug, PartialEq)]
pub struct TypicalPartition {
    /// Below the dataset's folder. Empty where the files lie directly in that.
    pub folder: String,
    pub small_files: u64,
    /// Those of them that `writes` is about: all, or the newest.
    pub judged: FileTotals,
    pub writes: Writes,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PartitionKey {
    pub name: String,
    pub values: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PileUp {
    /// The main one first. Never empty.
    pub causes: Vec<Cause>,
    pub typical: TypicalPartition,
    /// Those that would be one small file even if compacted. Each bucket of a folder counts as a partition.
    pub small_partitions: u64,
    /// The size of the median one of those.
    pub small_partition_size: u64,
    pub keys: Vec<PartitionKey>,
    pub is_bucketed: bool,
    pub table: Option<TableKind>,
    pub sizes: CompactionSizes,
}

/// The files that a compaction may merge with each other.
#[derive(Default)]
struct Partition {
    bytes: u64,
    small_files: Vec<EntryId>,
}

impl PileUp {
    /// `None` where the small ones among these live files are few, or no more than their layout calls for.
    pub fn of(tree: &InputTree, files: &[EntryId], sizes: CompactionSizes) -> Option<Self> {
        let listing = &tree.listing;
        let is_bucketed = tree.table.is_none() && bucket_of(listing, *files.first()?).is_some();
        let mut partitions = partitions_of(tree, files, is_bucketed, sizes.small);
        let partition_count = partitions.len() as u64;
        partitions.retain(|partition| !partition.small_files.is_empty());
        let small_files: usize = partitions.iter().map(|own| own.small_files.len()).sum();
        if (small_files as u64) < MANY {
            return None;
        }
        let mut small_sizes: Vec<u64> = partitions.iter().map(|own| own.bytes).collect();
        small_sizes.retain(|&bytes| bytes < sizes.small);
        small_sizes.sort_unstable();
        let small_partitions = small_sizes.len() as u64;

        let typical = TypicalPartition::among(tree, &mut partitions, small_files)?;
        let mut causes = typical.causes();
        if small_partitions >= MANY && 2 * small_partitions > partition_count {
            // With far more partitions than files in each, merging those leaves most of the trouble.
            if causes.is_empty() || small_partitions > typical.small_files.pow(2) {
                causes.insert(0, Cause::FinePartitions);
            } else if small_partitions >= NOTABLE_PARTITIONS {
                causes.push(Cause::FinePartitions);
            }
        }
        let main_cause = *causes.first()?;
        if main_cause != Cause::ManyWrites && typical.writes.count < MANY {
            causes.retain(|&cause| cause != Cause::ManyWrites);
        }
        let folders = partitions
            .iter()
            .map(|own| listing.parent(own.small_files[0]));
        Some(Self {
            causes,
            typical,
            small_partitions,
            small_partition_size: small_sizes.get(small_sizes.len() / 2).copied().unwrap_or(0),
            keys: keys_of(tree, folders),
            is_bucketed,
            table: tree.logged_format(),
            sizes,
        })
    }

    pub fn cause(&self) -> Cause {
        self.causes[0]
    }
}

impl TypicalPartition {
    fn among(tree: &InputTree, partitions: &mut [Partition], small_files: usize) -> Option<Self> {
        let listing = &tree.listing;
        // The path breaks ties, since a listing's order means nothing.
        partitions.sort_by_cached_key(|own| {
            let folder = listing.parent(own.small_files[0]);
            (own.small_files.len(), listing.folder_path(folder))
        });
        let mut seen = 0;
        let partition = partitions.iter_mut().find(|own| {
            seen += own.small_files.len();
            2 * seen > small_files
        })?;
        let files = &mut partition.small_files;
        let first_judged = files.len().saturating_sub(MOST_JUDGED);
        files.select_nth_unstable_by_key(first_judged, |&id| (listing.metadata(id).arrived, id));
        let mut judged = FileTotals::default();
        for &id in &files[first_judged..] {
            judged.add(listing.size(id));
        }
        let folder = listing.parent(files[first_judged]);
        let mut path = tree.short_path(listing.folder(folder).entry);
        // A table's folders need not be its partitions.
        if folder == tree.base || (tree.table.is_some() && !path.contains('=')) {
            path.clear();
        }
        Some(Self {
            folder: path,
            small_files: files.len() as u64,
            judged,
            writes: Writes::of(tree, &files[first_judged..]),
        })
    }

    /// How many tasks of one write give it a file, rounded.
    pub fn tasks(&self) -> u64 {
        let first_files = self.judged.files - self.writes.continuations;
        ((first_files + self.writes.count / 2) / self.writes.count).max(1)
    }

    /// Why it has more than one file, the main cause first.
    fn causes(&self) -> Vec<Cause> {
        let writes = self.writes.count;
        let tasks = self.tasks();
        if self.judged.files < NOTABLE_FACTOR {
            return vec![];
        }
        if !self.writes.has_evidence && tasks >= NOTABLE_FACTOR {
            return vec![Cause::Unknown];
        }
        let mut causes = vec![];
        if 2 * self.writes.continuations > self.judged.files {
            causes.push(Cause::RowLimit);
        }
        if writes >= NOTABLE_FACTOR {
            causes.push(Cause::ManyWrites);
        }
        if tasks >= NOTABLE_FACTOR {
            // Fewer tasks cost the readers no freshness, so that remedy comes first unless the writes are far more.
            let place = if tasks.pow(2) >= writes {
                0
            } else {
                causes.len()
            };
            causes.insert(place, Cause::ManyTasks);
        }
        if causes.is_empty() {
            causes.push(if tasks > writes {
                Cause::ManyTasks
            } else {
                Cause::ManyWrites
            });
        }
        causes
    }
}

fn partitions_of(
    tree: &InputTree,
    files: &[EntryId],
    is_bucketed: bool,
    small_size: u64,
) -> Vec<Partition> {
    let listing = &tree.listing;
    let mut partitions: BTreeMap<(usize, Option<&str>), Partition> = BTreeMap::new();
    let mut add = |number: usize, id: EntryId| {
        let bucket = is_bucketed.then(|| bucket_of(listing, id)).flatten();
        let partition = partitions.entry((number, bucket)).or_default();
        let size = listing.size(id);
        partition.bytes = partition.bytes.saturating_add(size);
        if size < small_size {
            partition.small_files.push(id);
        }
    };
    if let Some(table) = &tree.table {
        let numbers = table
            .snapshot
            .details
            .get()
            .partitions_of_files(&table.snapshot);
        for (number, &id) in numbers.into_iter().zip(&table.entries) {
            add(number, id);
        }
    } else {
        for &id in files {
            add(listing.parent(id).index(), id);
        }
    }
    partitions.into_values().collect()
}

/// The keys of these folders and of those above them, the outermost first.
fn keys_of(tree: &InputTree, folders: impl Iterator<Item = FolderId>) -> Vec<PartitionKey> {
    let listing = &tree.listing;
    let mut keys: Vec<(&str, HashSet<&str>)> = vec![];
    for folder in folders {
        let below_base = listing
            .ancestors(folder)
            .take_while(|&own| own != tree.base);
        for (name, value) in below_base.filter_map(|own| listing.folder_name(own).split_once('=')) {
            match keys.iter_mut().find(|(known, _)| *known == name) {
                Some((_, values)) => drop(values.insert(value)),
                None => keys.insert(0, (name, HashSet::from([value]))),
            }
        }
    }
    let key = |(name, values): (&str, HashSet<&str>)| PartitionKey {
        name: name.to_owned(),
        values: values.len() as u64,
    };
    keys.into_iter().map(key).collect()
}
