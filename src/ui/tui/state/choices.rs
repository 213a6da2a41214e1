//! What the user has asked to see. Keys change it, and a scene is built from it.

use strum::VariantArray;

use crate::spark::settings::{Reader, Settings};

/// A reader with its settings: all that a plan depends on besides the files.
#[derive(Clone, PartialEq)]
pub struct Reading {
    pub reader: Reader,
    pub settings: Settings,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, VariantArray)]
pub enum Sort {
    #[default]
    AsSparkLists,
    Name,
    Largest,
    Smallest,
    Newest,
}

impl Sort {
    pub fn label(self) -> &'static str {
        match self {
            Self::AsSparkLists => "in Spark's order",
            Self::Name => "by name",
            Self::Largest => "largest first",
            Self::Smallest => "smallest first",
            Self::Newest => "newest first",
        }
    }
}

/// Which files pane 1 lists, and in what order.
#[derive(Clone, Default, PartialEq)]
pub struct ListOptions {
    pub sort: Sort,
    pub filter: String,
    /// Whether checksums, markers and a table's metadata are listed one by one.
    pub is_unfolded: bool,
}

#[derive(Clone, PartialEq)]
pub struct Choices {
    pub reader: Reader,
    /// Until the user names a reader, it is the one that suits the files.
    pub reader_follows_files: bool,
    pub settings: Settings,
    pub list: ListOptions,
}

impl Choices {
    pub fn reading(&self) -> Reading {
        Reading {
            reader: self.reader,
            settings: self.settings.clone(),
        }
    }
}
