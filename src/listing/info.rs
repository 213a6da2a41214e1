//! What is known of a listing as a whole: where it came from, and which file system it shows.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::file_system::FileSystem;
use super::glob::has_glob_syntax;
use super::location::Location;
use super::table_format::Table;

/// The tool that made a listing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ListingFormat {
    /// Written by hand or by a script.
    #[default]
    Described,
    /// A scan of a folder on some machine, in that system's order.
    Local,
    Fsck,
    HdfsLs,
    S3,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ListingInfo {
    pub format: ListingFormat,
    /// The listed folder as the listing spells it. A scanned folder has none.
    pub root: Option<Location>,
    /// The paths or globs that an exported listing was made for, if not its whole root.
    pub select: Option<SavedPaths>,
    /// Where the listing states or shows one.
    pub block_size: Option<u64>,
    /// Files that fsck counted but did not list.
    pub open_files: u64,
    /// What the listing's text leaves open, and was taken for granted.
    pub assumed: Vec<String>,
    /// What the folder's `_spark_metadata` says, where it has one that could be opened.
    pub commit_log: Option<Arc<CommitLog>>,
    /// The tables whose logs lie above what was listed, and so are not in the listing.
    pub tables_above: Vec<Table>,
}

/// Paths made absolute. A comma in one makes the two families of readers differ.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedPaths {
    /// Joined by commas.
    pub rdd: String,
    pub dataframe: Vec<String>,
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

    /// Whether the files are on this machine, and can be opened.
    pub fn is_scanned(&self) -> bool {
        self.root.is_none()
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
        }
    }

    /// The listing's own, or its file system's default.
    pub fn block_size(&self) -> u64 {
        self.block_size.unwrap_or(self.file_system().block_size)
    }

    /// `aws s3 ls` does not say what it listed, so its root is the deepest folder that holds every key.
    pub fn guessed_root(&self) -> Option<&str> {
        let root = self.root.as_ref()?;
        let is_guess =
            self.format == ListingFormat::S3 && root.scheme.is_none() && !root.path.is_empty();
        is_guess.then_some(&root.path)
    }

    /// Takes a folder above a guessed root for the listed one, if the path starts there.
    pub fn widen_root_to(&mut self, path: &str) {
        let Some(root) = self.guessed_root() else {
            return;
        };
        let given = Location::parse(path);
        let absolute = given.absolute_path();
        let names = absolute.split('/').skip(1);
        let plain_names: Vec<&str> = names.take_while(|name| !has_glob_syntax(name)).collect();
        let folder = plain_names.join("/");
        if root.starts_with(&format!("{folder}/")) || (folder.is_empty() && given.scheme.is_some())
        {
            self.root = Some(Location::parse(&folder));
        }
    }
}
