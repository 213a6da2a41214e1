//! Makes a listing of what was found on a store.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::found::{Found, FoundFile};
use crate::input::listings::import::{Draft, HostNames};
use crate::input::progress::Progress;
use crate::input::stores::Block;
use crate::spark::files::{Layout, Listing, ListingInfo, Location, Metadata, Origin};

/// A file that changes has another key, and so is asked about again.
pub type KnownBlocks = HashMap<FoundFile, Vec<Block>>;

/// The listing's root is the top of the store. `blocks` is `None` where no reader wants them.
pub fn listing(found: &Found, blocks: Option<&KnownBlocks>, top: &Location) -> Result<Listing> {
    let mut info = ListingInfo::new(Origin::at(top));
    info.block_size = usual_block_size(&found.files);
    info.tables_above.clone_from(&found.tables_above);
    let obstacle_of =
        |file: &FoundFile| file.obstacle.map(|obstacle| (file.path.clone(), obstacle));
    info.obstacles = Arc::new(found.files.iter().filter_map(obstacle_of).collect());
    info.skipped_archives = found.skipped_archives;
    let is_object_store = info.is_object_store();
    let has_old_markers = matches!(top.scheme.as_deref(), Some("s3" | "s3a" | "s3n"));

    let host_names = HostNames::default();
    let progress = Progress::default();
    let mut draft = Draft::new(&host_names, &progress);
    for folder in &found.folders {
        draft.add_folder(&folder.path, folder.why_unlisted.clone())?;
    }
    for file in &found.files {
        let added = if is_object_store {
            draft.add_key(&file.path[1..], file.size, file.seconds(), has_old_markers)
        } else {
            add_file(&mut draft, file, blocks)
        };
        added.with_context(|| format!("{}{}", top.prefix(), file.path))?;
    }
    draft.finish("/", info)
}

fn add_file(draft: &mut Draft, file: &FoundFile, blocks: Option<&KnownBlocks>) -> Result<()> {
    let metadata = Metadata {
        size: file.size,
        arrived: file.seconds(),
        ..Metadata::default()
    };
    let id = draft.add_file(&file.path, metadata)?;
    let first_block = draft.blocks.next_block();
    if let Some(blocks) = blocks.and_then(|known| known.get(file)) {
        add_blocks(draft, file.size, blocks)?;
    }
    let layout = Layout {
        block_size: file.block_size,
        blocks: first_block..draft.blocks.next_block(),
        lists_replicas: blocks.is_some(),
    };
    draft.set_layout(id, layout);
    Ok(())
}

/// A file that is being written can have other blocks than its listed size says. Spark goes by that size.
fn add_blocks(draft: &mut Draft, size: u64, blocks: &[Block]) -> Result<()> {
    let mut end: u64 = 0;
    let mut nodes = vec![];
    for (index, block) in blocks.iter().enumerate() {
        if end == size {
            break;
        }
        let is_last = index + 1 == blocks.len();
        end = if is_last {
            size
        } else {
            end.saturating_add(block.length).min(size)
        };
        nodes.clear();
        for replica in &block.replicas {
            nodes.push(draft.node(&replica.rack, &replica.host)?);
        }
        let id = draft.blocks.push_block(end, &nodes);
        if block.is_damaged {
            draft.blocks.mark_damaged(id);
        }
    }
    Ok(())
}

/// The commonest block size. In a tie, the larger wins.
fn usual_block_size(files: &[FoundFile]) -> Option<u64> {
    let mut counts: HashMap<u64, usize> = HashMap::new();
    for size in files.iter().filter_map(|file| file.block_size) {
        *counts.entry(size).or_default() += 1;
    }
    let usual = counts
        .into_iter()
        .max_by_key(|&(size, count)| (count, size));
    usual.map(|(size, _)| size)
}
