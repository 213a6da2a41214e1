//! The shapes of our JSON listing, which the importer and the exporter share. `docs/listings.md` describes them.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::spark::files::{
    CommitLog, EntryKind, ListingFormat, SavedPaths, TableKind, TableRoot, WhyUnlisted,
};

/// Every later release must read every earlier version.
pub const VERSION: u32 = 4;

/// Only a table by name needs a later one, so every other export opens in earlier releases too.
pub const VERSION_WITHOUT_CATALOG: u32 = 3;

/// The most text that one file's record, or any field but the long arrays, may take.
pub const MAX_VALUE_BYTES: usize = 8 << 20;

/// The most text that a table's state may take.
pub const MAX_TABLE_BYTES: u64 = 4 << 30;

/// The tool that made the listing.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OriginRecord {
    Described,
    Local,
    Fsck,
    HdfsLs,
    S3,
    Gsutil,
    Azure,
    Dbutils,
}

impl From<ListingFormat> for OriginRecord {
    fn from(format: ListingFormat) -> Self {
        match format {
            ListingFormat::Described => Self::Described,
            ListingFormat::Local => Self::Local,
            ListingFormat::Fsck => Self::Fsck,
            ListingFormat::HdfsLs => Self::HdfsLs,
            ListingFormat::S3 => Self::S3,
            ListingFormat::Gsutil => Self::Gsutil,
            ListingFormat::Azure => Self::Azure,
            ListingFormat::Dbutils => Self::Dbutils,
        }
    }
}

impl From<OriginRecord> for ListingFormat {
    fn from(record: OriginRecord) -> Self {
        match record {
            OriginRecord::Described => Self::Described,
            OriginRecord::Local => Self::Local,
            OriginRecord::Fsck => Self::Fsck,
            OriginRecord::HdfsLs => Self::HdfsLs,
            OriginRecord::S3 => Self::S3,
            OriginRecord::Gsutil => Self::Gsutil,
            OriginRecord::Azure => Self::Azure,
            OriginRecord::Dbutils => Self::Dbutils,
        }
    }
}

/// A table whose log lies above the listing's root.
#[derive(Serialize, Deserialize)]
pub struct TableAboveRecord {
    format: String,
    root: String,
}

impl TableAboveRecord {
    pub fn of(table: &TableRoot) -> Self {
        Self {
            format: table.format.id().to_owned(),
            root: table.root.clone(),
        }
    }

    pub fn into_model(self) -> Result<TableRoot> {
        let format = TableKind::with_id(&self.format);
        Ok(TableRoot {
            format: format.with_context(|| format!("unknown table format \"{}\"", self.format))?,
            root: self.root,
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct FileRecord<Replica> {
    pub path: String,
    pub size: u64,
    /// Only where it is not the listing's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block_size: Option<u64>,
    /// Only where `blocks` and the block size do not give them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block_lengths: Option<Vec<u64>>,
    /// Each block's replicas.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocks: Option<Vec<Vec<Replica>>>,
    /// The blocks that cannot be read, counted from 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub damaged_blocks: Vec<usize>,
    #[serde(flatten, skip_serializing)]
    #[expect(
        clippy::zero_sized_map_values,
        reason = "serde gathers the other fields only into a map"
    )]
    pub unknown_fields: BTreeMap<String, IgnoredAny>,
}

/// Where each block of a file ends, if all but the last have the block size.
pub fn even_block_ends(size: u64, block_size: u64) -> impl Iterator<Item = u64> {
    (1..=size.div_ceil(block_size)).map(move |count| size.min(block_size.saturating_mul(count)))
}

/// An entry that is no readable file, and that no file's path implies.
#[derive(Serialize, Deserialize)]
pub struct OtherRecord {
    pub path: String,
    pub kind: OtherKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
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
    OldMarker,
    DoubleSlash,
}

impl OtherKind {
    pub fn of(kind: EntryKind, why_unlisted: Option<&WhyUnlisted>) -> Self {
        match (kind, why_unlisted) {
            (EntryKind::BrokenLink, _) => Self::BrokenLink,
            (EntryKind::NotUtf8, _) => Self::NotUtf8,
            (EntryKind::OldMarker, _) => Self::OldMarker,
            (EntryKind::DoubleSlash, _) => Self::DoubleSlash,
            (_, None) => Self::EmptyFolder,
            (_, Some(WhyUnlisted::NotListed)) => Self::UnlistedFolder,
            (_, Some(WhyUnlisted::Unreadable(_))) => Self::UnreadableFolder,
            (_, Some(WhyUnlisted::LinkCycle)) => Self::LinkCycle,
            (_, Some(WhyUnlisted::TooManyLinks)) => Self::TooManyLinks,
        }
    }

    pub fn entry_kind(self) -> EntryKind {
        match self {
            Self::BrokenLink => EntryKind::BrokenLink,
            Self::NotUtf8 => EntryKind::NotUtf8,
            Self::OldMarker => EntryKind::OldMarker,
            Self::DoubleSlash => EntryKind::DoubleSlash,
            _ => EntryKind::Folder,
        }
    }

    pub fn why_unlisted(self) -> Option<WhyUnlisted> {
        match self {
            Self::EmptyFolder
            | Self::BrokenLink
            | Self::NotUtf8
            | Self::OldMarker
            | Self::DoubleSlash => None,
            Self::UnlistedFolder => Some(WhyUnlisted::NotListed),
            Self::UnreadableFolder => {
                let reason = "it could not be read when the listing was made";
                Some(WhyUnlisted::Unreadable(reason.to_owned()))
            }
            Self::LinkCycle => Some(WhyUnlisted::LinkCycle),
            Self::TooManyLinks => Some(WhyUnlisted::TooManyLinks),
        }
    }
}

/// `{"files": [[path, size], …]}` or `{"error": reason}`.
#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CommitLogRecord<'a> {
    Files(Vec<(&'a str, u64)>),
    Error(&'a str),
}

impl<'a> From<&'a CommitLog> for CommitLogRecord<'a> {
    fn from(log: &'a CommitLog) -> Self {
        match log {
            Ok(files) => Self::Files(files.iter().map(|file| (&*file.path, file.size)).collect()),
            Err(reason) => Self::Error(reason),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct SelectRecord {
    rdd: String,
    dataframe: Paths,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Paths {
    One(String),
    Several(Vec<String>),
}

impl From<SavedPaths> for SelectRecord {
    fn from(saved: SavedPaths) -> Self {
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

impl From<SelectRecord> for SavedPaths {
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
