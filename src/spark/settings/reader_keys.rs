//! The settings that matter most to each reader.

use super::key_table::Key;
use super::reader::Reader;
use super::reader_spec::{MaxSizeFrom, Rule};

impl Reader {
    /// Whether Spark looks at the setting when it plans for this reader.
    pub fn uses(self, key: Key) -> bool {
        (key.spec().is_used_by)(self)
    }

    pub fn recursion_key(self) -> Key {
        if self.has_input_format() {
            Key::Recursive
        } else {
            Key::RecursiveLookup
        }
    }

    /// The switch among its options that stops this reader from cutting files.
    pub fn whole_file_key(self) -> Option<Key> {
        [Key::WholeText, Key::MultiLine]
            .into_iter()
            .find(|&key| self.uses(key))
    }

    /// The terms of this reader's formula, the most useful first.
    pub fn formula_keys(self) -> &'static [Key] {
        match self.rule() {
            Rule::Cut if self == Self::HiveOrc => {
                &[Key::SplitMax, Key::BlockSize, Key::SplitMin, Key::JobMaps]
            }
            Rule::Cut if self.is_hive() => &[Key::JobMaps, Key::BlockSize, Key::SplitMin],
            Rule::Cut => &[Key::MinPartitions, Key::BlockSize, Key::SplitMin],
            Rule::Combine(MaxSizeFrom::MinPartitions) => {
                &[Key::MinPartitions, Key::MinPerNode, Key::MinPerRack]
            }
            Rule::Combine(MaxSizeFrom::SharePerCore) => &[
                Key::MinPartitions,
                Key::FilesMaxBytes,
                Key::FilesOpenCost,
                Key::MinPerNode,
                Key::MinPerRack,
            ],
            Rule::Combine(MaxSizeFrom::SplitMax) => &[
                Key::SplitMax,
                Key::BlockSize,
                Key::MinPerNode,
                Key::MinPerRack,
            ],
            Rule::Bins => &[
                Key::IcebergSplitSize,
                Key::IcebergOpenCost,
                Key::IcebergLookback,
                Key::ShufflePartitions,
            ],
            Rule::Pack => &[
                Key::SqlMaxBytes,
                Key::SqlOpenCost,
                Key::SqlMinPartitions,
                Key::SqlMaxPartitions,
            ],
        }
    }
}
