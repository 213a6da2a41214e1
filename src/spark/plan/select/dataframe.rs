//! The files of a DataFrame reader.
//!
//! Mirrors `DataSource.checkAndGlobPathIfNecessary`, `InMemoryFileIndex` and `PartitioningAwareFileIndex.listFiles`.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use index_vec::{IndexVec, index_vec};

use super::key_folders::{self, KeyFolder};
use super::picker::Picker;
use super::pruning::{self, KeyTexts};
use super::rules::{DataFrameOptions, ListingRules, RowFilter};
use crate::spark::files::names::{COMMIT_LOG, NameTraits};
use crate::spark::files::{
    CommitLog, EntryId, EntryKind, FolderId, Listing, NameGlob, OnNameClash, WhyUnlisted,
};
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::input_files::{FileFate, FolderKeys};
use crate::support::memo::Memo;

/// What Spark has found before it looks at a `where` clause.
pub struct FileIndex {
    files: Vec<EntryId>,
    key_folders: Vec<KeyFolder>,
    /// Made for the first clause.
    key_texts: OnceLock<Vec<KeyTexts>>,
    /// Why the other entries are skipped.
    fates: IndexVec<EntryId, FileFate>,
}

/// By the rules without their clause. A job's log can hold hundreds of clauses on one folder.
pub type FileIndexes = Memo<ListingRules, Result<Arc<FileIndex>, NoPlan>>;

pub fn pick(
    picker: &mut Picker,
    options: &DataFrameOptions,
    known: &FileIndexes,
) -> Result<(), NoPlan> {
    let make_index = || file_index(Picker::new(picker.tree, picker.rules), options).map(Arc::new);
    let index = match options.row_filter {
        Some(_) => known.get(picker.rules.without_clause(), make_index)?,
        None => make_index()?,
    };
    picker.start_from(&index.fates);
    if let Some(first) = index.key_folders.first() {
        picker.note_folder_keys(FolderKeys {
            names: first.keys.iter().map(|key| key.name.clone()).collect(),
            folders: index.key_folders.iter().map(|folder| folder.id).collect(),
        });
    }
    let Some(row_filter) = &options.row_filter else {
        return read_those_that_pass(picker, &index.files, options);
    };
    let kept = prune(picker, &index, row_filter)?;
    read_those_that_pass(picker, &kept, options)
}

fn file_index(mut picker: Picker, options: &DataFrameOptions) -> Result<FileIndex, NoPlan> {
    let listing = &picker.tree.listing;
    let roots = roots(&mut picker)?;
    let mut listed = vec![];
    for &root in &roots {
        if let Some(folder) = listing.as_folder(root) {
            list(&mut picker, folder, options, &mut listed)?;
        } else if let Some(why) = exclusion(listing, root) {
            picker.skip(root, why);
        } else {
            listed.push(root);
        }
    }

    if let Some(log) = &listing.info.commit_log
        && picker.tree.spec.single_plain_path().is_some()
        && !options.ignores_streaming_log
    {
        for &id in &listed {
            picker.skip(id, FileFate::Uncommitted);
        }
        listed = committed_files(listing, log)?;
    }

    let mut is_listed: IndexVec<EntryId, bool> = index_vec![false; listing.entry_count()];
    let mut files = Vec::with_capacity(listed.len());
    for id in listed {
        if !is_listed[id] {
            is_listed[id] = true;
            files.push(id);
        }
    }
    let mut key_folders = vec![];
    if !picker.rules.is_recursive {
        key_folders = key_folders::discover(picker.tree, &roots, &files, options)?;
    }
    if !key_folders.is_empty() {
        for &id in &files {
            picker.skip(id, FileFate::BesideKeys);
        }
        files = files_in_key_folders(listing, &key_folders, files);
    } else if !picker.rules.is_recursive {
        for &id in &files {
            picker.skip(id, FileFate::InSubfolder);
        }
        files = files_directly_in(listing, &roots, files, &is_listed);
    }
    Ok(FileIndex {
        files,
        key_folders,
        key_texts: OnceLock::new(),
        fates: picker.into_fates(),
    })
}

/// Folder by folder, in the order of `folders`.
fn files_in_key_folders(
    listing: &Listing,
    folders: &[KeyFolder],
    mut files: Vec<EntryId>,
) -> Vec<EntryId> {
    let mut rank: IndexVec<FolderId, Option<u32>> = index_vec![None; listing.folder_count()];
    for (place, folder) in folders.iter().enumerate() {
        rank[folder.id] = Some(place as u32);
    }
    files.retain(|&id| rank[listing.parent(id)].is_some());
    files.sort_by_cached_key(|&id| rank[listing.parent(id)]);
    files
}

/// The files that the `where` clause leaves.
fn prune(
    picker: &mut Picker,
    index: &FileIndex,
    row_filter: &RowFilter,
) -> Result<Vec<EntryId>, NoPlan> {
    let listing = &picker.tree.listing;
    let folders = &index.key_folders;
    let keys = index
        .key_texts
        .get_or_init(|| KeyTexts::of(listing, folders));
    let (is_read, effect) = pruning::prune(keys, row_filter)?;
    let mut is_pruned: IndexVec<FolderId, bool> =
        index_vec![effect.keeps_no_row; listing.folder_count()];
    for (folder, is_read) in folders.iter().zip(is_read) {
        is_pruned[folder.id] = !is_read;
    }
    picker.note_filter_effect(effect);
    let mut kept = vec![];
    for &id in &index.files {
        if is_pruned[listing.parent(id)] {
            picker.skip(id, FileFate::Pruned);
        } else {
            kept.push(id);
        }
    }
    Ok(kept)
}

/// What the paths match: first the globs, then the plain paths.
fn roots(picker: &mut Picker) -> Result<Vec<EntryId>, NoPlan> {
    let listing = &picker.tree.listing;
    let mut patterns: Vec<_> = picker.tree.spec.dataframe.iter().collect();
    patterns.sort_by_key(|pattern| !pattern.is_globbed);
    let mut roots = vec![];
    for pattern in patterns {
        let matches = picker.matches(pattern, OnNameClash::TakeFolder)?;
        if matches.is_empty() {
            return Err(picker.not_found(pattern));
        }
        for id in matches {
            // Mirrors `FileStreamSink.ancestorIsMetadataDirectory`.
            let mut above = listing.ancestors(listing.parent(id));
            let is_in_log = above.any(|folder| listing.folder_name(folder) == COMMIT_LOG);
            if is_in_log || listing.name(id) == COMMIT_LOG {
                picker.skip(id, FileFate::Hidden);
            } else {
                roots.push(id);
            }
        }
    }
    Ok(roots)
}

/// Why Spark neither reads this file nor enters this folder. Mirrors `HadoopFSUtils.shouldFilterOutPathName`.
pub(super) fn exclusion(listing: &Listing, id: EntryId) -> Option<FileFate> {
    let traits = listing.traits(id);
    if listing.kind(id) == EntryKind::DoubleSlash {
        let mut names = listing.name(id).split('/');
        let is_hidden = names.any(|name| NameTraits::of(name).is_hidden() && !name.contains('='));
        return is_hidden.then_some(FileFate::Hidden);
    }
    if traits.is_hidden() {
        let name = listing.name(id);
        // Parquet's summary files are let through the listing, and a folder of such a name with them.
        let is_named_as_summary =
            name.starts_with("_metadata") || name.starts_with("_common_metadata");
        if is_named_as_summary && listing.kind(id) == EntryKind::Folder {
            return None;
        }
        let is_key_and_value = name.starts_with('_') && name.contains('=');
        if !is_key_and_value {
            return Some(FileFate::Hidden);
        }
    }
    traits.is_being_copied().then_some(FileFate::Copying)
}

/// Spark lists the whole tree even where it goes on to read one level. Mirrors `HadoopFSUtils.listLeafFiles`.
fn list(
    picker: &mut Picker,
    folder: FolderId,
    options: &DataFrameOptions,
    listed: &mut Vec<EntryId>,
) -> Result<(), NoPlan> {
    let listing = &picker.tree.listing;
    let start = listed.len();
    let mut order_of_entry = HashMap::from([(folder, 0)]);
    picker.walk(folder, |picker, id| {
        if let Some(why) = exclusion(listing, id) {
            picker.skip(id, why);
            return false;
        }
        let Some(subfolder) = listing.as_folder(id) else {
            listed.push(id);
            return false;
        };
        // An unlisted folder of a plain name is taken to hold no keys, and a finding says so.
        let is_unlisted = listing.folder(subfolder).why_unlisted == Some(WhyUnlisted::NotListed);
        if is_unlisted && !picker.rules.is_recursive && !listing.name(id).contains('=') {
            picker.skip(id, FileFate::InSubfolder);
            return false;
        }
        order_of_entry.insert(subfolder, order_of_entry.len());
        true
    })?;
    if options.lists_flat {
        check_double_slashes(picker, &listed[start..])?;
    }
    // A folder's own files come before those of its subfolders.
    if order_of_entry.len() > 1 && !options.lists_flat {
        listed[start..].sort_by_cached_key(|&id| order_of_entry[&listing.parent(id)]);
    }
    Ok(())
}

/// A flat listing gives `u//b` as `u/b`. That is planned like any file of `u`, unless it clashes with one or lies deeper.
fn check_double_slashes(picker: &Picker, listed: &[EntryId]) -> Result<(), NoPlan> {
    let listing = &picker.tree.listing;
    for &id in listed {
        if listing.kind(id) != EntryKind::DoubleSlash {
            continue;
        }
        let name = listing.name(id).trim_start_matches('/');
        if name.contains('/') || !listing.children_named(listing.parent(id), name).is_empty() {
            let path = picker.tree.full_path(id);
            let message = format!(
                "Spark takes the key {path} for another, with one slash for the two; splitscope does not model that plan"
            );
            let failure = Failure::new(
                FailureKind::NotModelled,
                message,
                "Rename or delete the key.",
            );
            return Err(failure.at(path).refused());
        }
    }
    Ok(())
}

/// Each root's own files, so a root that is given twice is read twice. Mirrors `PartitioningAwareFileIndex.allFiles`.
fn files_directly_in(
    listing: &Listing,
    roots: &[EntryId],
    mut listed: Vec<EntryId>,
    is_listed: &IndexVec<EntryId, bool>,
) -> Vec<EntryId> {
    // The sort is stable, so a folder's files stay in the order in which any path first found them.
    listed.sort_by_key(|&id| listing.parent(id));
    let mut files = vec![];
    for &root in roots {
        if let Some(folder) = listing.as_folder(root) {
            let start = listed.partition_point(|&id| listing.parent(id) < folder);
            let end = listed.partition_point(|&id| listing.parent(id) <= folder);
            files.extend_from_slice(&listed[start..end]);
        } else if is_listed[root] {
            files.push(root);
        }
    }
    files
}

fn read_those_that_pass(
    picker: &mut Picker,
    files: &[EntryId],
    options: &DataFrameOptions,
) -> Result<(), NoPlan> {
    let listing = &picker.tree.listing;
    let filter = options.name_filter.as_deref().map(NameGlob::new);
    let filter = filter.transpose().map_err(|error| {
        let remedy = "Correct the pathGlobFilter option.";
        Failure::new(FailureKind::IllegalGlob, error, remedy).in_spark()
    })?;
    for &id in files {
        let is_filtered_out = filter
            .as_ref()
            .is_some_and(|filter| !filter.matches(listing.name(id)));
        if is_filtered_out {
            picker.skip(id, FileFate::Filtered);
        } else if listing.size(id) == 0 {
            picker.skip(id, FileFate::Empty);
        } else {
            picker.read(id);
        }
    }
    picker.check_count()
}

/// Where a streaming job keeps a log in the folder, Spark takes the files from it. Mirrors `MetadataLogFileIndex`.
fn committed_files(listing: &Listing, log: &CommitLog) -> Result<Vec<EntryId>, NoPlan> {
    let remedy = "Name the files with a glob, such as FOLDER/*, and Spark ignores the log.";
    let commits = log.as_ref().map_err(|why| {
        let message = format!("the log in {COMMIT_LOG} cannot be read: {why}");
        Failure::new(FailureKind::UnreadableLog, message, remedy).in_spark()
    })?;
    let mut files = vec![];
    for commit in commits {
        let file = listing.find_file(&commit.path);
        let Some(file) = file.filter(|&id| listing.size(id) == commit.size) else {
            let message = format!(
                "Spark plans from the log in {COMMIT_LOG}, which names a file that is gone or has changed: {}",
                commit.path
            );
            let failure = Failure::new(FailureKind::StaleLog, message, remedy);
            return Err(failure.at(commit.path.clone()).refused());
        };
        files.push(file);
    }
    Ok(files)
}
