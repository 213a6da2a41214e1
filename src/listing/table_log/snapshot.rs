//! The part of a table's state that both formats have.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use index_vec::{IndexVec, define_index_type};

use super::delta::DeltaDetails;
use super::iceberg::IcebergDetails;
use crate::listing::entry::EntryId;
use crate::listing::table_format::TableFormat;
use crate::listing::totals::FileTotals;

define_index_type! {
    pub struct TableFileId = u32;
}

#[derive(Debug, PartialEq)]
pub struct TableSnapshot {
    pub version: TableVersion,
    /// The live data files.
    pub files: IndexVec<TableFileId, TableFile>,
    /// Only those that change a plan, since others can hold secrets.
    pub properties: BTreeMap<String, String>,
    /// The newest commits, oldest first.
    pub history: Vec<Commit>,
    /// Files that commits removed, and that lie in the store until they are cleaned up. `None` where unknown.
    pub dead: Option<DeadFiles>,
    /// Sentences on what is doubtful in a log that Spark reads all the same.
    pub warnings: Vec<String>,
    pub details: TableDetails,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DeadFiles {
    pub totals: FileTotals,
    /// Whether the log may have forgotten some of them, or their sizes.
    pub at_least: bool,
}

impl DeadFiles {
    pub fn exactly(totals: FileTotals) -> Self {
        Self {
            totals,
            at_least: false,
        }
    }

    /// `None` for a bound of no files, which says nothing.
    pub fn at_least(totals: FileTotals) -> Option<Self> {
        (totals.files > 0).then_some(Self {
            totals,
            at_least: true,
        })
    }
}

/// `at least 2 files (1 KiB)`.
impl fmt::Display for DeadFiles {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let bound = if self.at_least { "at least " } else { "" };
        write!(formatter, "{bound}{}", self.totals)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableVersion {
    /// Delta's version, or Iceberg's snapshot id. A new Iceberg table has none.
    pub id: Option<i64>,
    /// Milliseconds since 1970.
    pub committed: Option<i64>,
    /// Where only a catalog knows which state is current, a sentence that says which was taken, and why.
    pub guess: Option<String>,
}

impl TableVersion {
    pub fn committed_at(&self) -> Option<jiff::Timestamp> {
        jiff::Timestamp::from_millisecond(self.committed?).ok()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableFile {
    /// Absolute within its store, and not escaped.
    pub path: Arc<str>,
    /// The scheme and host of its store, if that is not the table's. Such a file is never opened.
    pub other_store: Option<Arc<str>>,
    pub size: u64,
    /// The rows that were written, deleted ones included.
    pub rows: Option<u64>,
    pub deleted: DeletedRows,
    /// When it was added, in seconds since 1970, and 0 where unknown.
    pub added: u32,
    /// Where its row groups start, as Iceberg logs them.
    pub split_offsets: Box<[u64]>,
}

/// A vector says how many rows it deletes. Other delete files only give bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DeletedRows {
    pub least: u64,
    pub most: u64,
}

impl DeletedRows {
    pub fn is_none(&self) -> bool {
        self.most == 0
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Commit {
    /// Delta's version, or Iceberg's snapshot id.
    pub id: i64,
    /// Milliseconds since 1970.
    pub time: i64,
    /// Such as `WRITE` or `append`.
    pub operation: String,
    pub added: FileTotals,
    pub removed: FileTotals,
}

#[derive(Debug, PartialEq)]
pub enum TableDetails {
    Delta(DeltaDetails),
    Iceberg(IcebergDetails),
}

impl TableSnapshot {
    /// For one that an export gave.
    pub fn check(&self) -> anyhow::Result<()> {
        for file in &self.files {
            anyhow::ensure!(
                file.path.starts_with('/') && !file.path.ends_with('/'),
                "\"{}\" is not the absolute path of a file",
                file.path
            );
        }
        match &self.details {
            TableDetails::Delta(details) => details.check(self.files.len()),
            TableDetails::Iceberg(details) => details.check(self.files.len()),
        }
    }

    /// Equal for the files of one partition.
    pub fn partition_numbers(&self) -> IndexVec<TableFileId, usize> {
        match &self.details {
            TableDetails::Delta(details) => self
                .files
                .indices()
                .map(|file| details.partition_of(file))
                .collect(),
            TableDetails::Iceberg(details) => details.partition_numbers().into(),
        }
    }

    pub fn format(&self) -> TableFormat {
        match self.details {
            TableDetails::Delta(_) => TableFormat::Delta,
            TableDetails::Iceberg(_) => TableFormat::Iceberg,
        }
    }
}

/// A snapshot, tied to the listing that holds its files.
#[derive(Debug, PartialEq)]
pub struct ListedTable {
    pub snapshot: Arc<TableSnapshot>,
    /// The absolute path of its folder.
    pub root: String,
    /// The options that chose this version, by name.
    pub travel: BTreeMap<String, String>,
    pub entries: IndexVec<TableFileId, EntryId>,
}
