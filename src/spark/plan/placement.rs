//! Where each file's bytes lie: on `localhost`, as a listing records, or as simulated.
//!
//! Mirrors each file system's `getFileBlockLocations`.

use std::ops::Range;
use std::sync::Arc;

use index_vec::{IndexVec, index_vec};

use crate::spark::cluster::{Cluster, NodeId, Topology, hash_name};
use crate::spark::files::{
    BlockHosts, BlockId, BlockMap, EntryId, FileSystem, InputTree, Layout, Listing,
};
use crate::spark::settings::Settings;

pub struct Simulation {
    cluster: Cluster,
    topology: Topology,
    path_hashes: IndexVec<EntryId, u64>,
}

impl Simulation {
    /// Paths are hashed from the tree's base, so a copy of a folder gets the same replicas.
    pub fn new(cluster: Cluster, tree: &InputTree) -> Self {
        let listing = &tree.listing;
        let base = listing.folder(tree.base).entry;
        let mut path_hashes = index_vec![0; listing.entry_count()];
        for id in listing.entry_ids().filter(|&id| id > base) {
            let parent = listing.folder(listing.parent(id)).entry;
            path_hashes[id] = hash_name(path_hashes[parent], listing.name(id));
        }
        Self {
            cluster,
            topology: cluster.topology(),
            path_hashes,
        }
    }
}

#[derive(Clone)]
pub struct Placement {
    listing: Arc<Listing>,
    simulation: Option<Arc<Simulation>>,
    keeps_recorded_blocks: bool,
    pub file_system: &'static FileSystem,
    /// Of the files for which the listing records none.
    pub block_size: i64,
}

impl Placement {
    pub(super) fn new(
        listing: Arc<Listing>,
        settings: &Settings,
        simulation: Option<Arc<Simulation>>,
    ) -> Self {
        let effective = settings.on(&listing);
        Self {
            keeps_recorded_blocks: effective.keeps_recorded_blocks(),
            file_system: effective.file_system(),
            block_size: effective.block_size(),
            simulation,
            listing,
        }
    }

    /// The simulated cluster, if there is one.
    pub fn cluster(&self) -> Option<Cluster> {
        Some(self.simulation.as_ref()?.cluster)
    }

    pub fn topology(&self) -> &Topology {
        match &self.simulation {
            Some(simulation) => &simulation.topology,
            None => &self.listing.blocks.topology,
        }
    }

    /// Whether some file may have blocks, or a block size, of its own.
    pub fn has_recorded_blocks(&self) -> bool {
        self.keeps_recorded_blocks
    }

    /// Whether a file with no recorded blocks is still divided at every [`Self::block_size`] bytes.
    pub fn has_even_blocks(&self) -> bool {
        self.simulation.is_some()
            || self.file_system.block_hosts == BlockHosts::LocalhostForEachBlock
    }

    fn layout(&self, file: EntryId) -> Option<&Layout> {
        if self.keeps_recorded_blocks {
            self.listing.layout(file)
        } else {
            None
        }
    }

    /// A block size that the listing records is a fact, which no setting changes.
    pub fn block_size_of(&self, file: EntryId) -> i64 {
        let Some(layout) = self.layout(file) else {
            return self.block_size;
        };
        let usual = self.listing.info.block_size();
        if layout.blocks.is_empty() && layout.block_size.is_none_or(|own| own == usual) {
            return self.block_size;
        }
        // No block is longer than the size that its file was written with.
        let at_least = || self.listing.blocks.lengths(layout).fold(usual, u64::max);
        layout.block_size.unwrap_or_else(at_least) as i64
    }

    pub fn blocks(&self, file: EntryId) -> FileBlocks<'_> {
        self.blocks_with_size(file, self.listing.size(file))
    }

    /// For a pass that has the sizes at hand, and so need not look at the listing.
    #[inline]
    pub(super) fn blocks_with_size(&self, file: EntryId, size: u64) -> FileBlocks<'_> {
        let map = &*self.listing.blocks;
        let layout = self.layout(file).filter(|layout| !layout.blocks.is_empty());
        let bounds = match layout {
            Some(layout) => Bounds::Recorded(map.ends(layout)),
            None if self.has_even_blocks() => Bounds::Every(self.block_size_of(file).max(1) as u64),
            None => Bounds::WholeFile,
        };
        let nodes = match (&self.simulation, layout) {
            (Some(simulation), _) => Nodes::Simulated { simulation, file },
            (None, Some(layout)) if layout.lists_replicas => Nodes::Recorded {
                map,
                first: layout.blocks.start,
            },
            (None, _) => Nodes::Localhost,
        };
        FileBlocks {
            size,
            bounds,
            nodes,
        }
    }
}

/// A file's blocks as its file system reports them. A local file is one however large it is; an empty file has none.
pub struct FileBlocks<'a> {
    size: u64,
    bounds: Bounds<'a>,
    nodes: Nodes<'a>,
}

enum Bounds<'a> {
    WholeFile,
    /// A block ends after every so many bytes.
    Every(u64),
    /// The offset at which each block ends.
    Recorded(&'a [u64]),
}

enum Nodes<'a> {
    Localhost,
    Recorded {
        map: &'a BlockMap,
        first: BlockId,
    },
    Simulated {
        simulation: &'a Simulation,
        file: EntryId,
    },
}

impl FileBlocks<'_> {
    pub fn count(&self) -> u64 {
        match self.bounds {
            Bounds::WholeFile => u64::from(self.size > 0),
            Bounds::Every(block_size) => self.size.div_ceil(block_size),
            Bounds::Recorded(ends) => ends.len() as u64,
        }
    }

    /// The bytes of the file that a block holds.
    pub fn range(&self, block: u64) -> Range<u64> {
        match self.bounds {
            Bounds::WholeFile => 0..self.size,
            Bounds::Every(block_size) => {
                let start = block * block_size;
                start..self.size.min(start + block_size)
            }
            Bounds::Recorded(ends) => {
                let index = block as usize;
                let start = if index == 0 { 0 } else { ends[index - 1] };
                start..ends[index]
            }
        }
    }

    /// The block that holds a byte of the file.
    pub fn block_at(&self, offset: u64) -> u64 {
        match self.bounds {
            Bounds::WholeFile => 0,
            Bounds::Every(block_size) => offset / block_size,
            Bounds::Recorded(ends) => {
                let ended_before = ends.partition_point(|&end| end <= offset);
                ended_before.min(ends.len() - 1) as u64
            }
        }
    }

    /// Replaces `replicas` with the block's, or with none if there is no such block.
    #[inline]
    pub fn replicas(&self, block: u64, replicas: &mut Vec<NodeId>) {
        replicas.clear();
        if block >= self.count() {
            return;
        }
        match self.nodes {
            Nodes::Localhost => replicas.push(NodeId::LOCALHOST),
            Nodes::Recorded { map, first } => {
                replicas.extend_from_slice(map.replicas(first + block as usize));
            }
            Nodes::Simulated { simulation, file } => {
                let path_hash = simulation.path_hashes[file];
                simulation.cluster.place(path_hash, block, replicas);
            }
        }
    }
}
