//! The shapes of our JSON listing, which the importer and the exporter share. `docs/listings.md` describes them.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::listing::{Fault, Kind};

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
    pub fn of(kind: Kind, fault: Option<&Fault>) -> Self {
        match (kind, fault) {
            (Kind::BrokenLink, _) => Self::BrokenLink,
            (Kind::NotUtf8, _) => Self::NotUtf8,
            (_, None) => Self::EmptyFolder,
            (_, Some(Fault::NotListed)) => Self::UnlistedFolder,
            (_, Some(Fault::Unreadable(_))) => Self::UnreadableFolder,
            (_, Some(Fault::LinkCycle)) => Self::LinkCycle,
            (_, Some(Fault::TooManyLinks)) => Self::TooManyLinks,
        }
    }

    pub fn meaning(self) -> (Kind, Option<Fault>) {
        match self {
            Self::BrokenLink => (Kind::BrokenLink, None),
            Self::NotUtf8 => (Kind::NotUtf8, None),
            Self::EmptyFolder => (Kind::Folder, None),
            Self::UnlistedFolder => (Kind::Folder, Some(Fault::NotListed)),
            Self::UnreadableFolder => (
                Kind::Folder,
                Some(Fault::Unreadable(
                    "it could not be read when the listing was made".into(),
                )),
            ),
            Self::LinkCycle => (Kind::Folder, Some(Fault::LinkCycle)),
            Self::TooManyLinks => (Kind::Folder, Some(Fault::TooManyLinks)),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CommitLogRecord {
    Files(Vec<(String, u64)>),
    Error(String),
}
