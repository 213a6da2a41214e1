//! Where a listing came from, which decides how its file system behaves.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::glob::has_glob_syntax;
use crate::text::MIB;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// Written by hand or by a script.
    #[default]
    Described,
    Local,
    Fsck,
    HdfsLs,
    S3,
}

impl Origin {
    pub fn default_block_size(self) -> u64 {
        match self {
            Self::Local | Self::S3 => 32 * MIB,
            Self::Described | Self::Fsck | Self::HdfsLs => 128 * MIB,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub origin: Origin,
    /// The listed folder as the listing spells it. A scanned folder has none.
    pub root: Option<String>,
    /// The path or glob that an exported listing was made for, if not its whole root.
    pub select: Option<SavedPath>,
    /// Where the listing states or shows one.
    pub block_size: Option<u64>,
    /// Files that fsck counted but did not list.
    pub open_files: u64,
    /// What the listing's text leaves open, and was taken for granted.
    pub assumed: Vec<String>,
    /// What the folder's `_spark_metadata` says, where it has one that could be opened.
    pub commit_log: Option<Arc<CommitLog>>,
}

/// A path made absolute. A comma in it makes the two families of readers differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedPath {
    pub rdd: String,
    pub dataframe: String,
}

/// The files that a streaming job has committed, with absolute paths and sizes; or why the log cannot be read.
pub type CommitLog = Result<Vec<(String, u64)>, String>;

impl Facts {
    pub fn scanned() -> Self {
        Self {
            origin: Origin::Local,
            ..Self::default()
        }
    }

    /// Whether the files are on this machine, and can be opened.
    pub fn is_scanned(&self) -> bool {
        self.root.is_none()
    }

    /// `aws s3 ls` does not say what it listed, so its root is the deepest folder that holds every key.
    pub fn guessed_root(&self) -> Option<&str> {
        self.root
            .as_deref()
            .filter(|root| self.origin == Origin::S3 && !root.is_empty() && !root.contains("://"))
    }

    /// Takes a folder above a guessed root for the listed one, if the path starts there.
    pub fn widen_root_to(&mut self, path: &str) {
        let Some(root) = self.guessed_root() else {
            return;
        };
        let named = root_path(path);
        let names = named
            .split('/')
            .skip(1)
            .take_while(|name| !has_glob_syntax(name));
        let folder = names.collect::<Vec<_>>().join("/");
        if root.starts_with(&format!("{folder}/")) || (folder.is_empty() && path.contains("://")) {
            self.root = Some(folder);
        }
    }

    pub fn block_size(&self) -> u64 {
        self.block_size.unwrap_or(self.origin.default_block_size())
    }
}

/// Where a listing's root stands in the tree: an absolute path, without scheme and authority.
pub fn root_path(root: &str) -> String {
    let path = match root.split_once("://") {
        Some((_, rest)) => rest.find('/').map_or("", |slash| &rest[slash..]),
        None => root.strip_prefix("file:").unwrap_or(root),
    };
    format!(
        "/{}",
        path.split('/')
            .filter(|name| !matches!(*name, "" | "." | ".."))
            .collect::<Vec<_>>()
            .join("/")
    )
}
