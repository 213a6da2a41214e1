//! What a file's blocks show of the block size that it was written with. `textFile` goes by that size, and fsck does
//! not print it.

use super::syntax::Striping;

/// HDFS accepts only a block size that is a multiple of `dfs.bytes-per-checksum`.
const BYTES_PER_CHECKSUM: u64 = 512;

#[derive(Clone, Copy)]
pub enum BlockSize {
    Shown(u64),
    /// The file fits in one block, so every size that it can have gives the same splits.
    WithoutEffect,
    /// The blocks are uneven, as after a concat or an append, or they are one erasure-coded group.
    AtLeast(u64),
}

impl BlockSize {
    /// `lengths` are those of the blocks, or of the block groups if the file is striped.
    pub fn of(lengths: &[u64], striping: Option<Striping>) -> Self {
        let longest = lengths.iter().copied().max().unwrap_or(0);
        let longest_block = match striping {
            Some(striping) => first_block_length(longest, striping),
            None => longest,
        };
        let [all_but_last @ .., _] = lengths else {
            return Self::WithoutEffect;
        };
        if all_but_last.is_empty() && longest_block == longest {
            return Self::WithoutEffect;
        }
        let data_blocks = striping.map_or(1, |striping| striping.data_blocks);
        let are_full = !all_but_last.is_empty()
            && all_but_last.iter().all(|&length| length == longest)
            && longest.is_multiple_of(data_blocks * BYTES_PER_CHECKSUM);
        if are_full {
            Self::Shown(longest / data_blocks)
        } else {
            Self::AtLeast(longest_block)
        }
    }

    /// The size to record for the file, given the one that most files have.
    pub fn beside(self, usual: u64, is_striped: bool) -> Option<u64> {
        match self {
            Self::Shown(size) => Some(size),
            Self::WithoutEffect => None,
            // The blocks rule out the usual size, and people choose powers of two.
            Self::AtLeast(least) if least > usual => least.checked_next_power_of_two(),
            // Otherwise the planner would take a group's length for the least that the size can be.
            Self::AtLeast(_) => is_striped.then_some(usual),
        }
    }
}

/// The first block of a group is its longest. Mirrors `StripedBlockUtil.getInternalBlockLength`.
fn first_block_length(group_length: u64, striping: Striping) -> u64 {
    let stripe_size = striping.cell_size * striping.data_blocks;
    let in_full_stripes = group_length / stripe_size * striping.cell_size;
    in_full_stripes + (group_length % stripe_size).min(striping.cell_size)
}
