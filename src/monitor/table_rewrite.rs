//! Imagines a table's small files rewritten by the format's own command. Nothing is written.

use std::collections::BTreeMap;

use crate::listing::TableFormat;
use crate::listing::table_log::TableFile;
use crate::plan::{ImaginedFile, ScannedFile, TableInputs};
use crate::text::MIB;

/// The share of deleted rows above which a file is rewritten whatever its size.
const DELTA_DELETED_SHARE: f64 = 0.05;
const ICEBERG_DELETED_SHARE: f64 = 0.3;
const ICEBERG_LOOKBACK: usize = 10;
const ICEBERG_SPLIT_OVERHEAD: u64 = 5 << 10;
const ROW_GROUP_SIZE: u64 = 128 * MIB;
/// Where a Parquet file's first row group starts.
const FIRST_ROW_GROUP: u64 = 4;

#[derive(Clone, Copy)]
pub(super) struct Rewrite {
    pub format: TableFormat,
    pub small_size: u64,
    pub target: u64,
}

pub(super) fn files_of(table: &TableInputs) -> Vec<ImaginedFile> {
    let imagine = |&scanned: &ScannedFile| ImaginedFile {
        file: table.snapshot.files[scanned.id].clone(),
        scanned,
    };
    table.files.iter().map(imagine).collect()
}

impl Rewrite {
    /// The files afterwards. A new one has the id of the first that went into it.
    pub fn apply(self, table: &TableInputs, files: &[ImaginedFile]) -> Vec<ImaginedFile> {
        let partition_of = table.snapshot.partition_numbers();
        let mut after = vec![];
        let mut by_partition: BTreeMap<usize, Vec<&ImaginedFile>> = BTreeMap::new();
        for old in files {
            if old.file.size < self.small_size || self.has_many_deletes(&old.file) {
                by_partition
                    .entry(partition_of[old.scanned.id])
                    .or_default()
                    .push(old);
            } else {
                after.push(old.clone());
            }
        }
        for candidates in by_partition.into_values() {
            let groups = if self.format == TableFormat::Delta {
                self.delta_groups(candidates)
            } else {
                self.iceberg_groups(candidates)
            };
            for group in groups {
                after.push(match group[..] {
                    [only] if only.file.deleted.least == 0 => only.clone(),
                    _ => self.merged(&group),
                });
            }
        }
        after
    }

    fn has_many_deletes(self, file: &TableFile) -> bool {
        let share = deleted_share(file);
        if self.format == TableFormat::Delta {
            share > DELTA_DELETED_SHARE
        } else {
            share >= ICEBERG_DELETED_SHARE
        }
    }

    /// Mirrors `OptimizeExecutor.groupFilesIntoBins`.
    fn delta_groups(self, mut files: Vec<&ImaginedFile>) -> Vec<Vec<&ImaginedFile>> {
        files.sort_by_key(|old| old.file.size);
        first_fit(files, self.target, 1)
    }

    /// Mirrors `SizeBasedFileRewritePlanner.expectedOutputFiles` and `inputSplitSize`.
    fn iceberg_groups(self, files: Vec<&ImaginedFile>) -> Vec<Vec<&ImaginedFile>> {
        let bytes: u64 = files.iter().map(|old| old.file.size).sum();
        let full_files = bytes / self.target;
        let spreads_the_rest = full_files > 0
            && bytes % self.target <= self.small_size
            && ((bytes / full_files) as f64) < 1.1 * self.target as f64;
        let count = if spreads_the_rest {
            full_files
        } else {
            bytes.div_ceil(self.target).max(1)
        };
        let limit = self.target.max(bytes / count + ICEBERG_SPLIT_OVERHEAD);
        first_fit(files, limit, ICEBERG_LOOKBACK)
    }

    fn merged(self, group: &[&ImaginedFile]) -> ImaginedFile {
        let live_bytes =
            |old: &&ImaginedFile| (old.file.size as f64 * (1.0 - deleted_share(&old.file))) as u64;
        let mut file = TableFile {
            size: group.iter().map(live_bytes).sum::<u64>().max(1),
            ..TableFile::default()
        };
        if self.format == TableFormat::Iceberg {
            file.split_offsets = (FIRST_ROW_GROUP..file.size)
                .step_by(ROW_GROUP_SIZE as usize)
                .collect();
        }
        ImaginedFile {
            file,
            scanned: ScannedFile::plain(group[0].scanned.id),
        }
    }
}

fn deleted_share(file: &TableFile) -> f64 {
    match file.rows {
        Some(rows) if rows > 0 => (file.deleted.least as f64 / rows as f64).min(1.0),
        _ => 0.0,
    }
}

/// Each file joins the first of the last `lookback` groups that has room for it.
fn first_fit(files: Vec<&ImaginedFile>, limit: u64, lookback: usize) -> Vec<Vec<&ImaginedFile>> {
    let mut groups: Vec<Vec<&ImaginedFile>> = vec![];
    let mut sizes: Vec<u64> = vec![];
    for old in files {
        let mut open = groups.len().saturating_sub(lookback)..groups.len();
        if let Some(index) = open.find(|&index| sizes[index] + old.file.size <= limit) {
            groups[index].push(old);
            sizes[index] += old.file.size;
        } else {
            groups.push(vec![old]);
            sizes.push(old.file.size);
        }
    }
    groups
}
