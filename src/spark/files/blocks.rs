//! The blocks and replicas that a listing records for its files.

use std::collections::BTreeSet;
use std::ops::Range;

use index_vec::{IndexVec, define_index_type};

use crate::spark::cluster::{NodeId, Topology};
use crate::support::ids;

define_index_type! {
    /// A block of any file. A file's blocks are adjacent.
    pub struct BlockId = u32;
}

define_index_type! {
    pub struct LayoutId = u32;
}

/// How one file is stored.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// The size that the file was written with, where that is known. Its blocks can be shorter, and an
    /// erasure-coded block group is longer.
    pub block_size: Option<u64>,
    /// Empty where only the block size is known.
    pub blocks: Range<BlockId>,
    /// False where the listing gives the blocks' lengths and not their nodes.
    pub lists_replicas: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlockMap {
    pub topology: Topology,
    layouts: IndexVec<LayoutId, Layout>,
    /// The offset in its file at which each block ends.
    ends: IndexVec<BlockId, u64>,
    /// Where each block's run in `replicas` ends.
    replica_ends: IndexVec<BlockId, u32>,
    replicas: Vec<NodeId>,
    damaged: BTreeSet<BlockId>,
    lists_replicas: bool,
}

impl BlockMap {
    /// The id that the next block will get.
    pub fn next_block(&self) -> BlockId {
        self.ends.next_idx()
    }

    pub fn replica_count(&self) -> usize {
        self.replicas.len()
    }

    /// Whether any file has a layout.
    pub fn has_layouts(&self) -> bool {
        !self.layouts.is_empty()
    }

    /// Whether the nodes of any file's blocks are listed, even if there are none left.
    pub fn lists_replicas(&self) -> bool {
        self.lists_replicas
    }

    pub fn push_block(&mut self, end: u64, replicas: &[NodeId]) -> BlockId {
        self.replicas.extend_from_slice(replicas);
        self.replica_ends.push(self.replicas.len() as u32);
        self.ends.push(end)
    }

    pub fn push_layout(&mut self, layout: Layout) -> LayoutId {
        self.lists_replicas |= layout.lists_replicas;
        self.layouts.push(layout)
    }

    pub fn layout(&self, id: LayoutId) -> &Layout {
        &self.layouts[id]
    }

    /// The offset at which each of a file's blocks ends.
    pub fn ends(&self, layout: &Layout) -> &[u64] {
        &self.ends[layout.blocks.clone()].raw
    }

    pub fn lengths(&self, layout: &Layout) -> impl Iterator<Item = u64> {
        let ends = self.ends(layout);
        let starts = [0].iter().chain(ends);
        ends.iter().zip(starts).map(|(end, start)| end - start)
    }

    pub fn set_end(&mut self, block: BlockId, end: u64) {
        self.ends[block] = end;
    }

    pub fn replicas(&self, block: BlockId) -> &[NodeId] {
        let start = if block.index() == 0 {
            0
        } else {
            self.replica_ends[block - 1]
        };
        &self.replicas[start as usize..self.replica_ends[block] as usize]
    }

    /// Notes a block that cannot be read although it may list nodes: all its replicas are corrupt, or too few of its
    /// erasure-coded stripes are left.
    pub fn mark_damaged(&mut self, block: BlockId) {
        self.damaged.insert(block);
    }

    pub fn is_damaged(&self, block: BlockId) -> bool {
        self.damaged.contains(&block)
    }

    /// Whether some block of the file is damaged or has no replica left.
    pub fn has_unreadable_block(&self, layout: &Layout) -> bool {
        ids::each(layout.blocks.clone()).any(|block| {
            let is_missing = layout.lists_replicas && self.replicas(block).is_empty();
            is_missing || self.is_damaged(block)
        })
    }
}
