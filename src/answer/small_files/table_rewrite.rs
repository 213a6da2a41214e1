//! Imagines a table's small files rewritten by the format's own command. Nothing is written.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use crate::input::tables::{Compaction, CompactionSizes, format_of};
use crate::spark::files::TableKind;
use crate::spark::files::table_log::{TableFile, TableSnapshot};
use crate::spark::plan::{ImaginedFile, ScannedFile, TableInputs};

#[derive(Clone, Copy)]
pub(super) struct Rewrite {
    pub format: TableKind,
    pub sizes: CompactionSizes,
    compaction: &'static dyn Compaction,
}

pub(super) fn files_of(table: &TableInputs) -> Vec<ImaginedFile> {
    let imagine = |&scanned: &ScannedFile| ImaginedFile {
        file: table.snapshot.files[scanned.id].clone(),
        scanned,
    };
    table.files.iter().map(imagine).collect()
}

impl Rewrite {
    pub fn new(format: TableKind, small: u64, target: u64) -> Result<Self> {
        let lacking = || {
            format!(
                "splitscope does not model how {} is compacted",
                format.a_table()
            )
        };
        Ok(Self {
            format,
            sizes: CompactionSizes { small, target },
            compaction: format_of(format).compaction().with_context(lacking)?,
        })
    }

    /// The files afterwards. A new one has the id of the first that went into it.
    pub fn apply(self, snapshot: &TableSnapshot, files: &[ImaginedFile]) -> Vec<ImaginedFile> {
        let partition_of = snapshot.details.get().partitions_of_files(snapshot);
        let mut after = vec![];
        let mut by_partition: BTreeMap<usize, Vec<&ImaginedFile>> = BTreeMap::new();
        for old in files {
            let is_small = old.file.size < self.sizes.small;
            if is_small
                || self
                    .compaction
                    .rewrites_for_deletes(deleted_share(&old.file))
            {
                by_partition
                    .entry(partition_of[old.scanned.id.index()])
                    .or_default()
                    .push(old);
            } else {
                after.push(old.clone());
            }
        }
        for candidates in by_partition.into_values() {
            for group in self.compaction.groups(candidates, self.sizes) {
                after.push(match group[..] {
                    [only] if only.file.deleted.least == 0 => only.clone(),
                    _ => self.merged(&group),
                });
            }
        }
        after
    }

    fn merged(self, group: &[&ImaginedFile]) -> ImaginedFile {
        let live_bytes =
            |old: &&ImaginedFile| (old.file.size as f64 * (1.0 - deleted_share(&old.file))) as u64;
        let size = group.iter().map(live_bytes).sum::<u64>().max(1);
        let file = TableFile {
            size,
            split_offsets: self.compaction.split_offsets(size),
            ..TableFile::default()
        };
        ImaginedFile {
            file,
            scanned: ScannedFile::plain(group[0].scanned.id),
        }
    }
}

pub(super) fn deleted_share(file: &TableFile) -> f64 {
    match file.rows {
        Some(rows) if rows > 0 => (file.deleted.least as f64 / rows as f64).min(1.0),
        _ => 0.0,
    }
}
