//! What a listing holds: files, folders, and the odd names that are neither.

use std::ops::Range;
use std::{fmt, io};

use index_vec::define_index_type;

use super::blocks::LayoutId;

/// The folder `/`, at which every listing starts.
pub const TOP: FolderId = FolderId::from_raw_unchecked(0);

define_index_type! {
    /// Any entry, a folder too. It is valid only in its own listing.
    pub struct EntryId = u32;
}

define_index_type! {
    /// A folder's number among the folders. It is greater than its parent's.
    pub struct FolderId = u32;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum EntryKind {
    #[default]
    File,
    Folder,
    BrokenLink,
    /// Java cannot name it, so Spark never sees it.
    NotUtf8,
    /// A key that ends in `_$folder$`, which S3A passes over.
    OldMarker,
    /// A key with `//` in it. It lies in the folder before that, and its name is all the rest, from the second slash.
    DoubleSlash,
}

/// What is known of an entry besides its name. Times are seconds since 1970, and 0 where unknown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Metadata {
    pub kind: EntryKind,
    pub size: u64,
    /// The modification time, or for a file that came while we watched, the time it came.
    pub arrived: u32,
    /// When the watcher last saw it come, change size or be written over.
    pub changed: u32,
    /// Its blocks, where the listing records them.
    pub layout: Option<LayoutId>,
}

/// Why a folder's contents are unknown.
#[derive(Clone, Debug, PartialEq)]
pub enum WhyUnlisted {
    /// With the system's reason.
    Unreadable(String),
    LinkCycle,
    TooManyLinks,
    /// A pasted listing does not descend into it, or a glob passes it by.
    NotListed,
}

pub struct Folder {
    /// The folder itself, as a child of its parent.
    pub entry: EntryId,
    pub children: Range<EntryId>,
    pub why_unlisted: Option<WhyUnlisted>,
}

impl Folder {
    pub(super) fn empty(entry: EntryId) -> Self {
        Self {
            entry,
            children: entry..entry,
            why_unlisted: None,
        }
    }
}

/// What can keep a file from being read as it was listed, although nothing is wrong with its contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Obstacle {
    /// It must be restored first. With the store's own name for its storage class.
    Archived(&'static str),
    /// GCS keeps it packed, lists its packed size, and unpacks it for whoever reads it.
    GzipEncoded,
    /// It was written again after it was listed.
    Changed,
    /// It was deleted after it was listed.
    Deleted,
}

impl Obstacle {
    /// The one that a read failed on, if any.
    pub fn behind(error: &io::Error) -> Option<Self> {
        error.get_ref()?.downcast_ref().copied()
    }
}

/// A clause about the file.
impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Archived(class) => write!(formatter, "it is archived ({class})"),
            Self::GzipEncoded => write!(formatter, "it is stored with Content-Encoding: gzip"),
            Self::Changed => write!(formatter, "it changed after it was listed"),
            Self::Deleted => write!(formatter, "it was deleted after it was listed"),
        }
    }
}

impl std::error::Error for Obstacle {}

impl From<Obstacle> for io::Error {
    fn from(obstacle: Obstacle) -> Self {
        Self::other(obstacle)
    }
}
