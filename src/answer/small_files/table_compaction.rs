//! Makes the compaction preview of a table whose log was read.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow};

use super::preview::{BeforeAndAfter, ClauseInPreview, CompactionPreview, FilesAndPartitions};
use super::table_rewrite::{self, Rewrite};
use crate::spark::files::FolderId;
use crate::spark::plan::{ImaginedFile, Plan, Planner};
use crate::spark::settings::{Reader, Settings};
use crate::support::cancel::Cancel;

#[derive(Default)]
struct FolderFiles {
    before: Vec<ImaginedFile>,
    after: Vec<ImaginedFile>,
}

pub(super) fn preview(
    planner: &Planner,
    reader: Reader,
    settings: &Settings,
    rewrite: Rewrite,
    folders: impl Iterator<Item = FolderId>,
    cancel: &Cancel,
) -> Result<CompactionPreview> {
    let mut without_clause = settings.clone();
    let clause = match without_clause.clause.take() {
        Some(_) => ClauseInPreview::LeftOut,
        None => ClauseInPreview::None,
    };
    let plan = planner
        .plan(reader, &without_clause, cancel)
        .map_err(|no_plan| anyhow!(no_plan.sentence(reader)))?;
    let tree = &planner.tree;
    let listed = tree.table.as_ref().context("the files are no table's")?;
    let table = plan
        .inputs
        .table
        .as_ref()
        .context("the reader is no table's")?;
    let count = |files: &[ImaginedFile]| FilesAndPartitions {
        files: files.len() as u64,
        partitions: planner
            .plan_with_table_files(&plan, &without_clause, files, cancel)
            .as_ref()
            .map(Plan::partition_count),
    };
    let before = table_rewrite::files_of(table);
    let after = rewrite.apply(&table.snapshot, &before);
    let total = BeforeAndAfter {
        before: FilesAndPartitions {
            files: before.len() as u64,
            partitions: Some(plan.partition_count()),
        },
        after: count(&after),
    };

    let no_files = |folder| (folder, FolderFiles::default());
    let mut by_folder: HashMap<FolderId, FolderFiles> = folders.map(no_files).collect();
    let folder_of = |file: &ImaginedFile| tree.listing.parent(listed.entries[file.scanned.id]);
    for file in before {
        if let Some(files) = by_folder.get_mut(&folder_of(&file)) {
            files.before.push(file);
        }
    }
    for file in after {
        if let Some(files) = by_folder.get_mut(&folder_of(&file)) {
            files.after.push(file);
        }
    }
    let mut folders = HashMap::new();
    for (folder, files) in by_folder {
        let before = count(&files.before);
        let after = count(&files.after);
        folders.insert(folder, BeforeAndAfter { before, after });
    }
    Ok(CompactionPreview {
        reader,
        target: rewrite.sizes.target,
        total,
        folders,
        table: Some(rewrite.format),
        has_buckets: false,
        only_suffix: None,
        clause,
    })
}
