//! The settings that matter most to each reader.

use super::reader::Reader;
use super::table::Key;

impl Reader {
    /// Whether Spark looks at the setting when it plans for this reader.
    pub fn uses(self, key: Key) -> bool {
        (key.spec().is_used_by)(self)
    }

    pub fn recursion_key(self) -> Key {
        if self.is_dataframe() {
            Key::RecursiveLookup
        } else {
            Key::Recursive
        }
    }

    /// The switch among its options that stops this reader from cutting files.
    pub fn whole_file_key(self) -> Option<Key> {
        match self {
            Self::Text => Some(Key::WholeText),
            Self::Csv | Self::Json | Self::Xml => Some(Key::MultiLine),
            _ => None,
        }
    }

    /// The terms of this reader's formula, the most useful first.
    pub fn formula_keys(self) -> &'static [Key] {
        match self {
            Self::TextFile => &[Key::MinPartitions, Key::BlockSize, Key::SplitMin],
            Self::WholeTextFiles => &[Key::MinPartitions, Key::MinPerNode, Key::MinPerRack],
            Self::BinaryFiles => &[
                Key::MinPartitions,
                Key::FilesMaxBytes,
                Key::FilesOpenCost,
                Key::MinPerNode,
                Key::MinPerRack,
            ],
            Self::CombineText => &[
                Key::SplitMax,
                Key::BlockSize,
                Key::MinPerNode,
                Key::MinPerRack,
            ],
            Self::Iceberg => &[
                Key::IcebergSplitSize,
                Key::IcebergOpenCost,
                Key::IcebergLookback,
                Key::ShufflePartitions,
            ],
            _ => &[
                Key::SqlMaxBytes,
                Key::SqlOpenCost,
                Key::SqlMinPartitions,
                Key::SqlMaxPartitions,
            ],
        }
    }
}
