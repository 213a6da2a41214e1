//! Applies the PATH arguments to a listing. They select from it, and they tell what its tool did not print: the
//! scheme, the bucket, and the folder that was listed.

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::spark::files::{Builder, InputTree, Listing, ListingFormat, Location, PathSpec, TOP};

/// With no path, it selects what the listing was made for.
pub fn select_in(mut listing: Listing, paths: &[String]) -> Result<InputTree> {
    if paths.is_empty() && listing.info.catalog_table.is_some() {
        return Ok(InputTree::of_catalog_table(listing));
    }
    // Paths name files, and Spark asks no catalog about those.
    listing.info.catalog_table = None;
    let locations: Vec<Location> = paths.iter().flat_map(|path| locations_in(path)).collect();
    if shows_one_unnamed_folder(&listing) {
        listing = move_to_named_folder(listing, &locations)?;
    } else {
        for location in &locations {
            listing.info.origin.widen_root_to(location);
        }
    }
    for location in &locations {
        listing.info.origin.take_store_from(location)?;
    }

    let root = listing.info.root_or_empty();
    let spec = match (paths, &listing.info.select) {
        ([], Some(saved)) => PathSpec::from_saved(saved)?,
        ([], None) => PathSpec::exact(&root.absolute_path()),
        _ => PathSpec::inside(paths, &root)?,
    };
    Ok(InputTree::new(Arc::new(listing), Arc::new(spec)))
}

/// One argument can hold several URLs, joined by commas.
fn locations_in(argument: &str) -> Vec<Location> {
    let mut locations: Vec<Location> = vec![];
    for part in argument.split(',') {
        let location = Location::parse(part);
        match locations.last_mut() {
            Some(last) if location.scheme.is_none() => last.path.extend([",", part]),
            _ => locations.push(location),
        }
    }
    locations
}

/// `aws s3 ls` without `--recursive` prints only the last name of each key, and `hdfs dfs -ls` with no path does too.
fn shows_one_unnamed_folder(listing: &Listing) -> bool {
    let Some((format, root)) = listing.info.origin.without_scheme() else {
        return false;
    };
    let mut subfolders = listing.folder_ids().skip(1);
    matches!(format, ListingFormat::S3 | ListingFormat::HdfsLs)
        && *root == Location::default()
        && subfolders.all(|folder| listing.folder(folder).why_unlisted.is_some())
}

fn move_to_named_folder(listing: Listing, locations: &[Location]) -> Result<Listing> {
    let is_entry = |name: &str| !listing.children_named(TOP, name).is_empty();
    let urls = locations.iter().filter(|path| path.scheme.is_some());
    let mut folders = urls.map(|url| listed_folder(url, is_entry));
    let Some(folder) = folders.next() else {
        return Ok(listing);
    };
    ensure!(
        folders.all(|other| other == folder),
        "the listing shows one folder, and the paths name several; list a folder above them with --recursive or -R"
    );

    let mut info = listing.info.clone();
    info.origin.set_root(Location {
        path: folder.clone(),
        ..Location::default()
    });
    let mut builder = Builder::new(info, listing.blocks.clone());
    let new_root = builder.push_path(&folder)?;
    for id in listing.children(TOP) {
        let pushed = builder.push(new_root, listing.name(id), listing.metadata(id))?;
        if let (Some(old), Some(new)) = (listing.as_folder(id), pushed) {
            builder.set_why_unlisted(new, listing.folder(old).why_unlisted.clone());
        }
    }
    Ok(builder.finish())
}

/// The URL up to its first wildcard, or the folder above that if it ends in one of the listed names.
fn listed_folder(url: &Location, is_entry: impl Fn(&str) -> bool) -> String {
    let start = url.start_without_wildcards();
    let (parent, name) = start.rsplit_once('/').unwrap_or(("", &start));
    if is_entry(name) {
        format!("/{parent}")
    } else {
        format!("/{start}")
    }
}
