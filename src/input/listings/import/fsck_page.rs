//! The blocks of all files below a folder, from the NameNode's own fsck page.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};

use super::host_names::HostNames;
use super::reader::read;
use crate::input::progress::Progress;
use crate::input::stores::{Block, Replica, Store};
use crate::spark::files::{Layout, Listing};
use crate::support::ids;

/// By each file's absolute path. It leaves out the files for which the page cannot be had, or has a node whose name
/// is not known.
pub fn fsck_blocks(store: &dyn Store, folder: &str) -> Result<HashMap<String, Vec<Block>>> {
    // The NameNode escapes these for HTML, and then looks for another path.
    if folder.contains(['&', '<', '>', '"', '\'']) {
        return Ok(HashMap::new());
    }
    let page = store
        .fsck_page(folder)?
        .context("only HDFS has an fsck page")?;
    let named_hosts: HashSet<String> = page.host_names.values().cloned().collect();
    let host_names = HostNames::from(page.host_names);
    let listing = read(&page.text[..], &host_names, &Progress::default())
        .context("the NameNode's fsck page cannot be read")?;
    let mut files = HashMap::new();
    for id in listing.entry_ids() {
        let Some(layout) = listing.layout(id).filter(|layout| layout.lists_replicas) else {
            continue;
        };
        let blocks = blocks_of(layout, &listing);
        let mut replicas = blocks.iter().flat_map(|block| &block.replicas);
        if replicas.all(|replica| named_hosts.contains(&replica.host)) {
            files.insert(listing.absolute_path(id), blocks);
        }
    }
    Ok(files)
}

fn blocks_of(layout: &Layout, listing: &Listing) -> Vec<Block> {
    let map = &listing.blocks;
    let mut blocks = vec![];
    for (id, length) in ids::each(layout.blocks.clone()).zip(map.lengths(layout)) {
        let nodes = map.replicas(id).iter().map(|&node| map.topology.node(node));
        let mut replicas: Vec<Replica> = nodes
            .map(|node| Replica {
                rack: map.topology.rack(node.rack).to_owned(),
                host: map.topology.host(node.host).to_owned(),
            })
            .collect();
        replicas.sort();
        blocks.push(Block {
            length,
            replicas,
            is_damaged: map.is_damaged(id),
        });
    }
    blocks
}
