//! Files and partitions before and after compacting the small files, for the whole path and for single folders.

use std::collections::HashMap;

use crate::input::tables::format_of;
use crate::spark::files::{FolderId, TableKind};
use crate::spark::settings::Reader;
use crate::support::text::{grouped, printable, size};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FilesAndPartitions {
    pub files: u64,
    /// `None` where there is no plan.
    pub partitions: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BeforeAndAfter {
    pub before: FilesAndPartitions,
    pub after: FilesAndPartitions,
}

impl BeforeAndAfter {
    /// `120 → 3`.
    pub fn files_text(&self) -> String {
        let before = grouped(self.before.files);
        format!("{before} → {}", grouped(self.after.files))
    }

    /// `120 → 3`, or `no plan`.
    pub fn partitions_text(&self) -> String {
        let text = |partitions: Option<usize>| match partitions {
            Some(count) => grouped(count as u64),
            None => "no plan".to_owned(),
        };
        let before = text(self.before.partitions);
        if self.before.partitions.is_none() && self.after.partitions.is_none() {
            return before;
        }
        format!("{before} → {}", text(self.after.partitions))
    }
}

pub struct CompactionPreview {
    pub reader: Reader,
    /// The size of the new files.
    pub target: u64,
    pub total: BeforeAndAfter,
    /// For each folder that was asked about: the files directly in it, read alone.
    pub folders: HashMap<FolderId, BeforeAndAfter>,
    /// The format of a table that the files belong to. Nothing but its own command may compact them.
    pub table: Option<TableKind>,
    /// Whether small files' names tell buckets. Only files of one bucket are then merged.
    pub has_buckets: bool,
    /// The suffix of the files that are merged, where small files with another are left as they are.
    pub only_suffix: Option<String>,
    pub clause: ClauseInPreview,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ClauseInPreview {
    None,
    /// It applies only to the partitions of the total.
    InTotal,
    /// A table's new files have no statistics yet, so nothing says which would be skipped.
    LeftOut,
}

impl CompactionPreview {
    /// The total, what a `where` clause means for it, and who may compact a table's files.
    pub fn summary(&self) -> String {
        let by_bucket = if self.has_buckets {
            ", bucket by bucket"
        } else {
            ""
        };
        let which_files = match self.only_suffix.as_deref() {
            None => String::new(),
            Some("") => " (only files with no suffix)".to_owned(),
            Some(suffix) => format!(" (only .{} files)", printable(suffix)),
        };
        let mut total = format!(
            "If compacted to {}{which_files}{by_bucket}: files {}, partitions {}",
            size(self.target),
            self.total.files_text(),
            self.total.partitions_text()
        );
        total += match self.clause {
            ClauseInPreview::None => "",
            ClauseInPreview::InTotal => " with --where (the other figures include what it prunes)",
            ClauseInPreview::LeftOut => " without --where",
        };
        match self.table {
            Some(kind) => format!("{total}. {}", format_of(kind).compaction_note()),
            None => total,
        }
    }
}
