//! Makes a listing of keys or URLs, whichever tool printed them.

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;

use crate::input::listings::import::draft::Draft;
use crate::input::listings::import::words::CommonFolder;
use crate::spark::files::{Listing, ListingFormat, ListingInfo, Location, WhyUnlisted};

/// Seconds since 1970, from a time with its zone. 0 stands for any other text.
pub fn seconds_of(time: &str) -> u32 {
    let seconds = time.parse().map_or(0, Timestamp::as_second);
    seconds.try_into().unwrap_or(0)
}

pub struct Objects {
    format: ListingFormat,
    /// The scheme and the bucket, where the tool prints URLs.
    store: Option<Location>,
    root: CommonFolder,
}

impl Objects {
    pub fn new(format: ListingFormat) -> Self {
        Self {
            format,
            store: None,
            root: CommonFolder::default(),
        }
    }

    /// The key in a URL. Every URL must be of one store.
    pub fn key_in(&mut self, url: &str) -> Result<String> {
        let mut location = Location::parse(url);
        ensure!(location.scheme.is_some(), "this entry's path is not a URL");
        let path = std::mem::take(&mut location.path);
        let store = self.store.get_or_insert_with(|| location.clone());
        ensure!(
            *store == location,
            "this entry is in {location}, and those above in {store}; give one listing"
        );
        Ok(path.strip_prefix('/').unwrap_or(&path).to_owned())
    }

    /// A file, or a folder's marker if the key ends in a slash.
    pub fn add(&mut self, key: &str, size: u64, modified: u32, draft: &mut Draft) -> Result<()> {
        // Markers count too: often only they show which folder was listed.
        self.root
            .include(key.find("//").map_or(key, |at| &key[..=at]));
        if key.is_empty() {
            return draft.add_folder(key, None);
        }
        let added = draft.add_key(key, size, modified, self.is_on_s3());
        added.with_context(|| format!("the key {key}"))
    }

    /// A folder that stands in the listed one.
    pub fn add_subfolder(
        &mut self,
        key: &str,
        why_unlisted: Option<WhyUnlisted>,
        draft: &mut Draft,
    ) -> Result<()> {
        self.root.include(key.trim_end_matches('/'));
        draft.add_folder(key, why_unlisted)
    }

    /// The deepest folder that holds every key.
    pub fn root(&self) -> &str {
        self.root.path()
    }

    fn is_on_s3(&self) -> bool {
        let scheme = self.store.as_ref().and_then(|url| url.scheme.as_deref());
        self.format == ListingFormat::S3 || matches!(scheme, Some("s3" | "s3a"))
    }

    pub fn finish(self, draft: Draft) -> Result<Listing> {
        let folder = self.root.path();
        let root = match self.store {
            Some(store) => Location {
                path: format!("/{folder}"),
                ..store
            },
            None => Location {
                path: folder.to_owned(),
                ..Location::default()
            },
        };
        let info = ListingInfo::imported(self.format, root);
        draft.finish(folder, info)
    }
}
