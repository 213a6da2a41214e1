//! Partition discovery: which folders a DataFrame reader takes for `key=value` partitions.
//!
//! Mirrors `PartitioningUtils.parsePartitions`.

use index_vec::{IndexVec, index_vec};
use percent_encoding::percent_decode_str;

use super::rules::DataFrameOptions;
use crate::listing::{EntryId, FolderId, InputTree, TOP};
use crate::plan::failure::{Failure, FailureKind, NoPlan};
use crate::settings::Key;

/// A folder that directly holds a file.
struct DataFolder {
    id: FolderId,
    /// The last unbroken run of keys in its path, from the innermost outwards.
    keys: Vec<String>,
    /// The folder above that run, or itself if it has no keys.
    base: FolderId,
}

/// For each folder, whether it has keys and so is read; or `None` if no folder has.
pub fn discover(
    tree: &InputTree,
    roots: &[EntryId],
    files: &[EntryId],
    options: &DataFrameOptions,
) -> Result<Option<IndexVec<FolderId, bool>>, NoPlan> {
    let listing = &tree.listing;
    let is_base_path = base_paths(tree, roots, options)?;
    let mut is_seen: IndexVec<FolderId, bool> = index_vec![false; listing.folder_count()];
    let mut folders = vec![];
    for &file in files {
        let folder = listing.parent(file);
        if !is_seen[folder] {
            is_seen[folder] = true;
            folders.extend(parse_path(tree, folder, &is_base_path, options)?);
        }
    }
    let Some(first) = folders.iter().find(|folder| !folder.keys.is_empty()) else {
        return Ok(None);
    };
    check_agreement(tree, first, &folders, options)?;

    let mut has_keys = index_vec![false; listing.folder_count()];
    for folder in &folders {
        has_keys[folder.id] = !folder.keys.is_empty();
    }
    Ok(Some(has_keys))
}

/// Every folder must have the base of the first with keys, and its keys or none.
fn check_agreement(
    tree: &InputTree,
    first: &DataFolder,
    folders: &[DataFolder],
    options: &DataFrameOptions,
) -> Result<(), NoPlan> {
    let listing = &tree.listing;
    let first_path = tree.short_path(listing.folder(first.id).entry);
    let base_path = |folder: &DataFolder| listing.folder_path(folder.base).to_lowercase();
    let has_other_base =
        |other: &&DataFolder| other.base != first.base && base_path(other) != base_path(first);
    if !options.allows_many_bases
        && let Some(other) = folders.iter().find(has_other_base)
    {
        let message = format!("conflicting directory structures: {first_path} and");
        return Err(failure(
            tree,
            FailureKind::ConflictingFolders,
            &message,
            other.id,
        ));
    }
    for other in folders {
        if !other.keys.is_empty() && other.keys != first.keys {
            let message = format!("conflicting partition column names: {first_path} and");
            return Err(failure(
                tree,
                FailureKind::ConflictingColumns,
                &message,
                other.id,
            ));
        }
    }
    for (index, key) in first.keys.iter().enumerate() {
        if first.keys[..index].contains(key) {
            let message = format!("the partition column {key} appears twice in");
            return Err(failure(
                tree,
                FailureKind::RepeatedColumn,
                &message,
                first.id,
            ));
        }
    }
    Ok(())
}

/// The folder's path completes the message.
fn failure(tree: &InputTree, kind: FailureKind, message: &str, folder: FolderId) -> NoPlan {
    let id = tree.listing.folder(folder).entry;
    let message = format!("{message} {}", tree.short_path(id));
    let remedy =
        "Move the odd folder away, or read every file and no partition columns with --recursive.";
    let failure = Failure::new(kind, message, remedy).mended_by(Key::RecursiveLookup);
    failure.at(tree.full_path(id)).in_spark()
}

/// The folders at which the search for keys stops. Mirrors `PartitioningAwareFileIndex.basePaths`.
fn base_paths(
    tree: &InputTree,
    roots: &[EntryId],
    options: &DataFrameOptions,
) -> Result<IndexVec<FolderId, bool>, NoPlan> {
    let listing = &tree.listing;
    let mut is_base_path = index_vec![false; listing.folder_count()];
    let mut root_folders = roots.iter().map(|&id| listing.nearest_folder(id));
    let Some(path) = &options.base_path else {
        for folder in root_folders {
            is_base_path[folder] = true;
        }
        return Ok(is_base_path);
    };
    if let Some(base) = listing.find_folder(&tree.spec.resolve(path))
        && root_folders.all(|folder| listing.ancestors(folder).any(|above| above == base))
    {
        is_base_path[base] = true;
        return Ok(is_base_path);
    }
    let message = format!("the basePath {path} is not a folder above the input");
    Err(Failure::new(
        FailureKind::BadBasePath,
        message,
        "Mend the basePath option.",
    )
    .in_spark())
}

/// `None` below `_temporary`. Mirrors `PartitioningUtils.parsePartition`.
fn parse_path(
    tree: &InputTree,
    id: FolderId,
    is_base_path: &IndexVec<FolderId, bool>,
    options: &DataFrameOptions,
) -> Result<Option<DataFolder>, NoPlan> {
    let listing = &tree.listing;
    let mut keys = vec![];
    for folder in listing.ancestors(id) {
        let name = listing.folder_name(folder);
        if name.eq_ignore_ascii_case("_temporary") {
            return Ok(None);
        }
        let is_last = is_base_path[folder] || folder == TOP;
        if !is_last && let Some((key, value)) = name.split_once('=') {
            if key.is_empty() || value.is_empty() {
                let message = "a partition column has an empty name or value in";
                return Err(failure(tree, FailureKind::EmptyColumn, message, folder));
            }
            let key = percent_decode_str(key).decode_utf8_lossy();
            if options.is_case_sensitive {
                keys.push(key.into_owned());
            } else {
                keys.push(key.to_lowercase());
            }
        } else if !keys.is_empty() {
            let base = folder;
            return Ok(Some(DataFolder { id, keys, base }));
        } else if is_last {
            break;
        }
    }
    Ok(Some(DataFolder { id, keys, base: id }))
}
