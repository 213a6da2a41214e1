//! Turns a listing of format version 1 into what version 2 would hold.
//!
//! Version 1 always wrote `block_size`, also where it was only the default of the listing's origin, and it took the
//! first block of an fsck file for that file's block size. Version 2 writes only the sizes that are known.

use super::entries::PendingLayout;
use crate::spark::files::{BlockMap, Layout, ListingFormat, ListingInfo};
use crate::support::text::MIB;

/// The blocks must have their lengths.
pub fn migrate(info: &mut ListingInfo, files: &mut [PendingLayout], blocks: &BlockMap) {
    let default = match info.origin.format() {
        // Whoever described the files may have meant the size.
        ListingFormat::Described
        | ListingFormat::Gsutil
        | ListingFormat::Azure
        | ListingFormat::Dbutils => return,
        ListingFormat::Fsck => return migrate_fsck(info, files, blocks),
        ListingFormat::Local | ListingFormat::S3 => 32 * MIB,
        ListingFormat::HdfsLs => 128 * MIB,
    };
    if info.block_size == Some(default) && files.is_empty() {
        info.block_size = None;
    }
}

fn migrate_fsck(info: &mut ListingInfo, files: &mut [PendingLayout], blocks: &BlockMap) {
    let Some(listed_size) = info.block_size else {
        return;
    };
    let mut is_shown = false;
    let mut is_ruled_out = false;
    for PendingLayout { layout, .. } in files {
        let size = layout.block_size.unwrap_or(listed_size);
        if blocks.lengths(layout).any(|length| length > size) {
            is_ruled_out |= size == listed_size;
            layout.block_size = None;
        } else if has_full_blocks(layout, size, blocks) {
            is_shown |= size == listed_size;
            layout.block_size = Some(size);
        }
    }
    if !is_shown && (is_ruled_out || listed_size == 128 * MIB) {
        info.block_size = None;
    }
}

/// Whether the file has several blocks, and all but the last have this size.
fn has_full_blocks(layout: &Layout, size: u64, blocks: &BlockMap) -> bool {
    let count = blocks.ends(layout).len();
    let mut all_but_last = blocks.lengths(layout).take(count.saturating_sub(1));
    count > 1 && all_but_last.all(|length| length == size)
}
