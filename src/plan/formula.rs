//! The terms of each reader's formula, with the values that a plan used. Sizes are signed, since Spark's are.

use super::iceberg_formula::BinFormula;

#[derive(Clone, Copy, Debug)]
pub enum Formula {
    /// `textFile`.
    Cut(CutFormula),
    Combine(CombineFormula),
    /// The DataFrame readers.
    Pack(PackFormula),
    /// `read.iceberg`.
    Bins(BinFormula),
}

impl Formula {
    /// The size that partitions are cut or filled to, if there is one.
    pub fn size_limit(&self) -> Option<u64> {
        let limit = match self {
            Self::Cut(cut) => return Some(cut.split_size(cut.block_size)),
            Self::Bins(bins) => return Some(bins.split_size()),
            Self::Combine(combine) => combine.max_size,
            Self::Pack(pack) => pack.packing_size(),
        };
        (limit > 0).then_some(limit as u64)
    }

    /// For the readers that aim for one partition per core.
    pub fn share_per_core(&self) -> Option<SharePerCore> {
        match self {
            Self::Pack(pack) => Some(pack.share),
            Self::Combine(combine) => match combine.source {
                MaxSize::PerCore(share) => Some(share),
                MaxSize::ByMinPartitions(_) | MaxSize::SplitMax => None,
            },
            Self::Cut(_) | Self::Bins(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct CutFormula {
    pub min_partitions: i64,
    /// The total over minPartitions.
    pub goal: i64,
    /// At least 1.
    pub min_size: i64,
    /// The largest among the files, to which a listing can give sizes of their own.
    pub block_size: i64,
    pub smallest_block: i64,
}

impl CutFormula {
    /// Mirrors `FileInputFormat.computeSplitSize`.
    pub fn split_size(&self, block_size: i64) -> u64 {
        self.min_size.max(self.goal.min(block_size)) as u64
    }
}

/// The limits of a combining reader. 0 is unset.
#[derive(Clone, Copy, Debug)]
pub struct CombineFormula {
    pub max_size: i64,
    pub source: MaxSize,
    pub per_node: Minimum,
    pub per_rack: Minimum,
}

#[derive(Clone, Copy, Debug)]
pub struct Minimum {
    pub size: i64,
    /// Spark lowered the given size to the maximum.
    pub is_lowered: bool,
}

/// Where a combining reader's maximum came from.
#[derive(Clone, Copy, Debug)]
pub enum MaxSize {
    /// The total over this minPartitions.
    ByMinPartitions(i64),
    PerCore(SharePerCore),
    SplitMax,
}

/// The size that gives each core one partition, held between the open cost and `maxPartitionBytes`.
///
/// Mirrors `FilePartition.maxSplitBytes` and `StreamFileInputFormat.setMinPartitions`.
#[derive(Clone, Copy, Debug)]
pub struct SharePerCore {
    /// The sizes and the open costs together.
    pub total: i64,
    /// The partitions aimed for: the cores, unless a setting gives a count. Never 0.
    pub tasks: i64,
    pub open_cost: i64,
    pub max_bytes: i64,
}

impl SharePerCore {
    pub fn per_core(&self) -> i64 {
        self.total.wrapping_div(self.tasks)
    }

    pub fn size(&self) -> i64 {
        self.max_bytes.min(self.open_cost.max(self.per_core()))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct PackFormula {
    pub share: SharePerCore,
    pub repacked: Option<Repacked>,
}

/// The second packing, after the first made more than `maxPartitionNum` partitions.
#[derive(Clone, Copy, Debug)]
pub struct Repacked {
    pub first_count: usize,
    pub size: i64,
}

impl PackFormula {
    /// The size that files are cut to.
    pub fn max_split(&self) -> i64 {
        self.share.size()
    }

    /// The size that partitions are filled to.
    pub fn packing_size(&self) -> i64 {
        self.repacked
            .map_or(self.max_split(), |repacked| repacked.size)
    }
}
