//! What goes into a walk and what comes of it: the paths, the earlier walk, and the changes since.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::input::progress::Progress;
use crate::spark::files::{Listing, PathSpec, child_path};
use crate::support::cancel::Cancel;
use crate::support::platform::{Identity, Stamp};

/// Past this many names, examining everything is cheaper than remembering them.
const MAX_NAMES: usize = 50_000;

/// Takes a folder's path and identity.
type FolderObserver<'a> = dyn Fn(&str, Identity) + Sync + 'a;

/// What a walk is asked to do.
pub struct FolderWalk<'a> {
    pub spec: &'a PathSpec,
    pub earlier: Option<Earlier<'a>>,
    /// Given if more walks will follow. It is called for each folder just before it is listed.
    pub watch_folder: Option<&'a FolderObserver<'a>>,
    pub progress: &'a Progress,
    pub cancel: &'a Cancel,
}

#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    pub walked: &'a Walked,
    /// What has happened since.
    pub changes: &'a Changes,
}

/// The paths that were looked up by name, and what was there. No watch covers them, since their folder is not listed.
pub type Anchors = HashMap<String, Option<Stamp>>;

/// What a walk gives, and the next one starts from.
pub struct Walked {
    pub listing: Arc<Listing>,
    pub anchors: Anchors,
    /// Since the walk before, a file was written over. Even at the same size, its rows may differ.
    pub has_rewrites: bool,
    /// Whether it met a link whose target no watch covers: one to a file, to nothing, or to a folder that another
    /// link leads to.
    pub has_silent_links: bool,
}

/// The names that events have pointed at since the last walk. Events only say where to look: the walk is the truth.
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
        folders.flat_map(|(folder, names)| names.iter().map(|name| child_path(folder, name)))
    }
}
