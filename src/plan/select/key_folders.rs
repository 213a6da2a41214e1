//! Partition discovery: which folders a DataFrame reader takes for `key=value` partitions.

use percent_encoding::percent_decode_str;

use crate::listing::{Dataset, EntryId, FolderId, TOP};
use crate::plan::Failure;
use crate::settings::Key;

#[derive(Clone, PartialEq)]
pub struct KeyRules {
    pub base_path: Option<String>,
    pub is_case_sensitive: bool,
    pub allows_many_bases: bool,
}

struct Leaf {
    folder: FolderId,
    /// From the innermost outwards.
    keys: Vec<String>,
    base: FolderId,
}

/// For each folder, whether its files are read; or `None` if no folder has keys.
pub fn discover(
    dataset: &Dataset,
    roots: &[EntryId],
    files: &[EntryId],
    rules: &KeyRules,
) -> Result<Option<Vec<bool>>, Failure> {
    let listing = &dataset.listing;
    let is_start = starts(dataset, roots, rules)?;
    let mut is_seen = vec![false; is_start.len()];
    let mut leaves = vec![];
    for folder in files.iter().map(|&id| listing.parent(id)) {
        if !std::mem::replace(&mut is_seen[folder as usize], true) {
            leaves.extend(parse(dataset, folder, &is_start, rules)?);
        }
    }
    let Some(model) = leaves.iter().find(|leaf| !leaf.keys.is_empty()) else {
        return Ok(None);
    };

    let model_path = dataset.short_path(listing.folder(model.folder).entry);
    let conflict = |what: &str, other: &Leaf| {
        failure(dataset, other.folder, &format!("{what}: {model_path} and"))
    };
    let base_of = |leaf: &Leaf| {
        listing
            .absolute_path(listing.folder(leaf.base).entry)
            .to_lowercase()
    };
    let has_other_base = |leaf: &&Leaf| leaf.base != model.base && base_of(leaf) != base_of(model);
    if let Some(other) = leaves
        .iter()
        .find(has_other_base)
        .filter(|_| !rules.allows_many_bases)
    {
        return Err(conflict("conflicting directory structures", other));
    }
    if let Some(other) = leaves
        .iter()
        .find(|leaf| !leaf.keys.is_empty() && leaf.keys != model.keys)
    {
        return Err(conflict("conflicting partition column names", other));
    }
    if let Some((_, key)) = model
        .keys
        .iter()
        .enumerate()
        .find(|&(index, key)| model.keys[..index].contains(key))
    {
        return Err(failure(
            dataset,
            model.folder,
            &format!("the partition column {key} appears twice in"),
        ));
    }
    let mut is_keyed = vec![false; is_start.len()];
    leaves
        .iter()
        .for_each(|leaf| is_keyed[leaf.folder as usize] = !leaf.keys.is_empty());
    Ok(Some(is_keyed))
}

/// The message ends with the folder's path.
fn failure(dataset: &Dataset, folder: FolderId, message: &str) -> Failure {
    let id = dataset.listing.folder(folder).entry;
    let cure =
        "Move the odd folder away, or read every file and no partition columns with --recursive.";
    Failure::in_spark(format!("{message} {}", dataset.short_path(id)), cure)
        .cured_by(Key::RecursiveLookup)
        .at(dataset.full_path(id))
}

/// The folders at which the search for keys stops.
fn starts(dataset: &Dataset, roots: &[EntryId], rules: &KeyRules) -> Result<Vec<bool>, Failure> {
    let listing = &dataset.listing;
    let mut is_start = vec![false; listing.folders().len()];
    let mut folders = roots
        .iter()
        .map(|&id| listing.as_folder(id).unwrap_or(listing.parent(id)));
    match &rules.base_path {
        None => folders.for_each(|folder| is_start[folder as usize] = true),
        Some(path) => {
            let base = listing
                .find(&dataset.spec.resolve(path))
                .and_then(|id| listing.as_folder(id));
            let base = base.filter(|&base| {
                folders.all(|folder| listing.ancestors(folder).any(|up| up == base))
            });
            let wrong = || {
                Failure::in_spark(
                    format!("the basePath {path} is not a folder above the input"),
                    "Mend the basePath option.",
                )
            };
            is_start[base.ok_or_else(wrong)? as usize] = true;
        }
    }
    Ok(is_start)
}

/// The last unbroken run of keys in a folder's path. `None` below `_temporary`.
fn parse(
    dataset: &Dataset,
    folder: FolderId,
    is_start: &[bool],
    rules: &KeyRules,
) -> Result<Option<Leaf>, Failure> {
    let listing = &dataset.listing;
    let mut keys = vec![];
    for at in listing.ancestors(folder) {
        let name = listing.folder_name(at);
        if name.eq_ignore_ascii_case("_temporary") {
            return Ok(None);
        }
        let is_end = is_start[at as usize] || at == TOP;
        match name.split_once('=').filter(|_| !is_end) {
            Some(("", _) | (_, "")) => {
                return Err(failure(
                    dataset,
                    at,
                    "a partition column has an empty name or value in",
                ));
            }
            Some((key, _)) => {
                let key = percent_decode_str(key).decode_utf8_lossy();
                keys.push(if rules.is_case_sensitive {
                    key.into_owned()
                } else {
                    key.to_lowercase()
                });
            }
            None if !keys.is_empty() => {
                return Ok(Some(Leaf {
                    folder,
                    keys,
                    base: at,
                }));
            }
            None if is_end => break,
            None => {}
        }
    }
    Ok(Some(Leaf {
        folder,
        keys,
        base: folder,
    }))
}
