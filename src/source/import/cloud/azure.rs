//! Azure's blobs and paths, in which a folder can look like an empty file.

use anyhow::{Result, ensure};

use super::objects::Objects;
use crate::listing::{Listing, ListingFormat, MAX_ENTRIES, WhyUnlisted};
use crate::source::import::draft::Draft;

/// Where `az` stops unless told otherwise. It says so only on its error output, which a file or a pipe does not get.
const PAGE: u64 = 5_000;
pub const LIST_ALL: &str =
    "list again with: az storage blob list --num-results '*' --include m --show-next-marker";

struct EmptyBlob {
    name: String,
    modified: u32,
}

pub struct AzureNames {
    objects: Objects,
    count: u64,
    /// With a hierarchical namespace, each folder is listed as one of these.
    empty_blobs: Vec<EmptyBlob>,
    /// From `az storage fs file list`.
    directories: Vec<String>,
    most_levels: usize,
    /// The listing itself says that no page follows.
    pub is_known_whole: bool,
}

impl AzureNames {
    pub fn new() -> Self {
        Self {
            objects: Objects::new(ListingFormat::Azure),
            count: 0,
            empty_blobs: vec![],
            directories: vec![],
            most_levels: 0,
            is_known_whole: false,
        }
    }

    pub fn add(&mut self, name: &str, size: u64, modified: u32, draft: &mut Draft) -> Result<()> {
        self.count_entry(name);
        if size > 0 || name.ends_with('/') {
            return self.objects.add(name, size, modified, draft);
        }
        ensure!(
            self.empty_blobs.len() < MAX_ENTRIES,
            "more than 20,000,000 files and folders, which is the limit"
        );
        self.empty_blobs.push(EmptyBlob {
            name: name.to_owned(),
            modified,
        });
        match name.rsplit_once('/') {
            Some((parent, _)) => draft.add_folder(parent, None),
            None => Ok(()),
        }
    }

    pub fn add_directory(&mut self, name: &str, draft: &mut Draft) -> Result<()> {
        self.count_entry(name);
        self.directories.push(name.to_owned());
        self.objects.add_subfolder(name, None, draft)
    }

    /// What `--delimiter` gives in place of a folder's blobs.
    pub fn add_prefix(&mut self, name: &str, draft: &mut Draft) -> Result<()> {
        self.count_entry(name);
        self.objects
            .add_subfolder(name, Some(WhyUnlisted::NotListed), draft)
    }

    fn count_entry(&mut self, name: &str) {
        self.count += 1;
        self.most_levels = self.most_levels.max(levels(name));
    }

    pub fn finish(mut self, mut draft: Draft) -> Result<Listing> {
        ensure!(
            self.count != PAGE || self.is_known_whole,
            "it has exactly 5,000 entries, which is where az stops although it has more pages; {LIST_ALL}"
        );
        for EmptyBlob { mut name, modified } in self.empty_blobs {
            if draft.has_folder(&name) {
                name.push('/');
            }
            self.objects.add(&name, 0, modified, &mut draft)?;
        }
        // With `--recursive false` a directory looks empty. Only an entry inside one shows that they were entered.
        if self.most_levels == levels(self.objects.root()) + 1 {
            for name in &self.directories {
                draft.add_folder(name, Some(WhyUnlisted::NotListed))?;
            }
        }
        self.objects.finish(draft)
    }
}

fn levels(path: &str) -> usize {
    path.split_terminator('/').count()
}
