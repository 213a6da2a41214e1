//! One file of an fsck report, from its line to its last block's, and the block size that its blocks show.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::syntax::{BlockLine, COMMAND, FileLine, Striping};
use crate::input::listings::import::draft::{Draft, DraftEntryId};
use crate::spark::cluster::NodeId;
use crate::spark::files::BlockId;

/// HDFS accepts only a block size that is a multiple of `dfs.bytes-per-checksum`.
const BYTES_PER_CHECKSUM: u64 = 512;

enum Replicas {
    Listed(Vec<NodeId>),
    /// The addresses to which Hadoop 2 is writing, which it prints without their racks.
    BeingWritten(Vec<String>),
    NotListed,
}

struct Block {
    /// Its offset in the file.
    end: u64,
    replicas: Replicas,
    is_damaged: bool,
}

/// A file whose block lines are being read.
pub struct ReportedFile {
    /// None for a file that Spark does not see.
    entry: Option<DraftEntryId>,
    line: u64,
    path: String,
    size: u64,
    announced_blocks: u64,
    pub is_open: bool,
    striping: Option<Striping>,
    /// fsck names them before it prints the block lines.
    corrupt_block_ids: HashSet<String>,
    blocks: Vec<Block>,
}

/// A file whose blocks are in the draft. Its layout waits for what the other files show.
pub struct StoredFile {
    pub entry: DraftEntryId,
    pub blocks: Range<BlockId>,
    pub block_size: BlockSize,
    pub is_striped: bool,
    pub lacks_replicas: bool,
}

impl ReportedFile {
    pub fn new(file: &FileLine, entry: Option<DraftEntryId>, line: u64) -> Self {
        Self {
            entry,
            line,
            path: file.path.to_owned(),
            size: file.size,
            announced_blocks: file.block_count,
            is_open: file.is_open,
            striping: file.striping,
            corrupt_block_ids: HashSet::new(),
            blocks: vec![],
        }
    }

    pub fn note_corrupt_block(&mut self, id: &str) -> Result<()> {
        self.corrupt_block_ids.insert(id.to_owned());
        self.check_room_for(self.corrupt_block_ids.len() as u64)
    }

    pub fn add_block(&mut self, line: &BlockLine, draft: &mut Draft) -> Result<()> {
        ensure!(
            line.index == self.blocks.len() as u64,
            "block {} of {} stands where block {} should",
            line.index,
            self.path,
            self.blocks.len()
        );
        self.check_room_for(line.index + 1)?;
        let end = self.listed_bytes().checked_add(line.length);
        let end = end.context("this block's length is too large")?;

        // Hadoop 2 calls a block missing until its writer has finished it, although it can be read.
        let is_being_written = self.is_open && line.index + 1 >= self.announced_blocks;
        let block = if is_being_written && line.is_missing {
            let addresses = line.addresses_being_written().map(str::to_owned);
            Block {
                end,
                replicas: Replicas::BeingWritten(addresses.collect()),
                is_damaged: false,
            }
        } else {
            self.finished_block(line, end, draft)?
        };
        self.blocks.push(block);
        Ok(())
    }

    /// The NameNode names no replica in maintenance to a reader, and corrupt ones only if there are no others. Mirrors
    /// `BlockManager.createLocatedBlock`.
    fn finished_block(&self, line: &BlockLine, end: u64, draft: &mut Draft) -> Result<Block> {
        let mut sound = vec![];
        let mut corrupt = vec![];
        for replica in line.replicas() {
            let replica = replica?;
            let name = draft.host_names.get(replica.address_and_port);
            let node = draft.node(replica.rack, name.unwrap_or(replica.address))?;
            if replica.is_corrupt {
                corrupt.push(node);
            } else if !replica.is_in_maintenance {
                sound.push(node);
            }
        }
        let has_too_few = line.lists_replicas()
            && !self.is_open
            && (sound.len() as u64) < self.replicas_needed(line.length);
        let is_damaged = line.is_missing || has_too_few || self.corrupt_block_ids.contains(line.id);
        if is_damaged {
            sound.append(&mut corrupt);
        }
        let replicas = if line.lists_replicas() || line.is_missing {
            Replicas::Listed(sound)
        } else {
            Replicas::NotListed
        };
        Ok(Block {
            end,
            replicas,
            is_damaged,
        })
    }

    /// Mirrors `BlockInfoStriped.getRealDataBlockNum`.
    fn replicas_needed(&self, length: u64) -> u64 {
        match self.striping {
            Some(striping) => length
                .div_ceil(striping.cell_size)
                .min(striping.data_blocks),
            None => 1,
        }
    }

    fn listed_bytes(&self) -> u64 {
        self.blocks.last().map_or(0, |block| block.end)
    }

    /// An open file's line does not count a last block that is still empty.
    fn check_room_for(&self, blocks: u64) -> Result<()> {
        ensure!(
            blocks <= self.announced_blocks.saturating_add(self.is_open.into()),
            "{} on line {} has {} blocks, and the listing shows more",
            self.path,
            self.line,
            self.announced_blocks
        );
        Ok(())
    }

    pub fn check_complete(&self) -> Result<()> {
        let Self {
            path, line, size, ..
        } = self;
        let announced = self.announced_blocks;
        let shown = self.blocks.len() as u64;
        ensure!(
            shown > 0 || announced == 0,
            "{path} on line {line} has no block lines: the listing is cut off, or was not made by {COMMAND}"
        );
        ensure!(
            shown >= announced,
            "{path} on line {line} has {announced} blocks, and the listing shows {shown}"
        );
        // An open file can grow between the moment that fsck takes its size and the moment that it takes its blocks.
        let bytes = self.listed_bytes();
        ensure!(
            bytes == *size || (self.is_open && bytes > *size),
            "the blocks of {path} on line {line} add up to {bytes} bytes, not {size}"
        );
        Ok(())
    }

    /// None for a file with no blocks that Spark sees.
    pub fn store(self, draft: &mut Draft) -> Result<Option<StoredFile>> {
        let Some(entry) = self.entry else {
            return Ok(None);
        };
        let first_block = draft.blocks.next_block();
        let mut lengths = vec![];
        let mut lacks_replicas = false;
        let mut start = 0;
        for block in self.blocks {
            if start == self.size {
                break;
            }
            let nodes = block.replicas.into_nodes(draft)?;
            lacks_replicas |= nodes.is_none();
            let end = block.end.min(self.size);
            let id = draft.blocks.push_block(end, &nodes.unwrap_or_default());
            if block.is_damaged {
                draft.blocks.mark_damaged(id);
            }
            lengths.push(end - start);
            start = end;
        }
        if lengths.is_empty() {
            return Ok(None);
        }
        Ok(Some(StoredFile {
            entry,
            blocks: first_block..draft.blocks.next_block(),
            block_size: BlockSize::of(&lengths, self.striping),
            is_striped: self.striping.is_some(),
            lacks_replicas,
        }))
    }
}

impl Replicas {
    fn into_nodes(self, draft: &mut Draft) -> Result<Option<Vec<NodeId>>> {
        match self {
            Self::Listed(nodes) => Ok(Some(nodes)),
            // A report that shows no other replica gets simulated ones, for all its files.
            Self::BeingWritten(addresses)
                if !addresses.is_empty() && !draft.blocks.topology.listed_nodes().is_empty() =>
            {
                let nodes = addresses
                    .iter()
                    .map(|address| draft.node_in_any_rack(address));
                Ok(Some(nodes.collect::<Result<_>>()?))
            }
            Self::BeingWritten(_) | Self::NotListed => Ok(None),
        }
    }
}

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
