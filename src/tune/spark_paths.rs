//! The paths to give Spark, so that it reads the files that were planned from wherever it runs.

use crate::listing::{FileSystem, InputTree, ListingFormat, Location, escape_glob};
use crate::plan::Plan;
use crate::settings::{Key, Settings};

/// One for each argument of a DataFrame reader. An RDD reader takes them joined by commas.
pub fn of(tree: &InputTree, settings: &Settings, plan: &Plan) -> Vec<String> {
    let paths = if let Some(file) = only_listed_file(tree, plan) {
        vec![escape_glob(&file)]
    } else if plan.reader.is_dataframe() {
        tree.spec.to_saved().dataframe
    } else {
        tree.spec.guarded_rdd_paths()
    };
    let prefix = prefix(tree, settings);
    paths.iter().map(|path| format!("{prefix}{path}")).collect()
}

/// `hdfs dfs -ls` prints the same line for a file as for a folder that holds only that file. The folder may have more.
fn only_listed_file(tree: &InputTree, plan: &Plan) -> Option<String> {
    let listing = &tree.listing;
    let [file] = tree.leaves[..] else {
        return None;
    };
    let root = listing.info.root.as_ref()?.absolute_path();
    let is_all_that_was_listed = listing.info.format == ListingFormat::HdfsLs
        && !listing.info.is_from_url
        && tree.spec.is_exactly(&root)
        && listing.parent(file) == tree.base;
    (is_all_that_was_listed && plan.inputs.files.len() == 1).then(|| listing.absolute_path(file))
}

/// What goes before an absolute path. `BUCKET` and `FOLDER` stand for what a listing does not say.
pub fn prefix(tree: &InputTree, settings: &Settings) -> String {
    let info = &tree.listing.info;
    let default_file_system = settings.text(Key::DefaultFileSystem).map(Location::parse);
    let root = info.root.clone().unwrap_or(Location::parse("/"));
    if root.scheme.is_some() {
        return root.prefix();
    }
    if info.format == ListingFormat::S3 {
        let folder = if root.path.is_empty() { "/FOLDER" } else { "" };
        return format!("s3a://BUCKET{folder}");
    }
    if info.format == ListingFormat::Azure {
        return "abfss://CONTAINER@ACCOUNT.dfs.core.windows.net".to_owned();
    }
    if root.path.is_empty() {
        return "FOLDER".to_owned();
    }
    if !root.path.starts_with('/') {
        return ".".to_owned();
    }
    match default_file_system {
        Some(default) if info.format != ListingFormat::Local => default.prefix(),
        Some(Location {
            scheme: Some(scheme),
            ..
        }) if *FileSystem::of_scheme(&scheme) != FileSystem::LOCAL => "file://".to_owned(),
        _ => String::new(),
    }
}
