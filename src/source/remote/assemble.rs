//! Makes a listing of what was found on a store.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::found::{Found, FoundFile};
use crate::listing::{FileSystem, Layout, Listing, ListingInfo, Location, Metadata};
use crate::source::import::{Draft, HostNames};
use crate::source::progress::Progress;
use crate::store::Block;

/// The end of an old form of folder marker, which S3A passes over. Mirrors `Listing.AcceptAllButSelfAndS3nDirs`.
const OLD_MARKER: &str = "_$folder$";

/// A file that changes has another key, and so is asked about again.
pub type KnownBlocks = HashMap<FoundFile, Vec<Block>>;

/// The listing's root is the top of the store. `blocks` is `None` where no reader wants them.
pub fn listing(found: &Found, blocks: Option<&KnownBlocks>, top: &Location) -> Result<Listing> {
    let mut info = ListingInfo::on_store(top.clone());
    info.block_size = usual_block_size(&found.files);
    info.tables_above.clone_from(&found.tables_above);
    let has_old_markers = info.file_system().classes == FileSystem::S3A.classes
        || top.scheme.as_deref() == Some("s3n");

    let host_names = HostNames::default();
    let progress = Progress::default();
    let mut draft = Draft::new(&host_names, &progress);
    for folder in &found.folders {
        draft.add_folder(&folder.path, folder.why_unlisted.clone())?;
    }
    for file in &found.files {
        let path = &file.path;
        ensure!(
            !path.split('/').any(|name| matches!(name, "." | "..")),
            "the key {}{path} has . or .. for a name, so Spark cannot reach it",
            top.prefix()
        );
        if has_old_markers && path.ends_with(OLD_MARKER) {
            let (folder, _) = path.rsplit_once('/').unwrap_or_default();
            draft.add_folder(folder, None)?;
            continue;
        }
        add_file(&mut draft, file, blocks).with_context(|| format!("{}{path}", top.prefix()))?;
    }
    draft.finish("/", info)
}

fn add_file(draft: &mut Draft, file: &FoundFile, blocks: Option<&KnownBlocks>) -> Result<()> {
    let metadata = Metadata {
        size: file.size,
        arrived: u32::try_from(file.modified / 1000).unwrap_or(0),
        ..Metadata::default()
    };
    let id = draft.add_file(&file.path, metadata)?;
    if file.block_size.is_none() {
        return Ok(());
    }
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

/// The one that most files have, and of two such the larger.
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
