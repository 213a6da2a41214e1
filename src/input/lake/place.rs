//! One place of a lake, and what a visit to it finds.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use crate::input::progress::Progress;
use crate::input::source::Source;
use crate::spark::files::{InputTree, Location, TableKind, child_path};
use crate::support::platform;

/// Where a dataset is, or may be.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// Below the lake's folder, which itself is `.`. In a catalog, the table's whole name.
    pub name: String,
    /// As programs are given it: absolute on this machine, a URL on a store, and a name in a catalog.
    pub path: String,
    /// Absolute within the store. Empty in a catalog.
    pub(super) folder: String,
    /// On this machine, the real paths of the lake and of each link that led here.
    real_paths: Vec<PathBuf>,
}

#[derive(Default)]
pub(super) struct Visit {
    pub table: Option<TableKind>,
    /// `None` where the place holds no files of its own.
    pub files: Option<Result<(Source, InputTree)>>,
    pub below: Vec<Place>,
    /// The folders whose times show whether anything here has changed.
    pub telling_folders: Vec<String>,
}

pub(super) fn load(source: Source) -> Result<(Source, InputTree)> {
    let tree = source.load(&Progress::default())?;
    Ok((source, tree))
}

impl Visit {
    pub fn transactional() -> Self {
        Self::refused("a transactional table of Hive's")
    }

    pub fn with_unread_log(kind: TableKind) -> Self {
        Self {
            table: Some(kind),
            ..Self::refused(&kind.a_table())
        }
    }

    fn refused(what: &str) -> Self {
        let why =
            anyhow!("it is {what}, and splitscope cannot tell its live files from its dead ones");
        Self {
            files: Some(Err(why)),
            ..Self::default()
        }
    }
}

impl Place {
    pub(super) fn top(root: &Location) -> Self {
        let real_path = root
            .scheme
            .is_none()
            .then(|| platform::native_path(&root.path).canonicalize());
        Self {
            name: ".".to_owned(),
            path: root.prefix() + &root.path,
            folder: root.path.clone(),
            real_paths: real_path.into_iter().flatten().collect(),
        }
    }

    pub(super) fn in_catalog(name: String) -> Self {
        Self {
            path: name.clone(),
            name,
            folder: String::new(),
            real_paths: vec![],
        }
    }

    pub fn is_in_catalog(&self) -> bool {
        self.folder.is_empty()
    }

    /// `None` for a link to what is counted under another name, or to a folder above.
    pub(super) fn below(&self, name: &str) -> Option<Self> {
        let folder = child_path(&self.folder, name);
        let mut real_paths = self.real_paths.clone();
        let native = platform::native_path(&folder);
        if !real_paths.is_empty() && native.is_symlink() {
            let target = native.canonicalize().ok()?;
            let overlaps =
                |known: &PathBuf| target.starts_with(known) || known.starts_with(&target);
            if real_paths.iter().any(overlaps) {
                return None;
            }
            real_paths.push(target);
        }
        Some(Self {
            name: match self.name.as_str() {
                "." => name.to_owned(),
                own => format!("{own}/{name}"),
            },
            path: format!("{}/{name}", self.path.trim_end_matches('/')),
            folder,
            real_paths,
        })
    }
}
