//! What is known of a listing as a whole, besides its entries.

use std::collections::HashMap;
use std::sync::Arc;

use super::catalog_table::CatalogTable;
use super::entry::Obstacle;
use super::file_system::FileSystem;
use super::glob::escape_glob;
use super::location::Location;
use super::origin::{ListingFormat, Origin};
use super::table_kind::TableRoot;
use super::table_log::ListedTable;
use super::totals::FileTotals;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ListingInfo {
    pub origin: Origin,
    /// The paths or globs that an exported listing was made for, if not its whole root.
    pub select: Option<SavedPaths>,
    /// Where the listing states or shows one.
    pub block_size: Option<u64>,
    /// Files that fsck counted but did not list. Only an export of format version 1 can have any.
    pub open_files: u64,
    /// What the listing's text leaves open, and was taken for granted.
    pub assumed: Vec<String>,
    /// What the folder's `_spark_metadata` says, where it has one that could be opened.
    pub commit_log: Option<Arc<CommitLog>>,
    /// The tables whose logs lie above what was listed, and so are not in the listing.
    pub tables_above: Vec<TableRoot>,
    /// Where the listing was made from a table's log, and so holds only its live files.
    pub table: Option<Arc<ListedTable>>,
    /// Where the listing holds the folders of a table that was asked for by name, and that has no log.
    pub catalog_table: Option<Arc<CatalogTable>>,
    /// The parts of the name by which [`Self::table`] was asked for, unquoted.
    pub table_name: Option<Vec<String>>,
    /// By absolute path, the files that their store lists as archived or gzip-encoded.
    pub obstacles: Arc<HashMap<String, Obstacle>>,
    /// The files that `fs.s3a.glacier.read.restored.objects` keeps out of the listing.
    pub skipped_archives: FileTotals,
}

/// Paths made absolute. A comma in one makes the two families of readers differ.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedPaths {
    /// Joined by commas.
    pub rdd: String,
    pub dataframe: Vec<String>,
}

impl SavedPaths {
    /// These absolute paths, in which no character is special.
    pub fn exactly(paths: impl Iterator<Item = String>) -> Self {
        let dataframe: Vec<String> = paths.map(|path| escape_glob(&path)).collect();
        Self {
            rdd: dataframe.join(","),
            dataframe,
        }
    }
}

/// The files that a streaming job has committed, or why its log cannot be read.
pub type CommitLog = Result<Vec<CommittedFile>, String>;

#[derive(Clone, Debug, PartialEq)]
pub struct CommittedFile {
    /// Absolute.
    pub path: String,
    pub size: u64,
}

impl ListingInfo {
    pub fn new(origin: Origin) -> Self {
        Self {
            origin,
            ..Self::default()
        }
    }

    pub fn imported(format: ListingFormat, root: Location) -> Self {
        Self::new(Origin::Imported { format, root })
    }

    /// The listed folder, or an empty path where there is none.
    pub fn root_or_empty(&self) -> Location {
        self.origin.root().cloned().unwrap_or_default()
    }

    pub fn file_system(&self) -> &'static FileSystem {
        self.origin.file_system()
    }

    /// The listing's own, or its file system's default.
    pub fn block_size(&self) -> u64 {
        self.block_size.unwrap_or(self.file_system().block_size)
    }

    /// Whether the entries stand in the order in which Spark gets them, which no rule could give back.
    pub fn has_own_order(&self) -> bool {
        self.origin.format() != ListingFormat::Described && *self.file_system() == FileSystem::LOCAL
    }

    pub fn is_object_store(&self) -> bool {
        self.file_system().is_object_store()
    }

    /// Whether splitscope looked at the files itself, and so can open them and see them change.
    pub fn is_first_hand(&self) -> bool {
        match self.origin {
            Origin::ThisMachine | Origin::Store { .. } => true,
            Origin::Imported { .. } => false,
        }
    }
}
