//! Imagines each folder's small files rewritten into files of a target size. Nothing is written.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use index_vec::{IndexVec, index_vec};

use crate::answer::explanation::bucket_of;
use crate::input::tables::CompactionSizes;
use crate::spark::files::{
    BlockId, BlockMap, EntryId, FolderId, InputTree, Layout, LayoutId, Listing, Metadata, names,
};

/// The files as they would be. New files take the names of the first old ones, so a glob or a codec still applies.
pub(super) struct RewrittenFiles {
    is_merged: IndexVec<EntryId, bool>,
    /// Each new file takes the name of an old one, whose id is its key here.
    new_files: HashMap<EntryId, Metadata>,
    pub blocks: Arc<BlockMap>,
    /// Whether a small file's name tells a bucket.
    pub has_buckets: bool,
    /// The suffix of the files that are merged, where small files with another are left as they are.
    pub only_suffix: Option<String>,
}

/// Files are merged only with others in their folder that have their bucket.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MergeKey<'a> {
    folder: FolderId,
    bucket: Option<&'a str>,
}

impl RewrittenFiles {
    pub fn of(tree: &InputTree, small_size: u64, target: u64) -> Self {
        let listing = &tree.listing;
        let mut is_merged = index_vec![false; listing.entry_count()];
        let mut new_files = HashMap::new();
        let mut blocks = BlockMap::clone(&listing.blocks);
        let suffix = suffix_to_merge(tree, small_size);
        let has_suffix = |&id: &EntryId| names::suffix(listing.name(id)) == suffix;
        let groups = grouped(listing, small_files(tree, small_size).filter(has_suffix));
        let leaves_others = !small_files(tree, small_size).all(|id| has_suffix(&id));
        for old_files in groups.values() {
            let mut bytes_left = bytes_of(listing, old_files);
            let new_count = files_for(bytes_left, target);
            if new_count >= old_files.len() {
                continue;
            }
            for (index, &id) in old_files[..new_count].iter().enumerate() {
                let size = bytes_left.min(target);
                bytes_left -= size;
                let new_file = Metadata {
                    size,
                    layout: add_layout(listing, &old_files[index..], size, &mut blocks),
                    ..listing.metadata(id)
                };
                new_files.insert(id, new_file);
            }
            for &id in old_files {
                is_merged[id] = true;
            }
        }
        Self {
            is_merged,
            new_files,
            blocks: Arc::new(blocks),
            has_buckets: groups.keys().any(|key| key.bucket.is_some()),
            only_suffix: leaves_others.then(|| suffix.to_owned()),
        }
    }

    /// The file that has this entry's name after the rewrite. `None` for a file that was merged into others.
    pub fn in_place_of(&self, listing: &Listing, id: EntryId) -> Option<Metadata> {
        if self.is_merged[id] {
            self.new_files.get(&id).copied()
        } else {
            Some(listing.metadata(id))
        }
    }
}

/// How many fewer these files would be after the rewrite.
pub(super) fn files_saved(listing: &Listing, files: &[EntryId], sizes: CompactionSizes) -> u64 {
    let small_files = || {
        files
            .iter()
            .copied()
            .filter(|&id| listing.size(id) < sizes.small)
    };
    let suffix = commonest_suffix(listing, small_files());
    let has_suffix = |&id: &EntryId| names::suffix(listing.name(id)) == suffix;
    let saved_in = |old_files: &Vec<EntryId>| {
        let new_count = files_for(bytes_of(listing, old_files), sizes.target);
        old_files.len().saturating_sub(new_count) as u64
    };
    grouped(listing, small_files().filter(has_suffix))
        .values()
        .map(saved_in)
        .sum()
}

fn bytes_of(listing: &Listing, files: &[EntryId]) -> u64 {
    files.iter().map(|&id| listing.size(id)).sum()
}

fn files_for(bytes: u64, target: u64) -> usize {
    bytes.div_ceil(target).max(1) as usize
}

/// The data files that a compacted copy holds: those with no name that Spark skips on the way to them.
pub fn visible_files(tree: &InputTree) -> impl Iterator<Item = EntryId> {
    let listing = &tree.listing;
    let is_skipped = |id| {
        // A key's name may start with an underscore.
        listing.traits(id).is_hidden()
            && (listing.name(id).starts_with('.') || !listing.name(id).contains('='))
    };
    let is_in_skipped_folder = |folder| {
        let mut above = listing
            .ancestors(folder)
            .take_while(|&own| own != tree.base);
        above.any(|own| is_skipped(listing.folder(own).entry))
    };
    let skipped_folders: IndexVec<FolderId, bool> =
        listing.folder_ids().map(is_in_skipped_folder).collect();
    tree.data_files()
        .filter(move |&id| !is_skipped(id) && !skipped_folders[listing.parent(id)])
}

fn small_files(tree: &InputTree, small_size: u64) -> impl Iterator<Item = EntryId> {
    visible_files(tree).filter(move |&id| tree.listing.size(id) < small_size)
}

/// The commonest suffix among the small files. The compaction code reads one format, and copies other files unchanged.
pub fn suffix_to_merge(tree: &InputTree, small_size: u64) -> &str {
    commonest_suffix(&tree.listing, small_files(tree, small_size))
}

fn commonest_suffix(listing: &Listing, files: impl Iterator<Item = EntryId>) -> &str {
    let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
    for file in files {
        let suffix = names::suffix(listing.name(file));
        *counts.entry(suffix).or_default() += 1;
    }
    let commonest = counts.into_iter().max_by_key(|&(_, count)| count);
    commonest.map_or("", |(suffix, _)| suffix)
}

fn grouped(
    listing: &Listing,
    files: impl Iterator<Item = EntryId>,
) -> BTreeMap<MergeKey<'_>, Vec<EntryId>> {
    let mut groups: BTreeMap<MergeKey, Vec<EntryId>> = BTreeMap::new();
    for id in files {
        let key = MergeKey {
            folder: listing.parent(id),
            bucket: bucket_of(listing, id),
        };
        groups.entry(key).or_default().push(id);
    }
    groups
}

/// Where the listing records replicas, a new file's blocks are assumed to land where the old files' first blocks were.
fn add_layout(
    listing: &Listing,
    old_files: &[EntryId],
    size: u64,
    blocks: &mut BlockMap,
) -> Option<LayoutId> {
    first_listed_block(listing, old_files[0])?;
    let block_size = listing.info.block_size();
    let old_blocks = old_files
        .iter()
        .filter_map(|&id| first_listed_block(listing, id));
    let start = blocks.next_block();
    for (number, old_block) in (1..=size.div_ceil(block_size)).zip(old_blocks.cycle()) {
        let end = size.min(number * block_size);
        blocks.push_block(end, listing.blocks.replicas(old_block));
    }
    Some(blocks.push_layout(Layout {
        block_size: None,
        blocks: start..blocks.next_block(),
        lists_replicas: true,
    }))
}

/// A file's first block, if the listing names its nodes.
fn first_listed_block(listing: &Listing, file: EntryId) -> Option<BlockId> {
    let layout = listing.layout(file)?;
    (layout.lists_replicas && !layout.blocks.is_empty()).then_some(layout.blocks.start)
}
