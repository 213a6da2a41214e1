//! The terms of each reader's formula, with the values that a plan used.

#[derive(Clone, Copy, Debug)]
pub enum Formula {
    Cut(CutFormula),
    Combine(Limits),
    Pack(PackFormula),
}

#[derive(Clone, Copy, Debug)]
pub struct CutFormula {
    pub min_partitions: i64,
    pub goal: i64,
    /// At least 1.
    pub min_size: i64,
    /// The largest among the files, which a listing can give sizes of their own.
    pub block_size: i64,
    pub smallest_block: i64,
}

impl CutFormula {
    pub fn split_size(&self, block_size: i64) -> u64 {
        self.min_size.max(self.goal.min(block_size)) as u64
    }
}

/// The limits of a combining reader. 0 is unset.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub max_size: i64,
    pub min_node: i64,
    pub min_rack: i64,
    pub node_lowered: bool,
    pub rack_lowered: bool,
    pub source: MaxSize,
}

/// Where a combining reader's maximum came from.
#[derive(Clone, Copy, Debug)]
pub enum MaxSize {
    Share {
        min_partitions: i64,
    },
    PerCore {
        tasks: i64,
        per_core: i64,
        open_cost: i64,
        max_bytes: i64,
    },
    SplitMax,
}

#[derive(Clone, Copy, Debug)]
pub struct PackFormula {
    pub min_partition_num: i64,
    /// The sizes and the open costs together, over `min_partition_num`.
    pub per_core: i64,
    pub open_cost: i64,
    pub max_bytes: i64,
    pub max_split: i64,
    pub cuts_files: bool,
    /// Where `maxPartitionNum` was passed: the count that passed it, and the larger size to pack by.
    pub repacked: Option<(usize, i64)>,
}

impl PackFormula {
    pub fn packing_size(&self) -> i64 {
        self.repacked.map_or(self.max_split, |(_, size)| size)
    }
}

impl Formula {
    /// The size that partitions are cut or filled to, if there is one.
    pub fn size_limit(&self) -> Option<u64> {
        let limit = match self {
            Self::Cut(cut) => return Some(cut.split_size(cut.block_size)),
            Self::Combine(limits) => limits.max_size,
            Self::Pack(pack) => pack.packing_size(),
        };
        (limit > 0).then_some(limit as u64)
    }
}
