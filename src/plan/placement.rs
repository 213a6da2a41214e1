//! Where each file's bytes lie: on `localhost`, as a listing records, or as simulated.

use std::ops::Range;
use std::sync::Arc;

use crate::cluster::{Cluster, LOCALHOST, SiteId, Topology, hash_name};
use crate::listing::{BlockMap, Dataset, EntryId, Listing};

pub struct Simulation {
    cluster: Cluster,
    topology: Topology,
    /// Of each entry's path.
    hashes: Vec<u64>,
}

impl Simulation {
    /// Paths are hashed from the dataset's base, so a copy of a folder gets the same replicas.
    pub fn new(cluster: Cluster, dataset: &Dataset) -> Self {
        let listing = &dataset.listing;
        let mut hashes = vec![0; listing.entry_count()];
        for id in listing.folder(dataset.base).entry + 1..hashes.len() as EntryId {
            hashes[id as usize] = hash_name(
                hashes[listing.folder(listing.parent(id)).entry as usize],
                listing.name(id),
            );
        }
        Self {
            cluster,
            topology: cluster.topology(),
            hashes,
        }
    }
}

#[derive(Clone)]
pub struct Placement {
    pub(super) listing: Arc<Listing>,
    pub(super) simulation: Option<Arc<Simulation>>,
    pub block_size: i64,
}

impl Placement {
    pub fn cluster(&self) -> Option<Cluster> {
        self.simulation
            .as_ref()
            .map(|simulation| simulation.cluster)
    }

    pub fn topology(&self) -> &Topology {
        self.simulation
            .as_ref()
            .map_or(&self.listing.blocks.topology, |simulation| {
                &simulation.topology
            })
    }

    /// Whether some file may have a block size of its own.
    pub fn has_recorded_blocks(&self) -> bool {
        self.simulation.is_none() && !self.listing.blocks.layouts().is_empty()
    }

    /// A block size that the listing records is a fact, which no setting changes.
    pub fn block_size_of(&self, file: EntryId) -> i64 {
        let (map, listed) = (&self.listing.blocks, self.listing.facts.block_size());
        match map
            .layout(self.listing.item(file).layout)
            .filter(|_| self.simulation.is_none())
        {
            Some(layout)
                if !layout.blocks.is_empty()
                    || layout.block_size.is_some_and(|own| own != listed) =>
            {
                layout
                    .block_size
                    .unwrap_or(listed)
                    .max(map.ends(layout).first().copied().unwrap_or(0)) as i64
            }
            _ => self.block_size,
        }
    }

    pub fn locations(&self, file: EntryId) -> Locations<'_> {
        self.locations_of(file, self.listing.size(file))
    }

    /// For a pass that has the sizes at hand: in name order, each look at the listing is a cache miss.
    pub(super) fn locations_of(&self, file: EntryId, size: u64) -> Locations<'_> {
        let map = &*self.listing.blocks;
        let spread = match &self.simulation {
            Some(simulation) => {
                let (cluster, hash) = (&simulation.cluster, &simulation.hashes[file as usize]);
                Spread::Simulated {
                    cluster,
                    hash,
                    block_size: self.block_size.max(1) as u64,
                }
            }
            None if map.block_count() == 0 => Spread::Local,
            None => map
                .located(self.listing.item(file).layout)
                .map_or(Spread::Local, |layout| Spread::Recorded {
                    map,
                    first: layout.blocks.start,
                    ends: map.ends(layout),
                }),
        };
        Locations { size, spread }
    }
}

/// A file's blocks. A local file has one location however large it is, and an empty file has none.
pub struct Locations<'a> {
    size: u64,
    spread: Spread<'a>,
}

enum Spread<'a> {
    Local,
    Recorded {
        map: &'a BlockMap,
        first: u32,
        ends: &'a [u64],
    },
    Simulated {
        cluster: &'a Cluster,
        hash: &'a u64,
        block_size: u64,
    },
}

impl Locations<'_> {
    pub fn count(&self) -> u64 {
        match self.spread {
            Spread::Local => u64::from(self.size > 0),
            Spread::Recorded { ends, .. } => ends.len() as u64,
            Spread::Simulated { block_size, .. } => self.size.div_ceil(block_size),
        }
    }

    pub fn range(&self, block: u64) -> Range<u64> {
        match self.spread {
            Spread::Local => 0..self.size,
            Spread::Recorded { ends, .. } => {
                block
                    .checked_sub(1)
                    .map_or(0, |before| ends[before as usize])..ends[block as usize]
            }
            Spread::Simulated { block_size, .. } => {
                block * block_size..self.size.min((block + 1) * block_size)
            }
        }
    }

    /// The block that holds a byte of the file.
    pub fn block_at(&self, offset: u64) -> u64 {
        match self.spread {
            Spread::Local => 0,
            Spread::Recorded { ends, .. } => ends
                .partition_point(|&end| end <= offset)
                .min(ends.len() - 1) as u64,
            Spread::Simulated { block_size, .. } => offset / block_size,
        }
    }

    /// Replaces `replicas` with the block's, or with none if there is no such block.
    pub fn replicas(&self, block: u64, replicas: &mut Vec<SiteId>) {
        replicas.clear();
        match self.spread {
            _ if block >= self.count() => {}
            Spread::Local => replicas.push(LOCALHOST),
            Spread::Recorded { map, first, .. } => {
                replicas.extend_from_slice(map.replicas(first + block as u32))
            }
            Spread::Simulated { cluster, hash, .. } => cluster.place(*hash, block, replicas),
        }
    }
}
