//! The names that events have pointed at since the last scan. Events only say where to look: the scan is the truth.

use std::collections::{BTreeSet, HashMap};

use super::paths::join;

/// Past this many names, examining everything is cheaper than remembering them.
const MAX_NAMES: usize = 50_000;

#[derive(Debug, Default)]
pub struct Changes {
    /// Nothing from the earlier listing can be trusted.
    pub everything: bool,
    /// Events were lost, so the watches cannot be trusted either.
    pub lost: bool,
    /// Every name in a folder is looked up in its set. That mostly holds one or two, so comparing beats hashing.
    names_by_folder: HashMap<String, BTreeSet<String>>,
    name_count: usize,
}

impl Changes {
    /// A look at everything that no event called for.
    pub fn sweep() -> Self {
        Self {
            everything: true,
            ..Self::default()
        }
    }

    pub fn is_sweep(&self) -> bool {
        self.everything && !self.lost && self.name_count == 0
    }

    pub fn is_empty(&self) -> bool {
        !self.everything && self.name_count == 0
    }

    pub fn add(&mut self, path: &str) {
        if self.lost {
            return;
        }
        let Some((folder, name)) = path.trim_end_matches('/').rsplit_once('/') else {
            return;
        };
        let folder = if folder.is_empty() { "/" } else { folder };
        let names = self.names_by_folder.entry(folder.to_owned()).or_default();
        if names.insert(name.to_owned()) {
            self.name_count += 1;
        }
        if self.name_count > MAX_NAMES {
            self.lose();
        }
    }

    pub fn lose(&mut self) {
        *self = Self {
            everything: true,
            lost: true,
            ..Self::default()
        };
    }

    pub fn names_in(&self, folder: &str) -> Option<&BTreeSet<String>> {
        self.names_by_folder.get(folder)
    }

    pub fn paths(&self) -> impl Iterator<Item = String> {
        let folders = self.names_by_folder.iter();
        folders.flat_map(|(folder, names)| names.iter().map(|name| join(folder, name)))
    }
}
