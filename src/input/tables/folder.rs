//! A table's folder in its store, and the only way by which a log's reader reaches any file.

use std::io;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use crate::input::stores::{Store, StoreEntry};
use crate::spark::files::{Location, TableKind};
use crate::support::text::size;

#[derive(Clone)]
pub struct TableFolder {
    pub store: Arc<dyn Store>,
    /// Its path is absolute. On this machine it has no scheme.
    pub root: Location,
}

/// Where a path that a log holds leads.
#[derive(Debug, PartialEq)]
pub struct LoggedPath {
    /// Absolute within its store.
    pub path: String,
    /// The scheme and host of that store, if it is not the table's.
    pub other_store: Option<String>,
}

impl TableFolder {
    /// The absolute path of something below the root.
    pub fn path_of(&self, relative: &str) -> String {
        [self.root.path.trim_end_matches('/'), "/", relative].concat()
    }

    /// An absolute path as errors name it.
    pub fn shown(&self, path: &str) -> String {
        format!("{}{path}", self.root.prefix())
    }

    /// Those entries of a subfolder of the root whose names sort after `after`; `""` gives all. A missing folder has none.
    pub fn list(&self, subfolder: &str, after: &str) -> Result<Vec<StoreEntry>> {
        self.look_into(subfolder, |path| self.store.list(path, after))
    }

    /// As [`Store::list_starting_with`], for a subfolder of the root.
    pub fn list_starting_with(&self, subfolder: &str, starts: &[&str]) -> Result<Vec<StoreEntry>> {
        self.look_into(subfolder, |path| {
            self.store.list_starting_with(path, starts)
        })
    }

    pub fn has_log_of(&self, format: TableKind) -> Result<bool> {
        let marker = format.marker_folder();
        Ok(self.has_subfolder(marker)?
            && self.look_into(marker, |path| self.store.holds_log(path, format))?)
    }

    fn look_into<T: Default>(
        &self,
        subfolder: &str,
        look: impl FnOnce(&str) -> io::Result<T>,
    ) -> Result<T> {
        let path = self.path_of(subfolder);
        match look(&path) {
            Err(error) if is_missing(&error) => Ok(T::default()),
            seen => seen.with_context(|| format!("cannot list {}", self.shown(&path))),
        }
    }

    /// One that may not be looked at counts as missing, and the listing that follows says so.
    pub fn has_subfolder(&self, name: &str) -> Result<bool> {
        let path = self.path_of(name);
        match self.store.has_folder(&path) {
            Ok(is_there) => Ok(is_there),
            // A store's error may pass, and a table must not be taken for a plain folder meanwhile.
            Err(error)
                if self.root.scheme.is_some()
                    && error.kind() != io::ErrorKind::PermissionDenied =>
            {
                Err(error).with_context(|| format!("cannot list {}", self.root))
            }
            Err(_) => Ok(false),
        }
    }

    /// By its absolute path, as from [`Self::path_of`]. `None` if there is no such file.
    pub fn file(&self, path: &str) -> Result<Option<StoreEntry>> {
        let entry = self.store.quick_entry(path);
        let entry = entry.with_context(|| format!("cannot read {}", self.shown(path)))?;
        Ok(entry.filter(|entry| !entry.is_folder))
    }

    /// A whole file, by its absolute path and its known length, which may be no more than `limit`.
    pub fn read(&self, path: &str, length: u64, limit: u64) -> Result<Vec<u8>> {
        ensure!(
            length <= limit,
            "{} is larger than {}, which is the limit",
            self.shown(path),
            size(limit)
        );
        let file = self.store.open(path);
        let bytes = file.and_then(|file| file.read_range(0, length));
        bytes.with_context(|| format!("cannot read {}", self.shown(path)))
    }

    /// Takes a URL, an absolute path or one below the root, with any escapes already undone.
    pub fn locate(&self, logged: &str) -> LoggedPath {
        let location = Location::parse(logged);
        let is_here = location.scheme.is_none() || location.is_on_store_of(&self.root);
        let other_store = (!is_here).then(|| location.prefix());
        let path = if location.scheme.is_some() || location.path.starts_with('/') {
            location.path
        } else {
            self.path_of(&location.path)
        };
        LoggedPath { path, other_store }
    }

    /// The path of a file of the log itself. A log is untrusted, so it may not send us to another host.
    pub fn locate_here(&self, logged: &str) -> Result<String> {
        let LoggedPath { path, other_store } = self.locate(logged);
        if let Some(store) = other_store {
            bail!(
                "the table's log goes on in {store}{path}, and splitscope follows no path to another store; \
                 to plan the table there, name its URL"
            );
        }
        Ok(path)
    }
}

fn is_missing(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}
