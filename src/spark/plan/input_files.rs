//! The files that a reader reads, in its order, and why it skips the others.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use index_vec::IndexVec;

use super::catalog_inputs::{BucketChoice, CatalogInputs};
use super::codec::Codec;
use super::filter_effect::FilterEffect;
pub use super::input_id::InputId;
use super::table_inputs::TableInputs;
use crate::spark::files::{EntryId, FolderId};
use crate::support::memo::Derived;

/// Enough for the most files that a plan can have.
const ID_BITS: u32 = 28;
const LARGEST_IN_KEY: u64 = u64::MAX >> ID_BITS;

/// What a reader does with an entry: it reads it, or skips it for this reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileFate {
    Read,
    /// The path names it only as another reader would take it.
    NotMatched,
    Hidden,
    InHiddenFolder,
    InSubfolder,
    /// Beside `key=value` folders, and not in one.
    BesideKeys,
    Copying,
    Empty,
    /// By the option `pathGlobFilter`.
    Filtered,
    /// The `where` clause rules out its `key=value` folder, or its partition or bucket of a table.
    Pruned,
    /// A table's statistics show that none of its rows passes the `where` clause.
    SkippedByStatistics,
    /// The log of the streaming job does not name it.
    Uncommitted,
    /// Its name tells a bucket that its table does not have.
    NoSuchBucket,
    BrokenLink,
    NotUtf8,
    OldMarker,
    DoubleSlash,
}

/// What partition discovery found.
#[derive(Default)]
pub struct FolderKeys {
    /// Outermost first.
    pub names: Vec<String>,
    /// Each that holds files and has these keys in its path, also if it is pruned.
    pub folders: Vec<FolderId>,
}

#[derive(Default)]
pub struct InputFiles {
    pub files: IndexVec<InputId, EntryId>,
    /// A copy of each file's size. In a store's order, every look at the listing would be a cache miss.
    pub sizes: Arc<IndexVec<InputId, u64>>,
    pub codecs: IndexVec<InputId, Option<Codec>>,
    pub bytes: u64,
    /// `None` without a `where` clause.
    pub filter_effect: Option<FilterEffect>,
    /// For `read.delta` and `read.iceberg`.
    pub table: Option<TableInputs>,
    pub(super) folder_keys: FolderKeys,
    /// For a table in a catalog that has no log.
    pub catalog: Option<CatalogInputs>,
    /// The subfolders that an RDD reader met and did not enter.
    pub subfolders: Vec<EntryId>,
    /// In rising order, the files that an RDD reader's path or glob matched, and that it did not find in a folder.
    pub(super) matched_directly: Vec<InputId>,
    pub(super) fates: IndexVec<EntryId, FileFate>,
    /// The ids in order of their files' ids. `None` where that is their own order, as in one local folder.
    pub(super) by_file: OnceLock<Option<Vec<InputId>>>,
    pub(super) by_falling_size: OnceLock<Vec<InputId>>,
    /// What holds for every plan of these files, such as their row groups and what is notable among them.
    pub derived: Derived,
}

impl InputFiles {
    pub fn fate(&self, id: EntryId) -> FileFate {
        self.fates[id]
    }

    /// Where Spark goes by a table's buckets.
    pub fn buckets(&self) -> Option<&BucketChoice> {
        self.catalog.as_ref()?.buckets.as_ref()
    }

    /// Each id with its file's size.
    pub fn sized(&self) -> impl Iterator<Item = (InputId, u64)> {
        self.sizes.iter_enumerated().map(|(id, &size)| (id, size))
    }

    /// These of the files, in this order, with only what a rule needs.
    pub(super) fn subset(&self, order: &[InputId]) -> Self {
        Self {
            files: order.iter().map(|&input| self.files[input]).collect(),
            sizes: Arc::new(order.iter().map(|&input| self.sizes[input]).collect()),
            codecs: order.iter().map(|&input| self.codecs[input]).collect(),
            bytes: order.iter().map(|&input| self.sizes[input]).sum(),
            catalog: self.catalog.as_ref().map(|catalog| catalog.subset(order)),
            subfolders: self.subfolders.clone(),
            ..Self::default()
        }
    }

    /// Each time that a file is read.
    pub fn inputs_of(&self, file: EntryId) -> impl Iterator<Item = InputId> {
        let sorted = self.by_file();
        let first = match sorted {
            Some(sorted) => sorted.partition_point(|&id| self.files[id] < file),
            None => self.files.raw.partition_point(|&known| known < file),
        };
        (first..self.files.len())
            .map(move |place| sorted.map_or(InputId::new(place), |sorted| sorted[place]))
            .take_while(move |&id| self.files[id] == file)
    }

    pub(super) fn by_file(&self) -> Option<&[InputId]> {
        let sorted = self.by_file.get_or_init(|| {
            if self.files.raw.is_sorted() {
                return None;
            }
            let mut ids: Vec<InputId> = self.files.indices().collect();
            ids.sort_by_cached_key(|&id| self.files[id]);
            Some(ids)
        });
        sorted.as_deref()
    }

    /// Files of one size keep their order.
    pub(super) fn by_falling_size(&self) -> &[InputId] {
        self.by_falling_size
            .get_or_init(|| self.sort_by_falling_size())
    }

    fn sort_by_falling_size(&self) -> Vec<InputId> {
        // A size and an id in one word sort faster, and in half the room.
        let key = |(id, size): (InputId, u64)| {
            LARGEST_IN_KEY.saturating_sub(size) << ID_BITS | u64::from(id.raw())
        };
        let mut keys: Vec<u64> = self.sized().map(key).collect();
        keys.sort_unstable();
        let id_of = |key: &u64| InputId::from_raw((key % (1 << ID_BITS)) as u32);
        let mut ids: Vec<InputId> = keys.iter().map(id_of).collect();
        let too_large = keys.partition_point(|key| key >> ID_BITS == 0);
        ids[..too_large].sort_by_key(|&id| Reverse(self.sizes[id]));
        ids
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_too_large_for_a_key_are_sorted_too() {
        let sizes = [5, LARGEST_IN_KEY, 1 << 60, 0, 5, 1 << 61, 1 << 60];
        let inputs = InputFiles {
            sizes: Arc::new(sizes.into_iter().collect()),
            ..InputFiles::default()
        };
        assert_eq!(inputs.by_falling_size(), [5, 2, 6, 1, 0, 4, 3]);
    }
}
