//! Partition discovery: which folders a DataFrame reader takes for `key=value` partitions.
//!
//! Mirrors `PartitioningUtils.parsePartitions`.

use index_vec::{IndexVec, index_vec};

use super::rules::DataFrameOptions;
use crate::spark::files::{EntryId, FolderId, InputTree, Listing, TOP};
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::jvm::{group_by_order, path_hash};
use crate::spark::settings::Key;
use crate::spark::sql::unescape_path_name;

/// One `key=value` of a folder's path.
pub struct KeyValue {
    pub name: String,
    /// The one that has this name.
    folder: FolderId,
}

impl KeyValue {
    /// Still escaped.
    pub fn value<'a>(&self, listing: &'a Listing) -> &'a str {
        let name = listing.folder_name(self.folder);
        name.split_once('=').unwrap_or_default().1
    }
}

/// A folder that directly holds a file.
pub struct KeyFolder {
    pub id: FolderId,
    /// The last unbroken run of keys in its path, outermost first.
    pub keys: Vec<KeyValue>,
    /// The folder above that run, or itself if it has no keys.
    base: FolderId,
}

impl KeyFolder {
    /// As Spark compares them.
    fn key_names(&self, options: &DataFrameOptions) -> Vec<String> {
        let names = self.keys.iter().map(|key| key.name.clone());
        if options.is_case_sensitive {
            names.collect()
        } else {
            names.map(|name| name.to_lowercase()).collect()
        }
    }
}

/// The folders that have keys, in the order in which Spark takes their files. If there is any, it reads no other.
pub fn discover(
    tree: &InputTree,
    roots: &[EntryId],
    files: &[EntryId],
    options: &DataFrameOptions,
) -> Result<Vec<KeyFolder>, NoPlan> {
    let listing = &tree.listing;
    let is_base_path = base_paths(tree, roots, options)?;
    let mut is_seen: IndexVec<FolderId, bool> = index_vec![false; listing.folder_count()];
    let mut folders = vec![];
    for &file in files {
        let folder = listing.parent(file);
        if !is_seen[folder] {
            is_seen[folder] = true;
            folders.extend(parse_path(tree, folder, &is_base_path)?);
        }
    }
    let Some(first) = folders.iter().find(|folder| !folder.keys.is_empty()) else {
        return Ok(vec![]);
    };
    check_agreement(tree, first, &folders, options)?;

    // Spark groups the files by folder in a hash map. Mirrors `InMemoryFileIndex.refresh0`.
    let scheme = options.server.scheme.as_deref().unwrap_or_default();
    let authority = options.server.authority.as_deref();
    let hash_of =
        |folder: &KeyFolder| path_hash(scheme, authority, &listing.folder_path(folder.id));
    let hashes: Vec<u32> = folders.iter().map(hash_of).collect();
    let mut rank: IndexVec<FolderId, usize> = index_vec![0; listing.folder_count()];
    for (place, index) in group_by_order(&hashes, options.scala)
        .into_iter()
        .enumerate()
    {
        rank[folders[index].id] = place;
    }
    folders.retain(|folder| !folder.keys.is_empty());
    folders.sort_by_key(|folder| rank[folder.id]);
    Ok(folders)
}

/// Every folder must have the base of the first with keys, and its keys or none.
fn check_agreement(
    tree: &InputTree,
    first: &KeyFolder,
    folders: &[KeyFolder],
    options: &DataFrameOptions,
) -> Result<(), NoPlan> {
    let listing = &tree.listing;
    let first_path = tree.short_path(listing.folder(first.id).entry);
    let base_path = |folder: &KeyFolder| listing.folder_path(folder.base).to_lowercase();
    let has_other_base =
        |other: &&KeyFolder| other.base != first.base && base_path(other) != base_path(first);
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
    let names = first.key_names(options);
    for other in folders {
        if !other.keys.is_empty() && other.key_names(options) != names {
            let message = format!("conflicting partition column names: {first_path} and");
            return Err(failure(
                tree,
                FailureKind::ConflictingColumns,
                &message,
                other.id,
            ));
        }
    }
    for (index, key) in names.iter().enumerate() {
        if names[..index].contains(key) {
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
        "Correct the basePath option.",
    )
    .in_spark())
}

/// `None` below `_temporary`. Mirrors `PartitioningUtils.parsePartition`.
fn parse_path(
    tree: &InputTree,
    id: FolderId,
    is_base_path: &IndexVec<FolderId, bool>,
) -> Result<Option<KeyFolder>, NoPlan> {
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
            let name = unescape_path_name(key);
            keys.insert(0, KeyValue { name, folder });
        } else if !keys.is_empty() {
            let base = folder;
            return Ok(Some(KeyFolder { id, keys, base }));
        } else if is_last {
            break;
        }
    }
    Ok(Some(KeyFolder { id, keys, base: id }))
}
