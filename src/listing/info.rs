//! What is known of a listing as a whole: where it came from, and which file system it shows.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::entry::Obstacle;
use super::file_system::{BlockHosts, FileSystem};
use super::glob::{escape_glob, has_glob_syntax};
use super::location::Location;
use super::order::Order;
use super::table_kind::TableRoot;
use super::table_log::ListedTable;
use super::totals::FileTotals;

/// The tool that made a listing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ListingFormat {
    /// Written by hand or by a script.
    #[default]
    Described,
    /// A scan of a folder on some machine, in that system's order.
    Local,
    Fsck,
    HdfsLs,
    /// `aws s3 ls` or `aws s3api`.
    S3,
    /// `gsutil` or `gcloud storage`.
    Gsutil,
    /// `az storage`.
    Azure,
    Dbutils,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ListingInfo {
    pub format: ListingFormat,
    /// The listed folder as the listing spells it. A scanned folder has none.
    pub root: Option<Location>,
    /// Whether the root is a URL that was given as PATH, and was read from its store.
    pub is_from_url: bool,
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
    pub fn scanned() -> Self {
        Self {
            format: ListingFormat::Local,
            ..Self::default()
        }
    }

    /// For what is read from the store that `root` names.
    pub fn on_store(root: Location) -> Self {
        let mut info = Self {
            format: ListingFormat::HdfsLs,
            root: Some(root),
            is_from_url: true,
            ..Self::default()
        };
        if info.is_object_store() {
            info.format = ListingFormat::S3;
        }
        info
    }

    /// Whether the files are on this machine.
    pub fn is_scanned(&self) -> bool {
        self.root.is_none()
    }

    /// Whether splitscope looked at the files itself, here or on a store, and so can open them and see them change.
    pub fn is_first_hand(&self) -> bool {
        self.is_scanned() || self.is_from_url
    }

    /// The one that the root's scheme names, or else the one that the listing's tool is for.
    pub fn file_system(&self) -> &'static FileSystem {
        let scheme = self.root.as_ref().and_then(|root| root.scheme.as_deref());
        match (scheme, self.format) {
            (Some(scheme), _) => FileSystem::of_scheme(scheme),
            (None, ListingFormat::Described) => &FileSystem::DESCRIBED,
            (None, ListingFormat::Local) => &FileSystem::LOCAL,
            (None, ListingFormat::Fsck | ListingFormat::HdfsLs) => &FileSystem::HDFS,
            (None, ListingFormat::S3) => &FileSystem::S3A,
            (None, ListingFormat::Gsutil) => FileSystem::of_scheme("gs"),
            (None, ListingFormat::Azure) => FileSystem::of_scheme("abfss"),
            (None, ListingFormat::Dbutils) => &FileSystem::UNKNOWN,
        }
    }

    /// The listing's own, or its file system's default.
    pub fn block_size(&self) -> u64 {
        self.block_size.unwrap_or(self.file_system().block_size)
    }

    /// Whether the entries stand in the order in which Spark gets them, which no rule could give back.
    pub fn has_own_order(&self) -> bool {
        self.format != ListingFormat::Described && *self.file_system() == FileSystem::LOCAL
    }

    /// Whether paths are only keys, so that one can be both a file and a folder.
    pub fn is_object_store(&self) -> bool {
        let file_system = self.file_system();
        file_system.block_hosts != BlockHosts::Replicas && file_system.order != Order::AsListed
    }

    /// `aws` and `az` do not say what they listed, so the root is the deepest folder that holds every key.
    pub fn guessed_root(&self) -> Option<&str> {
        let root = self.root.as_ref()?;
        let has_bare_keys = matches!(self.format, ListingFormat::S3 | ListingFormat::Azure);
        let is_guess = has_bare_keys && root.scheme.is_none() && !root.path.is_empty();
        is_guess.then_some(&root.path)
    }

    /// The names of a path up to its first wildcard, with no slash before them.
    pub fn start_without_wildcards(path: &Location) -> String {
        let absolute = path.absolute_path();
        let names = absolute.split('/').skip(1);
        let plain_names: Vec<&str> = names.take_while(|name| !has_glob_syntax(name)).collect();
        plain_names.join("/")
    }

    /// Takes a folder above a guessed root for the listed one, if the path starts there.
    pub fn widen_root_to(&mut self, path: &Location) {
        let Some(root) = self.guessed_root() else {
            return;
        };
        let folder = Self::start_without_wildcards(path);
        let is_whole_bucket = folder.is_empty() && path.scheme.is_some();
        if is_whole_bucket || root.starts_with(&format!("{folder}/")) {
            self.root = Some(Location {
                path: folder,
                ..Location::default()
            });
        }
    }

    /// Gives a root that has no scheme the scheme and the bucket or server that a path names.
    pub fn take_store_from(&mut self, path: &Location) -> Result<()> {
        let (Some(root), Some(scheme)) = (&self.root, &path.scheme) else {
            return Ok(());
        };
        if root.scheme.is_some() {
            return Ok(());
        }
        let named = FileSystem::of_scheme(scheme);
        let can_be_there = match self.format {
            ListingFormat::Described | ListingFormat::HdfsLs | ListingFormat::Dbutils => true,
            ListingFormat::Gsutil => named == self.file_system(),
            ListingFormat::Azure => named.block_hosts == BlockHosts::LocalhostForEachBlock,
            ListingFormat::Local => *named == FileSystem::LOCAL,
            ListingFormat::Fsck => named.block_hosts == BlockHosts::Replicas,
            // Other stores speak the S3 protocol too.
            ListingFormat::S3 => *named != FileSystem::LOCAL && *named != FileSystem::HDFS,
        };
        ensure!(
            can_be_there,
            "{path} is outside the listing, whose file system is {}",
            self.file_system().name
        );
        self.root = Some(Location {
            path: root.absolute_path(),
            ..path.clone()
        });
        Ok(())
    }
}
