//! Makes the compaction preview, by planning the files as they would be.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use anyhow::Result;
use index_vec::{IndexVec, index_vec};

use super::diagnosis::compaction_sizes;
use super::preview::{BeforeAndAfter, ClauseInPreview, CompactionPreview, FilesAndPartitions};
use super::rewrite::{RewrittenFiles, visible_files};
use super::table_compaction;
use super::table_rewrite::Rewrite;
use crate::input::tables::CompactionSizes;
use crate::spark::files::{
    Builder, EntryId, FolderId, InputTree, Location, Metadata, PathSpec, TableKind, rewrite_files,
};
use crate::spark::plan::{FileStripes, InputId, Planner, StripeRequest, StripeSource};
use crate::spark::settings::{Reader, Settings};
use crate::support::cancel::Cancel;

impl CompactionPreview {
    pub fn of(
        planner: &Planner,
        reader: Reader,
        settings: &Settings,
        folders: impl Iterator<Item = FolderId>,
        cancel: &Cancel,
    ) -> Result<Self> {
        let tree = &planner.tree;
        let CompactionSizes {
            small: small_size,
            target,
        } = compaction_sizes(tree, settings);
        if let Some(table) = &tree.table {
            let rewrite = Rewrite::new(table.snapshot.format(), small_size, target)?;
            return table_compaction::preview(planner, reader, settings, rewrite, folders, cancel);
        }
        let mut is_visible = index_vec![false; tree.listing.entry_count()];
        for id in visible_files(tree) {
            is_visible[id] = true;
        }
        let mut without_clause = settings.clone();
        without_clause.clause = None;
        let mut trial = Trial {
            tree,
            reader,
            settings,
            cancel,
            rewritten: RewrittenFiles::of(tree, small_size, target),
            is_visible,
        };
        let mut preview = Self {
            reader,
            target,
            total: BeforeAndAfter {
                before: trial.count_with(planner),
                after: trial.count_all_rewritten(planner)?,
            },
            folders: HashMap::new(),
            table: first_table(tree),
            has_buckets: trial.rewritten.has_buckets,
            only_suffix: trial.rewritten.only_suffix.clone(),
            clause: if settings.clause.is_some() {
                ClauseInPreview::InTotal
            } else {
                ClauseInPreview::None
            },
        };
        // Where one folder is all that is read, its row is the total, and needs no second listing of every file.
        let base = tree.listing.folder_path(tree.base);
        if tree.spec.is_exactly(&base)
            && !tree.has_subfolders
            && settings.clause.is_none()
            && tree.listing.info.commit_log.is_none()
        {
            preview.folders.insert(tree.base, preview.total);
        }
        // A folder that is read alone has no key columns for a clause to name.
        trial.settings = &without_clause;
        for folder in folders {
            if cancel.is_requested() {
                break;
            }
            if let Entry::Vacant(entry) = preview.folders.entry(folder) {
                let change = trial.compare_in(folder)?;
                if change.before.files > 0 {
                    entry.insert(change);
                }
            }
        }
        Ok(preview)
    }
}

/// For the whole tree as it would be.
pub(super) fn rewritten_planner(tree: &InputTree, rewritten: &RewrittenFiles) -> Result<Planner> {
    let after = |id| rewritten.in_place_of(&tree.listing, id);
    let listing = rewrite_files(&tree.listing, rewritten.blocks.clone(), after)?;
    let tree = InputTree::new(Arc::new(listing), tree.spec.clone());
    Ok(imagined_planner(tree))
}

fn imagined_planner(tree: InputTree) -> Planner {
    Planner::new(Arc::new(tree)).with_stripes(Arc::new(OneStripeEach))
}

/// An imagined ORC file has no footer, and is no larger than a stripe usually is.
struct OneStripeEach;

impl StripeSource for OneStripeEach {
    fn of(&self, request: &StripeRequest) -> Option<IndexVec<InputId, FileStripes>> {
        let whole = |&size: &u64| FileStripes::Known(std::iter::once(0..size).collect());
        Some(request.inputs.sizes.iter().map(whole).collect())
    }
}

fn first_table(tree: &InputTree) -> Option<TableKind> {
    if tree.tables.is_empty() {
        return None;
    }
    let table = tree
        .data_files()
        .find_map(|id| tree.tables.table_of(&tree.listing, id))?;
    Some(table.format)
}

/// Runs the real planner on imagined listings.
struct Trial<'a> {
    tree: &'a InputTree,
    reader: Reader,
    settings: &'a Settings,
    cancel: &'a Cancel,
    rewritten: RewrittenFiles,
    is_visible: IndexVec<EntryId, bool>,
}

impl Trial<'_> {
    fn count_with(&self, planner: &Planner) -> FilesAndPartitions {
        let plan = planner.plan(self.reader, self.settings, self.cancel);
        FilesAndPartitions {
            files: visible_files(&planner.tree).count() as u64,
            partitions: plan.ok().map(|plan| plan.partition_count()),
        }
    }

    fn after(&self, id: EntryId) -> Option<Metadata> {
        self.rewritten.in_place_of(&self.tree.listing, id)
    }

    fn count_all_rewritten(&self, real: &Planner) -> Result<FilesAndPartitions> {
        let planner = rewritten_planner(self.tree, &self.rewritten)?;
        Ok(self.count_with(&planner.with_columns_of(real)))
    }

    fn compare_in(&self, folder: FolderId) -> Result<BeforeAndAfter> {
        Ok(BeforeAndAfter {
            before: self.count_alone(folder, |id| Some(self.tree.listing.metadata(id)))?,
            after: self.count_alone(folder, |id| self.after(id))?,
        })
    }

    /// Plans the files directly in a folder, each as `imagine` gives it.
    fn count_alone(
        &self,
        folder: FolderId,
        imagine: impl Fn(EntryId) -> Option<Metadata>,
    ) -> Result<FilesAndPartitions> {
        let listing = &self.tree.listing;
        // The same root keeps each file's simulated replicas.
        let root = Location {
            path: listing.folder_path(self.tree.base),
            ..listing.info.root_or_empty()
        };
        let mut info = listing.info.clone();
        info.origin.set_root(root);
        info.commit_log = None;
        let path = listing.folder_path(folder);
        if let Some(table) = &mut info.catalog_table {
            *table = Arc::new(table.in_folder(Location::parse(&path)));
        }
        let mut builder = Builder::new(info, self.rewritten.blocks.clone());
        let new_folder = builder.push_path(&path)?;
        builder.push_files_of(new_folder, listing, folder, |id| {
            if self.is_visible[id] {
                imagine(id)
            } else {
                None
            }
        })?;
        let tree = InputTree::new(Arc::new(builder.finish()), Arc::new(PathSpec::exact(&path)));
        Ok(self.count_with(&imagined_planner(tree)))
    }
}
