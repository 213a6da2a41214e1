//! What a table's log says at one version, in the terms that all formats share.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use index_vec::{IndexVec, define_index_type};

use super::entry::EntryId;
use super::table_kind::TableKind;
use super::totals::FileTotals;

define_index_type! {
    pub struct TableFileId = u32;
}

/// What a log says at one version. A format that knows only its files leaves the other lists empty.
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
    pub details: Details,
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
    /// The format's own number for it, such as Iceberg's snapshot id. A table with no commit has none.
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
    /// The number of the version that it made.
    pub id: i64,
    /// Milliseconds since 1970.
    pub time: i64,
    /// Such as `WRITE` or `append`.
    pub operation: String,
    /// Such as `Spark 3.5.1`.
    pub engine: Option<String>,
    /// The name or id of the job that made it.
    pub job: Option<String>,
    pub is_streaming: bool,
    pub added: FileTotals,
    pub removed: FileTotals,
}

/// What only its own format understands of a snapshot. A listing merely carries it: `plan::TableDetails` is the trait
/// behind it, and [`Details::new`] stands beside that.
#[derive(Debug)]
pub struct Details {
    pub(crate) format: TableKind,
    pub(crate) boxed: Box<dyn Any + Send + Sync>,
    pub(crate) equals: fn(&Self, &Self) -> bool,
}

impl PartialEq for Details {
    fn eq(&self, other: &Self) -> bool {
        (self.equals)(self, other)
    }
}

impl TableSnapshot {
    pub fn format(&self) -> TableKind {
        self.details.format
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
