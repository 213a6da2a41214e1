//! The groups in which a file keeps its rows, and the rule that gives each group to one chunk.

use std::hash::{Hash, Hasher};
use std::io;
use std::ops::{Deref, Range};
use std::sync::Arc;

use strum::VariantArray;

use crate::spark::files::Obstacle;
use crate::spark::plan::Chunk;
use crate::spark::settings::{Reader, Records};

/// A footer is read into memory whole, packed and unpacked. One of 100,000 column chunks takes about 10 MiB.
pub const MAX_FOOTER_BYTES: u64 = 256 << 20;

/// A footer can list a group in two bytes, so its size alone does not bound the memory that its groups take.
pub const MAX_GROUPS_IN_FOOTER: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
pub enum GroupedFormat {
    Parquet,
    Orc,
    Avro,
}

/// A Parquet row group, an ORC stripe, or an Avro block from the sync marker before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RowGroup {
    pub start: u64,
    pub length: u64,
    pub rows: u64,
}

/// A small file has no more groups than this.
pub const FEW_GROUPS: usize = 2;

/// Some groups of one file. Neither a clone nor a small file's groups allocate.
#[derive(Clone, Debug, Default)]
pub struct RowGroups {
    few: [RowGroup; FEW_GROUPS],
    /// If it is there, `few` is not used.
    many: Option<Arc<[RowGroup]>>,
    range: Range<usize>,
}

impl RowGroups {
    pub fn of(groups: &[RowGroup]) -> Self {
        let mut all = Self {
            range: 0..groups.len(),
            ..Self::default()
        };
        match all.few.get_mut(..groups.len()) {
            Some(few) => few.copy_from_slice(groups),
            None => all.many = Some(groups.into()),
        }
        all
    }
}

impl Deref for RowGroups {
    type Target = [RowGroup];

    fn deref(&self) -> &[RowGroup] {
        &self.many.as_deref().unwrap_or(&self.few)[self.range.clone()]
    }
}

impl PartialEq for RowGroups {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for RowGroups {}

impl Hash for RowGroups {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (**self).hash(hasher);
    }
}

impl Iterator for RowGroups {
    type Item = RowGroup;

    fn next(&mut self) -> Option<RowGroup> {
        let first = *self.first()?;
        self.range.start += 1;
        Some(first)
    }
}

pub fn total_rows(groups: &[RowGroup]) -> u64 {
    let rows = groups.iter().map(|group| group.rows);
    rows.fold(0, u64::saturating_add)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FileRows {
    /// In rising order of [`GroupedFormat::deciding_byte`].
    Groups(RowGroups),
    /// Spark can read the file, and splitscope cannot see its rows, for this reason.
    Hidden(&'static str),
    /// Spark fails on the file, for this reason.
    Damaged(&'static str),
    /// The store's error. Spark may have other rights, or come at a better time.
    Unreadable(String),
    /// Its contents could not be had as it was listed, and may well be sound.
    Obstructed(Obstacle),
    /// A table's log gave its rows, so its footer was not needed.
    NotOpened,
}

impl From<io::Error> for FileRows {
    fn from(error: io::Error) -> Self {
        Obstacle::behind(&error)
            .map_or_else(|| Self::Unreadable(error.to_string()), Self::Obstructed)
    }
}

impl GroupedFormat {
    pub fn of(reader: Reader) -> Option<Self> {
        match reader.records() {
            Records::Parquet => Some(Self::Parquet),
            Records::Orc => Some(Self::Orc),
            Records::Avro => Some(Self::Avro),
            Records::WholeBytes
            | Records::WholeText
            | Records::Lines
            | Records::Csv
            | Records::Json
            | Records::Xml
            | Records::Unknown => None,
        }
    }

    /// What the format calls a group.
    pub fn group_name(self) -> &'static str {
        match self {
            Self::Parquet => "row group",
            Self::Orc => "stripe",
            Self::Avro => "block",
        }
    }

    /// The chunk that holds this byte reads the whole group.
    ///
    /// Mirrors `ParquetMetadataConverter.filterFileMetaDataByMidpoint`, the constructor of ORC's `RecordReaderImpl`,
    /// and Avro's `DataFileReader.pastSync`.
    pub fn deciding_byte(self, group: &RowGroup) -> u64 {
        match self {
            Self::Parquet => group.start.saturating_add(group.length / 2),
            Self::Orc | Self::Avro => group.start,
        }
    }

    /// Those of a file's groups that a chunk of it reads.
    pub fn groups_in(self, mut groups: RowGroups, chunk: Chunk) -> RowGroups {
        let first_from = |offset| {
            groups.range.start + groups.partition_point(|group| self.deciding_byte(group) < offset)
        };
        groups.range = first_from(chunk.offset)..first_from(chunk.offset + chunk.length);
        groups
    }
}

/// Why a file's groups could not be read.
#[derive(Debug)]
pub enum GroupsError {
    Hidden(&'static str),
    Damaged(&'static str),
    Store(io::Error),
}

impl From<io::Error> for GroupsError {
    fn from(error: io::Error) -> Self {
        Self::Store(error)
    }
}

impl GroupsError {
    pub const FOOTER_TOO_LARGE: Self =
        Self::Hidden("its footer is larger than 256 MiB, which is the limit");
    pub const TOO_MANY_GROUPS: Self =
        Self::Hidden("its footer lists more than 1,000,000 groups of rows, which is the limit");
    pub const BAD_FOOTER: Self = Self::Damaged("its footer is damaged");
}
