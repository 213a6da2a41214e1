//! The plan after rewriting each folder's small files into files of a target size. The listing is only imagined.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::Result;

use crate::cancel::Cancel;
use crate::listing::{
    BlockMap, Builder, EntryId, FolderId, InputTree, Layout, Listing, ListingInfo, Metadata,
    PathSpec, names,
};
use crate::plan::Planner;
use crate::settings::{Key, Reader, Settings};
use crate::text::{grouped, size};

/// Each figure now, and after.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    pub files: [u64; 2],
    /// `None` where the reader fails.
    pub partitions: [Option<usize>; 2],
}

impl Effect {
    /// `120 → 3`, for the files and for the partitions.
    pub fn arrows(&self) -> [String; 2] {
        let partitions = self
            .partitions
            .map(|count| count.map_or("no plan".to_owned(), |count| grouped(count as u64)));
        let partitions = if self.partitions == [None; 2] {
            &partitions[..1]
        } else {
            &partitions
        };
        [self.files.map(grouped).join(" → "), partitions.join(" → ")]
    }
}

pub struct Compaction {
    pub reader: Reader,
    pub target: u64,
    pub total: Effect,
    /// For each folder that was asked about: the files directly in it, read alone.
    pub folders: HashMap<FolderId, Effect>,
}

impl Compaction {
    pub fn preview(
        planner: &Planner,
        reader: Reader,
        settings: &Settings,
        folders: impl Iterator<Item = FolderId>,
        cancel: &Cancel,
    ) -> Result<Self> {
        let (tree, listing) = (&planner.tree, &planner.tree.listing);
        let target = settings.number(Key::CompactSize).unwrap_or(1).max(1) as u64;
        let (items, blocks) = rewrite(tree, settings.on(&listing).small_size(), target);
        let effect = |planners: [&Planner; 2]| Effect {
            files: planners.map(|planner| planner.tree.data.files),
            partitions: planners.map(|planner| {
                planner
                    .plan(reader, settings, cancel)
                    .ok()
                    .map(|plan| plan.partition_count())
            }),
        };
        let planner_of = |listing: Listing, spec| {
            Planner::new(Arc::new(InputTree::new(Arc::new(listing), spec)))
        };

        let after = planner_of(
            crate::listing::rewrite_files(listing, blocks.clone(), |id| items[id])?,
            tree.spec.clone(),
        );
        let mut compaction = Self {
            reader,
            target,
            total: effect([planner, &after]),
            folders: HashMap::new(),
        };
        drop(after);
        let mut is_covered =
            index_vec::IndexVec::<EntryId, bool>::from(vec![false; listing.entry_count()]);
        tree.data_files().for_each(|id| is_covered[id] = true);
        for folder in folders.take_while(|_| !cancel.is_requested()) {
            if compaction.folders.contains_key(&folder) {
                continue;
            }
            let path = listing.absolute_path(listing.folder(folder).entry);
            let alone = |item_of: &dyn Fn(EntryId) -> Option<Metadata>| -> Result<Planner> {
                // The same root keeps each file's simulated replicas.
                let root = Some(crate::listing::Location {
                    path: listing.folder_path(tree.base),
                    ..listing.info.root.clone().unwrap_or_default()
                });
                let mut builder = Builder::new(
                    ListingInfo {
                        root,
                        commit_log: None,
                        ..listing.info.clone()
                    },
                    blocks.clone(),
                );
                let place = builder.push_path(&path)?;
                for (id, item) in listing
                    .children(folder)
                    .filter(|&id| is_covered[id])
                    .filter_map(|id| Some((id, item_of(id)?)))
                {
                    builder.push(place, listing.name(id), item)?;
                }
                Ok(planner_of(
                    builder.finish(),
                    Arc::new(PathSpec::exact(&path)),
                ))
            };
            compaction.folders.insert(
                folder,
                effect([
                    &alone(&|id| Some(listing.metadata(id)))?,
                    &alone(&|id| items[id])?,
                ]),
            );
        }
        Ok(compaction)
    }

    pub fn summary(&self) -> String {
        let [files, partitions] = self.total.arrows();
        format!(
            "If compacted to {}: files {files}, partitions {partitions}",
            size(self.target)
        )
    }
}

/// Each entry as it would be. The new files take the names of the first old ones, so a glob or a codec still applies.
fn rewrite(
    tree: &InputTree,
    small_size: u64,
    target: u64,
) -> (
    index_vec::IndexVec<EntryId, Option<Metadata>>,
    Arc<BlockMap>,
) {
    let listing = &tree.listing;
    let mut groups: BTreeMap<(FolderId, &str), Vec<EntryId>> = BTreeMap::new();
    for id in tree
        .data_files()
        .filter(|&id| listing.size(id) < small_size && !listing.traits(id).is_hidden())
    {
        groups
            .entry((listing.parent(id), names::suffix(listing.name(id))))
            .or_default()
            .push(id);
    }
    let mut items: index_vec::IndexVec<EntryId, Option<Metadata>> = (0..listing.entry_count())
        .map(EntryId::new)
        .map(|id| Some(listing.metadata(id)))
        .collect();
    let mut blocks = BlockMap::clone(&listing.blocks);
    for files in groups.values() {
        let bytes: u64 = files.iter().map(|&id| listing.size(id)).sum();
        let count = bytes.div_ceil(target).max(1);
        if count >= files.len() as u64 {
            continue;
        }
        for (index, &id) in (0..).zip(files) {
            let size = (index < count).then(|| target.min(bytes - index * target));
            items[id] = size.map(|size| Metadata {
                size,
                layout: relocate(listing, files, index, size, &mut blocks),
                ..listing.metadata(id)
            });
        }
    }
    (items, Arc::new(blocks))
}

/// Where replicas are recorded, a new file's blocks are assumed to land where old files' first blocks were.
fn relocate(
    listing: &Listing,
    old_files: &[EntryId],
    index: u64,
    size: u64,
    blocks: &mut BlockMap,
) -> Option<crate::listing::LayoutId> {
    let first_replicas = |&id: &EntryId| {
        Some(
            listing.blocks.replicas(
                listing
                    .layout(id)
                    .filter(|layout| layout.lists_replicas)?
                    .blocks
                    .start,
            ),
        )
    };
    if listing.blocks.next_block().index() == 0
        || first_replicas(&old_files[index as usize]).is_none()
    {
        return None;
    }
    let (start, block_size) = (blocks.next_block(), listing.info.block_size());
    let places = old_files[index as usize..]
        .iter()
        .filter_map(first_replicas)
        .cycle();
    for (count, replicas) in (1..=size.div_ceil(block_size)).zip(places) {
        blocks.push_block(size.min(count * block_size), replicas);
    }
    Some(blocks.push_layout(Layout {
        block_size: None,
        blocks: start..blocks.next_block(),
        lists_replicas: true,
    }))
}
