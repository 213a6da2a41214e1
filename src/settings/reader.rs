//! The ways in which Spark reads files.

use super::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    TextFile,
    WholeTextFiles,
    BinaryFiles,
    CombineText,
    Text,
    Csv,
    Json,
    Parquet,
    Orc,
}

impl Reader {
    pub const ALL: [Self; 9] = [
        Self::TextFile,
        Self::WholeTextFiles,
        Self::BinaryFiles,
        Self::CombineText,
        Self::Text,
        Self::Csv,
        Self::Json,
        Self::Parquet,
        Self::Orc,
    ];
    /// The readers that are planned unless others are asked for.
    pub const HEADLINE: [Self; 2] = [Self::TextFile, Self::WholeTextFiles];

    pub fn name(self) -> &'static str {
        match self {
            Self::TextFile => "textFile",
            Self::WholeTextFiles => "wholeTextFiles",
            Self::BinaryFiles => "binaryFiles",
            Self::CombineText => "combineText",
            Self::Text => "read.text",
            Self::Csv => "read.csv",
            Self::Json => "read.json",
            Self::Parquet => "read.parquet",
            Self::Orc => "read.orc",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|reader| reader.name().eq_ignore_ascii_case(name))
    }

    pub fn is_dataframe(self) -> bool {
        matches!(
            self,
            Self::Text | Self::Csv | Self::Json | Self::Parquet | Self::Orc
        )
    }

    pub fn is_columnar(self) -> bool {
        matches!(self, Self::Parquet | Self::Orc)
    }

    pub fn keeps_files_whole(self) -> bool {
        matches!(self, Self::WholeTextFiles | Self::BinaryFiles)
    }

    pub fn recursion_key(self) -> Key {
        if self.is_dataframe() {
            Key::RecursiveLookup
        } else {
            Key::Recursive
        }
    }

    /// The option that stops this reader from cutting files.
    pub fn whole_file_key(self) -> Option<Key> {
        match self {
            Self::Text => Some(Key::WholeText),
            Self::Csv | Self::Json => Some(Key::MultiLine),
            _ => None,
        }
    }

    /// The terms of this reader's formula, the most useful first.
    pub fn formula_keys(self) -> &'static [Key] {
        use Key::*;
        match self {
            Self::TextFile => &[MinPartitions, BlockSize, SplitMin],
            Self::WholeTextFiles => &[MinPartitions, MinPerNode, MinPerRack],
            Self::BinaryFiles => &[
                MinPartitions,
                FilesMaxBytes,
                FilesOpenCost,
                MinPerNode,
                MinPerRack,
            ],
            Self::CombineText => &[SplitMax, BlockSize, MinPerNode, MinPerRack],
            _ => &[SqlMaxBytes, SqlOpenCost, SqlMinPartitions, SqlMaxPartitions],
        }
    }

    /// Whether the setting is one of this reader's at all.
    pub fn uses(self, key: Key) -> bool {
        use Key::*;
        match key {
            Cores | Parallelism => self != Self::CombineText,
            Nodes | Racks | Replication | Seed | SmallSize | CompactSize => true,
            LocalBlockSize | S3BlockSize => self.uses(BlockSize),
            Recursive | RecursiveLookup => key == self.recursion_key(),
            WholeText | MultiLine => Some(key) == self.whole_file_key(),
            IgnoreSubfolders => self == Self::TextFile,
            IgnoreEmptySplits | IgnoreMissingFiles => {
                matches!(self, Self::TextFile | Self::CombineText)
            }
            LeafParallelism | IgnoreInvalidPartitionPaths | CaseSensitive => self.is_dataframe(),
            _ => self.formula_keys().contains(&key),
        }
    }
}
