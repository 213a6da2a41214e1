//! The plan before and after compacting the small files, for the whole path and for single folders.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use index_vec::{IndexVec, index_vec};

use super::rewrite::RewrittenFiles;
use super::table_rewrite::{self, Rewrite};
use crate::cancel::Cancel;
use crate::listing::{
    Builder, EntryId, FolderId, InputTree, ListingInfo, Location, Metadata, PathSpec, TableFormat,
    rewrite_files,
};
use crate::plan::{ImaginedFile, Planner};
use crate::settings::{Key, Reader, Settings};
use crate::text::{grouped, size};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FilesAndPartitions {
    pub files: u64,
    /// `None` where there is no plan.
    pub partitions: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BeforeAndAfter {
    pub before: FilesAndPartitions,
    pub after: FilesAndPartitions,
}

impl BeforeAndAfter {
    /// `120 → 3`.
    pub fn files_text(&self) -> String {
        let before = grouped(self.before.files);
        format!("{before} → {}", grouped(self.after.files))
    }

    /// `120 → 3`, or `no plan`.
    pub fn partitions_text(&self) -> String {
        let text = |partitions: Option<usize>| match partitions {
            Some(count) => grouped(count as u64),
            None => "no plan".to_owned(),
        };
        let before = text(self.before.partitions);
        if self.before.partitions.is_none() && self.after.partitions.is_none() {
            return before;
        }
        format!("{before} → {}", text(self.after.partitions))
    }
}

pub struct CompactionPreview {
    pub reader: Reader,
    /// The size of the new files.
    pub target: u64,
    pub total: BeforeAndAfter,
    /// For each folder that was asked about: the files directly in it, read alone.
    pub folders: HashMap<FolderId, BeforeAndAfter>,
    /// The format of a table that the files belong to. Nothing but its own command may compact them.
    pub table: Option<TableFormat>,
    pub clause: ClauseInPreview,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ClauseInPreview {
    None,
    /// It applies only to the partitions of the total.
    InTotal,
    /// A table's new files have no statistics yet, so nothing says which would be skipped.
    LeftOut,
}

impl CompactionPreview {
    pub fn of(
        planner: &Planner,
        reader: Reader,
        settings: &Settings,
        folders: impl Iterator<Item = FolderId>,
        cancel: &Cancel,
    ) -> Result<Self> {
        let tree = &planner.tree;
        let target = settings.number(Key::CompactSize).unwrap_or(1).max(1) as u64;
        let small_size = settings.on(&tree.listing).small_size();
        if let Some(table) = &tree.table {
            let format = table.snapshot.format();
            return Self::of_table(
                planner,
                reader,
                settings,
                Rewrite {
                    format,
                    small_size,
                    target,
                },
                folders,
                cancel,
            );
        }
        let mut is_data_file = index_vec![false; tree.listing.entry_count()];
        for id in tree.data_files() {
            is_data_file[id] = true;
        }
        let mut without_clause = settings.clone();
        without_clause.clause = None;
        let mut trial = Trial {
            tree,
            reader,
            settings,
            cancel,
            rewritten: RewrittenFiles::of(tree, small_size, target),
            is_data_file,
        };
        let mut preview = Self {
            reader,
            target,
            total: BeforeAndAfter {
                before: trial.count_with(planner),
                after: trial.count_all_rewritten()?,
            },
            folders: HashMap::new(),
            table: first_table(tree),
            clause: if settings.clause.is_some() && reader.is_dataframe() {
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
                entry.insert(trial.compare_in(folder)?);
            }
        }
        Ok(preview)
    }

    fn of_table(
        planner: &Planner,
        reader: Reader,
        settings: &Settings,
        rewrite: Rewrite,
        folders: impl Iterator<Item = FolderId>,
        cancel: &Cancel,
    ) -> Result<Self> {
        let mut without_clause = settings.clone();
        let clause = without_clause
            .clause
            .take()
            .map_or(ClauseInPreview::None, |_| ClauseInPreview::LeftOut);
        let plan = planner
            .plan(reader, &without_clause, cancel)
            .map_err(|no_plan| anyhow!(no_plan.sentence(reader)))?;
        let tree = &planner.tree;
        let (listed, table) = tree
            .table
            .as_ref()
            .zip(plan.inputs.table.as_ref())
            .context("the files are no table's")?;
        let before = table_rewrite::files_of(table);
        let after = rewrite.apply(table, &before);
        let count = |files: &[ImaginedFile]| FilesAndPartitions {
            files: files.len() as u64,
            partitions: planner.count_with_table_files(&plan, &without_clause, files, cancel),
        };
        let count_in = |folder: FolderId, files: &[ImaginedFile]| {
            let is_in_folder = |file: &&ImaginedFile| {
                tree.listing.parent(listed.entries[file.scanned.id]) == folder
            };
            count(
                &files
                    .iter()
                    .filter(is_in_folder)
                    .cloned()
                    .collect::<Vec<_>>(),
            )
        };
        let compare_in = |folder| {
            (
                folder,
                BeforeAndAfter {
                    before: count_in(folder, &before),
                    after: count_in(folder, &after),
                },
            )
        };
        Ok(Self {
            reader,
            target: rewrite.target,
            total: BeforeAndAfter {
                before: count(&before),
                after: count(&after),
            },
            folders: folders.map(compare_in).collect(),
            table: Some(rewrite.format),
            clause,
        })
    }

    /// The total, what a `where` clause means for it, and [`Self::table_note`] if there is one.
    pub fn summary(&self) -> String {
        let mut total = format!(
            "If compacted to {}: files {}, partitions {}",
            size(self.target),
            self.total.files_text(),
            self.total.partitions_text()
        );
        total += match self.clause {
            ClauseInPreview::None => "",
            ClauseInPreview::InTotal => " with --where (the other figures include what it prunes)",
            ClauseInPreview::LeftOut => " without --where",
        };
        match self.table_note() {
            Some(note) => format!("{total}. {note}"),
            None => total,
        }
    }

    /// Who may compact the files, where they belong to a table.
    pub fn table_note(&self) -> Option<&'static str> {
        Some(match self.table? {
            TableFormat::Delta => "Only Delta's own command, OPTIMIZE, may compact a Delta table.",
            TableFormat::Iceberg => {
                "Only Iceberg's own command, rewrite_data_files, may compact an Iceberg table."
            }
            TableFormat::Hudi => {
                "Only Hudi's own commands, run_clustering and run_compaction, may compact a Hudi table."
            }
            TableFormat::Paimon => {
                "Only Paimon's own command, sys.compact, may compact a Paimon table."
            }
            TableFormat::StreamingSink => {
                "A streaming job's log names these files, so compact them only into another folder: in place, Spark would miss the new files and fail on the removed ones."
            }
        })
    }
}

fn first_table(tree: &InputTree) -> Option<TableFormat> {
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
    is_data_file: IndexVec<EntryId, bool>,
}

impl Trial<'_> {
    fn count_with(&self, planner: &Planner) -> FilesAndPartitions {
        let plan = planner.plan(self.reader, self.settings, self.cancel);
        FilesAndPartitions {
            files: planner.tree.data.files,
            partitions: plan.ok().map(|plan| plan.partition_count()),
        }
    }

    fn after(&self, id: EntryId) -> Option<Metadata> {
        self.rewritten.in_place_of(&self.tree.listing, id)
    }

    fn count_all_rewritten(&self) -> Result<FilesAndPartitions> {
        let blocks = self.rewritten.blocks.clone();
        let listing = rewrite_files(&self.tree.listing, blocks, |id| self.after(id))?;
        let tree = InputTree::new(Arc::new(listing), self.tree.spec.clone());
        Ok(self.count_with(&Planner::new(Arc::new(tree))))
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
            ..listing.info.root.clone().unwrap_or_default()
        };
        let info = ListingInfo {
            root: Some(root),
            commit_log: None,
            ..listing.info.clone()
        };
        let path = listing.folder_path(folder);
        let mut builder = Builder::new(info, self.rewritten.blocks.clone());
        let new_folder = builder.push_path(&path)?;
        builder.push_files_of(new_folder, listing, folder, |id| {
            if self.is_data_file[id] {
                imagine(id)
            } else {
                None
            }
        })?;
        let tree = InputTree::new(Arc::new(builder.finish()), Arc::new(PathSpec::exact(&path)));
        Ok(self.count_with(&Planner::new(Arc::new(tree))))
    }
}
