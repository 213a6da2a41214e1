//! The names that events have pointed at since the last scan. Events only say where to look: the scan is the truth.

use std::collections::{HashMap, HashSet};
use std::path::Path;

/// Past this many names, examining everything is cheaper than remembering them.
const MAX_NAMES: usize = 50_000;

#[derive(Debug, Default)]
pub struct Changes {
    /// Nothing from the earlier listing can be trusted.
    pub everything: bool,
    /// Events were lost, so neither can the watches.
    pub lost: bool,
    folders: HashMap<String, HashSet<String>>,
    count: usize,
}

impl Changes {
    pub fn sweep() -> Self {
        Self {
            everything: true,
            ..Self::default()
        }
    }

    /// A look at everything that no event called for.
    pub fn is_sweep(&self) -> bool {
        self.everything && !self.lost && self.count == 0
    }

    pub fn is_empty(&self) -> bool {
        !self.everything && self.count == 0
    }

    pub fn add(&mut self, path: &Path) {
        let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), self.lost) else {
            return;
        };
        let names = self
            .folders
            .entry(folder.to_string_lossy().into_owned())
            .or_default();
        self.count += usize::from(names.insert(name.to_string_lossy().into_owned()));
        if self.count > MAX_NAMES {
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

    pub fn names_in(&self, folder: &str) -> Option<&HashSet<String>> {
        self.folders.get(folder)
    }

    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.folders.iter().flat_map(|(folder, names)| {
            names
                .iter()
                .map(move |name| super::read::join(folder, name))
        })
    }
}
