//! What one look at a store found. Every path is absolute.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::spark::files::{FileTotals, Obstacle, TableRoot, WhyUnlisted};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FoundFile {
    pub path: String,
    pub size: u64,
    /// Milliseconds since 1970.
    pub modified: i64,
    pub block_size: Option<u64>,
    pub obstacle: Option<Obstacle>,
}

impl FoundFile {
    /// The time of its last change, as a listing keeps it.
    pub fn seconds(&self) -> u32 {
        u32::try_from(self.modified / 1000).unwrap_or(0)
    }
}

pub struct FoundFolder {
    pub path: String,
    pub why_unlisted: Option<WhyUnlisted>,
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<FoundFile>,
    /// The folder of a file need not be among them.
    pub folders: Vec<FoundFolder>,
    /// Those that a path names and that lie in no other such folder. A store of keys may leave some out.
    pub named_folders: Vec<String>,
    pub tables_above: Vec<TableRoot>,
    pub skipped_archives: FileTotals,
}

impl Found {
    pub fn add_folder(&mut self, path: String, why_unlisted: Option<WhyUnlisted>) {
        self.folders.push(FoundFolder { path, why_unlisted });
    }

    /// Into an order that does not depend on which answer came first.
    pub fn sort(&mut self) {
        self.files.sort();
        // A store may give a key again on its next page.
        self.files.dedup_by(|one, other| one.path == other.path);
        // A folder is noted when it is met, and again if it cannot be listed. The later note counts.
        self.folders.sort_by(|one, other| one.path.cmp(&other.path));
        self.tables_above
            .sort_by_key(|table| (table.root.clone(), table.format.name()));
    }

    /// It must be sorted.
    pub fn has_file(&self, path: &str) -> bool {
        let place = self
            .files
            .binary_search_by(|file| file.path.as_str().cmp(path));
        place.is_ok()
    }

    /// It must be sorted. A folder's path is taken with a slash at its end.
    pub fn has_path_that_starts_with(&self, start: &str) -> bool {
        let at = self.files.partition_point(|file| *file.path < *start);
        let next_file = self.files.get(at);
        let is_it = |folder: &FoundFolder| format!("{}/", folder.path).starts_with(start);
        next_file.is_some_and(|file| file.path.starts_with(start)) || self.folders.iter().any(is_it)
    }

    /// Changes when anything comes, goes or is written again.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.files.hash(&mut hasher);
        for folder in &self.folders {
            folder.path.hash(&mut hasher);
            folder.why_unlisted.is_some().hash(&mut hasher);
        }
        self.tables_above.len().hash(&mut hasher);
        self.skipped_archives.files.hash(&mut hasher);
        hasher.finish()
    }
}
