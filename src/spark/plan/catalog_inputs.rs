//! What the choice of a catalog table's files leaves for the rules and the findings.

use std::collections::BTreeSet;
use std::ops::Range;

use super::input_id::InputId;
use crate::spark::files::{EntryId, FileTotals, FolderId, Location};
use crate::spark::settings::Reader;

#[derive(Clone, Default)]
pub struct CatalogInputs {
    /// The folders that Spark looks for, does not find, and passes over.
    pub gone_folders: Vec<Location>,
    /// For Hive's reader, which splits each by itself. Their files follow one another.
    pub hive_folders: Vec<HiveFolder>,
    /// Only some partitions were fetched, so the files of the others are unknown.
    pub lacks_pruned_files: bool,
    /// Only some partitions were fetched, and the catalog did not say how many there are.
    pub lacks_folder_count: bool,
    /// Only where Spark goes by the table's buckets.
    pub buckets: Option<BucketChoice>,
}

#[derive(Clone)]
pub struct HiveFolder {
    pub id: FolderId,
    /// That of its partition's input format.
    pub reader: Reader,
    pub files: Range<InputId>,
    /// The ORC reader counts these among the folder's files, though it reads none.
    pub empty_files_in_subfolders: u32,
}

#[derive(Clone)]
pub struct BucketChoice {
    pub count: u32,
    /// `None` unless the `where` clause rules out a bucket.
    pub kept: Option<BTreeSet<u32>>,
    /// The files of the other buckets, in the folders that are read.
    pub dropped: FileTotals,
    /// The files whose names tell no bucket. Only a plain scan reads those.
    pub strays: Vec<EntryId>,
    /// Each bucket is one task, as in a join on the bucket columns.
    pub is_bucketed_scan: bool,
}

impl CatalogInputs {
    /// For only these of the files, which are in rising order.
    pub(super) fn subset(&self, inputs: &[InputId]) -> Self {
        let place_of = |id| InputId::new(inputs.partition_point(|&input| input < id));
        let mut subset = self.clone();
        for folder in &mut subset.hive_folders {
            folder.files = place_of(folder.files.start)..place_of(folder.files.end);
        }
        subset
    }
}

/// The number in `part-0_00003.c000.parquet`: the last that stands between `_` and a dot or the end.
///
/// Mirrors `BucketingUtils.getBucketId`.
pub fn bucket_of_file(name: &str) -> Option<u32> {
    name.rmatch_indices('_').find_map(|(at, _)| {
        let digits = name[at + 1..].split('.').next()?;
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| digits.parse().unwrap_or(u32::MAX))
    })
}
