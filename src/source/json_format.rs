//! The shapes of our JSON listing, which the importer and the exporter share. `docs/listings.md` describes them.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::listing::{EntryKind, WhyUnlisted};

/// Every later release must read every earlier version.
pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct FileRecord<Replica> {
    pub path: String,
    pub size: u64,
    /// Only where it is not the listing's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block_size: Option<u64>,
    /// Only where blocks are uneven, as after a concat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block_lengths: Option<Vec<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocks: Option<Vec<Vec<Replica>>>,
    #[serde(flatten, skip_serializing)]
    pub unknown: BTreeMap<String, IgnoredAny>,
}

/// An entry that is no readable file, and that no file's path implies.
#[derive(Serialize, Deserialize)]
pub struct OtherRecord {
    pub path: String,
    pub kind: OtherKind,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub size: u64,
}

fn is_zero(size: &u64) -> bool {
    *size == 0
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OtherKind {
    EmptyFolder,
    UnlistedFolder,
    UnreadableFolder,
    LinkCycle,
    TooManyLinks,
    BrokenLink,
    NotUtf8,
}

impl OtherKind {
    pub fn of(kind: EntryKind, fault: Option<&WhyUnlisted>) -> Self {
        match (kind, fault) {
            (EntryKind::BrokenLink, _) => Self::BrokenLink,
            (EntryKind::NotUtf8, _) => Self::NotUtf8,
            (_, None) => Self::EmptyFolder,
            (_, Some(WhyUnlisted::NotListed)) => Self::UnlistedFolder,
            (_, Some(WhyUnlisted::Unreadable(_))) => Self::UnreadableFolder,
            (_, Some(WhyUnlisted::LinkCycle)) => Self::LinkCycle,
            (_, Some(WhyUnlisted::TooManyLinks)) => Self::TooManyLinks,
        }
    }

    pub fn meaning(self) -> (EntryKind, Option<WhyUnlisted>) {
        match self {
            Self::BrokenLink => (EntryKind::BrokenLink, None),
            Self::NotUtf8 => (EntryKind::NotUtf8, None),
            Self::EmptyFolder => (EntryKind::Folder, None),
            Self::UnlistedFolder => (EntryKind::Folder, Some(WhyUnlisted::NotListed)),
            Self::UnreadableFolder => (
                EntryKind::Folder,
                Some(WhyUnlisted::Unreadable(
                    "it could not be read when the listing was made".into(),
                )),
            ),
            Self::LinkCycle => (EntryKind::Folder, Some(WhyUnlisted::LinkCycle)),
            Self::TooManyLinks => (EntryKind::Folder, Some(WhyUnlisted::TooManyLinks)),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CommitLogRecord {
    Files(Vec<(String, u64)>),
    Error(String),
}

#[derive(Serialize, Deserialize)]
pub struct SelectRecord {
    pub rdd: String,
    pub dataframe: Paths,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Paths {
    One(String),
    Several(Vec<String>),
}

impl From<crate::listing::SavedPaths> for SelectRecord {
    fn from(saved: crate::listing::SavedPaths) -> Self {
        let dataframe = match &saved.dataframe[..] {
            [only] => Paths::One(only.clone()),
            _ => Paths::Several(saved.dataframe),
        };
        Self {
            rdd: saved.rdd,
            dataframe,
        }
    }
}

impl From<SelectRecord> for crate::listing::SavedPaths {
    fn from(record: SelectRecord) -> Self {
        let dataframe = match record.dataframe {
            Paths::One(path) => vec![path],
            Paths::Several(paths) => paths,
        };
        Self {
            rdd: record.rdd,
            dataframe,
        }
    }
}
