//! What can keep a file from being read as it was listed, although nothing is wrong with its contents.

use std::{fmt, io};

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
