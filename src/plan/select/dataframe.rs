//! The files of a DataFrame reader.

use super::key_folders::{self, KeyRules};
use super::{Picking, Verdict};
use crate::listing::names::COMMIT_LOG;
use crate::listing::{EntryId, Fault, FolderId, Kind, Listing, NameGlob};
use crate::plan::Failure;
use crate::settings::{BASE_PATH, Key, PATH_GLOB_FILTER, Settings, SparkVersion};

#[derive(Clone, PartialEq)]
pub struct Options {
    name_filter: Option<String>,
    key_rules: KeyRules,
}

impl Options {
    pub fn new(settings: &Settings) -> Result<Self, Failure> {
        if let Some(name) = ["modifiedBefore", "modifiedAfter"]
            .into_iter()
            .find(|name| settings.other_option(name).is_some())
        {
            return Err(Failure::refusal(
                format!("splitscope does not model the option {name}"),
                "Plan without it.",
            ));
        }
        let key_rules = KeyRules {
            base_path: settings.other_option(BASE_PATH).map(str::to_owned),
            is_case_sensitive: settings.is_on(Key::CaseSensitive)?,
            allows_many_bases: settings.version == SparkVersion::V4_3
                && settings.is_on(Key::IgnoreInvalidPartitionPaths)?,
        };
        Ok(Self {
            name_filter: settings.other_option(PATH_GLOB_FILTER).map(str::to_owned),
            key_rules,
        })
    }
}

/// Why Spark neither reads this file nor enters this folder.
fn exclusion(listing: &Listing, id: EntryId) -> Option<Verdict> {
    let copying = listing
        .traits(id)
        .is_being_copied()
        .then_some(Verdict::Copying);
    if !listing.traits(id).is_hidden() {
        return copying;
    }
    match listing.name(id) {
        // Parquet's summary files are let through the listing, and a folder of such a name with them.
        name if listing.kind(id) == Kind::Folder
            && (name.starts_with("_metadata") || name.starts_with("_common_metadata")) =>
        {
            None
        }
        name if name.starts_with('_') && name.contains('=') => copying,
        _ => Some(Verdict::Hidden),
    }
}

pub fn pick(picking: &mut Picking, options: &Options) -> Result<(), Failure> {
    let (listing, pattern) = (&picking.dataset.listing, &picking.dataset.spec.whole);
    let mut roots = picking.matches(pattern)?;
    if roots.is_empty() {
        return Err(picking.missing(pattern));
    }
    roots.retain(|&id| {
        let is_log = listing.name(id) == COMMIT_LOG
            || listing
                .ancestors(listing.parent(id))
                .any(|up| listing.folder_name(up) == COMMIT_LOG);
        if is_log {
            picking.skip(id, Verdict::Hidden);
        }
        !is_log
    });

    let mut found = vec![];
    for &root in &roots {
        match (listing.as_folder(root), exclusion(listing, root)) {
            (Some(folder), _) => list(picking, folder, &mut found)?,
            (None, Some(why)) => picking.skip(root, why),
            (None, None) => found.push(root),
        }
    }
    if let (Some(log), false) = (&listing.facts.commit_log, pattern.globbed) {
        found
            .iter()
            .for_each(|&id| picking.skip(id, Verdict::Uncommitted));
        found = committed(listing, log.as_deref())?;
    }
    let mut is_found = vec![false; listing.entry_count()];
    found.retain(|&id| !std::mem::replace(&mut is_found[id as usize], true));

    if !picking.request.is_recursive {
        let keyed = key_folders::discover(picking.dataset, &roots, &found, &options.key_rules)?;
        let why = if keyed.is_some() {
            Verdict::BesideKeys
        } else {
            Verdict::InSubfolder
        };
        found.iter().for_each(|&id| picking.skip(id, why));
        match keyed {
            Some(is_keyed) => found.retain(|&id| is_keyed[listing.parent(id) as usize]),
            None => {
                found.clear();
                for &root in &roots {
                    let children = listing
                        .as_folder(root)
                        .into_iter()
                        .flat_map(|folder| listing.children_in(folder, picking.request.order));
                    found.extend(children.chain([root]).filter(|&id| is_found[id as usize]));
                }
            }
        }
    }

    let filter = options
        .name_filter
        .as_deref()
        .map(NameGlob::new)
        .transpose();
    let filter =
        filter.map_err(|error| Failure::in_spark(error, "Mend the pathGlobFilter option."))?;
    for id in found {
        match &filter {
            _ if listing.size(id) == 0 => picking.skip(id, Verdict::Empty),
            Some(filter) if !filter.matches(listing.name(id)) => {
                picking.skip(id, Verdict::Filtered)
            }
            _ => picking.read(id),
        }
    }
    picking.check_count()
}

/// Spark lists the whole tree even where it goes on to read one level.
fn list(picking: &mut Picking, folder: FolderId, found: &mut Vec<EntryId>) -> Result<(), Failure> {
    let (dataset, request) = (picking.dataset, picking.request);
    let listing = &dataset.listing;
    let mut known = Failure::check_known(dataset, folder);
    listing.walk(folder, request.order, |id| {
        match (
            listing.kind(id),
            exclusion(listing, id),
            listing.as_folder(id),
        ) {
            (Kind::BrokenLink | Kind::NotUtf8, ..) => {}
            (_, Some(why), _) => picking.skip(id, why),
            (_, None, None) => found.push(id),
            // An unlisted folder of a plain name is taken to hold no keys, and a finding says so.
            (_, None, Some(subfolder))
                if listing.folder(subfolder).fault == Some(Fault::NotListed)
                    && !request.is_recursive
                    && !listing.name(id).contains('=') =>
            {
                picking.skip(id, Verdict::InSubfolder);
            }
            (_, None, Some(subfolder)) => {
                if known.is_ok() {
                    known = Failure::check_known(dataset, subfolder);
                }
                return true;
            }
        }
        false
    });
    known
}

/// Where a streaming job keeps a log in the folder, Spark takes the files from the log.
fn committed(
    listing: &Listing,
    log: Result<&[(String, u64)], &String>,
) -> Result<Vec<EntryId>, Failure> {
    let cure = "Name the files with a glob, such as FOLDER/*, and Spark ignores the log.";
    let log = log.map_err(|why| {
        Failure::in_spark(
            format!("the log in {COMMIT_LOG} cannot be read: {why}"),
            cure,
        )
    })?;
    let find = |(path, size): &(String, u64)| {
        let stale = || {
            format!(
                "Spark plans from the log in {COMMIT_LOG}, which names a file that is gone or has changed: {path}"
            )
        };
        let id = listing
            .find_by_search(path)
            .filter(|&id| listing.kind(id) == Kind::File && listing.size(id) == *size);
        id.ok_or_else(|| Failure::refusal(stale(), cure).at(path.clone()))
    };
    log.iter().map(find).collect()
}
