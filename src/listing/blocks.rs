//! The blocks and replicas that a listing records for its files.

use std::ops::Range;

use crate::cluster::{SiteId, Topology};

/// 0 where nothing is recorded.
pub type LayoutId = u32;

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// The file's own block size, where that is known.
    pub block_size: Option<u64>,
    /// Indexes into the map's blocks. Empty where no replicas are recorded.
    pub blocks: Range<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlockMap {
    pub topology: Topology,
    layouts: Vec<Layout>,
    /// For each block, the offset in its file at which it ends.
    ends: Vec<u64>,
    replica_ends: Vec<u32>,
    replicas: Vec<SiteId>,
}

impl BlockMap {
    pub fn block_count(&self) -> u32 {
        self.ends.len() as u32
    }

    pub fn replica_count(&self) -> usize {
        self.replicas.len()
    }

    pub fn push_block(&mut self, end: u64, replicas: &[SiteId]) {
        self.replicas.extend_from_slice(replicas);
        self.ends.push(end);
        self.replica_ends.push(self.replicas.len() as u32);
    }

    pub fn push_layout(&mut self, layout: Layout) -> LayoutId {
        self.layouts.push(layout);
        self.layouts.len() as LayoutId
    }

    pub fn layout(&self, id: LayoutId) -> Option<&Layout> {
        self.layouts.get(id.checked_sub(1)? as usize)
    }

    /// The layout, if it has replicas.
    pub fn located(&self, id: LayoutId) -> Option<&Layout> {
        self.layout(id).filter(|layout| !layout.blocks.is_empty())
    }

    pub fn layouts(&self) -> &[Layout] {
        &self.layouts
    }

    pub fn ends(&self, layout: &Layout) -> &[u64] {
        &self.ends[layout.blocks.start as usize..layout.blocks.end as usize]
    }

    pub fn set_end(&mut self, block: u32, end: u64) {
        self.ends[block as usize] = end;
    }

    pub fn replicas(&self, block: u32) -> &[SiteId] {
        let start = block
            .checked_sub(1)
            .map_or(0, |before| self.replica_ends[before as usize]);
        &self.replicas[start as usize..self.replica_ends[block as usize] as usize]
    }
}
